"""A record's row as its file has it, with every column. It is read from the kept file, so nothing is stored twice."""

from itertools import zip_longest

from casewise.db.scope import CaseScope, Record
from casewise.domain.cells import clean
from casewise.domain.errors import NotFound
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Model
from casewise.infra.storage import key_of, store


class OriginalCell(Model):
    title: str
    text: str


class OriginalRow(Model):
    import_id: Id
    filename: str
    sheet: str
    row: int
    cells: list[OriginalCell]


def original_row(case: CaseScope, import_no: int, sheet: int, row: int) -> OriginalRow:
    file = case.row("select * from import_file where case_id = %(case_id)s and no = %(no)s", no=import_no)
    if file is None or not 0 <= sheet < len(file["sheets"]):
        raise NotFound(Phrase("intake.no_such_row"))
    if store().size(key_of("originals", case.id, file["id"])) is None:
        raise NotFound(Phrase("uploads.file_no_longer_kept"))
    titles, texts = _read(case, file, sheet, row)
    cells = [
        OriginalCell(title=clean(title), text=text.strip())
        for title, text in zip_longest(titles, texts, fillvalue="")
        if clean(title) or text.strip()
    ]
    name = file["sheets"][sheet]
    return OriginalRow(import_id=file["id"], filename=file["filename"], sheet=name, row=row, cells=cells)


def _read(case: CaseScope, file: Record, index: int, row: int) -> tuple[list[str], list[str]]:
    from casewise.imports.formats.sheets import sheets_of
    from casewise.imports.layout import candidates, exact, missing

    kind, options, title_rows = file["kind"], file["options"], file["title_rows"]
    titles = file["findings"].get("titles", [])
    shown, mapping = set(map(exact, titles)) - {""}, options.get("mapping") or {}
    for sheet_index, title_row, found in title_rows or []:
        titles = found if (sheet_index, title_row) < (index, row) else titles

    def is_title(cell: str) -> bool:
        return exact(cell) in shown or bool(candidates(kind, [cell], {}))

    with store().fetched(key_of("originals", case.id, file["id"])) as path:
        for sheet in sheets_of(path, options.get("encoding"), case.region, is_title):
            if sheet.name != file["sheets"][index]:
                continue
            for number, cells in sheet.rows(row - 1 if title_rows else 0):
                if number == row:
                    return titles, cells
                if number > row:
                    break
                # Release 0.1.0 kept only a file's first titles.
                if not any(cell[:3].isdigit() for cell in cells) and not missing(kind, cells, mapping):
                    titles = cells
    raise NotFound(Phrase("intake.no_such_row"))
