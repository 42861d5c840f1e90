"""Rules, formulas and the plain mex solver, in pure Python: the oracle for every kernel."""
