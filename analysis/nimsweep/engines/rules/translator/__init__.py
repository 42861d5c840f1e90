"""Translate a game's rules from Python into a program that numba compiles to a loop with no allocation.

Every value is given a *shape*, and is written as a few 64-bit words. A number is one word, and a tuple of known length
is its items side by side. Any other sequence is two words: its start in a scratch memory, and its length.

The program checks each operation that could part from Python, such as an overflow or a bad index, and then gives up.
Anything whose meaning is in doubt is refused beforehand, with its line. Read the files in this order:

    shapes       what a value can be, and the shape that covers two others
    source       the syntax tree of a function, and the refusal
    inputs       the parameters and constants that the rules read
    writer       lines of the program, and values in the scratch memory
    expressions  operators, indices and comprehensions
    calls        built-in functions; `twins` has those that are themselves translated
    names        variables, `self`, and the names of the module
    statements   branches, loops and whole functions
    options      `options` itself, which either lists the options or looks each up as it is made
    program      `start` and `options` together, behind one entry
"""
