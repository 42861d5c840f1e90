# A plug-in with a window: subtraction games with one pass, and a formula for {2, 4n, 4n+2}.
title: Subtraction games with one pass
plugins: [one-pass]
sweeps:
  family:
    game: one-pass
    sets: {family: "2, 4*n, 4*n + 2", for: {n: 3..250}}
    fit: [period, preperiod]
    checks:
      formula: period == 8*n and preperiod == 12*n + 10
    default_figures: [period, preperiod]

  triples:
    game: one-pass
    sets: {size: 3, max: 100}
    compare: {plain: {game: subtraction}}
    checks:
      only-sums-change: period == plain_period or moves[2] == moves[0] + moves[1]
