"""The one xlsx writer. Text stays text, whatever it looks like."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from casewise.db.parties import parties_in
from casewise.db.scope import CaseScope
from casewise.domain.errors import TooLarge
from casewise.domain.facts import Column, Table, Unit, Value
from casewise.domain.handles import HANDLE, Party, mask
from casewise.infra.storage import offer_download

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SHEET_ROWS = 1_048_575
"""Below the titles."""
CELL_CHARACTERS = 32_767
EXACT_DIGITS = 15
"""Excel rounds a longer number, so such an amount stays text."""
DATE = r"(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?!\d)"
NUMBER = re.compile(rf"({DATE})|\d(?:(?:(?:[ -]|\) ?|\.(?=\d{{3}}))(?!{DATE}))?\d){{6,}}")


@dataclass(frozen=True)
class Sheet:
    name: str
    titles: Sequence[str]
    rows: Iterable[Sequence[Value]]
    count: int = 0
    """Of the rows, where they may need further sheets."""


def masked(text: str) -> str:
    """Hides the middle of whatever could be a phone, card or ID number. Dates stay."""
    return NUMBER.sub(lambda match: match[1] or mask(re.sub(r"\D", "", match[0])), text)


def table_sheet(
    case: CaseScope, name: str, columns: list[Column], total: int, pieces: Iterable[Table], *, full_numbers: bool
) -> Sheet:
    """One table, with names and numbers in place of its handles. Its pieces are read as the sheet is written."""

    named = [(column.name, column.unit) for column in columns]

    def rows() -> Iterator[list[Value]]:
        for table in pieces:
            # Most cells repeat a party or a file's name.
            shown = cache(partial(_shown, parties_in(case, [table]), full_numbers))
            for row in table.rows:
                yield [
                    shown(unit, cell) if isinstance(cell := row.cells.get(key), str) else cell for key, unit in named
                ]

    units = {"percent": " (%)", "seconds": " (s)"}
    return Sheet(name, [c.label.say(case.language) + units.get(c.unit, "") for c in columns], rows(), total)


def _shown(parties: dict[str, Party], full_numbers: bool, unit: Unit, value: str) -> Value:
    if unit == "money":
        return float(value) if len(Decimal(value).as_tuple().digits) <= EXACT_DIGITS else value
    if unit == "party":
        found = (parties.get(match[0]) or Party(handle=match[0]) for match in HANDLE.finditer(value))
        return ", ".join(_party(party, full_numbers) for party in found)
    return masked(value) if unit == "text" and not full_numbers else value


def _party(party: Party, full_numbers: bool) -> str:
    if full_numbers:
        return party.number or party.shown()
    # A name as imported can hold a number.
    return party.shown() if party.number else masked(party.shown())


def write(path: Path, sheets: Iterable[Sheet]) -> None:
    """Rows past a sheet's limit continue on further sheets. Only one row is in memory at a time."""
    from rustpy_xlsxwriter import write_worksheets

    pages: list[tuple[str, Any]] = []
    for sheet in sheets:
        rows, full = iter(sheet.rows), max(sheet.count - 1, 0) // SHEET_ROWS
        for page, most in enumerate([SHEET_ROWS] * full + [None], 1):
            name = sheet.name if page == 1 else f"{sheet.name} ({page})"
            pages.append((name, _records(sheet.titles, islice(rows, most))))
    write_worksheets(
        pages, str(path), freeze_panes={"general": {"row": 1}}, bold_headers=True, column_width={"general": 20}
    )


def _records(titles: Sequence[str], rows: Iterator[Sequence[Value]]) -> Iterator[dict[str, Value]]:
    """The writer takes its titles from the first record, so an empty sheet gets a record of blanks."""
    assert len(set(titles)) == len(titles), "a repeated title would lose its column"
    for number, row in enumerate(chain([next(rows, [None] * len(titles))], rows), 2):
        for cell in row:
            if isinstance(cell, str) and len(cell) > CELL_CHARACTERS:
                raise TooLarge(f"Row {number} holds a text of more than {CELL_CHARACTERS:,} characters, Excel's limit.")
        yield dict(zip(titles, row, strict=True))


def offer(case: CaseScope, filename: str, sheets: Iterable[Sheet]) -> str:
    """The URL that downloads the workbook."""
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "book.xlsx"), sheets)
        return offer_download(case.id, filename, Path(folder, "book.xlsx"), XLSX)
