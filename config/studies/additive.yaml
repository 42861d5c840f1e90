# The period formula for the sets {a, b, a+b}, under the wall and the sink.
title: Additive sets
sweeps:
  additive:
    game: subtraction
    sets: {family: "a, b, a+b", for: {a: 1..200, b: 1..200}, where: a < b}
    rule: [wall, sink]
    let:
      delta: b - a
      d: delta % (2*a)
    checks:
      formula: period == (3*a + 2*delta - d if d <= a else a * (a + 2*delta + d) // gcd(a, d))
      purely-periodic: preperiod == 0
