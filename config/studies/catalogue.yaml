# The nim sequence of every subtraction set within 1..7.
title: Subtraction sets within 1..7
sweeps:
  catalogue:
    game: subtraction
    sets: {max: 7}
    terms: 40
    checks:
      only-one-has-a-preperiod: "(preperiod > 0) == (moves == [2, 4, 7])"
      period-at-most-22: period <= 22
