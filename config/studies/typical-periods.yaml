# How do the median, the quartiles and the 99th percentile of the period of a random k-set within 1..n grow?
title: Typical periods
sweeps:
  random-sets:
    game: subtraction
    sets: {random: 1000, size: k, max: n, for: {k: 3..6, n: [20, 40, 80, 160]}, seed: 1}
    groups:
      periods:                      # its table is also printed, as random-sets.periods.tex
        by: [k, n]
        quantile: {q1: [period, 0.25], median: [period, 0.5], q3: [period, 0.75], p99: [period, 0.99]}
    default_figures: false
    figures:
      growth: {from: periods, kind: line, x: n, y: median, low: q1, high: q3, color: k, xlog: true, ylog: true}
