# The longest nim period and preperiod for each largest move to 29: 537 million sets.
sweeps:
  nim:
    game: subtraction
    sets: {max: 29}
    keep: {top: 3, by: [period, preperiod], per: max_move}
