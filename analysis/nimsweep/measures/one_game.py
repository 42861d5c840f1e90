"""One game as `period` and `values` are told it, and the keys of a sweep of that game alone."""

import re
from typing import NamedTuple

from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import InputError, Json
from nimsweep.inputs.moves import Moves
from nimsweep.inputs.moves import read as read_moves
from nimsweep.inputs.notation import as_typed
from nimsweep.inputs.numbers import whole

_LIKE_A_CODE = re.compile(r"(0?\.|4\.(?=0*[1-7]))[\[(]?[0-7]+([\])]|\.\.\.|…)?")


class OneGame(NamedTuple):
    """The arguments that name one game. All but the game are as the user gave them, or None."""

    game: type[Ruleset]
    moves: object = None
    all_but: bool = False
    code: object = None
    fixed: object = None
    rule: str | None = None
    row: object = None

    def read_moves(self) -> Moves | None:
        if isinstance(self.moves, str | float) and _LIKE_A_CODE.fullmatch(as_typed(str(self.moves)).strip()):
            raise InputError(f"{self.moves} is not a move; for the octal game with this code, add --game octal")
        if self.all_but and self.moves is None:
            raise InputError("`all_but` needs the moves to leave out, as in 2,3 --all-but")
        return None if self.moves is None else read_moves(self.moves, self.all_but)

    def keys(self, moves: Moves | None) -> Json:
        """Return a key for each thing that was given. The measure refuses those that it does not have."""
        keys = {
            "rule": self.rule,
            "sets": None if moves is None else moves.as_sets(),
            "codes": None if self.code is None else [self.code],
            "fixed": None if self.fixed is None else [self.fixed],
            "rows": None if self.row is None else whole(self.row),
        }
        return {key: value for key, value in keys.items() if value is not None}
