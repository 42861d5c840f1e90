# `make test-arm` runs this study. Each sweep is large enough to be given to its kernels.
sweeps:
  triples: {<<: &no_figures {default_figures: false}, game: subtraction, sets: {size: 3, max: 90}}
  dense: {<<: *no_figures, game: subtraction, sets: {max: 16}, keep: {top: 3, by: period, per: max_move}}
  wide: {<<: *no_figures, game: subtraction, sets: {random: 300, size: 6, max: 700}, rule: sink, play: misere}
  symmetric: {<<: *no_figures, game: subtraction, sets: {size: 5, max_move: 63..65, symmetric: true}, values: outcome}
  squares: {<<: *no_figures, game: subtraction, measure: density, sets: {named: squares}, heaps: 300000}
  octal: {<<: *no_figures, game: octal, codes: [0.06, 0.16, 0.137], max_heaps: 30000}
  welter: {<<: *no_figures, game: welter, measure: density, sets: [[3, 4, 7]], coins: 5, squares: 40}
  welter-periods: {<<: *no_figures, game: welter, fixed: {size: 2, max: 8}, sets: {size: 2, max: 8}}
  vectors: {<<: *no_figures, game: vector-subtraction, sets: {size: 3, max: 2}, board: 300}
  wythoff: {<<: *no_figures, game: wythoff, board: 400}
