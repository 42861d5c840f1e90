plugins: [games.py, max-welter.py, hexad.py, grundy.py]
sweeps:
  passes: {game: one-pass, sets: {size: 2, max: 6}, default_figures: false}
  fractions: {game: fraction, parameters: {k: 2..3}, measure: density, heaps: 10, default_figures: false}
  coins: {game: max-welter, measure: density, coins: 3, squares: 3..9, default_figures: false}
  hexad: {game: hexad, measure: density, coins: 6, squares: 12, default_figures: false}
  grundy: {game: grundy, max_heaps: 60, default_figures: false}
