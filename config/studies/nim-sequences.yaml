# How many different nim sequences do the sets with each largest move have?
title: Different nim sequences
sweeps:
  all-sets:
    game: subtraction
    sets: {max: 16}
    terms: period                   # so that whole sequences are compared, and not just their starts
    groups:
      classes: {by: [max_move], distinct: {sequences: sequence}}
    keep: {top: 1, by: period, per: max_move}
    default_figures: false
    figures:
      growth: {from: classes, kind: line, x: max_move, y: sequences, ylog: true}
