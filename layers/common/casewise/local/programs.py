"""Finds PostgreSQL and Node.js, and installs them where they are missing.

`python -m casewise.local.programs postgres|node [MAJOR]` prints the folder.
"""

import asyncio
import glob
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase, phrase_of
from casewise.local.language import say


@dataclass(frozen=True)
class Program:
    command: str
    oldest: int
    folders: tuple[str, ...]
    conda: str
    """Its package on conda-forge."""
    packages: dict[str, tuple[str, ...]]


POSTGRES = Program(
    "postgres",
    15,
    (
        "/usr/lib/postgresql/*/bin",
        "/usr/pgsql-*/bin",
        "/opt/homebrew/opt/postgresql*/bin",
        "/usr/local/opt/postgresql*/bin",
    ),
    "postgresql",
    {"apt-get": ("postgresql",), "dnf": ("postgresql-server",), "brew": ("postgresql@17",)},
)
NODE = Program("node", 20, (), "nodejs", {"apt-get": ("nodejs", "npm"), "dnf": ("nodejs", "npm"), "brew": ("node",)})


def _prefix(program: Program, major: str | None) -> Path:
    # Root's home is closed to the account that PostgreSQL runs as.
    home = Path.home() / ".local/share" if os.geteuid() else Path("/opt")
    return home / "casewise" / (f"{program.command}-{major}" if major else program.command)


def find(program: Program, major: str | None = None) -> Path | None:
    installed = [folder for pattern in program.folders for folder in sorted(glob.glob(pattern), reverse=True)]  # noqa: PTH207
    own = [str(_prefix(program, version) / "bin") for version in (major, None)]
    for folder in [*os.get_exec_path(), *installed, *own]:
        if path := shutil.which(program.command, path=folder):
            version = re.search(r"\d+", subprocess.run([path, "--version"], capture_output=True, text=True).stdout)
            if version and (version[0] == major if major else int(version[0]) >= program.oldest):
                # Where only this program is linked onto the PATH, its companions stand beside its target.
                return Path(path).resolve().parent if program is POSTGRES else Path(folder)
    return None


def postgres_folder(major: str | None = None) -> Path:
    if folder := find(POSTGRES, major):
        return folder
    if major:
        raise SetupError(Phrase("command.postgres_version_missing", major=major, python=sys.executable))
    raise SetupError(Phrase("command.postgres_missing"))


def postgres_client(command: str, major: str) -> str:
    """That of the server's own version where possible: a newer one writes what an older server cannot read."""
    folder = find(POSTGRES, major) or find(POSTGRES)
    if path := shutil.which(command, path=folder) or shutil.which(command):
        return path
    raise SetupError(Phrase("command.postgres_program_missing", command=command, major=major))


def from_conda_forge(prefix: Path, package: str) -> bool:
    """Needs no conda. The library that does it comes with `make setup`, and not with the wheel."""
    try:
        import rattler

        solved = rattler.solve(["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect())
        asyncio.run(rattler.install(asyncio.run(solved), prefix, show_progress=sys.stderr.isatty()))
    except Exception as error:
        print(say(Phrase("command.not_installed", package=package, error=phrase_of(error))), file=sys.stderr)
        return False
    return True


def ensure(program: Program, major: str | None = None) -> Path:
    """Prefers conda-forge, which needs no privileges and starts no system service."""
    if folder := find(program, major):
        return folder
    fetched = from_conda_forge(
        _prefix(program, major), program.conda + (f"={major}" if major else f">={program.oldest}")
    )
    # A system's packages come in the one version that it has chosen.
    if not fetched and not major and (manager := next(filter(shutil.which, program.packages), None)):
        sudo = ["sudo"] if os.geteuid() and manager != "brew" else []
        if manager == "apt-get":
            _run(*sudo, manager, "update")
        _run(*sudo, manager, "install", *([] if manager == "brew" else ["-y"]), *program.packages[manager])
    if folder := find(program, major):
        return folder
    raise SetupError(
        Phrase(
            "command.program_missing",
            command=program.command,
            version=major or Phrase("command.or_later", version=program.oldest),
        )
    )


def _run(*command: str) -> None:
    subprocess.run(command, stdout=sys.stderr, check=False)


if __name__ == "__main__":
    try:
        print(ensure({"postgres": POSTGRES, "node": NODE}[sys.argv[1]], *sys.argv[2:3]))
    except SetupError as error:
        sys.exit(say(error.phrase))
