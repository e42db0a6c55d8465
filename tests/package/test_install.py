"""Casewise as pip installs it, far from the checkout. `make package-test` runs this."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import process
from tests.support.analysis import LI, ZHANG
from tests.support.client import as_csv, record

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_analyses_and_serves(source, venv, tmp_path, monkeypatch):
    wanted = max((ROOT / "dist").glob("*.whl"), key=os.path.getmtime) if source == "wheel" else f"git+{ROOT.as_uri()}"
    monkeypatch.chdir(tmp_path)
    subprocess.run([venv / "bin/pip", "uninstall", "--quiet", "--yes", "casewise"], check=True)
    subprocess.run([venv / "bin/pip", "install", "--quiet", wanted], check=True)
    monkeypatch.setattr(process, "CASEWISE", str(venv / "bin/casewise"))
    Path("calls.csv").write_bytes(as_csv(record(ZHANG, LI, f"2024-0{month}-10 10:00:00") for month in (1, 2)))

    result = json.loads(process.casewise("analyse", "calls.csv", "--json").stdout)

    assert (result["pairs"][0]["pairTotalCalls"], result["insight"]["author"]) == (2, "rules")
    with process.served(tmp_path / "data") as server, server.client() as client:
        script = re.search(r'<script[^>]* src="([^"]+)"', client.get("/").text)[1]
        assert "javascript" in client.get(script).headers["content-type"]
        assert process.casewise("check", server.link).returncode == 0
