"""The moves of a typed set that can be made in a question. So a set may be infinite, and far moves cost nothing."""

from typing import NamedTuple

from nimsweep.games import registry, subtraction
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import InputError, Misplaced, limits, numbers
from nimsweep.inputs.moves import Moves

_LEFT_WHOLE = 1000  # a finite set with no larger move is not worth cutting


class UsableMoves(NamedTuple):
    moves: tuple[int, ...]
    is_cut: bool  # if so, they give the same game only below the heap that was asked for


def _members(typed: Moves, heaps: int) -> list[int]:
    """Return the numbers that are listed, named or given by the formula, up to the first from `heaps` on."""
    if typed.listed is not None:
        return typed.listed_below(heaps)
    from nimsweep.sources import infinite  # which loads numpy
    from nimsweep.sources.forms import parse

    try:
        source = parse(typed._replace(all_but=False).as_sets())
    except Misplaced as error:
        raise InputError(error.message) from None
    assert isinstance(source, infinite.Infinite)
    return [*source.members(source.names()[0], heaps).tolist(), heaps]


def _complement(typed: Moves, heaps: int, sink: bool) -> list[int]:
    """Return the moves that an all-but set allows, up to the first from `heaps` on."""
    if typed.listed is not None or not sink:
        return subtraction.all_but(_members(typed, heaps), heaps)
    *excluded, end = _members(typed, heaps + _LEFT_WHOLE)
    if set(excluded).issuperset(range(heaps, end)):  # with the sink, it matters whether a longer move is left
        raise InputError(f"this leaves out every move from {heaps:,} to {end - 1:,}; list the moves that are allowed")
    return subtraction.all_but(excluded, heaps)


def moves_below(typed: Moves, heaps: int, game: type[Ruleset], rule: str | None) -> UsableMoves:
    """Return finitely many moves that give the same game below `heaps`.

    A game of one's own may use its moves in any way, so it gets the whole of a finite set.
    """
    is_built_in = registry.is_built_in(game)
    if typed.is_finite and not is_built_in:
        return UsableMoves(numbers.moves(typed.listed, most=None), is_cut=False)
    if typed.is_finite and (moves := typed.listed_below(_LEFT_WHOLE))[-1] < _LEFT_WHOLE:
        return UsableMoves(tuple(moves), is_cut=False)
    if not typed.is_finite and heaps > limits.MOVE:
        raise InputError(f"no period can be proved for this infinite set, so heaps must be below {limits.MOVE:,}")
    moves = _complement(typed, heaps, rule == "sink") if typed.all_but else _members(typed, heaps)
    is_cut = moves[-1] >= heaps
    largest = moves[-1]
    if is_built_in:
        moves = subtraction.cut(moves, heaps, rule == "sink")
    if moves[-1] > limits.MOVE:
        numbers.refuse_far_move(largest)
    if len(moves) > limits.SET_SIZE or (not typed.is_finite and len(moves) * heaps > limits.SEARCH):
        raise InputError(f"{len(moves):,} moves on {heaps:,} heaps are too many to search; take a smaller position")
    return UsableMoves(tuple(moves), is_cut)


def excluded_below(typed: Moves, heaps: int) -> UsableMoves:
    """Return the moves that an all-but set leaves out."""
    return moves_below(typed._replace(all_but=False), heaps, subtraction.Subtraction, "wall")
