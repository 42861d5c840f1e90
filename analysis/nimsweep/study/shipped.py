"""The Snakefile, rules, profiles, studies and plug-ins that come with nimsweep."""

from pathlib import Path

from nimsweep.inputs import installation

ROOT = installation.ROOT
SNAKEFILE = ROOT / "Snakefile"


def paths() -> dict[str, Path]:
    others = {path.stem: path for path in sorted((ROOT / "config" / "studies").glob("*.yaml"))}
    return {"default": ROOT / "config" / "config.yaml"} | others


def plugins() -> dict[str, Path]:
    return installation.plugins()


def studies() -> dict[str, str]:
    """Return the text of each shipped study, by name."""
    return {name: path.read_text(encoding="utf-8") for name, path in paths().items()}
