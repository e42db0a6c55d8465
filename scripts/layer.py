"""Builds the common layer into a folder: the package, its locked dependencies, and their bytecode."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.programs import PYTHON, ROOT, UV, python

ONLY_LOCAL = ["cheroot", "rich", "typer"]
LAMBDA_BYTES = 250 * 1024**2
"""The most that a function and its layers may hold, unzipped."""


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def build(target: Path, machine: str) -> None:
    interpreter = python()
    export = ["export", "--frozen", "--no-dev", "--no-emit-project", *(f"--prune={name}" for name in ONLY_LOCAL)]
    options = [
        f"--target={target}",
        f"--python={interpreter}",
        f"--python-version={PYTHON}",
        # Amazon Linux 2023 has glibc 2.34.
        f"--python-platform={machine}-manylinux_2_34",
        "--only-binary=:all:",
        # It is one file of plain Python, published without a wheel.
        "--no-binary=prcoords",
        "--link-mode=copy",
    ]
    locked = subprocess.check_output([UV, *export], cwd=ROOT)
    subprocess.run([UV, "pip", "install", "--quiet", "--no-deps", *options, "-r", "-"], input=locked, check=True)
    for unused in [target / "bin", *target.glob("numpy/**/tests")]:
        shutil.rmtree(unused, ignore_errors=True)
    source = ROOT / "layers/common/casewise"
    shutil.copytree(
        source,
        target / "casewise",
        ignore=lambda folder, _: ["__pycache__", "local"] if Path(folder) == source else ["__pycache__"],
    )
    # A layer is read-only and its zip keeps no times, so the bytecode must be there and must not be checked by time.
    compiling = ["-q", "-j0", "--invalidation-mode=unchecked-hash", "-s", str(target), "-p", "/opt/python"]
    subprocess.run([interpreter, "-m", "compileall", *compiling, target], check=True)
    if size(target) > LAMBDA_BYTES - 1024**2:
        sys.exit(f"The layer holds {size(target) >> 20} MB, and Lambda takes 250 with the function.")


if __name__ == "__main__":
    build(Path(sys.argv[1]) / "python", os.environ.get("LAYER_MACHINE", "x86_64"))
