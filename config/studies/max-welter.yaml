# A coin plug-in: the P-positions of Max-Welter, where only the last coin moves (attributed to Ho).
title: Max-Welter
plugins: [max-welter]
sweeps:
  positions:
    game: max-welter
    measure: value
    positions: {size: 2..5, max: 29}
    let: {a: "position[-2]", b: "position[-1]", k: len(position)}
    checks:
      p-positions: (value == 0) == (b == a + 1 and (a + k) % 2 == 0)

  counts:
    game: max-welter
    measure: density
    coins: 2..5
    squares: 3..64
    checks:
      three-coins: coins != 3 or p_count == ((squares - 1) // 2) ** 2
