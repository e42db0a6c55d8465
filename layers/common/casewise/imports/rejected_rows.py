"""The rows that an import rejected: kept as lines of JSON, and downloaded as CSV in the reader's language."""

import csv
import json
from codecs import BOM_UTF8
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from casewise.db.scope import CaseScope
from casewise.domain.phrases import Phrase
from casewise.domain.types import Language
from casewise.infra.storage import download_url, key_of, offer_download, store

CSV = "text/csv; charset=utf-8"


def write_titles(file: IO[str], titles: list[str]) -> None:
    print(json.dumps(titles, ensure_ascii=False), file=file)


def write_row(file: IO[str], sheet: str, number: int, reason: Phrase, cells: list[str]) -> None:
    print(json.dumps([sheet, number, reason.stored(), cells], ensure_ascii=False), file=file)


def url(case: CaseScope, import_id: int, filename: str, language: Language) -> str:
    key = key_of("rejected", case.id, import_id)
    if store().size(key):
        with store().fetched(key) as path, path.open("rb") as stored:
            # Release 0.1.0 stored the finished CSV, which is downloaded as it is.
            if not (titles := stored.readline()).startswith(BOM_UTF8):
                return _offer_csv(case, filename, json.loads(titles), stored, language)
    return download_url(key, filename, CSV)


def _offer_csv(case: CaseScope, filename: str, titles: list[str], lines: IO[bytes], language: Language) -> str:
    with NamedTemporaryFile("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        ours = [Phrase(f"import_terms.rejected_{name}").say(language) for name in ("sheet", "row", "reason")]
        writer.writerow([*ours, *map(_inert, titles)])
        for sheet, number, reason, cells in map(json.loads, lines):
            writer.writerow(map(_inert, [sheet, str(number), Phrase.load(reason).say(language), *cells]))
        file.flush()
        return offer_download(case.id, filename, Path(file.name), CSV)


def _inert(cell: str) -> str:
    """A spreadsheet must not run a rejected row as a formula."""
    return f"'{cell}" if cell.lstrip()[:1] in tuple("=+-@＝＋－＠") else cell
