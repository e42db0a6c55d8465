"""Everything that a function may import, at its start or later, read from the source."""

import ast
import sys
from functools import cache
from importlib.util import find_spec

from scripts.programs import ROOT

SOURCE = ROOT / "layers/common"
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (SOURCE / "casewise").rglob("*.py")
}


def _under(package):
    return {name for name in MODULES if f"{name}.".startswith(f"{package}.")}


def _nodes(node):
    yield node
    for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if for_types else ast.iter_child_nodes(node):
        yield from _nodes(child)


@cache
def _imports(path):
    """A package whose `__name__` or `__path__` is read is taken to be imported whole, as the registries do."""
    found, bound, nodes = set(), {}, list(_nodes(ast.parse(path.read_text())))
    for node in nodes:
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            bound |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
            found |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "find_spec")):
            found |= {argument.value for argument in node.args if isinstance(argument, ast.Constant)}
    if any(isinstance(node, ast.Attribute) and node.attr in ("__name__", "__path__") for node in nodes):
        found = found.union(*(_under(name) for name in bound.values() if name in MODULES))
    return found


def is_module(name):
    """As against a function or a class that is imported from one."""
    try:
        return name in MODULES or (not name.startswith("casewise") and find_spec(name) is not None)
    except ModuleNotFoundError:
        return False


@cache
def reachable(function):
    """Each imported name, with a chain of modules that leads to it."""
    starts = _imports(ROOT / f"functions/{function}/app.py") | _under(f"casewise.api.{function}")
    chains = {name: [name] for name in sorted(starts)}
    for name in (waiting := list(chains)):
        for imported in sorted(_imports(MODULES[name]) if name in MODULES else ()):
            if imported not in chains:
                chains[imported] = [*chains[name], imported]
                waiting.append(imported)
    return chains


def reach(function):
    """Those from outside the standard library and the package."""
    inside = {"casewise", *sys.stdlib_module_names}
    return {name: chain for name, chain in reachable(function).items() if name.partition(".")[0] not in inside}
