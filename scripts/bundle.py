"""Builds the layer or a function into a folder: its code, its locked libraries, and their bytecode.

`python -m scripts.bundle layer|FUNCTION FOLDER` builds one, and `sizes FOLDER` checks a whole build.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.libraries import DECLARED, FUNCTIONS, of_function, of_layer
from scripts.programs import PYTHON, ROOT, UV, python

LAMBDA_BYTES = 250 * 1024**2
"""The most that a function and its layers may hold, unzipped."""


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def sizes(build: Path) -> dict[str, int]:
    """Each function's, with the layer."""
    layer = size(build / "CommonLayer")
    return {name: layer + size(build / f"{name.title()}Function") for name in FUNCTIONS}


def _remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _install(libraries: set[str], target: Path) -> None:
    export = [UV, "export", "--frozen", "--no-dev", "--no-emit-project", "--no-header", "--no-annotate"]
    locked = re.split(r"(?m)^(?=\S)", subprocess.check_output(export, cwd=ROOT, text=True))
    wanted = "".join(entry for entry in locked if entry.partition("==")[0] in libraries)
    options = [
        f"--target={target}",
        f"--python={python()}",
        f"--python-version={PYTHON}",
        # Amazon Linux 2023 has glibc 2.34.
        f"--python-platform={os.environ.get('LAYER_MACHINE', 'x86_64')}-manylinux_2_34",
        "--only-binary=:all:",
        *(f"--no-binary={library}" for library in DECLARED["from_source"]),
        "--link-mode=copy",
    ]
    if wanted:
        install = [UV, "pip", "install", "--quiet", "--no-deps", *options, "-r", "-"]
        subprocess.run(install, input=wanted.encode(), check=True)
    _remove(*(path for pattern in DECLARED["unused"]["paths"] for path in target.glob(pattern)))


def _compile(target: Path, on_lambda: str) -> None:
    """Lambda's copy is read-only and a zip keeps no times, so the bytecode must be there and not be checked by time."""
    options = ["-q", "-j0", "--invalidation-mode=unchecked-hash", "-s", str(target), "-p", on_lambda]
    subprocess.run([python(), "-m", "compileall", *options, target], check=True)


def build_layer(target: Path) -> None:
    _install(of_layer(), target)
    _remove(*(target / library / path for library, parts in DECLARED["parts"].items() for path in parts["paths"]))
    _remove(*(path for path in target.glob("botocore/data/*/") if path.name not in DECLARED["aws"]["services"]))
    source = ROOT / "layers/common/casewise"
    shutil.copytree(
        source,
        target / "casewise",
        ignore=lambda folder, _: ["__pycache__", "local"] if Path(folder) == source else ["__pycache__"],
    )
    _compile(target, "/opt/python")


def copy_code(source: Path, target: Path) -> None:
    """Lambda runs as another user, and a checkout made under a strict umask lets only its owner run a script."""
    for path in filter(Path.is_file, source.iterdir()):
        shutil.copyfile(path, target / path.name)
        (target / path.name).chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def build_function(name: str, target: Path) -> None:
    _install(of_function(name), target)
    copy_code(ROOT / "functions" / name, target)
    _compile(target, "/var/task")


if __name__ == "__main__":
    what, folder = sys.argv[1].lower(), Path(sys.argv[2])
    if what == "layer":
        build_layer(folder / "python")
    elif what == "sizes":
        found = sizes(folder)
        print("With the layer:", ", ".join(f"{name} {total >> 20} MB" for name, total in found.items()))
        if max(found.values()) > LAMBDA_BYTES:
            sys.exit("Lambda takes 250 MB at most. functions/libraries.toml says what each function carries.")
    else:
        build_function(what, folder)
