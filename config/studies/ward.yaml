# Ward's conjecture on the periods of triples, and its fractal map.
title: Ward's conjecture
sweeps:
  triples:
    game: subtraction
    sets: {size: 3, max: 400, where: "moves[0] + moves[1] != moves[2]"}
    let: &sums
      a: moves[0]
      b: moves[1]
      c: moves[2]
      ab: (a + b) % period == 0
      ac: (a + c) % period == 0
      bc: (b + c) % period == 0
    keep: {top: 1, by: preperiod, per: max_move}
    checks: &ward
      ward: period == gcd((a + b) * ab, (a + c) * ac, (b + c) * bc)

  map:
    game: subtraction
    sets: {size: 3, max_move: 701, where: "moves[0] + moves[1] != moves[2]"}
    let: *sums
    checks: *ward
    figures:
      fractal:
        kind: heatmap
        x: a
        y: b
        color: "'several' if ab + ac + bc > 1 else 'a + b' if ab else 'a + c' if ac else 'b + c' if bc else 'none'"
        xlabel: $a$
        ylabel: $b$
        colorlabel: the period of $\{a, b, c = 701\}$ divides
