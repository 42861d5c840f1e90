"""Where the Snakefile, rules, profiles, studies and plug-ins that come with nimsweep are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE / "_pipeline" if (_PACKAGE / "_pipeline").is_dir() else _PACKAGE.parents[1]  # a wheel, or a clone
SNAKEFILE = ROOT / "Snakefile"


def study_paths() -> dict[str, Path]:
    """Return the file of each shipped study, by name."""
    others = {path.stem: path for path in sorted((ROOT / "config" / "studies").glob("*.yaml"))}
    return {"default": ROOT / "config" / "config.yaml"} | others


def plugins() -> dict[str, Path]:
    """Return the file of each shipped plug-in, by name."""
    return {path.stem: path for path in sorted((ROOT / "config" / "plugins").glob("*.py"))}


def studies() -> dict[str, str]:
    """Return the text of each shipped study, by name."""
    return {name: path.read_text(encoding="utf-8") for name, path in study_paths().items()}
