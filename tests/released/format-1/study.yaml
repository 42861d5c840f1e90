# The study as it was run. Each run rewrites this file.
style: inputs/style.mplstyle
sweeps:
  periods:
    game: subtraction
    measure: period
    sets: {file: inputs/3e3c00c9108b049f9f4a.parquet}
    rule: [wall]
    play: [normal]
    values: nim
    max_heaps: 40
    terms: 12
    let: {a: 'moves[0]'}
    checks: {short: period < 9}
  heaps:
    game: subtraction
    measure: density
    sets:
      named: [squares]
    rule: [wall]
    play: [normal]
    values: nim
    heaps: 30
  coin-periods:
    game: welter
    measure: period
    play: [normal]
    values: nim
    max_heaps: 100000000
    sets:
      list:
      - [1, 3]
    fixed:
      family: c
      for: {c: 0..3}
    keep:
      top: 2
      by: [period]
  strips:
    game: silver-dollar
    measure: density
    play: [normal]
    coins: 3
    squares: 5..7
    bag: [wins]
  positions:
    game: welter
    measure: value
    play: [misere]
    positions: {size: 3, max: 4}
