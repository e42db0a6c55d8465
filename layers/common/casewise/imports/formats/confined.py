"""Has a workbook, docx or PDF unpacked by `parsers.py`, in a process that may die of it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from casewise.imports.formats import parsers
from casewise.imports.options import Unreadable

INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME")
NO_TABLE = f"A row is longer than {parsers.LONGEST_ROW:,} characters, so this is not a table of records."
NO_DOCUMENT = "This is not a docx or PDF that can be opened. It may be damaged or have a password."
DAMAGED: dict[parsers.Format, str] = {
    "workbook": "This is not a workbook that can be opened. It may be damaged, protected by a password, or an archive.",
    "docx": NO_DOCUMENT,
    "pdf": NO_DOCUMENT,
}
LIGHTER: dict[parsers.Format, str] = {
    "workbook": "Remove stray cells far from the table, or save it as CSV.",
    "docx": "Split it, or save it as text.",
    "pdf": "Split it, or print it to a new PDF.",
}


@contextmanager
def unpacked(path: Path, form: parsers.Format) -> Iterator[IO[bytes]]:
    """The parser's lines of JSON, in a file that has no name and so cannot be left behind."""
    with path.open("rb") as file, TemporaryFile() as lines:
        code = subprocess.call(
            [sys.executable, "-P", "-m", parsers.__name__, form],
            stdin=file,
            stdout=lines,
            stderr=subprocess.DEVNULL,  # The parsers' complaints quote the file.
            # It gets no secret. Lambda's runtime puts the layer on the path of this process only.
            env={name: os.environ[name] for name in INHERITED if name in os.environ}
            | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        refusals = {
            parsers.DAMAGED: DAMAGED[form],
            parsers.TOO_HEAVY: f"The file takes too much memory or time to unpack. {LIGHTER[form]}",
            parsers.TOO_MANY_PAGES: f"The PDF has more than {parsers.MAX_PAGES:,} pages. Split it.",
            parsers.ROW_TOO_LONG: NO_TABLE,
        }
        if refusal := refusals.get(parsers.TOO_HEAVY if code < 0 else code):
            raise Unreadable(refusal)
        if code:
            raise subprocess.CalledProcessError(code, parsers.__name__)
        lines.seek(0)
        yield lines
