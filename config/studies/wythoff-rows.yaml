# The rows of Wythoff's game: each is additively periodic, with a saltus equal to its period.
title: The rows of Wythoff's game
sweeps:
  rows:
    game: wythoff
    measure: period
    rows: 0..24
    checks:
      saltus: saltus == period

  values:
    game: wythoff
    measure: value
    board: 20
    default_figures: [board]
