"""functions/libraries.toml gives each function the libraries that it may import, and no others."""

import re
from functools import cache
from importlib.metadata import packages_distributions

import pytest

from scripts.libraries import DECLARED, DIRECT, FUNCTIONS, LOCKED, carriers, needed_by
from tests.support.reach import reach

# zoneinfo imports it where the system has no zones.
IMPLICIT = {"tzdata"}


@cache
def imported_by(function):
    """Each library, with a chain of imports that leads to it."""
    locked = {package["name"] for package in LOCKED}
    library_of = {
        top: library
        for top, names in packages_distributions().items()
        for library in locked & {re.sub(r"[-_.]+", "-", name).lower() for name in names}
    }
    tops = {name.partition(".")[0]: " > ".join(chain) for name, chain in reach(function).items()}
    return {library_of.get(top, top): chain for top, chain in tops.items()}


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_function_carries_every_library_that_it_may_import(function):
    carried = needed_by(function)

    assert {name: chain for name, chain in imported_by(function).items() if name not in carried} == {}


def test_no_function_is_given_a_library_that_it_never_imports():
    libraries = {need["name"] for need in DIRECT} - IMPLICIT
    importers = {name: [function for function in FUNCTIONS if name in imported_by(function)] for name in libraries}

    assert {name: functions for name, functions in importers.items() if functions != carriers(name)} == {}
    assert DECLARED["functions"].keys() <= libraries


@pytest.mark.parametrize("library", DECLARED["parts"])
def test_a_librarys_large_parts_go_to_the_functions_that_import_them(library):
    parts = DECLARED["parts"][library]
    modules = {f"{library}.{path.removesuffix('.py')}" for path in parts["paths"]}

    assert [function for function in FUNCTIONS if modules & reach(function).keys()] == sorted(parts["functions"])
