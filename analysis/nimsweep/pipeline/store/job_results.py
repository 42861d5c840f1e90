"""What each job finds, as its stamp holds it, and the manifest that gathers it all.

These are the JSON on disk, so a key cannot be renamed. A folder of an earlier release may lack the newer keys.
"""

from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

from nimsweep.inputs import Json

Hashes = dict[str, str]  # the SHA-256 of each file, by its path in the results folder


class VerdictEntry(TypedDict):
    """The outcome of one check, with the fields of `Verdict`."""

    check: str
    tested: int
    failed: int
    undecided: int
    counterexamples: Sequence[str]
    given: NotRequired[str]
    given_undecided: NotRequired[int]


class WarningEntry(TypedDict):
    place: list[str]  # the keys that lead to it in the sweep
    line: str


class ShardResult(TypedDict):
    rows: int
    unproved: int
    verdicts: Sequence[Sequence[Any]]  # the fields of each `Verdict`, in order
    seconds: float


class CheckResult(TypedDict, total=False):
    checks: list[VerdictEntry]


class GroupResult(TypedDict, total=False):
    groups: dict[str, int]  # the number of rows in the table of each


class TableEntry(CheckResult, GroupResult):
    """What the manifest takes from a merge. Under `keep` the merge also gives the checks and the groups."""

    table: str  # its path, without the suffix
    code: str  # that computed it, as in `subtraction period 1`
    rows: int  # that were computed
    kept: int  # and stored
    unproved: int
    core_seconds: float
    observed: NotRequired[bool]  # the game has no window, so no period can be proved


class MergeResult(TableEntry):
    shards: NotRequired[list[list[str]]]  # the names of each variant's; a manifest does not have them


class PieceResult(TypedDict, total=False):
    """What one figure, fit or printed table adds to a `PublishResult`."""

    findings: list[str]
    figures: dict[str, str]
    captions: dict[str, str]
    left_out: dict[str, str]
    errors: list[str]
    tables: dict[str, str]
    previews: dict[str, str]


class StoredPiece(TypedDict):
    files: Hashes
    facts: PieceResult


class PublishedEntry(TypedDict):
    """What the manifest takes from a publishing job."""

    swept: str  # a sentence on what was computed
    assurance: str  # how sure the rows are, as in "proved"
    methods: list[str]
    findings: list[str]
    warnings: NotRequired[list[WarningEntry]]
    figures: dict[str, str]  # the path of each, without the suffix
    captions: dict[str, str]
    left_out: dict[str, str]  # why each of these figures was not drawn
    errors: NotRequired[list[str]]


class PublishResult(PublishedEntry):
    tables: dict[str, str]  # the HTML of each printed table, by its LaTeX file
    previews: dict[str, str]  # a smaller PNG in base 64, by the figure's path
    pieces: dict[str, StoredPiece]  # by key, for a later job to reuse


class SweepEntry(TableEntry, PublishedEntry):
    """All that the manifest says of one sweep."""


class Manifest(TypedDict):
    format: int
    nimsweep: str  # its version
    name: str
    versions: dict[str, str]  # of Python and the libraries
    study: Json  # with every default filled in
    sweeps: dict[str, SweepEntry]
    files: Hashes
