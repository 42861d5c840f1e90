"""How the columns are spoken of in print: their symbols, their place in a sentence, and their meaning."""

from typing import NamedTuple


class Term(NamedTuple):
    meaning: str
    latex: str = ""  # the symbol, in maths mode
    symbol: str = ""  # and as plain text, where that differs
    noun: str = ""  # where it is not the column's heading
    phrase: str = ""  # that names a row by this column's value
    item: str = ""  # what one item is, if the column has lists


# What a choice of rules means, for where it is first named.
CHOICES = {
    ("rule", "wall"): "no move may go below 0",
    ("rule", "sink"): "a move may go below 0, which ends the game",
    ("bag", "wins"): "whoever slides the dollar off the strip wins",
    ("bag", "loses"): "whoever slides the dollar off the strip loses",
}
SALTUS = "what the values gain in each period"

TERMS = {
    "moves": Term(
        "the subtraction set, ascending; with `all_but`, the moves left out",
        "S",
        noun="set of moves",
        phrase="{}",
        item="move",
    ),
    "set": Term("the subtraction set, listed or by its name", "S", noun="set of moves", phrase="{}"),
    "all_but": Term("whether every move is allowed except those listed"),
    "size": Term("how many moves are listed", "|S|", noun="number of moves"),
    "max_move": Term("the largest move listed", "m"),
    "rule": Term("wall: a move may not go below 0; sink: it may, and ends the game", phrase="the {}"),
    "play": Term("normal: the last mover wins; misere: the last mover loses", phrase="{} play"),
    "bag": Term("whether bagging the dollar wins or loses; empty without the dollar", phrase="a bag that {}"),
    "proved": Term("whether the periods were proved; if not, their columns are empty"),
    "period": Term("the least p with G(n + p) = G(n) + saltus for all n from the preperiod on", "p"),
    "preperiod": Term("the least n from which the nim values G(n) are periodic", "q"),
    "saltus": Term("what the nim values gain in one period", "s"),
    "max_value": Term("the largest nim value", r"\max\mathcal{G}", "max G"),
    "outcome_period": Term("the least period of the sequence of P and N", r"p_\mathrm{o}", "pₒ"),
    "outcome_preperiod": Term("the least n from which that sequence is periodic", r"q_\mathrm{o}", "qₒ"),
    "observed_period": Term("a period that was seen, and not proved", r"\tilde p", "p̃"),
    "observed_preperiod": Term("where that pattern starts", r"\tilde q", "q̃"),
    "observed_saltus": Term("what that pattern gains in one period", r"\tilde s", "s̃"),
    "p_count": Term(
        "the P-positions in one outcome period, or among all that were counted",
        r"|\mathcal{P}|",
        "|P|",
        "number of P-positions",
    ),
    "p_density": Term("their share of those positions", r"\delta", "δ"),
    "sequence": Term("the first values, or the preperiod and one period; outcomes are 0 for P and 1 for N"),
    "heaps": Term(
        "the counts are among the heaps 0 to `heaps` − 1", "N", noun="number of heaps", phrase="the first {} heaps"
    ),
    "coins": Term("the number of coins", "k", noun="number of coins", phrase="{} coins"),
    "squares": Term(
        "the length of the strip, whose squares count from 0", "n", noun="number of squares", phrase="{} squares"
    ),
    "positions": Term("the number of all positions, exact and as text", noun="number of positions"),
    "fixed": Term(
        "the squares of the coins that stay while the last moves out",
        noun="fixed coins",
        phrase="coins fixed on {}",
        item="fixed coin",
    ),
    "position": Term("the squares of the coins, ascending and from 0", phrase="the position {}", item="coin"),
    "partition": Term("the rows of the position's Young diagram", r"\lambda", "λ", phrase="the diagram {}"),
    "cells": Term("the number of cells in that diagram", r"|\lambda|", "|λ|", "number of cells"),
    "value": Term("the Grundy value", r"\mathcal{G}", "G", "Grundy value"),
    "outcome": Term("P if the player to move loses, and else N"),
    "winning_moves": Term("the positions that the winning moves lead to"),
}
COIN_TERMS = TERMS | {
    "moves": Term(
        "the allowed steps of a coin; empty if any is allowed", "S", noun="set of steps", phrase="steps {}", item="step"
    ),
}
ALL_BUT_TERMS = TERMS | {
    "moves": Term(
        "the moves that are not allowed", "X", noun="set of excluded moves", phrase="all but {}", item="excluded move"
    ),
    "size": Term("how many moves are excluded", "|X|", noun="number of excluded moves"),
    "max_move": Term("the largest excluded move", "m"),
}
OCTAL_TERMS = TERMS | {
    "code": Term("the octal code, as text without trailing zeros", phrase="{}"),
    "standard_form": Term("the code with an odd first digit that has the same values, less some first zeros"),
    "max_move": Term("the most tokens that a move takes: the place of the last digit", "t"),
}
VECTOR_TERMS = TERMS | {
    "moves": Term(
        "the vectors of the set, ascending; empty if there is none", "S", noun="set of moves", phrase="{}", item="move"
    ),
    "size": Term("how many vectors are listed", "|S|", noun="number of moves"),
    "max_move": Term("the largest coordinate of a vector", "m"),
    "board": Term(
        "the counts are among the positions with every heap below this",
        "n",
        noun="side of the board",
        phrase="the side {}",
    ),
    "positions": Term("the number of those positions", noun="number of positions"),
    "position": Term("the heaps, in order", phrase="the position {}", item="heap"),
    "row": Term("the second heap y, for the sequence G(0, y), G(1, y), …", "y", phrase="row {}"),
}
