# The study as it was run. Each run rewrites this file.
title: Format 3
plugins: [inputs/games-e147feda9ad8.py]
sweeps:
  boards:
    game: vector-subtraction
    measure: density
    dimensions: 2
    sets:
      list:
      - - [1, 2]
        - [3, 4]
        - [4, 6]
    play: [normal]
    board: 10
    values: nim
    figures:
      board:
        kind: board
        xlog: false
        ylog: false
        colorlog: false
        slope: false
        width: column
        size: [2.0, 2.0]
  rows:
    game: wythoff
    measure: period
    dimensions: 2
    play: [normal]
    values: nim
    max_heaps: 100000000
    rows: 0..3
    default_figures: false
  positions:
    game: rook
    measure: value
    dimensions: 2
    play: [normal]
    board: 3
    compile: false
    default_figures: false
  claimed:
    game: subtraction
    measure: period
    sets:
      file: inputs/4956328589e00f6935bd.parquet
      carry: [claimed]
    rule: [wall]
    play: [normal]
    values: nim
    max_heaps: 100000000
    checks: {right: period == claimed}
    default_figures: false
  samples:
    game: subtraction
    measure: period
    sets:
      random: 10
      size: 3
      max: n
      for:
        n: [10, 20]
      seed: 1
    rule: [wall]
    play: [normal]
    values: nim
    max_heaps: 100000000
    groups:
      by-n:
        by: {n: n}
        sum: {}
        mean: {}
        min: {}
        max: {}
        median: {median_period: period}
        quantile:
          p90: [period, '0.9']
        distinct: {distinct_period: period}
    default_figures: false
