"""Hands a file to the importer of its kind, and keeps the rows that it rejects."""

from collections.abc import Callable
from pathlib import Path
from tempfile import NamedTemporaryFile

from casewise.db.scope import CaseScope, Record
from casewise.imports.events import import_events
from casewise.imports.options import Options
from casewise.imports.passages import import_document
from casewise.imports.people import import_people
from casewise.imports.places import import_places
from casewise.imports.reading import Reading
from casewise.imports.receipts import Findings
from casewise.imports.records import import_records
from casewise.infra.storage import keep, key_of

IMPORTERS = {"people": import_people, "places": import_places, "events": import_events}
"""Every other kind is a document or a kind of record."""


def import_file(
    tx: CaseScope, claimed: Record, path: Path, sha256: str, found: Findings, progress: Callable[[float], None]
) -> None:
    options, import_id = Options.model_validate(claimed["options"]), claimed["id"]
    with NamedTemporaryFile("w", encoding="utf-8", newline="") as rejects:
        reading = Reading(tx, path, claimed["filename"], options, found, rejects, claimed["preview"], progress)
        try:
            if options.kind == "document":
                import_document(tx, import_id, reading, sha256)
            else:
                IMPORTERS.get(options.kind, import_records)(tx, import_id, reading)
        finally:
            if found.rejected:
                rejects.flush()
                keep(key_of("rejected", tx.id, import_id), Path(rejects.name))
