"""From a file's bytes to its text."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path

from charset_normalizer import from_bytes

from casewise.imports.options import Unreadable, named

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
# Any short text of even length passes for these, so they are offered only where there are NUL bytes.
UNMARKED = ["utf_16_le", "utf_16_be"]
SAMPLE = 64 * 1024


def _undecodable() -> Unreadable:
    return Unreadable(
        f"This is not text in one known encoding. Save it as UTF-8, or set {named('encoding')}.", "encoding"
    )


def encoding_of(path: Path) -> str:
    """Judged by the first stretch of lines that is not plain ASCII."""
    with path.open("rb") as file:
        while (sample := file.read(SAMPLE) + file.readline(SAMPLE)) and sample.isascii() and b"\0" not in sample:
            pass
        if b"\0" in sample:
            sample += file.read(len(sample) % 2)
    encodings = ENCODINGS + UNMARKED * (b"\0" in sample)
    found = from_bytes(sample, cp_isolation=encodings, threshold=1.0, preemptive_behaviour=False)
    # A few accents in UTF-8 can look likelier as Chinese, while other text is hardly ever valid UTF-8.
    if b"\0" not in sample and any("utf_8" in match.could_be_from_charset for match in found):
        return "utf_8"
    if best := found.best():
        return best.encoding
    raise _undecodable()


@contextmanager
def opened(path: Path, encoding: str) -> Iterator[TextIOWrapper]:
    try:
        with path.open(encoding=encoding.replace("_", "-").replace("utf-8", "utf-8-sig"), newline="") as file:
            yield file
    except UnicodeError:
        raise _undecodable() from None
