# A variant of Wythoff's game. Its P-positions are (⌊αn⌋, ⌊αn⌋ + tn) and their mirrors, where α² + (t − 2)α = t.
# That is attributed to Fraenkel (1982).
title: The t-Wythoff game
plugins: [t-wythoff]
sweeps:
  values:
    game: t-wythoff
    parameters: {t: 1..4}
    measure: value
    board: 40
    let:
      a: min(position)
      gap: max(position) - a
      n: gap // t
      beatty: "a * a + (t - 2) * a * n <= t * n * n and t * n * n < (a + 1) * (a + 1) + (t - 2) * (a + 1) * n"
    checks:
      p-positions: (value == 0) == (gap % t == 0 and beatty)
