"""Compiled inner loops: arrays in, arrays out. Each has a slow twin in `games`, which it never imports."""

from pathlib import Path

# The sources before any of them was imported. A process that outlives an edit can tell so, and leaves the cache alone.
SOURCES = {path: path.read_bytes() for path in Path(__file__).parent.rglob("[!.]*.py")}
