# A coin plug-in: the 132 P-positions of the hexad game are the blocks of S(5, 6, 12) (attributed to Conway and Ryba).
title: The hexad game
plugins: [hexad]
sweeps:
  hexads:
    game: hexad
    measure: value
    positions: {size: 6, max: 11, where: sum(position) >= 21}
    keep: {where: value == 0}
    tables:
      hexads: {columns: [position], caption: The P-positions of the hexad game.}

  count:
    game: hexad
    measure: density
    coins: 6
    squares: 12
    checks:
      blocks: p_count == 132 + 19       # the 19 positions with a sum below 21 have no move

  longer-strips:
    game: hexad
    measure: density
    coins: 6
    squares: 12..32
