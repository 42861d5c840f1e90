# A tour of nimsweep: subtraction games on one heap and on two, Welter's game and the silver dollar.
title: A tour of subtraction games and coin games
sweeps:
  triples:
    title: Three moves
    description: A triple has a short period unless its largest move is the sum of the other two.
    game: subtraction
    sets: {size: 3, max: 200}
    let: {a: "moves[0]", b: "moves[1]", c: "moves[2]"}
    checks:
      short-period: period < 2*c or c == a + b
    default_figures: [period]
    figures:
      map:
        kind: heatmap
        where: c == 200
        x: a
        y: b
        color: "'a + b' if (a+b) % period == 0 else 'a + c' if (a+c) % period == 0 else 'b + c' if (b+c) % period == 0 else 'none'"
        colorlabel: the period divides
        caption: The first sum of two moves that the period of {a, b, 200} divides. Only a + b = 200 has none.

  quadruples:
    title: Four moves
    description: With a fourth move, long periods are no longer confined to one family.
    game: subtraction
    sets: {size: 4, max: 64}
    default_figures: [period]

  additive:
    title: Additive sets, with the wall and with the sink
    game: subtraction
    sets: {family: "a, b, a+b", for: {a: 1..60, b: 1..60}, where: "a < b and gcd(a, b) == 1"}
    rule: [wall, sink]
    terms: 40
    default_figures: false
    figures:
      rows:
        kind: bitmap
        where: a == 7
        y: b
        heaps: 120
        caption: The nim values of {7, b, 7 + b} for each b prime to 7, a row of colours for each game.
    tables:
      catalogue:
        columns: [moves, period, sequence]
        where: a + b <= 7
        caption: The nim values of the smallest additive sets, with the period overlined.

  records:
    title: The longest outcome periods
    description: Every set of moves up to 28 is searched, and only the best for each largest move are kept.
    game: subtraction
    sets: {max: 28}
    values: outcome
    keep: {top: 3, by: [outcome_period, outcome_preperiod], per: max_move}
    default_figures: [period]

  vectors:
    title: Subtraction on two heaps
    description: A move subtracts a vector. The board falls into sectors, each with a pattern of its own.
    game: vector-subtraction
    sets: ["(1,5), (2,2), (3,3), (6,1)"]
    board: 200
    figures:
      board: {kind: board, board: 200}

  welter-density:
    title: How rare P-positions are in Welter's game
    description: The P-density halves, roughly, each time that the strip passes a power of two.
    game: welter
    measure: density
    coins: 3..8
    squares: 8..128
    default_figures: false
    figures:
      staircase:
        kind: line
        where: squares >= 12 and coins in (3, 4, 6)
        x: squares
        y: p_density * squares
        color: coins
        xlog: true
        ylabel: P-density × squares
        caption: The P-density in Welter's game, times the length of the strip. It is near 1 at each power of two.
    tables:
      p-counts: &powers
        columns: [coins, squares, p_count, p_density]
        where: squares in (16, 32, 64, 128)

  welter-periods:
    title: Welter's game with restricted steps
    game: welter
    fixed: {size: 1..2, max: 8}     # the last coin moves out, and these stay
    sets: {size: 3, max: 7}         # the allowed steps; leave out for any step
    default_figures: [period-by-fixed]

  welter-values:
    title: Two coins in Welter's game
    game: welter
    measure: value
    positions: {size: 2, max: 31}
    default_figures: [two-coins]

  silver-density:
    title: The silver dollar, with the dollar
    game: silver-dollar
    measure: density
    coins: 3..8
    squares: 8..128
    bag: [wins, loses]
    tables:
      p-counts: {<<: *powers, where: squares == 128}

  silver-periods:
    title: Periods in the silver dollar game
    description: Of three coins, only the gap before the first decides the period.
    game: silver-dollar
    fixed: {size: 2, max: 20}
    default_figures: [two-fixed-coins]

  silver-values:
    title: Four coins in the silver dollar game
    game: silver-dollar
    measure: value
    positions: {size: 4, max: 12}
    default_figures: [value-distribution]
