"""Builds the web app into a wheel, which a plain `pip install` of a git URL would otherwise lack."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WebApp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        web = Path(self.root, "web")
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Casewise needs Node.js 20 or later. Install it, or run `make wheel`.")
        if not (web / "node_modules").exists():
            subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=web, check=True)
        subprocess.run([npm, "run", "build"], cwd=web, check=True)
