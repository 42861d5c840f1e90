"""Read a text file in whatever encoding it was saved."""

import codecs
from pathlib import Path

from nimsweep.inputs import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def decode(data: bytes, name: object) -> str:
    """Return the text with plain line ends. What is not Unicode is taken for Windows-1252."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and b"\0" in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeError:
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise InputError(f"{name} is not a text file; save it as text (CSV, for a spreadsheet)")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
