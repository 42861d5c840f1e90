"""Translated rules against Python, option by option. They may give up, but never give another answer.

Many programs are run by Python itself, on a memory that checks each access. Fewer are also compiled.
"""

import ctypes
import operator
import textwrap
from itertools import product

import numpy as np
import pytest
from generated_rules import HEAD, Rules

from nimsweep.engines.rules.translator.program import translate
from nimsweep.engines.rules.translator.source import Refusal
from nimsweep.games import plugins
from nimsweep.kernels import records
from nimsweep.kernels.rules import rule_loading, runtime
from support import slow

LEAST, MOST = -(2**63), 2**63 - 1
POSITIONS = [(0, 1), (1, 0), (2, 1), (3, 2), (7, 1), (-4, 3), (12, 0), (2**62, 1), (LEAST, -1)]
WORDS = 1 << 16


class Memory(dict):
    """Reading a word that was never written is an error, and so is writing outside what was allocated."""

    def __setitem__(self, place, word):
        assert 0 <= place < self[records.TOP] and LEAST <= word <= MOST
        super().__setitem__(place, int(word))


def require(holds):
    if not holds:
        raise runtime.Fault


def checked(operation):
    def apply(a, b):
        require(LEAST <= operation(a, b) <= MOST)
        return operation(a, b)

    return apply


def interpreted(program, trace):
    """Return the function `rules`, with the helpers of the runtime as Python."""
    names = dict(vars(runtime)) | {"require": require, "flag": int, "function": lambda f: f, "short_loops": int}
    names |= {"add": checked(operator.add), "subtract": checked(operator.sub), "multiply": checked(operator.mul)}
    for name, helper in vars(runtime).items():
        if hasattr(helper, "py_func"):
            names[name] = type(require)(helper.py_func.__code__, names)
    names["note"] = lambda m, number: trace.append(number)
    exec(program.text, names)

    def run(words, position):
        m = Memory(enumerate([*words, *position]))
        m.update({records.TOP: len(m), records.END: WORDS})
        try:
            first = names["rules"](m, records.OPTIONS, len(words))
        except runtime.Fault:
            return None
        return [(m[first + 2 * i], m[first + 2 * i + 1]) for i in range(m[records.COUNT])]

    return run


def compiled(program):
    pointer, word = ctypes.c_void_p, ctypes.c_int64
    rules = ctypes.CFUNCTYPE(ctypes.c_int32, pointer, pointer, pointer, word, word)(
        rule_loading.address_of(program.text)
    )

    def run(words, position):
        m, result = np.zeros(WORDS, np.int64), np.zeros(2, np.int64)
        m[: len(words) + 2] = [*words, *position]
        m[records.TOP], m[records.END] = len(words) + 2, WORDS
        if rules(result.ctypes.data, result[1:].ctypes.data, m.ctypes.data, records.OPTIONS, len(words)):
            return None
        return list(map(tuple, m[result[0] :][: 2 * m[records.COUNT]].reshape(-1, 2).tolist()))

    return run


@pytest.fixture
def game_of(tmp_path):
    def load(text):
        (path := tmp_path / "rules.py").write_text(text)
        return plugins.load(path).games[0]((1, 3, 4))

    return load


def words_of(program, game):
    return program.memory_for([game])[0].tolist()


def answers(game, program, run, positions=POSITIONS):
    """Count the positions that the program answers, each as Python does."""
    count = 0
    for position in positions:
        if (options := run(words_of(program, game), position)) is not None:
            assert options == list(game.options(position)), position
            count += 1
    return count


def generated(game_of, seeds):
    for seed in seeds:
        game = game_of(text := Rules(seed).text())
        print(seed, text.removeprefix(HEAD))
        try:
            yield game, translate(game)
        except Refusal:
            continue


@pytest.mark.parametrize("seeds", [range(60), slow(range(60, 1500))])
def test_generated_rules(game_of, seeds):
    count = sum(answers(game, program, interpreted(program, [])) for game, program in generated(game_of, seeds))
    assert count > len(seeds) * len(POSITIONS) / 4


@pytest.mark.slow
def test_generated_rules_compiled(game_of):
    seeds = range(1, 24)
    count = 0
    for game, program in generated(game_of, seeds):
        run, twin = compiled(program), interpreted(program, [])
        assert all(run(words_of(program, game), p) == twin(words_of(program, game), p) for p in POSITIONS)
        count += answers(game, program, run)
    assert count >= len(seeds)


def test_where_two_heaps_leave_one_trace_the_options_between_are_linear(game_of):
    alike = 0
    for game, program in generated(game_of, range(0, 200, 4)):
        trace = []
        run, words = interpreted(program, trace), words_of(program, game)
        for low, high in ((0, 6), (2, 12), (9, 70), (70, 80)):
            first, first_trace = run(words, (low, 1)), trace.copy()
            trace.clear()
            last, last_trace = run(words, (high, 1)), trace.copy()
            trace.clear()
            if first and last and first_trace == last_trace:
                alike += 1
                for heap in range(low, high):
                    between = np.array(list(game.options((heap, 1))), object) * (high - low)
                    assert (
                        between == np.array(first, object) * (high - heap) + np.array(last, object) * (heap - low)
                    ).all()
    assert alike > 30


