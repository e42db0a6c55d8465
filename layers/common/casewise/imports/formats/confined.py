"""Has a workbook, web page, docx or PDF unpacked by `parsers.py`, in a process that may die of it."""

import errno
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from casewise.domain.phrases import Phrase
from casewise.imports.formats import parsers
from casewise.imports.options import Unreadable

INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME")
NO_TABLE = Phrase("formats.row_too_long", n=parsers.LONGEST_ROW)
NO_DOCUMENT = Phrase("formats.damaged_document")
DAMAGED: dict[parsers.Format, Phrase] = {
    "workbook": Phrase("formats.damaged_workbook"),
    "xls": Phrase("formats.damaged_workbook"),
    "docx": NO_DOCUMENT,
    "pdf": NO_DOCUMENT,
    "pdf_tables": NO_DOCUMENT,
    "web_page": Phrase("intake.damaged_markup"),
    "spreadsheet_xml": Phrase("intake.damaged_markup"),
}
LIGHTER: dict[parsers.Format, Phrase] = {
    "docx": Phrase("formats.lighten_docx"),
    "pdf": Phrase("formats.lighten_pdf"),
    "pdf_tables": Phrase("formats.lighten_pdf"),
}
LIGHTER_TABLE = Phrase("formats.lighten_workbook")


@contextmanager
def unpacked(path: Path, form: parsers.Format, *arguments: str) -> Iterator[IO[bytes]]:
    """The parser's lines of JSON, in a file that has no name and so cannot be left behind."""
    with path.open("rb") as file, TemporaryFile() as lines:
        code = subprocess.call(
            [sys.executable, "-P", "-m", parsers.__name__, form, *arguments],
            stdin=file,
            stdout=lines,
            stderr=subprocess.DEVNULL,  # The parsers' complaints quote the file.
            # It gets no secret. Lambda's runtime puts the layer on the path of this process only.
            env={name: os.environ[name] for name in INHERITED if name in os.environ}
            | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        refusals = {
            parsers.DAMAGED: DAMAGED[form],
            parsers.TOO_HEAVY: Phrase("formats.too_heavy", advice=LIGHTER.get(form, LIGHTER_TABLE)),
            parsers.TOO_MANY_PAGES: Phrase("formats.too_many_pages", n=parsers.MAX_PAGES),
            parsers.UNREADABLE_SHEET: Phrase("failures.unreadable_sheet"),
            parsers.SCANNED_PAGE: Phrase("intake.scanned_page"),
            parsers.ROW_TOO_LONG: NO_TABLE,
        }
        if refusal := refusals.get(parsers.TOO_HEAVY if code < 0 else code):
            raise Unreadable(refusal, "kind" if code == parsers.SCANNED_PAGE else None)
        if code == parsers.DISK_FULL:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if code:
            raise subprocess.CalledProcessError(code, parsers.__name__)
        lines.seek(0)
        yield lines
