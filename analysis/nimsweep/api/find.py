"""The first rows of a sweep that meet a condition."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from nimsweep.api.in_process import Workers, warn
from nimsweep.expressions import Expression
from nimsweep.games import plugins as plugin_files
from nimsweep.games import registry
from nimsweep.inputs import InputError, Json, Misplaced, activity, limits, plural
from nimsweep.inputs.fields import at
from nimsweep.inputs.numbers import bounded
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.plan.sizing import THREADED_SECONDS
from nimsweep.pipeline.search import Findings, Scan, Search, Stretch, stretches
from nimsweep.study import doubts
from nimsweep.study.keys import Keep
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.validation import check_condition

if TYPE_CHECKING:
    import polars as pl

_OF_A_WHOLE_SWEEP = ("keep", "checks", "groups", "fit", "figures", "default_figures", "tables")
_THREAD_TASK_SECONDS = 0.05
_PROCESS_TASK_SECONDS = 0.5  # longer, as the sweep is sent along with each
_LONG_STRETCH_SECONDS = 5  # for which it pays that other processes load the kernels
_SECONDS_BETWEEN_NEWS = 1


class _Ended(Exception):
    """Stops a thread that is still at a long game beyond the answer."""


def read_search(condition: object, count: object, plugins: plugin_files.Files, keys: Json) -> Search:
    """Check a question, and warn of what has probably been misread."""
    for key in _OF_A_WHOLE_SWEEP:
        if key in keys:
            raise Misplaced((key,), "has no meaning in a search, which stops at the first rows", "remove it")
    if not isinstance(condition, str):
        raise InputError("give the condition as text, such as 'period > 100'")
    wanted = bounded(count, 1, limits.KEPT_ROWS, "count:")
    games = registry.with_plugins(plugin_files.load_all(plugins))
    sweep = parse_sweep("find", keys | {"game": registry.meant(keys.get("game", registry.DEFAULT), games)}, games=games)
    with at("condition"):
        expression = Expression(condition)
    check_condition(sweep, expression)
    warn([*doubts.input_notes(sweep), *doubts.of_a_condition(sweep, expression)])
    keeping = sweep.keys.model_copy(
        update={"keep": Keep.model_validate({"where": condition})}
    )  # so that no estimate counts on storing
    return Search(replace(sweep, keys=keeping), expression, wanted)


def _copy_to_send(search: Search) -> Search:
    """Return a search with an engine of its own. One that has computed may hold tables, and addresses of kernels."""
    shared = {id(measure): measure for measure in search.sweep.measures}
    return search._replace(sweep=deepcopy(search.sweep, shared))


def _suits_threads(search: Search, stretch: Stretch) -> bool:
    """Return whether threads are the better workers. Between short batches they wait for each other, in Python."""
    engine = search.sweep.engine
    if not engine.compiled():
        return False
    is_long = workload.seconds(stretch.segments) > _LONG_STRETCH_SECONDS
    return (
        not is_long or engine.ranks_sharing_work() > 1 or workload.batch_seconds(stretch.segments) >= THREADED_SECONDS
    )


def _scans(search: Search, workers: Workers) -> Generator[Scan, None, None]:
    """Yield the scans of all ranks in order. Closing it stops the workers."""
    engine = search.sweep.engine
    ended = threading.Event()
    began = time.monotonic()
    noted: set[str] = set()
    to_send = None

    def stop_if_ended(heaps: int) -> None:
        if ended.is_set():
            raise _Ended

    for stretch in stretches(search.sweep):
        warn(note for note in engine.notes() if note not in noted)
        noted.update(engine.notes())
        seconds = workload.seconds(stretch.segments) * len(search.sweep.measure.variants())
        count = workers.count(max(seconds, time.monotonic() - began), stretch.bytes_each)
        work = partial(search.scans, progress=stop_if_ended)
        tasks = partial(stretch.tasks, _THREAD_TASK_SECONDS, 1)
        to_send = to_send or _copy_to_send(search)
        in_threads = _suits_threads(search, stretch)
        if not in_threads and engine.ranks_sharing_work() >= len(stretch.ranks):
            count = 1
        if not in_threads and count > 1:
            work = partial(to_send.scans)
            task_seconds = min(_PROCESS_TASK_SECONDS, workload.seconds(stretch.segments) / count / 2)
            tasks = partial(stretch.tasks, task_seconds, engine.ranks_sharing_work())
        with closing(workers.map(work, tasks, count, in_threads)) as results:
            try:
                for scans in results:
                    yield from scans
            except BaseException:
                ended.set()
                raise


def _news(search: Search, findings: Findings) -> str:
    """Say how far a search has come."""
    measure = search.sweep.measure
    words = f"searched {findings.ranks:,} of {plural(sum(map(len, measure.ranked().spans())), measure.rank_noun())}"
    if findings.last_row:
        words += f", up to {findings.last_row}"
    words += f"; found {findings.found:,} of {search.wanted:,}"
    return f"{words}; {plural(findings.undecided, 'row')} undecided" if findings.undecided else words


def _caveats(search: Search, findings: Findings) -> list[str]:
    """Say what keeps the findings from being the certain answer."""
    measure = search.sweep.measure
    lines: list[str] = []
    if not findings.last_row:
        lines += map(str, doubts.of_the_results(search.sweep, 0, []))
    if first := findings.first_undecided:
        rows = plural(findings.undecided, "row")
        if not findings.is_complete:
            doubt = f"{'another' if findings.found else 'a'} row may meet the condition: it is undecided in {rows}"
        else:
            answer = "the answer" if findings.found == 1 else "the last one found"
            doubt = f"an earlier row may meet the condition: it is undecided in {rows} before {answer}"
        cause = "no period was proved; raise `max_heaps`" if first.is_open else "it reads a missing value"
        place = f", first at {first.name}" if first.name else ""
        lines.append(f"WARNING: {doubt}{place}, where {cause}")
    if measure.only_observes():
        lines.append(f"{measure.game.name} has no window, so `observed_period` is not proved, and `period` is missing")
    return lines


def carry_out(search: Search, cores: int | str | None, progress: Callable[[str], None] | None = None) -> Findings:
    """Search until there are enough rows or no more ranks, and log any caveat."""
    findings = Findings(search)
    news_due = time.monotonic() + _SECONDS_BETWEEN_NEWS
    with closing(_scans(search, Workers(search.sweep, cores))) as scans:
        for scan in scans:
            findings.add(scan)
            if findings.is_complete:
                break
            if time.monotonic() >= news_due:
                news_due = time.monotonic() + _SECONDS_BETWEEN_NEWS
                (progress or activity.tell)(_news(search, findings))
    warn(_caveats(search, findings))
    return findings


def find(
    condition: str,
    count: int = 1,
    *,
    plugins: plugin_files.Files = (),
    cores: int | None = None,
    numeric: bool = False,
    progress: Callable[[str], None] | None = None,
    **keys: Any,
) -> "pl.DataFrame":
    """Return the first `count` rows of the sweep with these keys that meet a condition, or as many as there are.

    A warning is logged if the condition is undecided in a row that might have been one of them. `progress` is given a
    line of text about once a second. With `numeric`, exact counts are integers, and not text.

    >>> find("period > 20", sets={"size": 3, "max": 1000})["moves"].to_list()
    [[2, 5, 7]]
    """
    from nimsweep.pipeline.store.frames import to_frame, with_numeric_counts  # here, as the command needs no polars

    search = read_search(condition, count, plugins, keys)
    frame = to_frame(carry_out(search, cores, progress).rows(), search.sweep.schema)
    return with_numeric_counts(frame, search.sweep.schema) if numeric else frame
