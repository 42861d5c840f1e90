"""Break the code on purpose, and see that a test fails: `make mutants [ONLY=hops]`.

The same tests must first pass on an unchanged copy. A mutant is caught only by a test that fails or crashes. One that
makes the tests hang, or keeps them from starting, shows nothing, and fails this run as a survivor does.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[1]
SECONDS = 240
# For some tests (a file, and perhaps words for `pytest -k`) and a source file: what to replace, and with what.
MUTANTS = {
    ("vector_kernels: diagonals", "kernels/vectors/diagonals"): [
        ("run.length + run.overhang", "run.length"),
        ("simd.shift_in(bits, simd.singly(plane, source - 1))", "simd.shift_in(bits, 0)"),
        ("step + 1 - moves[i, 0]", "step + 2 - moves[i, 0]"),
        ("sides[middle] > max(total, later)", "sides[middle] >= max(total, later)"),
        ("used = value + 1", "used = 1"),
    ],
    ("vector_kernels: queens", "kernels/vectors/queens"): [
        ("max(0, x - 2 * y - 1)", "max(0, x - y)"),
        ("seen[height + 1 + diagonal, word] = 0", "pass"),
    ],
    ("vector_kernels: row_periods", "kernels/vectors/row_periods"): [
        ("length >= window and distance % step == 0", "length >= window"),
        ("width - start - windows[y]", "width - windows[y]"),
    ],
    ("subtraction_kernels: hops", "kernels/subtraction/hops"): [
        ("heap - simd.lesser(gap, skipped)", "heap - gap"),
        ("if sink and not misere:", "if sink and misere:"),
        ("if width <= 32 else", "if width <= 33 else"),
    ],
    ("subtraction_kernels: hops", "kernels/subtraction/single_hops"): [
        ("states[:hop] = _NO_STATE", "pass"),
        (" + (state == 0)", ""),
        ("min(gap, later_gap)", "gap"),
        ("65 - simd", "64 - simd"),
    ],
    ("subtraction_kernels: planes", "kernels/subtraction/planes"): [
        ("near > 4 or", "near > 5 or"),
        ("range(rounds)", "range(rounds - 1)"),
    ],
    ("subtraction_kernels: planes", "kernels/subtraction/plane_cycles"): [
        ("start + distance + window <= BITS * words", "start + distance + window <= BITS * words + 1"),
        ("heaps -= simd.lesser(heaps, BITS)", "heaps -= simd.lesser(heaps, BITS - 1)"),
    ],
    ("subtraction_kernels: planes", "kernels/subtraction/plane_sweep"): [
        ("since + outcome.period + window <= heaps", "since + outcome.period + window <= heaps + 1"),
        ("paired = not sink and not misere", "paired = not sink"),
        ("(1, top - 1)", "(1, top - 2)"),
    ],
    ("subtraction_kernels: dense", "kernels/subtraction/dense"): [
        ("largest < simd.item_bits(lanes.rows) or", "largest <= simd.item_bits(lanes.rows) or"),
        ("heaps - period - matches", "heaps - period - matches + 1"),
    ],
    ("subtraction_kernels: returns", "kernels/subtraction/returns"): [
        ("if move < 64:", "if move <= 64:"),
        ("(step != 64) & ", ""),
    ],
    ("subtraction_kernels: along", "kernels/subtraction/along/__init__"): [
        ("search.nearest_copy(sequence, 1, guess // 2) or guess", "guess"),
        ("start + period + window <= heaps", "start + period <= heaps"),
    ],
    ("subtraction_kernels: symmetric", "kernels/subtraction/along/symmetric"): [
        ("last_p_position > window", "last_p_position > window + 1"),
        ("2 * heaps - central + window", "2 * heaps - central + window + 1"),
        ("end - central, end)", "end - central + 1, end)"),
        ("if same == length:", "if same:"),
    ],
    ("octal: sifting or long_search", "kernels/octal/sifting"): [
        ("runs += runs % STRIDE == 0", "pass"),
        ("reversed_parts[-1] = _NO_PART", "pass"),
        ("options ^ page", "options"),
    ],
    ("subtraction_kernels: along", "kernels/subtraction/along/one_plane"): [
        ("short <= 4 and", "short <= 5 and"),
        ("simd.singly(items, i) < BLOCK", "simd.singly(items, i) < BLOCK - 1"),
    ],
    ("subtraction_kernels: along", "kernels/subtraction/along/wave"): [
        ("63 // move(moves, moves.first)", "62 // move(moves, moves.first)")
    ],
    ("vectors: processor", "kernels/simd/lowering"): [
        ("b.lshr(x, _every(vector, 8))", "b.lshr(x, _every(vector, 25))"),
        ("2.0**52 - 0.5", "2.0**52"),
        ("_every(by.type, width - 1)", "_every(by.type, 2 * width - 1)"),
        ("_every(x.type, 127 + 31)", "_every(x.type, 127 + 30)"),
        ('icmp_unsigned("<", by', 'icmp_unsigned(">", by'),
    ],
    ("subtraction_kernels: stream", "kernels/subtraction/streams"): [
        ("if count < 63:", "if count < 65:"),
        ("1 if rules.sink else moves[0]", "1"),
    ],
    ("cycles", "kernels/cycles"): [
        ("for i in range(whole, len(pattern))", "for i in range(whole + 1, len(pattern))"),
        ("search.behind_at - search.preperiod < window", "search.behind_at - search.preperiod < 1"),
        ("reader.skip(position)", "reader.skip(position + 1)"),
    ],
    ("subtraction", "engines/subtraction/finite_sets"): [
        ("sets.last > budget", "sets.last >= budget"),
        ("_width(sets) <= hops.LARGEST_MOVE", "_width(sets) <= hops.LARGEST_MOVE + 1"),
    ],
    ("subtraction", "games/subtraction"): [("if move <= heap", "if move < heap"), ("int(misere)", "0")],
    ("subtraction", "games/periods"): [("start -= 1", "break")],
    ("sources: enumeration", "kernels/subsets"): [
        ("0 <= more < item", "0 <= more < item - 1"),
    ],
    ("sources", "sources/enumerated"): [("yield (top + 1) // 2,", "yield top // 2,")],
    ("reduction: test_keep or summary_records or many_largest", "kernels/tally"): [
        ("heap[child] >= value", "heap[child] <= value"),
        ("59 - simd", "60 - simd"),
    ],
    ("infinite: sieve or segments or test_densities", "kernels/subtraction/sieve"): [
        ("moves[moves < CHUNK]", "moves[moves < CHUNK - 1]"),
        ("range(1, heaps))", "range(2, heaps))"),
        ("min(LEVELS[level + 1], end - first)", "min(LEVELS[level + 1] - 1, end - first)"),
        ("members[:count]", "members[1:count]"),
    ],
    ("infinite: all_but", "kernels/subtraction/all_but"): [
        ("values[heap - window] + 1", "values[heap - window + 1] + 1"),
        ("+ sink", "+ 0"),
        ("floor <= barred < value", "floor < barred < value"),
        ("max(floor, values[:window].max() + 1)", "floor"),
    ],
    ("coins: the_sieve or restricted_steps", "kernels/coins/ranks"): [
        ("not jumps or coins[i + 1] == square", "coins[i + 1] == square"),
        ("square < 0", "square < 1"),
    ],
    ("coins: the_sieve or densities", "kernels/coins/coin_sieve"): [
        ("step <= coins[1]", "step < coins[1]"),
        ("misere and value == 0", "False and value == 0"),
    ],
    ("coins: periods_with or recurs or budget", "kernels/coins/coin_rows"): [
        (
            "_agreeing(row, end, distance, window, ABSENT) == window",
            "_agreeing(row, end, distance, window, ABSENT) >= window - 1",
        ),
        ("state_period + steps[-1] <= budget", "state_period + steps[-1] < budget"),
        ("distance += common", "distance += 1"),
        ("len(steps) < 63", "len(steps) < 99"),
    ],
    ("coins: test_values", "kernels/coins/coin_values"): [
        ("coins[-1] <= mirror", "coins[-1] < mirror"),
        ("else 1 + game.misere", "else 1"),
        ("codes[last - 1] > codes[last]", "codes[last - 1] < codes[last]"),
    ],
    ("sources: masks", "kernels/subsets"): [("base + lanes", "base + lanes - 1")],
    ("coins: test_values", "kernels/subsets"): [("items[at] != items[at - size]", "False")],
    ("coins", "engines/coins/live_gap"): [
        ("end + window <= room", "end + window < room"),
        ("(gaps - start) %", "gaps %"),
    ],
    ("cycles: long_runs", "kernels/cycles"): [("i + 1 - len(pattern)", "i + 2 - len(pattern)")],
    ("coins", "engines/coins/period"): [("period //= 2", "break"), ("values < 2", "values < 1")],
    ("coins", "games/welter"): [
        ("distance ^ (distance - 1)", "distance ^ (distance + 1)"),
        ("other > i for", "other >= i for"),
        ("comb(k, 2) % 2", "k % 2"),
        ("coins in (0, squares)", "coins == 0"),
        ("fixed[-1].bit_length()", "fixed[0].bit_length()"),
    ],
    ("coins", "games/silver_dollar"): [
        ("default=0) <= 1", "default=0) < 1"),
        ("right - 1 if change > 0 else right", "right"),
        ("coins % 2 == 0", "coins % 2 == 1"),
        ("last - fixed[-1] - 1", "last - fixed[-1]"),
        ("1 if self.bagging_wins else 0", "0 if self.bagging_wins else 1"),
        ("(coins - 2) * empty", "(coins - 1) * empty"),
    ],
    ("solving", "games/nim"): [("max(heaps) <= 1", "max(heaps) <= 2")],
    ("solving", "games/periods"): [("(term - cycle.preperiod) %", "term %")],
    ("sequences", "games/window_proofs"): [
        ("max(self._window, 1), budget", "1, budget"),
        ("!= self._moves[state]", "is None"),
        ("tuple(column), len", "tuple(column[:1]), len"),
    ],
    ("sequences", "games/periods"): [("filled >= 3 * period", "filled >= 2 * period")],
    ("fit", "publish/fits/quasi_polynomials"): [
        ("SPARE = 2, 5", "SPARE = 0, 0"),
        ("x > exception]", "x >= exception]"),
    ],
    ("expressions", "expressions/arithmetic"): [("< 2**63:", "< 2**64:"), ("(x == _LEAST) & (y == -1)", "(y == 0)")],
    ("octal: mask or three_digits or long_search", "kernels/octal/splitting"): [
        ("parts[count - 1] >= block", "parts[count - 1] >= block // 2"),
        ("(heap - splits[0]) // 2", "heap // 4"),
        ("if runs % STRIDE == 0:", "if False:"),
        ("if remainder > BLOCK:", "if remainder >= BLOCK - 1:"),
        ("marking.noted // _lanes(values) * _lanes(values)", "marking.noted"),
    ],
    ("octal: bound or budgets", "games/octal"): [
        ("max(cycle.preperiod, 1)", "cycle.preperiod"),
        ("first_repeat + self.last_place", "first_repeat"),
    ],
    ("groups: float or polars", "pipeline/reduce/groups"): [("numbered.without(undecided)", "numbered")],
    ("frequencies: defined or typed or several_sequences", "pipeline/reduce/frequencies"): [
        ("ends - sizes + ranks)", "ends - sizes + ranks - 1)"),
        ("_integers(stacked[ROWS]))", "np.ones(stacked.size, np.int64))"),
        ("if CYCLE[0] not in rows.columns:", "if True:"),
    ],
    ("sampled_grid: own_sample", "sources/sampled_grid"): [("self._seed_at(point)}", "self.seed}")],
    # Compiled rules.
    ("translator: arithmetic", "kernels/rules/runtime"): [
        ("require(0 <= index < length)", "require(0 <= index <= length)"),
        ("a >> min(places, 63)", "a >> places"),
        ("max(index + length, 0) if", "index + length if"),
    ],
    ("translator: refused", "engines/rules/translator/names"): [("variable._replace(owns=False)", "variable")],
    ("translator: seeds0 and not compiled", "engines/rules/translator/calls"): [("{length} - 1 - {index}", "{index}")],
    ("paths: fault_gets", "engines/rules/translator/expressions"): [("self.note(a.word, b.word)", "pass")],
    ("paths: fault_gets", "kernels/rules/rule_windows"): [("are_alike &= traces[0, i] == traces[1, i]", "pass")],
    ("paths: one-pass-period", "kernels/rules/rule_windows"): [("(start + step - 1) // step", "start // step - 1")],
    ("paths: jump-value", "kernels/rules/runtime"): [("weights[lower * squares + square]", "weights[lower + square]")],
    ("paths: bad_coins", "kernels/rules/rule_search"): [("differ &= key[np.uint64(j - 1)] != square", "pass")],
    # The workflow.
    ("incremental: outdates", "pipeline/plan/job_keys"): [
        ('[keys["keep"], keys["checks"], keys', '[keys["keep"], None, keys'),
        ("published, style_hash])", "style_hash])"),
    ],
    ("incremental: damaged_shard_is_found", "pipeline/store/folder"): [
        ("sha256(self / file) == sha for", "sha256(self / file) for"),
    ],
    ("incremental: never_replaced or not_removed", "pipeline/plan/protection"): [
        ("and name not in inventory.written and", "and False and"),
        ("if not _may_be_read(name, plan, inventory):", "if False:"),
    ],
    ("incremental: users_files_stay or is_saved", "pipeline/plan/cleanup"): [
        ("name not in wanted and inventory.is_unedited(name)", "name not in wanted"),
        ("shutil.copy2(folder / name, copy)", "pass"),
    ],
    ("incremental: raising_max", "pipeline/plan/sharding"): [("for shard in stored:", "for shard in []:")],
    ("incremental: merge_that_fails", "workflow/rules/common.smk"): [("update(path) for", "path for")],
    ("incremental: undoing_an_edit", "workflow/rules/common.smk"): [
        ("RUN.trigger_file if job.due else ancient(RUN.trigger_file)", "ancient(RUN.trigger_file)"),
    ],
    ("workflow: in_use", "pipeline/store/lock"): [("fcntl.LOCK_EX |", "fcntl.LOCK_SH |")],
    ("find: variant or error or undecided", "pipeline/search"): [
        ("int(scan.undecided_before[taken - 1]) if self.is_complete else scan.undecided", "scan.undecided"),
        (
            "[ranks[len(ranks) // 2 :], ranks[: len(ranks) // 2]]",
            "[ranks[: len(ranks) // 2], ranks[len(ranks) // 2 :]]",
        ),
        ('np.argsort(np.argsort(variant, kind="stable"))', 'np.argsort(variant, kind="stable")'),
    ],
    # The readers.
    ("set_files: not own and not hold", "inputs/headers"): [
        ("ord(header[i]) - letters.index(header[i])", "1"),
        ("and not may_be_a_typo", ""),
        ("or not rivals or", "or True or"),
    ],
    ("set_files: not own and not hold", "inputs/set_tables"): [
        ("if count(_TOTAL, row[:1]):", "if False:"),
        ("len(rows) > 2 and", "len(rows) > 3 and"),
        ("if count(SET, row) != 1:", "if not count(SET, row):"),
    ],
    ("set_files: not own and not hold", "sources/set_files"): [
        ("| is_repeated", ""),
        ("table.first_line + row", "row + 1"),
    ],
    ("study: yaml or bad_studies", "study/reader"): [("if key.value in own:", "if False:")],
    ("requests: every_form", "inputs/moves"): [("*sorted(following)[:1]", ""), ("terms[0] - step", "terms[0]")],
    ("requests: every_form", "games/subtraction"): [("(sink and len(near) < len(moves))", "False")],
    ("requests: saltus", "positions/all_but"): [("heap + turns * self._pattern.period", "heap + turns")],
    # verify.
    ("verify: altered_table or claims_more", "audit/completeness"): [
        ("if stored_rows > done:", "if False:"),
        ("if row not in following:", "if row not in met:"),
    ],
    ("verify: altered_text or weaker", "audit/derived"): [
        ("if sweep.measure.records:", "if False:"),
        ("if stored != again:", "if not stored:"),
    ],
    ("verify: weaker or did_not_ask", "audit/kept_rows"): [
        ("!= largest[holder[group]]", "> largest[holder[group]]"),
        ("_chosen(sweep, rows) < len(rows)", "False"),
    ],
    ("verify: plain_solver", "audit/solved_rows"): [
        ("found.append(_numbered(table, best[ROW_NUMBER].to_list()))", "pass")
    ],
    ("pieces: outdates", "pipeline/plan/pieces"): [
        ('[style_hash, keys["figures"][name], groups', '[keys["figures"][name], groups'),
        ("[fit, replaced]", "[fit]"),
    ],
    ("warm_workers: edited_plugin", "runner/pool"): [(" or before.users_files not in (None, needs.users_files)", "")],
    ("verify: says_what", "audit/files"): [("sha256(folder / name) != expected", "False")],
}


class Mutant(NamedTuple):
    tests: str
    file: str
    old: str
    new: str

    def path(self, root):
        return root / (self.file if "." in self.file else f"analysis/nimsweep/{self.file}.py")


def mutants():
    return [Mutant(*files, *change) for files, changes in MUTANTS.items() for change in changes]


def run(tests, mutant=None):
    """Return pytest's exit status on a copy of the project, or None if it hangs."""
    name, _, words = tests.partition(": ")
    with tempfile.TemporaryDirectory() as folder:
        for part in ("analysis", "config", "profiles", "workflow"):
            shutil.copytree(ROOT / part, Path(folder, part), ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "Snakefile", folder)
        environment = os.environ | {"PYTHONPATH": f"{folder}/analysis"}
        if mutant:
            path = mutant.path(Path(folder))
            path.write_text(path.read_text().replace(mutant.old, mutant.new, 1))
        (file,) = ROOT.glob(f"tests/**/test_{name}.py")
        command = [sys.executable, "-m", "pytest", file, "-k", words, "-x", "-p", "no:cacheprovider"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            [*command, f"--basetemp={folder}/tmp"], env=environment, process_group=0, **quiet
        ) as test:
            try:
                return test.wait(SECONDS)
            except subprocess.TimeoutExpired:
                os.killpg(test.pid, signal.SIGKILL)
                return None


def verdict(status):
    if status is None:
        return "HANGS"
    if status == pytest.ExitCode.TESTS_FAILED or status in (-signal.SIGSEGV, -signal.SIGABRT):
        return "caught"
    return "SURVIVED" if status == pytest.ExitCode.OK else "NOT RUN"


def is_caught(mutant):
    found = verdict(run(mutant.tests, mutant))
    print(f"{found:9}{mutant.file}: {mutant.old} -> {mutant.new}", flush=True)
    return found == "caught"


def main(words):
    chosen = [mutant for mutant in mutants() if any(word in " ".join(mutant) for word in words or [""])]
    selections = list(dict.fromkeys(mutant.tests for mutant in chosen))
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(2) as pool:
        os.environ["NIMSWEEP_CACHE"] = cache  # a mutant compiles only the kernels that depend on it
        if failing := [tests for tests, status in zip(selections, pool.map(run, selections)) if status != 0]:
            sys.exit(f"These tests do not pass with no mutant: {'; '.join(failing)}")
        caught = sum(pool.map(is_caught, chosen))
    print(f"{caught} of {len(chosen)} caught.")
    return 0 if chosen and caught == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
