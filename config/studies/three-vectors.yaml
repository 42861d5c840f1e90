# The P-densities of all 2,024 sets of three vectors within 0..4, and boards of three, four and five moves.
title: Vector subtraction with three moves and more
sweeps:
  densities:
    game: vector-subtraction
    sets: {size: 3, max: 4}
    board: 300
    values: outcome
    checks:
      a-quarter: p_density >= 0.25
    tables:
      densest: {columns: [moves, p_count, p_density], sort: -p_density, limit: 10}

  sectors:
    game: vector-subtraction
    sets:
      - "(1,6), (2,5), (4,1)"
      - "(1,5), (2,2), (3,3), (6,1)"
      - "(1,7), (2,7), (4,3), (5,1), (7,2)"
    board: 200
    values: outcome
    figures:
      board: {kind: board, board: 200, width: page}
