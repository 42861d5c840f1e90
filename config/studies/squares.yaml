# Subtract-a-square: how its P-positions and its values grow.
title: Subtract-a-square
sweeps:
  p-positions:
    game: subtraction
    measure: density
    sets: {named: squares}
    values: outcome
    heaps: 2^30
    checks:
      # Every heap is a P-position or a square above one.
      at-least-a-root: p_count * (1 + heaps**0.5) >= heaps

  values:
    game: subtraction
    measure: density
    sets: {named: squares}
    heaps: 1e7
    checks:
      at-most-a-root: max_value**2 <= heaps
