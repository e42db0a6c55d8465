"""Text, Markdown, docx and PDF files as passages of a few hundred characters."""

import logging
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from casewise.imports.cells import INVISIBLE
from casewise.imports.decoding import encoding_of, opened
from casewise.imports.options import Unreadable
from casewise.imports.sheets import OLE, ZIP, check_unpacked_size

PASSAGE = 500
MAX_CHARACTERS = 10_000_000
MAX_UNPACKED = 256 * 1024**2
MAX_PAGES = 5_000
# From the best place to cut to the worst. Never inside a number or a word, where it can be helped.
BREAKS = [re.compile(pattern) for pattern in (r"\n\n", r"\n", r"[。！？；]|[.!?;] ", r"[，、]|, ", r"(?<![0-9]) ")]
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


@dataclass(frozen=True)
class Passage:
    page: int | None
    body: str


@dataclass(frozen=True)
class Extract:
    passages: list[Passage]
    blank_pages: list[int]
    """Pages of a PDF that have no text layer."""


def extract(path: Path, encoding: str | None = None) -> Extract:
    """Raises Unreadable, with a message for whoever sent the file. The kind of file is told by its bytes."""
    passages, blank, size = [], [], 0
    for page, text in _pages(path, encoding):
        if (size := size + len(text)) > MAX_CHARACTERS:
            raise Unreadable(f"The document has more than {MAX_CHARACTERS:,} characters. Split it.")
        bodies = list(split(text))
        passages += [Passage(page, body) for body in bodies]
        blank += [page] if page and not bodies else []
    if not passages:
        raise Unreadable("The PDF has no text layer. Run it through OCR first." if blank else "The document is empty.")
    return Extract(passages, blank)


def split(text: str) -> Iterator[str]:
    text = INVISIBLE.sub("", text.encode(errors="replace").decode())
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.splitlines()))
    start = 0
    while start < len(text):
        end = start + PASSAGE
        if end < len(text):
            cuts = ([match.end() for match in mark.finditer(text, start + PASSAGE // 3, end)] for mark in BREAKS)
            end = next(filter(None, cuts), [end])[-1]
            while end < min(len(text), start + 2 * PASSAGE) and re.fullmatch(
                r"[0-9A-Za-z]{2}", text[end - 1 : end + 1]
            ):
                end += 1
        if body := text[start:end].strip():
            yield body
        start = end


def _pages(path: Path, encoding: str | None) -> Iterator[tuple[int | None, str]]:
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == OLE:
        raise Unreadable("This is an old or password-protected Office file. Save it as docx.")
    if magic not in (b"%PDF", ZIP):
        with opened(path, encoding or encoding_of(path)) as file:
            text = file.read(MAX_CHARACTERS + 1)
        if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:10_000])) > len(text[:10_000]) / 50:
            raise Unreadable("This is not text, Markdown, docx or PDF.")
        yield None, text
        return
    try:
        yield from [(None, _docx(path))] if magic == ZIP else _pdf(path)
    except Unreadable:
        raise
    except Exception:
        # The parsers raise many kinds of error on a damaged file.
        raise Unreadable(
            "This is not a docx or PDF that can be opened. It may be damaged or have a password."
        ) from None


def _pdf(path: Path) -> Iterator[tuple[int, str]]:
    from pypdf import PdfReader

    # Its warnings quote the file.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    with PdfReader(path) as reader:
        if len(reader.pages) > MAX_PAGES:
            raise Unreadable(f"The PDF has more than {MAX_PAGES:,} pages. Split it.")
        for number, page in enumerate(reader.pages, 1):
            if (ops := page.get_contents()) is not None and len(ops.get_data()) > max(2**20, 50 * path.stat().st_size):
                raise Unreadable(f"Page {number} unpacks to over 50 times the size of the file. Print it to a new PDF.")
            # A line that wraps in Chinese has no space, and may wrap in the middle of a name.
            yield number, re.sub(r"(?<=[\u3400-\u9fff])\n(?=[\u3400-\u9fff])", "", page.extract_text())


def _docx(path: Path) -> str:
    """Every paragraph of the body, also in tables, text boxes and tracked insertions. A table's row is one line."""
    from docx import Document

    with zipfile.ZipFile(path) as archive:
        check_unpacked_size(archive, MAX_UNPACKED)
    pieces = []
    for element in Document(str(path)).element.body.iter():
        name = str(element.tag).removeprefix(WORD)
        if name == "p":
            pieces.append("\t" if element.getparent().tag == f"{WORD}tc" else "\n")
        elif name == "t" and next(element.iterancestors(FALLBACK), None) is None:
            pieces.append(element.text or "")
        else:
            pieces.append({"tr": "\n", "br": "\n", "tab": "\t", "noBreakHyphen": "-"}.get(name, ""))
    return "".join(pieces).replace("\n\t", "\n")
