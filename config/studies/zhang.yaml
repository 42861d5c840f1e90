# Zhang's table of the periods and preperiods of {2, 3, 5, 7, c}, found again by fitting.
title: The sets {2, 3, 5, 7, c}
sweeps:
  zhang:
    game: subtraction
    sets: {family: "2, 3, 5, 7, c", for: {c: 11..400}}
    let: {r: c % 18}
    fit: [period, preperiod]
    checks:
      period: period == (4 if r == 1 else c + 2 if r in (0, 8, 9, 10, 17) else 9)
      preperiod: preperiod == (2*c - 4 if r == 1 else c + 5 if r == 10 else 0)
