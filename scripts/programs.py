"""Finds or installs what deploying and its tests need: `python -m scripts.programs NAME` prints where it is."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from casewise.local.programs import from_conda_forge

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"
UV = TOOLS / "uv/bin/uv"
# Servers run unprivileged, and root's folders are closed to them.
SERVERS = TOOLS if os.geteuid() else Path("/opt/casewise")
PYTHON = "3.13"


def sam() -> Path:
    """In an environment of its own: beside the project's packages, a resolver picks an old release."""
    return _environment("sam", sys.executable, "aws-sam-cli>=1.170") / "bin/sam"


def python() -> Path:
    """The version that Lambda runs, which alone can compile the layer for it."""
    prefix = TOOLS / f"python{PYTHON}"
    if not (prefix / "bin/python").exists() and not from_conda_forge(prefix, f"python={PYTHON}"):
        _run(UV, "venv", "--no-project", "--python", PYTHON, prefix)
    return prefix / "bin/python"


def runtime() -> Path:
    """That Python with Lambda's runtime client, and nothing else."""
    return _environment("lambda-runtime", str(python()), "awslambdaric") / "bin/python"


def pgbouncer() -> Path:
    prefix = SERVERS / "pgbouncer"
    folders = [*os.get_exec_path(), "/usr/sbin", str(prefix / "usr/sbin"), str(prefix / "bin")]
    locate = partial(shutil.which, "pgbouncer", path=os.pathsep.join(folders))
    if not locate():
        if shutil.which("apt-get"):
            _unpack("pgbouncer", prefix)
        else:
            from_conda_forge(prefix, "pgbouncer")
    return Path(locate() or sys.exit("Install PgBouncer and try again."))


def _environment(name: str, interpreter: str, requirement: str) -> Path:
    folder = TOOLS / name
    if not (folder / "bin/python").exists():
        _run(UV, "venv", "--quiet", "--no-project", "--python", interpreter, folder)
    _run(UV, "pip", "install", "--quiet", "--python", folder, requirement)
    return folder


def _unpack(package: str, prefix: Path) -> None:
    """Debian's package and the libraries that it lacks. Installing them would start a system service."""
    if not os.geteuid():
        _run("apt-get", "update", "-qq")
    plan = subprocess.check_output(["apt-get", "-s", "--no-install-recommends", "install", package], text=True)
    prefix.mkdir(parents=True, exist_ok=True)
    _run("apt-get", "download", "-qq", package, *re.findall(r"^Inst (lib\S+)", plan, re.MULTILINE), cwd=prefix)
    for archive in prefix.glob("*.deb"):
        _run("dpkg", "--extract", archive, prefix)
        archive.unlink()


def _run(*command: str | Path, cwd: Path = ROOT) -> None:
    if subprocess.run(command, stdout=sys.stderr, cwd=cwd).returncode:
        sys.exit(f"{command[0]} failed.")


if __name__ == "__main__":
    programs: dict[str, Callable[[], Path]] = {"sam": sam, "runtime": runtime, "pgbouncer": pgbouncer}
    print(programs[sys.argv[1]]())
