"""The libraries of the layer and of each function, from functions/libraries.toml and the lock file."""

import tomllib
from collections.abc import Iterable
from typing import Any

from scripts.programs import ROOT

FUNCTIONS = sorted(path.parent.name for path in ROOT.glob("functions/*/app.py"))
DECLARED = tomllib.loads((ROOT / "functions/libraries.toml").read_text())
LOCKED = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
DIRECT: list[dict[str, Any]] = next(package for package in LOCKED if package["name"] == "casewise")["dependencies"]


def _with_their_needs(wanted: Iterable[dict[str, Any]]) -> set[str]:
    found: set[tuple[str, ...]] = set()
    for need in (waiting := list(wanted)):
        key = (need["name"], *need.get("extra", []))
        if key in found or need["name"] in DECLARED["unused"]["libraries"]:
            continue
        found.add(key)
        for package in LOCKED:
            if package["name"] == need["name"]:
                waiting += package.get("dependencies", [])
                waiting += [more for extra in key[1:] for more in package["optional-dependencies"][extra]]
    return {key[0] for key in found}


def carriers(library: str) -> list[str]:
    return sorted(DECLARED["functions"].get(library, FUNCTIONS))


def needed_by(function: str) -> set[str]:
    return _with_their_needs(need for need in DIRECT if function in carriers(need["name"]))


def of_layer() -> set[str]:
    return set.intersection(*map(needed_by, FUNCTIONS))


def of_function(function: str) -> set[str]:
    """What it carries beside the layer."""
    whole = {library for library, parts in DECLARED["parts"].items() if function in parts["functions"]}
    return needed_by(function) - of_layer() | whole
