"""The formulas that `fit:` conjectures, and the limiting densities that follow from them."""
