"""Printed tables: what they list, and their LaTeX.

`contents` says which tables a sweep has, and writes their captions; that of the record holders is in `records`. The
first words of a default listing's caption come from measures/presentation/, and the sentences after it from `notes`.
`selection` and `listing` find the rows, and `headings` the symbols. The result is a `PrintedTable`, which `latex` sets.
`own_tables` makes one of a user's frame.
"""