def with_options(body, more=""):
    head = (
        "import nimsweep\nfrom functools import cache\nclass G(nimsweep.HeapGame):\n    def options(self, position):\n"
    )
    rest = "    def start(self, heap):\n        return heap, 0\n" + textwrap.indent(textwrap.dedent(more), "    ")
    return head + textwrap.indent("h, s = position\n" + textwrap.dedent(body).strip(), " " * 8) + "\n" + rest


@pytest.mark.slow
def test_compiled_arithmetic_at_its_edges(game_of):
    forms = [f"h {op} s" for op in ("+", "-", "*", "//", "%", "<<", ">>", "**")] + ["-h", "abs(h)", "self.moves[s]"]
    forms += ["len(self.moves[h:s])", "len(range(h, s))", "sum(range(0, h, s)[:2])"]
    branches = "".join(f"if self.moves[0] == {i}:\n    return [({form}, 0)]\n" for i, form in enumerate(forms))
    game = game_of(with_options(branches + "return []"))
    program = translate(game)
    run, edges = (
        compiled(program),
        [0, 1, -1, 2, 3, -3, -4, 7, 62, 63, 64, 2**31, 2**32 + 1, 2**62, MOST, LEAST, LEAST + 1],
    )
    for i, form in enumerate(forms):
        game.moves = (i, 5, 6)
        pairs = [(h, s) for h, s in product(edges, edges) if "**" not in form or s < 100]
        assert answers(game, program, run, pairs) >= 30, form
        assert answers(game, program, run, [(7, 2), (-3, 1)]) == 2


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("self.last = h\nreturn []", 6, "remember"),
        ("return [(h / 2, s)]", 6, "//"),
        ("for k in range(h):\n    pass\nreturn [(k, s)]", 8, "`k` may be unset"),
        ("xs = [(h, s)]\nys = xs\nxs.append((0, 0))\nreturn ys", 8, "another name"),
        ("xs = [h]\nyield xs[0], s\nfor x in xs:\n    xs.append(x)", 9, "while a loop"),
        ("xs = [h, s]\nfor x in (y + xs[1] for y in range(3)):\n    xs[1] = x\nreturn []", 8, "while a loop"),
        ("for x in (y + s for y in range(3)):\n    s = x\nreturn []", 6, "its generator"),
        ("for s in (y + s for y in range(3)):\n    h += s\nreturn [(h, s)]", 6, "its generator"),
        ("ys = ((k, s) for k in range(h))\nreturn [*ys, *ys]", 6, "generator"),
        ("ys = ((k, s) for k in range(h)) if h else []\ns = 2\nreturn ys", 6, "generator"),
        ("return [(self.seen(h), s)]", 6, "does not compile"),
        ("return [(len({h, s}), 0)]", 6, "set"),
        ("return [(k, 0) for k in {h, s}]", 6, "set"),
        ("return [(h - 1, s)] if s is True else []", 6, "True from 1"),
        ("return [(h, 0)] if [h] == (h,) else []", 6, "compared"),
        ("return [(h - 1, s), h - 1]", 6, "one form"),
        ("return [[h - 1, s]]", 4, "one form"),
        ("return self.options((h - 1, s))", 6, "calls itself"),
        ("return [(bin(h).count('1'), s)]", 6, "bin(h)"),
        ("return sorted([nimsweep.Split((h, s), (0, 0))])", 6, "no order"),
        ("self.seen.append(h)\nreturn []", 6, "does not compile"),
        ("seen = self.seen\nseen.append(h)\nreturn []", 7, "another name"),
        ("mine = self.cached(h)\nmine.append((0, 0))\nreturn mine", 6, "cache"),
    ],
)
def test_what_could_differ_is_refused_with_its_line(game_of, body, line, words):
    more = "seen = [1]\n@cache\ndef cached(self, h):\n    return [(h, h)]\n"
    with pytest.raises(Refusal) as refusal:
        translate(game_of(with_options(body, more)))
    assert f"rules.py:{line}: " in str(refusal.value) and words in str(refusal.value)


def test_a_file_that_was_edited_after_it_was_imported_is_not_trusted(tmp_path):
    (path := tmp_path / "mine.py").write_text(with_options("return [(h - 1, s)]"))
    names = {"__name__": "mine"}
    exec(compile(path.read_text(), str(path), "exec"), names)
    assert translate(names["G"]())
    path.write_text(with_options("return [(h + 1, s)]\n# edited"))
    with pytest.raises(Refusal, match="as it was run"):
        translate(names["G"]())
