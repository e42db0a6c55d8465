"""The file of an import's rejected rows, with its reasons in the reader's language."""

import csv
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from casewise.api.language import in_chinese
from casewise.db.scope import CaseScope
from casewise.infra.storage import download_url, key_of, offer_download, store

CSV = "text/csv; charset=utf-8"
OWN_COLUMNS = 3
"""Sheet, row and reason. The rest is the user's."""


def rejected_rows_url(case: CaseScope, import_id: int, filename: str, *, chinese: bool) -> str:
    key, say = key_of("rejected", case.id, import_id), lru_cache(4096)(in_chinese)
    if chinese and store().size(key):
        # A cell too long for the csv module must not cost the analyst the file.
        with (
            suppress(csv.Error),
            store().fetched(key) as stored,
            stored.open(encoding="utf-8-sig", newline="") as english,
            NamedTemporaryFile("w", encoding="utf-8-sig", newline="") as copy,
        ):
            rows, writer = csv.reader(english), csv.writer(copy)
            titles = next(rows)
            writer.writerow([*map(say, titles[:OWN_COLUMNS]), *titles[OWN_COLUMNS:]])
            writer.writerows([sheet, number, say(reason), *cells] for sheet, number, reason, *cells in rows)
            copy.flush()
            return offer_download(case.id, filename, Path(copy.name), CSV)
    return download_url(key, filename, CSV)
