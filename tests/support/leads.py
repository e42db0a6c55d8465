"""Clues, leads and their exports, as a page drives them."""

import io
import re
import zipfile

import docx
import httpx2
from python_calamine import CalamineWorkbook

from tests.support.analysis import ZHANG
from tests.support.client import NO_TLS, ok, record


def keep(case, stream, status=None, note="", clue_id="C1", **fields):
    return ok(try_to_keep(case, stream, status=status, note=note, clueId=clue_id, **fields))


def try_to_keep(case, stream, **fields):
    body = {"caseId": case.id, "messageId": stream.end["messageId"], "clueId": "C1"}
    return case.client.post("/insight/leads", json=body | fields)


def clues(case, **query):
    return ok(case.client.get("/insight/continuous/clues", params={"caseId": case.id, **query}))["records"]


def leads(case):
    return ok(case.client.get("/insight/leads", params={"caseId": case.id}))["records"]


def plain(text):
    """A report's text as an export has it."""
    return re.sub(r" \[[A-Z]\d+\]", "", text)


def export_files(case, **request):
    urls = ok(case.client.post("/insight/exports", json={"caseId": case.id, **request}))
    word, excel = (httpx2.get(urls[name], trust_env=False, verify=NO_TLS).content for name in ("docxUrl", "xlsxUrl"))
    return docx.Document(io.BytesIO(word)), excel


def exported(case, **request):
    return text_and_sheets(*export_files(case, **request))


def text_and_sheets(document, excel):
    rows = ["|".join(cell.text for cell in row.cells) for table in document.tables for row in table.rows]
    book = CalamineWorkbook.from_filelike(io.BytesIO(excel))
    with zipfile.ZipFile(io.BytesIO(excel)) as parts:
        assert not any(b"<f>" in parts.read(part) for part in parts.namelist())
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}
    return "\n".join([*(paragraph.text for paragraph in document.paragraphs), *rows]), sheets


def calls_on_marked_dates(case):
    """Eight more night calls with the contact of `night_calls`, on two days that are then marked."""
    days = ("2024-03-05", "2024-04-05")
    case.add_calls([record(ZHANG, "13600000009", f"{day} 02:{n}0:00") for day in days for n in range(4)])
    for day in days:
        case.post("/dates", day=day, label="Tender")
