# A plug-in whose heaps split: Grundy's game has 42 known P-positions, the last at heap 1,222.
title: Grundy's game
plugins: [grundy]
sweeps:
  grundy:
    game: grundy
    measure: density
    heaps: 200_000
    checks:
      last-at-1222: (p_count == 42) == (heaps > 1222)
