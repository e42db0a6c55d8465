"""Schemathesis over the whole API: no request ends in a 5xx, or in a failure that only the log shows.

For a longer run: FUZZ_EXAMPLES=40 FUZZ_SEED=2 pytest tests/test_fuzz.py -s
"""

import base64
import copy
import logging
import os
import random
import socket
from collections import Counter, defaultdict

import pytest
import requests
import schemathesis
from hypothesis import Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from casewise.api.openapi import document
from casewise.infra.logs import logger
from tests.catalog.calculator import Calculator
from tests.catalog.desk import Catalog, Chat
from tests.support.analysis import LI, ZHANG, Session, night_calls, two_contacts
from tests.support.client import as_csv, ok, record
from tests.support.scripted import ScriptedModel, call, say

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 3)), int(os.environ.get("FUZZ_SEED", 1))
REAL_SHARE = 0.9
# The address check refuses these by their text, with no look-up.
REFUSED_URLS = ["", "not a url", "ftp://127.0.0.1/", "http://[", "http://127.0.0.1:99999/", "http://a:b@127.0.0.1/"]
# What a schema allows and a short run seldom draws.
EDGES = {
    int: [0, -1, 2**31, 2**63, 10**30],
    str: ["", " ", "\0", "\ud800", "%_\\", "'\"{}%s", "9" * 40, "[N99999999999999999999]", "名" * 3000, "0001-01-01"],
}


class Obliging(ScriptedModel):
    def take(self, content, headers):
        return super().take(content, headers) if self.unused else say("Nothing more to add.")


@pytest.fixture
def faults(monkeypatch):
    """What the server logged as a failure, and any name but loopback's that it tried to resolve."""
    found, resolve = [], socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host != "127.0.0.1":
            found.append(f"looked up {host!r}")
            raise socket.gaierror
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda line: found.append(logger().registered_formatter.format(line))
    logger().addHandler(handler)
    yield found
    logger().removeHandler(handler)


class World:
    """A case and a catalog with one of everything, and their ids under the names that requests give them."""

    def __init__(self, client, model, calculator, configure):
        self.client, self.random = client, random.Random(SEED)
        self.urls = {"url": calculator.url, "baseurl": model.url}
        case, admin = client.new_case(), Catalog(client)
        receipts = [two_contacts(case), night_calls(case), case.upload(b"Zhang met Li.", "note.txt", kind="document")]
        rows = [record(ZHANG, LI, "2023-01-05 10:00:00"), record(ZHANG, LI, "never")]
        receipts.append(case.upload(as_csv(rows), preview=True))
        paid = [["6222000011112222", "6222000033334444", "2024-03-01 10:00:00", "-500.00"]]
        titles = {"ownAccount": "a", "otherAccount": "b", "start": "c", "amount": "d"}
        receipts.append(case.upload(as_csv(paid, titles.values()), kind="transfers", mapping=titles, positive="in"))
        case.post("/members", userId="bob")
        case.post("/dates", day="2024-03-01", label="Tender")
        analysis = Session(case)
        report = analysis.run()
        clue, message = report.report["clues"][0], report.end["messageId"]
        lead = ok(client.post("/insight/leads", json={"caseId": case.id, "messageId": message, "clueId": clue["id"]}))
        configure(model="scripted", OPENAI_BASE_URL=model.url, OPENAI_API_KEY="sk-scripted")
        server = admin.post("/mcp-servers", code="calc", url=calculator.url)["id"]
        agent, base = admin.agent(mcpServerIds=[server]), admin.post("/knowledge-bases", name="Manual")["id"]
        content = base64.b64encode(b"Ask first.").decode()
        chat = Chat(case, agent)
        model.script(call("calc__math_add", a=1, b=2))
        paused = chat.run("Add")
        self.tools = [tool for tool in admin.get("/tools") if tool["implemented"] and "__" not in tool["code"]]
        self.in_chat = {"sessionid": [chat.id], "messageid": [paused.end["messageId"]]}
        work = {"added": [], "hidden": [], "expanded": {}, "byHand": [], "positions": {}}
        handles = ["P1", "P2", "N1", "N2", "N3", "A1"]
        known = {
            "caseid": [case.id],
            "sessionid": [analysis.id],
            "messageid": [message],
            "approvalid": [paused.all("approval")[0]["id"]],
            "clueid": [clue["id"]],
            "leadid leadids": [lead["id"]],
            "importid": [receipt["id"] for receipt in receipts],
            "userid": ["bob"],
            "chartid": [case.post("/charts", name="Chart", content={"filters": {}, "work": work})["id"]],
            "day startdate": ["2024-03-01"],
            "enddate": ["2024-09-15"],
            "timezone": ["Asia/Shanghai", "America/Havana"],
            "region": ["CN", "US"],
            "handle": handles,
            "handles subject subjects other others parties source target": [f"[{handle}]" for handle in handles],
            "personnames otherphone owner number": [ZHANG, LI],
            "agentid": [agent],
            "serverid mcpserverids": [server],
            "baseid knowledgebaseids": [base],
            "documentid": [admin.post(f"/knowledge-bases/{base}/documents", filename="a.txt", content=content)["id"]],
            "content": [content],
            "cardid modelcardid": [admin.post("/model-cards", name="Local", baseUrl=model.url, model="m")["id"]],
            "packid packids": [admin.post("/packs", name="Pack", toolNames=["find_paths"])["id"]],
            "skillid skillids": [admin.post("/skills", name="Skill", description="d", instructions="i")["id"]],
            "policyid": [admin.policy("calc__echo", "DENY")],
            "code tool toolnames": ["calc__echo", "get_call_records", "find_paths"],
            "toolgroups groups": ["call"],
        }
        self.known = {name: values for names, values in known.items() for name in names.split()}

    def ground(self, value, known, edgy, name=""):
        """Puts real ids in place of most generated ones, and a harmless address in place of every URL."""
        name, draw = name.replace("_", "").lower(), self.random.random
        if name in self.urls:
            return self.urls[name] if draw() < REAL_SHARE else self.random.choice(REFUSED_URLS)
        if isinstance(value, dict):
            return {key: self.ground(inner, known, edgy, str(key)) for key, inner in value.items()}
        if isinstance(value, list):
            value = value or [""] * (name in known and not edgy)
            return [self.ground(inner, known, edgy, name) for inner in value]
        if name == "message" and not edgy:
            return value or "Go on"
        if edgy and name != "caseid" and type(value) in EDGES and draw() < 0.25:
            return self.random.choice(EDGES[type(value)])
        if isinstance(value, str) and name in known and (not edgy or draw() < REAL_SHARE):
            return self.random.choice(known[name])
        return value

    def variants(self, generated):
        """The request as generated, and with edge values. A part of a path or query is always text that can be sent."""
        known = self.known | (self.in_chat if generated.path.startswith("/chat") else {})
        for edgy in (False, True):
            query = self.ground(dict(generated.query), known, edgy)
            body = self.ground(generated.body, known, edgy)
            yield generated.operation.Case(
                path_parameters=self.ground(dict(generated.path_parameters), known, False),
                query={name: "\ufffd" if "\\ud800" in repr(value) else value for name, value in query.items()},
                body=body,
                media_type=generated.media_type,
            )


