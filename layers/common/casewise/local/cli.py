"""The `casewise` command. Each command imports what it needs, so that `--help` and `token` stay quick."""

import os
import shlex
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

import typer
from pydantic import ValidationError

from casewise.domain.errors import CallerError, SetupError
from casewise.domain.validation import explain

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
DEFAULT_DATA = Path(".casewise")
LOCAL_USER = "analyst"


def _user_id(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise typer.BadParameter("must be printable, and not blank.")
    return name.strip()


Data = Annotated[Path, typer.Option(help="The folder for the database, files and keys.")]
Language = Annotated[Literal["zh", "en"], typer.Option(help="The language of reports.")]
UserName = Annotated[str, typer.Option("--user", help="The user's id.", callback=_user_id)]


def _serving(data: Path) -> str:
    return f"`casewise serve --data {shlex.quote(str(data))}`"


def _print_version(asked: bool) -> None:
    if asked:
        print(import_module("importlib.metadata").version("casewise"))
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    """Finds the long-running contacts in call records, and turns them into checked clues."""
    # What a command writes is case data, whatever folder it is given.
    os.umask(0o077)
    # Ending by exception lets the private database shut down. Under nohup, a hang-up stays ignored.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (CallerError, SetupError, ValidationError, OSError) as error:
        message = explain(error) if isinstance(error, ValidationError) else str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}."
        typer.secho(message, fg="red", err=True)
        raise typer.Exit(1) from None


@app.command()
def serve(
    data: Data = DEFAULT_DATA,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free port.")] = 8320,
    host: Annotated[str | None, typer.Option(help="Serve a team on this address. Needs an OIDC issuer.")] = None,
    processes: Annotated[int | None, typer.Option(min=1, max=64, help="By default 1, or with --host 4.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Open on a fictional case.")] = False,
    language: Language = "zh",
    user: UserName = LOCAL_USER,
) -> None:
    """Serve the API and the web app."""
    from casewise.domain.types import User
    from casewise.local.serving import serve_until_stopped

    with _plain_errors():
        count = processes or (4 if host else 1)
        serve_until_stopped(data, host or "127.0.0.1", port, count, User(user, admin=True), language if demo else None)


@app.command()
def check(
    url: Annotated[str, typer.Argument(help="The site, or the link that `casewise serve` printed.")],
    token: Annotated[str | None, typer.Option(envvar="CASEWISE_TOKEN", help="A bearer token for it.")] = None,
) -> None:
    """Test a running installation from sign-in to clean-up."""
    from casewise.local.check import check as steps

    with _plain_errors():
        for step in steps(url, token):
            print(f"ok  {step}", flush=True)


@app.command()
def token(
    user: UserName,
    data: Data = DEFAULT_DATA,
    admin: Annotated[bool, typer.Option("--admin", help="May change the catalog.")] = False,
    hours: Annotated[float, typer.Option(min=0, max=24 * 366, help="How long it is valid.")] = 12,
) -> None:
    """Print a bearer token for the local server that uses this data folder."""
    from casewise.api.auth import local_token
    from casewise.domain.types import User
    from casewise.infra.settings import settings
    from casewise.local.folder import is_used, use_folder

    with _plain_errors():
        if settings().oidc_issuer:
            raise SetupError("CASEWISE_OIDC_ISSUER is set, so the server takes only that issuer's tokens.")
        if not is_used(data):
            typer.echo(f"{data} is a new data folder. Only {_serving(data)} takes this token.", err=True)
        use_folder(data)
        print(local_token(User(user, admin), hours))


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")], data: Data = DEFAULT_DATA) -> None:
    """Save the database, the imported files and the keys. The server may be running."""
    from casewise.local.backup import back_up

    with _plain_errors():
        back_up(data, file)
        print(f"saved {file}")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A backup.")], data: Data = DEFAULT_DATA
) -> None:
    """Make a new data folder from a backup."""
    from casewise.local.backup import restore as unpack

    with _plain_errors():
        unpack(file, data)
        print(f"restored {data}")


Files = Annotated[
    list[Path] | None, typer.Option(exists=True, dir_okay=False, help="Also import this file. May repeat.")
]


@app.command()
def analyse(
    files: Annotated[
        list[Path], typer.Argument(exists=True, metavar="FILE...", help="Call files, or folders of them.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print {receipts, pairs, insight}.")] = False,
    owner: Annotated[str | None, typer.Option(help="The number whose records these are.")] = None,
    timezone: Annotated[str, typer.Option(help="The zone of the files and of the report.")] = "Asia/Shanghai",
    mapping: Annotated[list[str] | None, typer.Option("--map", metavar="FIELD=TITLE", help="Name a column.")] = None,
    date_order: Annotated[str | None, typer.Option(help="dmy, mdy or ymd, for dates such as 01/02/2024.")] = None,
    year: Annotated[int | None, typer.Option(help="For dates that have none.")] = None,
    decimal: Annotated[str | None, typer.Option(help="The decimal mark of amounts.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Where the text's encoding is ambiguous.")] = None,
    transfers: Files = None,
    people: Files = None,
    document: Files = None,
    month_val: Annotated[int, typer.Option(min=1, help="The shortest run of adjacent months.")] = 2,
    region: Annotated[str, typer.Option(help="The country whose numbers need no prefix.")] = "CN",
    language: Language = "zh",
    data: Annotated[Path | None, typer.Option(help="Keep the case in this data folder.")] = None,
    user: UserName = LOCAL_USER,
) -> None:
    """Import files, analyse them and print the report."""
    from casewise.api.records.cases import NewCase
    from casewise.db import cases
    from casewise.domain.contacts import Filters
    from casewise.domain.types import User
    from casewise.imports.options import Options
    from casewise.local.environment import installation
    from casewise.local.tables import files_in

    with _plain_errors(), ExitStack() as stack:
        if any("=" not in item for item in mapping or ()):
            raise CallerError("--map: write FIELD=TITLE, as in --map otherNumber=Phone.")
        shared = {"date_order": date_order, "year": year, "decimal": decimal, "encoding": encoding}
        columns = dict(item.split("=", 1) for item in mapping or ()) or None
        calls = Options.model_validate(shared | {"owner": owner, "mapping": columns})
        chosen = [(path, calls) for path in files_in(files)]
        for kind, paths in (("people", people), ("transfers", transfers), ("document", document)):
            chosen += [(path, Options.model_validate(shared | {"kind": kind})) for path in paths or ()]
        name = files[0].resolve().name.encode(errors="replace").decode()[:128].strip() or "analyse"
        new, filters = NewCase(name=name, timezone=timezone, region=region), Filters(month_val=month_val)
        folder = data or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="casewise-")))
        stack.enter_context(installation(folder, throwaway=data is None, meanwhile=_load_analysis))
        from casewise.local.analyse import analyse as run

        case = cases.create(User(user), new.name, new.timezone, new.region, language)
        if not run(case, chosen, filters, as_json=as_json):
            raise typer.Exit(1)
        if data:
            typer.echo(f"The case is kept. {_serving(data)} opens it.", err=True)


def _load_analysis() -> None:
    for module in ("local.analyse", "imports.dispatch", "catalog.install"):
        import_module(f"casewise.{module}")
