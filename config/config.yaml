# A tour of nimsweep: subtraction games, Welter's game and the silver dollar.
sweeps:
  triples:
    game: subtraction
    sets: {size: 3, max: 200}
    let: {a: "moves[0]", b: "moves[1]", c: "moves[2]"}
    checks:
      short-period: period < 2*c or c == a + b
    figures:
      map: {kind: heatmap, where: c == 200, x: a, y: b, color: "'a+b' if (a+b) % period == 0 else 'other'"}

  quadruples:
    game: subtraction
    sets: {size: 4, max: 64}

  additive:
    game: subtraction
    sets: {family: "a, b, a+b", for: {a: 1..60, b: 1..60}, where: "a < b and gcd(a, b) == 1"}
    rule: [wall, sink]
    terms: 40

  records:
    game: subtraction
    sets: {max: 28}
    values: outcome
    keep: {top: 3, by: [outcome_period, outcome_preperiod], per: max_move}

  welter-density:
    game: welter
    measure: density
    coins: 3..8
    squares: 8..128

  welter-periods:                   # the last coin moves out, the others stay
    game: welter
    fixed: {size: 1..2, max: 8}
    sets: {size: 3, max: 7}         # allowed step lengths; leave out for any step

  welter-values:
    game: welter
    measure: value
    positions: {size: 2, max: 31}

  silver-density:
    game: silver-dollar
    measure: density
    coins: 3..8
    squares: 8..128
    bag: [wins, loses]

  silver-periods:
    game: silver-dollar
    fixed: {size: 2, max: 20}

  silver-values:
    game: silver-dollar
    measure: value
    positions: {size: 4, max: 12}
