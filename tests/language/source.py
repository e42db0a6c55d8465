"""Every text that the source can show a user as an error or in a receipt, worked out from its syntax tree."""

import ast
from collections import defaultdict
from itertools import product
from pathlib import Path

VALUE, MESSAGE = "{…}", "{message}"
"""Stand for what is known only at run time: any value, and the text of another error."""
# A call that takes a user's text, and the place of that argument. Subclasses of an error are added to these.
TAKERS = {"CallerError": 0, "RunFailure": 1, "SetupError": 0, "Unreadable": 0, "ValueError": 0, "note": 0}
# Only a model or an operator reads what these say.
UNSEEN = ("tools/", "local/", "api/deployment", "api/invocation", "db/migrate", "db/suitability", "insight/cleanup")
SEEN = ("local/gateway", "local/files")
# A refusal is for the model, but this module's also tell an administrator why a server cannot be registered.
SHOWN_REFUSALS = "catalog/mcp_client"
FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def joined(parts):
    return {"".join(pieces) for pieces in product(*parts)}


class Source:
    def __init__(self, root: Path):
        self.nodes, self.calls, self.functions, self.bindings = [], *(defaultdict(list) for _ in range(3))
        self.imports = {}
        for path in sorted(root.rglob("*.py")):
            self._index(ast.parse(path.read_text("utf-8")), path.relative_to(root).with_suffix("").as_posix(), None)

    def _index(self, parent, module, function):
        for node in ast.iter_child_nodes(parent):
            node.file, node.function = module, function
            self.nodes.append(node)
            match node:
                case ast.Call():
                    self.calls[name_of(node.func)].append(node)
                case ast.FunctionDef():
                    self.functions[node.name].append(node)
                case ast.Assign(targets, value):
                    for target in targets:
                        self._bind(target, value, node)
                case ast.NamedExpr(target, value) | ast.AnnAssign(target, value=value) if value:
                    self._bind(target, value, node)
                case ast.ImportFrom(origin, names):
                    self.imports |= {(module, alias.name): origin.replace(".", "/") for alias in names}
                case ast.For(ast.Tuple([key, _]), ast.Call(ast.Attribute(table, "items"))):
                    self._bind(key, ast.Starred(table), node)
            self._index(node, module, node if isinstance(node, FUNCTIONS) else function)

    def _bind(self, target, value, statement):
        match target, value:
            case ast.Tuple(), ast.IfExp():
                self._bind(target, value.body, statement)
                self._bind(target, value.orelse, statement)
            case ast.Tuple(targets), ast.Tuple(values):
                for pair in zip(targets, values, strict=False):
                    self._bind(*pair, statement)
            case ast.Name(name), _:
                self.bindings[statement.function or statement.file, name].append(value)
                if name.isupper():
                    self.bindings[name].append(value)
            case ast.Attribute(ast.Name("self"), name), _:
                self.bindings[statement.file, f"self.{name}"].append(value)

    def messages(self) -> dict[str, str]:
        """Each text, and a place that says it."""
        takers = dict(TAKERS)
        classes = [node for node in self.nodes if isinstance(node, ast.ClassDef)]
        for node in classes * 2:
            for base in takers.keys() & map(name_of, node.bases):
                takers[node.name] = takers[base]
        # `explain` joins the faults of several fields.
        found = {f"a: {MESSAGE}; b: {MESSAGE}": "domain/validation.py"}
        for node in self.nodes:
            if node.file.startswith(UNSEEN) and node.file not in SEEN:
                continue
            for said in self._said(node, takers | ({"ToolRefusal": 1} if node.file == SHOWN_REFUSALS else {})):
                for text in self.texts(said) - {"", VALUE, MESSAGE}:
                    found.setdefault(text, f"{node.file}.py:{node.lineno}")
        return found

    def _said(self, node, takers):
        match node:
            case ast.Call(function, arguments, keywords):
                if (at := takers.get(name_of(function))) is not None:
                    yield from arguments[at : at + 1]
                if name_of(function) in ("Problem", "ConnectionTest", "Findings", "RowProblem", *takers):
                    yield from (keyword.value for keyword in keywords if keyword.arg in ("message", "reason"))
                # What SQL writes into a receipt.
                if any("'message'" in str(getattr(argument, "value", "")) for argument in arguments):
                    yield from (keyword.value for keyword in keywords)
            case ast.Assign([ast.Attribute(ast.Name("found"), "message")], value):
                yield value

    def texts(self, node, within=()):
        """All that an expression can be. `within` holds the expressions that are being followed, against cycles."""
        if node in within:
            return set()

        def of(*nodes):
            return set().union(*(self.texts(inner, (*within, node)) for inner in nodes))

        match node:
            case ast.Constant(str(text)):
                return {text}
            case ast.Constant(None):
                return set()
            case ast.JoinedStr(parts):
                return joined(map(of, parts))
            case ast.FormattedValue(value):
                return of(value) or {VALUE}
            case ast.IfExp(_, first, second):
                return of(first, second)
            case ast.BoolOp(_, values) | ast.Dict(_, values):
                return of(*values)
            case ast.BinOp(left, ast.Add(), right) if of(left, right) != {VALUE}:
                return joined([of(left), of(right)])
            case ast.BinOp(ast.Constant(str(text)), ast.Mult()):
                return {"", text}
            case ast.Starred(ast.Name() as table):
                return of(*(key for value in self._values(table) for key in getattr(value, "keys", ()))) or {VALUE}
            case ast.Attribute(_, "message" | "reason") | ast.Name("error") | ast.Call(ast.Name("explain")):
                return {MESSAGE}
            case ast.Call(ast.Name("str"), [value]):
                return of(value)
            case ast.Name() | ast.Attribute():
                return of(*self._values(node), *self._arguments(node, within)) or {VALUE}
            case ast.Subscript(ast.Name() as table, key) | ast.Call(ast.Attribute(ast.Name() as table, "get"), [key]):
                tables = [value for value in self._values(table) if isinstance(value, ast.Dict)]
                rows = [row for value in tables for row in zip(value.keys, value.values, strict=True)]
                return of(*(value for at, value in rows if at and of(key) & {VALUE, *of(at)})) or {VALUE}
            case ast.Call():
                return of(*self._results(node)) - {""} or {VALUE}
        return {VALUE}

    def _values(self, node):
        name = name_of(node)
        if isinstance(node, ast.Attribute) and name_of(node.value) == "self":
            return self.bindings[node.file, f"self.{name}"]
        if name.isupper():
            return self.bindings[node.file, name] or self.bindings[name]
        return self.bindings[node.function, name] if isinstance(node, ast.Name) else []

    def _arguments(self, node, within):
        """What a parameter is given: by the call that is being followed, else by all its callers."""
        function = node.function
        if not function or not isinstance(node, ast.Name):
            return
        names = [parameter.arg for parameter in function.args.args if parameter.arg != "self"]
        if node.id not in names:
            return
        at = names.index(node.id)
        followed = [call for call in within if function in self._callees(call)][-1:]
        for call in followed or (call for call in self.calls[function.name] if function in self._callees(call)):
            yield from call.args[at : at + 1] or (named.value for named in call.keywords if named.arg == node.id)

    def _callees(self, call):
        if not isinstance(call, ast.Call):
            return []
        named = self.functions[name_of(call.func)]
        owner = name_of(call.func.value) if isinstance(call.func, ast.Attribute) else None
        methods = [function for function in named if [p.arg for p in function.args.args[:1]] == ["self"]]
        if isinstance(call.func, ast.Attribute) and owner != "self":
            return [function for function in named if function.file.endswith(f"/{owner}")] or methods
        named = methods if owner else [function for function in named if function not in methods]
        home = self.imports.get((call.file, name_of(call.func)), call.file).removeprefix("casewise/")
        return [function for function in named if function.file == home]

    def _results(self, call):
        for function in self._callees(call):
            if function.returns and ast.unparse(function.returns) in ("str", "str | None"):
                yield from (node.value for node in ast.walk(function) if isinstance(node, ast.Return) and node.value)
