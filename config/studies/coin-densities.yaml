# Exact P-densities of Welter's game, with its staircase, and of the silver dollar.
title: P-densities of the coin games
sweeps:
  welter:
    game: welter
    measure: density
    coins: [3, 4, 6, 8]
    squares: 10..300
    checks:
      steiner-system: >-
        coins != 4 or squares not in (16, 32, 64, 128, 256)
        or 24 * p_count == squares * (squares - 1) * (squares - 2)

  silver-dollar:
    game: silver-dollar
    measure: density
    coins: 2..8
    squares: 10..300
    checks:
      two-coins-must-touch: coins != 2 or p_count == squares - 1

  with-the-dollar:
    game: silver-dollar
    measure: density
    coins: [3, 5, 7, 11]
    squares: 10..100
    bag: [wins, loses]
    checks:
      project-euler-344: bag != 'wins' or coins != 11 or squares != 100 or positions - p_count == 1514704946113500
