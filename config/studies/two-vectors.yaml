# With two vectors a and b, x is a P-position just when x + a + b is (attributed to Larsson, Saha and Yokoo).
title: Vector subtraction with two moves
sweeps:
  pairs:
    description: >-
      Take a + b from a position as often as it fits. From what is left, a play uses only a or only b, so that is
      a P-position just when each fits an even number of times. The theorem says that the position has the same outcome.
    game: vector-subtraction
    measure: value
    sets: {size: 2, max: 4}
    board: 30
    let:
      dx: moves[0][0] + moves[1][0]
      dy: moves[0][1] + moves[1][1]
      shifts: min(position[0] // dx if dx > 0 else 30, position[1] // dy if dy > 0 else 30)
      x: position[0] - shifts * dx
      y: position[1] - shifts * dy
      a_fits: min(x // moves[0][0] if moves[0][0] > 0 else 30, y // moves[0][1] if moves[0][1] > 0 else 30)
      b_fits: min(x // moves[1][0] if moves[1][0] > 0 else 30, y // moves[1][1] if moves[1][1] > 0 else 30)
    checks:
      theorem: (value == 0) == (a_fits % 2 == 0 and b_fits % 2 == 0)
    default_figures: false
    figures:
      board: {kind: board, where: "dx == 7 and dy == 5 and moves[0][1] > 0 and moves[1][1] > 0"}
