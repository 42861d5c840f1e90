"""Stored rows are reused for as long as their version stands, so the rows of a version may never change.

When a digest here fails, raise the `version` of that game and measure, and add a line for the new version.
"""

import pytest

from nimsweep.pipeline.plan import job_keys
from nimsweep.pipeline.store.folder import digest
from nimsweep.study.parsing import parse_sweep
from support import computed

PLAYS = {"play": ["normal", "misere"]}
RULES = PLAYS | {"rule": ["wall", "sink"]}
STEPS = {"sets": {"max": 3}}
COINS = {
    "period": [{"fixed": {"size": "1..2", "max": 5}, "terms": 9} | PLAYS | steps for steps in ({}, STEPS)],
    "density": [{"coins": "1..4", "squares": "1..9"} | PLAYS | steps for steps in ({}, STEPS)],
    "value": [{"positions": {"size": "1..3", "max": 6}} | PLAYS | steps for steps in ({}, STEPS)],
}
SWEEPS = {
    ("subtraction", "period"): [
        {"sets": {"max": 7}, "terms": 9, "max_heaps": 40} | RULES,
        {"sets": {"size": 5, "max": 16, "symmetric": True}, "values": "outcome"},
        {"sets": {"random": 50, "size": "2..4", "max": 90, "seed": 3}},
        {"sets": {"family": "a, b, a+b", "for": {"a": "1..5", "b": "6..9"}}},
        {"sets": {"all_but": {"size": 2, "max": 5}}} | RULES,
    ],
    ("subtraction", "density"): [
        {"sets": sets, "heaps": 300} | RULES for sets in ({"named": "squares, primes"}, {"sequence": "n*n+1"}, [[2, 5]])
    ],
    ("octal", "period"): [{"codes": {"digits": 3, "leading": [0, 4]}, "max_heaps": 500, "terms": 9}],
    ("octal", "density"): [{"codes": {"digits": 2}, "heaps": 300}],
    **{(game, measure): sweeps for game in ("welter", "silver-dollar") for measure, sweeps in COINS.items()},
}
BOARDS = {"density": {"board": "1..9"}, "value": {"board": 5}, "period": {"rows": "0..5", "terms": 9, "max_heaps": 40}}
for measure, keys in BOARDS.items():
    SWEEPS["wythoff", measure] = [keys | PLAYS]
    SWEEPS["vector-subtraction", measure] = [
        keys | PLAYS | {"sets": sets} for sets in ({"size": 2, "max": 2}, {"random": 9, "size": 4, "max": 5})
    ]
SWEEPS["silver-dollar", "density"] = [*COINS["density"], {"coins": "1..3", "squares": "1..8", "bag": "wins, loses"}]
# Nim has only the plain path, which plug-ins share.
SWEEPS["nim", "period"] = [{"max_heaps": 30, "terms": 9} | PLAYS]
SWEEPS["nim", "density"] = [{"heaps": 30} | PLAYS]
DIGESTS = {
    "nim period 1": "1e5ea0297f6e3dffe13a",
    "nim density 1": "f5068c289c04753d2dbd",
    "subtraction period 1": "994511936efa5b8fd6de",
    "subtraction density 1": "5c3375e8b399561e42cb",
    "octal period 1": "3c0c1458fbb5f8e28470",
    "octal density 1": "7b2c9e4e315bf79b39f6",
    "welter period 1": "c925778effe7a1128624",
    "welter density 1": "429056a489af9dcad747",
    "welter value 1": "c4d5d87e35df2dbf3eaa",
    "silver-dollar period 1": "b6823d7bdb42d536dedd",
    "silver-dollar density 1": "de28c462a5378944f99a",
    "silver-dollar value 1": "e3cafe4f9fe03dba5f13",
    "wythoff density 1": "aea9bed034299360e46a",
    "vector-subtraction density 1": "a02826d2613e34264850",
    "wythoff value 1": "53d48c40b9ef6a1012ae",
    "vector-subtraction value 1": "b4d981413b9795e2523a",
    "wythoff period 1": "fa2a9b0be5ec8246ec6b",
    "vector-subtraction period 1": "84b8c4a7ef2a6d2babb9",
}


def rows_digest(game, measure):
    rows = [row for keys in SWEEPS[game, measure] for row in computed({"game": game, "measure": measure} | keys)]
    return digest([sorted(row.items()) for row in rows])


@pytest.mark.parametrize(("game", "measure"), SWEEPS)
def test_the_rows_of_a_version_stay_the_same(game, measure):
    sweep = parse_sweep("", {"game": game, "measure": measure} | SWEEPS[game, measure][0])
    assert rows_digest(game, measure) == DIGESTS[job_keys.code(sweep)]
