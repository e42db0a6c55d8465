"""`casewise backup` and `casewise restore`: an installation as one zip file, for any later PostgreSQL."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from casewise.db.connection import Connection, connect
from casewise.db.suitability import major_of
from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase, verbatim
from casewise.local.environment import bring_up_to_date, database
from casewise.local.folder import is_used, use_folder
from casewise.local.programs import postgres_client

DUMP = "database.dump"
# In the order in which an import moves a file, so that one on its way is not missed.
CASE_FOLDERS = ("files/uploads/", "files/originals/", "files/rejected/")
KEYS = "keys/"
FOLDERS = (*CASE_FOLDERS, KEYS)
TRIES = 5


def back_up(data: Path, target: Path) -> None:
    """A server may be running. Nothing is migrated, so a newer release can save what an older one left."""
    if not is_used(data):
        raise SetupError(Phrase("command.not_a_data_folder", data=data))
    # Otherwise a new, empty database would be made, and saved as if it were the real one.
    if not os.environ.get("DATABASE_URL") and not (data.expanduser() / "postgres").exists():
        raise SetupError(Phrase("command.no_database", data=data))
    if target.exists() or not os.access(target.parent, os.W_OK):
        raise SetupError(Phrase("command.bad_target", target=target))
    data = use_folder(data)
    with tempfile.TemporaryDirectory(prefix=".casewise-", dir=target.parent) as drafts, database(data) as url:
        with connect(url) as connection:
            if not connection.execute("select from pg_namespace where nspname = 'owner_only'").rowcount:
                raise SetupError(Phrase("command.empty_database"))
        draft = Path(drafts, "zip")
        if not any(_write_whole(data, url, draft) for _ in range(TRIES)):
            raise SetupError(Phrase("failures.backup_overtaken"))
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(target)


def _write_whole(data: Path, url: str, draft: Path) -> bool:
    """False if a case or a key was deleted meanwhile, since the dump would then name files that the archive lacks.

    A case's row goes before its files do, so one that still has its row at the end had its files throughout.
    """
    dump, keys = draft.with_name(DUMP), set(_files_in(data / KEYS))
    with connect(url) as connection, connection.transaction():
        connection.execute("set transaction isolation level repeatable read")
        (shared,) = connection.execute("select pg_export_snapshot() as name").fetchall()
        case_ids = _case_ids(connection)
        chosen = [f"--snapshot={shared['name']}", "--exclude-table-data=owner_only.login"]
        _run("pg_dump", url, "--format=custom", *chosen, f"--file={dump}")
    folders = [data / folder / str(case_id) for folder in CASE_FOLDERS for case_id in sorted(case_ids)]
    with ZipFile(draft, "w", strict_timestamps=False) as archive:
        archive.write(dump, DUMP)
        for path in (path for folder in [*folders, data / KEYS] for path in _files_in(folder)):
            with suppress(FileNotFoundError):
                archive.write(path, path.relative_to(data))
    with connect(url) as connection:
        return case_ids <= _case_ids(connection) and all(key.exists() for key in keys)


def _case_ids(connection: Connection) -> set[int]:
    return {row["case_id"] for row in connection.execute("select case_id from cases")}


def _files_in(folder: Path) -> list[Path]:
    with suppress(FileNotFoundError):
        return sorted(path for path in folder.iterdir() if path.is_file())
    return []


def restore(source: Path, data: Path) -> None:
    """Only into an empty folder, which a failure leaves empty."""
    data = use_folder(data)
    if any(data.iterdir()):
        raise SetupError(Phrase("command.folder_not_empty", data=data))
    try:
        _unpack(source, data)
        with database(data) as url:
            _run("pg_restore", url, "--no-owner", "--no-privileges", "--single-transaction", str(data / DUMP))
            bring_up_to_date(url)
            with connect(url) as connection:
                # A dump has no statistics, and the first queries would be planned without them.
                connection.execute("analyze")
        (data / DUMP).unlink()
    except BaseException:
        for path in data.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise


def _unpack(source: Path, data: Path) -> None:
    try:
        with ZipFile(source) as archive:
            archive.extractall(data, [DUMP, *(name for name in archive.namelist() if name.startswith(FOLDERS))])
    except (BadZipFile, KeyError):
        raise SetupError(Phrase("command.damaged_backup", source=source)) from None


def _run(command: str, url: str, *arguments: str) -> None:
    with connect(url) as connection:
        program = postgres_client(command, str(major_of(connection)))
    # Every user of the machine can read a command line.
    parts = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    secret = {"PGPASSWORD": parts.pop("password")} if "password" in parts else {}
    done = subprocess.run(
        [program, "--no-password", f"--dbname={make_conninfo(**parts)}", *arguments],
        env=os.environ | secret,
        capture_output=True,
    )
    if done.returncode:
        raise SetupError(verbatim(done.stderr.decode(errors="replace")[:2000].strip()))
