"""Finds out what an arrived file is: an archive, a workbook of several kinds, or a file of one kind."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from casewise.db.scope import CaseScope, Record
from casewise.domain.party_types import ACCOUNT, PHONE
from casewise.domain.phrases import Phrase
from casewise.imports import parts
from casewise.imports.formats.archives import is_archive
from casewise.imports.formats.parsers import ZIP
from casewise.imports.formats.sheets import OLE, PDF, Sheet, unpacked_sheets
from casewise.imports.layout import exact
from casewise.imports.options import Asked, Kind, Options, Unreadable, kinds_with
from casewise.imports.recognition import DOCUMENT, DOCUMENT_ENDINGS, File, Known, recognise
from casewise.records.kinds import record_kinds


@dataclass(frozen=True)
class OneKind:
    options: Options
    unpacked: list[Sheet] | None = None
    """The sheets to read, where a parser has made them."""


def _known(tx: CaseScope) -> Known:
    """An analyst's word on one file holds for the next with the same titles."""
    rows = tx.rows(
        "select kind, findings -> 'titles' as titles from import_file where case_id = %(case_id)s and status = 'DONE'"
        " and (options ? 'kind' or options ? 'mapping') and findings -> 'titles' <> '[]' order by no"
    )
    return {tuple(map(exact, row["titles"])): row["kind"] for row in rows}


def _options(asked: Asked, kind: Kind, inherited: bool) -> Options:
    """A phone number that was given for a whole folder is not the holder of a bank statement in it."""
    chosen = asked.model_dump(by_alias=False) | {"kind": kind}
    if kind not in kinds_with(asked.named_fields):
        chosen |= dict.fromkeys(["mapping", "sheet_mappings", "codes"])
    if inherited and asked.owner and kind in record_kinds():
        owner_type = ACCOUNT if re.fullmatch(r"[0-9*]{14,}", asked.owner.replace(" ", "")) else PHONE
        chosen["owner"] = asked.owner if record_kinds()[kind].own.type is owner_type else None
    return Options.model_validate(chosen)


def take_in(
    case: CaseScope, tx: CaseScope, claimed: Record, path: Path, learnt: Record, opened: ExitStack
) -> OneKind | None:
    """Gives None once the file is made into parts, which `case` commits at once. `learnt` gets its kind."""
    asked, name, inherited = Asked.model_validate(claimed["options"]), claimed["filename"], claimed["inherited"]
    if is_archive(path, name):
        learnt["kind"] = "archive"
        parts.unpack_archive(case, claimed, path)
        return None
    learnt["kind"] = asked.kind
    if asked.kind == DOCUMENT or (not asked.kind and name.lower().endswith(DOCUMENT_ENDINGS)):
        learnt["kind"] = DOCUMENT
        return OneKind(_options(asked, DOCUMENT, inherited))
    sheets = opened.enter_context(unpacked_sheets(path, asked.encoding, tx.region))
    if sheets and claimed["only_sheets"]:
        sheets = [sheet for sheet in sheets if sheet.name in claimed["only_sheets"]]
    file = File(path, name, sheets, asked, tx.region)
    if inherited and asked.mapping and not file.has_mapped_titles():
        file.asked = asked = asked.model_copy(update={"mapping": None})
    if not (kind := asked.kind):
        kinds = recognise(file, _known(tx))
        if len(kinds) > 1 and not claimed["replaces"]:
            parts.split_workbook(case, claimed, path, kinds)
            return None
        kind = next(iter(kinds))
    learnt["kind"] = kind
    if sheets == [] and kind != DOCUMENT and not file.start.startswith((ZIP, OLE)):
        raise Unreadable(Phrase("intake.no_table"), "kind")
    # Only a PDF's table is worth a word when the file is taken for a document.
    is_shown = kind != DOCUMENT or file.start.startswith(PDF)
    return OneKind(_options(asked, kind, inherited), sheets if is_shown else None)
