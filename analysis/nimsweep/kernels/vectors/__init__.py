"""Kernels of games on several heaps: vector subtraction, Wythoff's game, and the periods of their rows."""
