# The longest outcome period and preperiod for each largest move to 34: 17 billion sets.
sweeps:
  outcome:
    game: subtraction
    sets: {max: 34}
    values: outcome
    keep: {top: 3, by: [outcome_period, outcome_preperiod], per: max_move}
