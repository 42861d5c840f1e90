# The longest outcome period and preperiod for each largest move to 36: 69 billion sets.
sweeps:
  outcome:
    game: subtraction
    sets: {max: 36}
    values: outcome
    keep: {top: 3, by: [outcome_period, outcome_preperiod], per: max_move}