def with_each_tool(api, tools):
    """The document says only that a tool's input is an object, so each tool gets a path with its own schema."""
    for tool in tools:
        operation = copy.deepcopy(api["paths"]["/api/ai/v1/tools/{code}/execute"]["post"])
        body = operation["requestBody"]["content"]["application/json"]["schema"]
        body["properties"] = {"caseId": {"type": "string"}, "input": tool["inputSchema"]}
        body["required"] = ["caseId", "input"]
        operation |= {"parameters": [], "operationId": tool["code"]}
        api["paths"][f"/api/ai/v1/tools/{tool['code']}/execute"] = {"post": operation}
    return api


def least_harm_first(operation):
    method, path = operation.method.upper(), operation.path
    reads = method == "GET" or path.endswith(("/execute", "/evidence", "/exports", "/table"))
    return not reads, method == "DELETE", method == "PATCH", path.endswith("/undo"), "/api/" in path, -path.count("/")


def generate(operation, mode, count):
    cases = []

    @seed(SEED)
    @settings(max_examples=count, phases=[Phase.generate])
    @given(operation.as_strategy(mode))
    def draw(case):
        cases.append(case)

    try:
        draw()
    except (Unsatisfiable, pytest.skip.Exception, schemathesis.core.control.SkipTest):
        assert mode is GenerationMode.NEGATIVE, operation.label
    return cases


def test_no_generated_request_makes_the_server_fail(sign_in, configure, base_url, faults):
    client = sign_in("root", admin=True)
    with Obliging() as model, Calculator() as calculator, requests.Session() as session:
        session.trust_env = False
        world = World(client, model, calculator, configure)
        schema = schemathesis.openapi.from_dict(with_each_tool(document(), world.tools))
        schema.config.generation.update(with_security_parameters=False)
        statuses, failures = defaultdict(Counter), {}
        for operation in sorted((result.ok() for result in schema.get_all_operations()), key=least_harm_first):
            cases = generate(operation, GenerationMode.POSITIVE, EXAMPLES)
            cases += generate(operation, GenerationMode.NEGATIVE, max(1, EXAMPLES // 3))
            for case in (variant for generated in cases for variant in world.variants(generated)):
                response = case.call(base_url, session, {"authorization": client.headers["authorization"]})
                statuses[operation.label][response.status_code] += 1
                if response.status_code >= 500 or faults:
                    request = response.request
                    failures[operation.label, str(faults)[-300:]] = f"{request.url:.400} {request.body!r:.600} {faults}"
                    faults.clear()

    never_served = {label: dict(seen) for label, seen in statuses.items() if not seen[200]}
    print(len(statuses), "operations:", sum(statuses.values(), Counter()), "never served:", never_served)
    assert not failures, "\n\n".join(f"{label}: {detail}" for (label, _), detail in failures.items())
    assert not [label for label, seen in never_served.items() if seen.keys() <= {200, 401, 403, 404}]
    assert len(never_served) < len(statuses) / 10
