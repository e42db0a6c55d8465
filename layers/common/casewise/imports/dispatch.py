"""Hands a file to the importer of its kind, and keeps the rows that it rejects."""

from collections.abc import Callable
from pathlib import Path
from tempfile import NamedTemporaryFile

from casewise.db.scope import CaseScope, Record
from casewise.imports.layout import exact
from casewise.imports.options import Options
from casewise.imports.passages import import_document
from casewise.imports.people import import_people
from casewise.imports.reading import Reading
from casewise.imports.receipts import Findings
from casewise.imports.records import import_records
from casewise.infra.storage import keep, key_of


def _remembered(tx: CaseScope, kind: str) -> dict[tuple[str, ...], dict[str, str]]:
    rows = tx.rows(
        """
        select findings -> 'titles' as titles, options -> 'mapping' as mapping from import_file
        where case_id = %(case_id)s and kind = %(kind)s and status = 'DONE' and options -> 'mapping' <> '{}' order by no
        """,
        kind=kind,
    )
    return {tuple(map(exact, row["titles"])): row["mapping"] for row in rows}


def import_file(
    tx: CaseScope, claimed: Record, path: Path, sha256: str, found: Findings, progress: Callable[[float], None]
) -> None:
    options, import_id = Options.model_validate(claimed["options"]), claimed["id"]
    with NamedTemporaryFile("w", encoding="utf-8", newline="") as rejects:
        known = _remembered(tx, options.kind)
        reading = Reading(tx, path, claimed["filename"], options, found, rejects, claimed["preview"], progress, known)
        try:
            if options.kind == "document":
                import_document(tx, import_id, reading, sha256)
            else:
                (import_people if options.kind == "people" else import_records)(tx, import_id, reading)
        finally:
            if found.rejected:
                rejects.flush()
                keep(key_of("rejected", tx.id, import_id), Path(rejects.name))
