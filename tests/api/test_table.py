"""One sweep as a frame."""

import functools
import os

import polars as pl
import pytest

import nimsweep
from nimsweep.api import in_process
from support import COUNTS, reduce_to_tables, subtraction


@pytest.mark.parametrize(
    "keys",
    [
        subtraction({"size": 3, "max_move": [9, 12]}, rule="wall, sink", let={"a": "moves[0]"}, terms=5, max_heaps=40),
        subtraction({"max": 10}, play="normal, misere", keep={"top": 2, "by": "period", "per": "size"}),
        subtraction({"max": 3, "where": "size > 3"}),
        COUNTS,
    ],
)
def test_the_frame_is_the_stored_table_and_nothing_is_written(keys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = nimsweep.table(**keys)
    assert not list(tmp_path.iterdir())
    reduce_to_tables(keys, tmp_path)
    assert frame.equals(stored := pl.read_parquet(tmp_path / "tables/s.parquet")) and frame.schema == stored.schema


@pytest.mark.slow
def test_a_class_from_a_notebook_runs_in_other_processes(monkeypatch):
    here = os.getpid()

    class Elsewhere(nimsweep.HeapGame):
        k: int

        def options(self, heap):
            return [0] if heap and os.getpid() != here else []

    monkeypatch.setattr(in_process, "PROCESS_SECONDS", 0)
    table = nimsweep.table(game=Elsewhere, parameters={"k": "1..8"}, measure="density", heaps=9, cores=2)
    assert table.filter(heaps=9).select("k", "p_count").rows() == [(k, 1) for k in range(1, 9)]


def test_a_game_that_cannot_be_sent_to_other_processes_runs_here(monkeypatch, caplog):
    @functools.cache
    def below(heap):
        return range(heap)

    class Cached(nimsweep.HeapGame):
        def options(self, heap):
            return below(heap)

    monkeypatch.setattr(in_process, "PROCESS_SECONDS", 0)
    table = nimsweep.table(game=Cached, sets={"max": 3}, max_heaps=20, cores=2)
    assert table["observed_saltus"].to_list() == [1] * 7 and "one core" in caplog.text


def test_a_failing_check_is_logged(caplog):
    nimsweep.table(**subtraction({"size": 3, "max": 7}, checks={"short": "period < 20"}))
    assert "check short FAILS on 1 of 35 rows; first at {2, 5, 7}" in caplog.text


def test_a_run_needs_the_file_of_a_class(tmp_path):
    class Mine(nimsweep.HeapGame):
        options = staticmethod(range)

    with pytest.raises(nimsweep.InputError, match="under `plugins`"):
        nimsweep.run({"sweeps": {"s": {"game": Mine}}}, tmp_path)
