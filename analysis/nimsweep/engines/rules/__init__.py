"""Every measure of any game, from its `options` alone: in Python, or with the rules compiled.

`period`, `density` and `value` are the engines, and `one_position` serves `solve`. Each asks `paths` which way to go.
`translator/` turns the rules into a program, and `compiled` and `compiled_proofs` run the kernels on it.
"""
