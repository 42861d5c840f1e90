# The outcome periods of the sets {a, b, 118-b, 118-a, 118}: one past the published search, and about an hour of one core.
sweeps:
  symmetric:
    game: subtraction
    sets: {size: 5, max_move: 118, symmetric: true}
    values: outcome
    max_heaps: 1e13
