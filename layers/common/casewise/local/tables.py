"""The files that a command line names."""

from pathlib import Path

from casewise.domain.errors import CallerError
from casewise.domain.phrases import Phrase

TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")


def files_in(paths: list[Path]) -> list[Path]:
    """A folder stands for the tables in it and below it, without hidden files and Excel's lock files."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
            continue
        inside = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and file.suffix.lower() in TABLES
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        if not inside:
            raise CallerError(Phrase("command.no_tables", path=path, endings=TABLES))
        found += inside
    return found
