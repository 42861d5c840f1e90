"""Where the Snakefile, rules, profiles, studies and plug-ins that come with nimsweep are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE / "_pipeline" if (_PACKAGE / "_pipeline").is_dir() else _PACKAGE.parents[1]  # a wheel, or a clone


def plugins() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ROOT / "config" / "plugins").glob("*.py"))}
