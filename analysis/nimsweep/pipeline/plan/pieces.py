"""The pieces of a sweep's publishing job. Each has a key of its own, so that one edit makes one piece again."""

from collections.abc import Iterator

from nimsweep.measures.presentation.figure_specs import Limits
from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.plan.jobs import Piece, PieceKind
from nimsweep.pipeline.store.folder import digest
from nimsweep.pipeline.store.inventory import Inventory
from nimsweep.pipeline.store.job_results import PublishResult
from nimsweep.study.sweep import Sweep


def _contents(sweep: Sweep, style_hash: str | None) -> Iterator[tuple[PieceKind, str, object]]:
    """Yield the kind and the name of each piece, with all that decides it beside the rows."""
    keys = sweep.keys.plain()
    groups = keys["groups"]
    fit = [keys["fit"], groups.get(sweep.keys.fit.source)] if sweep.keys.fit else None
    defaults = {name.casefold() for name in outputs.default_tables(sweep)}
    replaced = sorted(defaults & {name.casefold() for name in sweep.keys.tables})
    yield "csv", "", None
    for name, group in groups.items():
        yield "csv", name, group
    if fit:
        yield "fit", "", [fit, replaced]
    for name, table in sweep.keys.tables.items():
        yield "table", name, [keys["tables"][name], groups.get(table.source)]
    yield "default tables", "", [groups, replaced]
    for name, spec in outputs.figures(sweep).items():
        if own := sweep.keys.figures.get(name):
            yield "figure", name, [style_hash, keys["figures"][name], groups.get(own.source)]
        else:
            yield "figure", name, [style_hash, fit if isinstance(spec, Limits) else None]


def of(sweep: Sweep, merge_key: str = "", release: str = "", style_hash: str | None = None) -> list[Piece]:
    """Return the pieces, in the order of the report."""
    return [
        Piece(kind, name, digest([merge_key, release, kind, name, keys]))
        for kind, name, keys in _contents(sweep, style_hash)
    ]


def mark_reusable(pieces: list[Piece], inventory: Inventory) -> list[str]:
    """Note in each piece the stamp of an earlier job that made it, if its files are as they were. Return the files."""
    files: list[str] = []
    for piece in pieces:
        for name, stamp in inventory.stamps.items():
            published: PublishResult = stamp.result  # the other stages have no pieces
            made = published.get("pieces", {}).get(piece.key)
            if made and all(inventory.hash_of(file) == sha for file, sha in made["files"].items()):
                piece.made_by = name
                files += made["files"]
                break
    return files
