"""The formulas that `fit:` conjectures.

`quasi_polynomials` is the mathematics, and `formulas` applies it to a sweep's rows. `conjectures` and
`limiting_densities` write the sentences, the tables and their captions.
"""
