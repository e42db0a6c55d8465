"""From a file's bytes to its text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path

import chardet

from casewise.domain.phrases import Phrase
from casewise.imports.options import Unreadable, named

EVERYWHERE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
# A name or two cannot tell these apart, so only those that the region's programs write are offered.
REGIONAL: dict[str | None, tuple[str, ...]] = {
    "CN": ("gb18030",),
    "SG": ("gb18030",),
    "MY": ("gb18030",),
    "HK": ("gb18030", "big5"),
    "MO": ("gb18030", "big5"),
    None: ("gb18030", "big5"),
    "TW": ("big5",),
}
SAMPLE = 64 * 1024


def _undecodable() -> Unreadable:
    return Unreadable(Phrase("formats.unknown_encoding", option=named("encoding")), "encoding")


def encoding_of(path: Path, region: str | None) -> str:
    """A file that belongs to no case has no region."""
    encodings = [*EVERYWHERE, *REGIONAL.get(region, ())]
    found = chardet.detect(
        _sample(path), max_bytes=SAMPLE, include_encodings=encodings, no_match_encoding=None, compat_names=False
    )
    if not found["encoding"]:
        raise _undecodable()
    return found["encoding"]


def _sample(path: Path) -> bytes:
    """Starts just before the file stops being ASCII, since its first name may follow many megabytes of numbers."""
    start = 0
    with path.open("rb") as file:
        while (block := file.read(SAMPLE)) and block.isascii():
            pass
        if first := re.search(rb"[^\0-\x7f]", block):
            start = max(file.tell() - len(block) + first.start() - 16, 0)
        # UTF-16 must start at an even byte. The extra byte tells the detector that the file goes on.
        file.seek(start - start % 2)
        return file.read(SAMPLE + 1)


@contextmanager
def opened(path: Path, encoding: str) -> Iterator[TextIOWrapper]:
    try:
        with path.open(encoding="utf-8-sig" if encoding == "utf-8" else encoding, newline="") as file:
            yield file
    except UnicodeError:
        raise _undecodable() from None
