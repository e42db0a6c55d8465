"""The OpenAPI document of all the functions: `python -m casewise.api.openapi`."""

import inspect
import json
import re
from typing import Any, get_args

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from casewise.agent.events import InsightEvent, StreamEvent
from casewise.api.http import Function, Problem, routes_of
from casewise.api.routing import Route
from casewise.insight.report import Report

REFERENCE = "#/components/schemas/{model}"
STRING = {"type": "string"}
# The run only carries a report, whose shape belongs to a higher layer.
EVENT_DATA = {event.tag: Report if event is InsightEvent else event for event in get_args(StreamEvent)}
STREAM = {
    "description": "Server-sent events. Each is a StreamEvent, whose `data` is one line of JSON",
    "content": {"text/event-stream": {"schema": STRING}},
}


def document() -> dict[str, Any]:
    routes = [(function, route) for function in get_args(Function) for route in routes_of(function)]
    wanted: list[tuple[Any, JsonSchemaMode, TypeAdapter[Any]]] = [
        (model, "serialization", TypeAdapter(model)) for model in (Problem, *EVENT_DATA.values())
    ]
    for function, route in routes:
        inputs = {name: TypeAdapter(route.parameters[name]) for name in ("query", "body") if name in route.parameters}
        wanted += [((route, name), "validation", adapter) for name, adapter in (inputs | route.parts).items()]
        if function != "stream":
            wanted.append(((route, "answer"), "serialization", route.answer))
    keyed, definitions = TypeAdapter.json_schemas(wanted, ref_template=REFERENCE)
    schemas, components = {key: schema for (key, _), schema in keyed.items()}, definitions["$defs"]
    components["StreamEvent"] = {"oneOf": [_frame(tag, schemas[data]) for tag, data in EVENT_DATA.items()]}
    paths: dict[str, dict[str, Any]] = {}
    for function, route in sorted(routes, key=lambda pair: (pair[1].path, pair[1].method)):
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(function, route, schemas, components)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Casewise", "version": "1"},
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(function: str, route: Route, schemas: dict[Any, Any], components: dict[str, Any]) -> dict[str, Any]:
    def model(name: str) -> Any:
        return components[schemas[route, name]["$ref"].rpartition("/")[2]]

    parameters = [
        {"name": name, "in": "path", "required": True, "schema": schemas.get((route, name), STRING)}
        for name in route.pattern.groupindex
    ]
    if "query" in route.parameters:
        query = model("query")
        parameters += [
            {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
            for name, schema in query["properties"].items()
        ]
    answer = schemas.get((route, "answer"))
    operation = {
        "operationId": route.method.lower() + "".join(word.title() for word in re.findall("[a-z0-9]+", route.path)),
        "summary": route.function.__name__.replace("_", " ").capitalize(),
        "description": inspect.getdoc(route.function) or "",
        "tags": [function],
        "parameters": parameters,
        "responses": {
            "200": STREAM if answer is None else {"description": "Done", "content": _json(answer)},
            "303": {"description": "Done. The answer is over 6 MB, and is at `Location`"},
            "default": {"description": "Refused or failed", "content": _json(schemas[Problem])},
        },
    }
    names_case = "case" in route.parameters and "case_id" not in route.pattern.groupindex
    if "body" in route.parameters:
        body = schemas[route, "body"]
        if names_case:
            body = model("body")
            body = body | {
                "properties": {"caseId": STRING, **body["properties"]},
                "required": ["caseId", *body.get("required", ())],
            }
        operation["requestBody"] = {"required": True, "content": _json(body)}
    elif names_case:
        parameters.append({"name": "caseId", "in": "query", "required": True, "schema": STRING})
    return operation


def _frame(tag: str, data: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": {"event": {"const": tag}, "data": data}, "required": ["event", "data"]}


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": {"type": "object"} if schema == {"type": "null"} else schema}}


if __name__ == "__main__":
    print(json.dumps(document(), ensure_ascii=False, indent=1))
