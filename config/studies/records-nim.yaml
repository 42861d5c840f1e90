# The longest nim period and preperiod for each largest move to 32: 4 billion sets.
sweeps:
  nim:
    game: subtraction
    sets: {max: 32}
    keep: {top: 3, by: [period, preperiod], per: max_move}
