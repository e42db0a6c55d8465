"""What is too large or too deep is refused quickly, by a server process that has little memory to spare."""

import base64
import itertools
import json
import os
import re
import resource
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from psycopg.conninfo import make_conninfo

from casewise.insight.supplied import SuppliedRow
from casewise.local.workers import reserved
from tests.catalog.desk import Chat, outcomes
from tests.imports.swollen import (
    MB,
    ROW,
    WORDS,
    diluted,
    far_cells,
    megabytes,
    padded,
    pdf,
    repacked,
    word,
    workbook,
)
from tests.support.client import TITLES, Client, as_csv, ok
from tests.support.scripted import ScriptedModel, Step, calls, delta, raw, say

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and /proc")
SPARE_BYTES = 400 * MB
CPU_SECONDS = 6


class Capped:
    """Starts again after a test that it did not survive, so that the others still say something."""

    def __init__(self, data, port, model, environment):
        self.data, self.port, self.model, self.environment, self.process = data, port, model, environment, None

    def start(self):
        command = [sys.executable, "-m", "casewise.local.workers", "127.0.0.1", str(self.port)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self.environment)
        assert self.process.stdout.readline()
        resource.prlimit(self.process.pid, resource.RLIMIT_DATA, (self.memory("VmData") + SPARE_BYTES,) * 2)
        resource.prlimit(self.process.pid, resource.RLIMIT_CORE, (0, 0))

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def memory(self, name):
        return int(re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) * 1024

    def cpu(self):
        return sum(map(int, Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:17])) / 100

    @contextmanager
    def quickly(self):
        """Counts the time of the server and its children, which a busy machine does not stretch."""
        before, held = self.cpu(), self.memory("VmRSS")
        Path(f"/proc/{self.process.pid}/clear_refs").write_text("5")
        resource.prlimit(self.process.pid, resource.RLIMIT_CPU, (int(before) + 3 * CPU_SECONDS, -1))
        try:
            yield
            assert self.cpu() - before < CPU_SECONDS
            # Running into the cap can also end in a refusal, but only because the cap is there.
            assert self.memory("VmHWM") - held < SPARE_BYTES * 0.7
        except BaseException:
            self.stop()
            raise


@pytest.fixture(scope="module")
def capped(new_database, template, tmp_path_factory):
    name, data = re.search(r"dbname=(\w+)", new_database(template[0]))[1], tmp_path_factory.mktemp("capped")
    with reserved("127.0.0.1", 0) as port, ScriptedModel() as model:
        environment = os.environ | {
            "CASEWISE_APP_DATABASE_URL": make_conninfo(template[1].app_url, dbname=name),
            "CASEWISE_SQL_DATABASE_URL": make_conninfo(template[1].sql_url, dbname=name),
            "CASEWISE_DATA": str(data),
            "CASEWISE_PUBLIC_URL": f"http://127.0.0.1:{port}",
            "CASEWISE_MODEL": "scripted",
            "OPENAI_BASE_URL": model.url,
            "OPENBLAS_NUM_THREADS": "1",
        }
        server = Capped(data, port, model, environment)
        yield server
        server.stop()


@pytest.fixture
def case(capped, configure):
    configure(data=capped.data)
    cold = not capped.process
    if cold:
        capped.start()
    with Client(f"http://127.0.0.1:{capped.port}", "root", admin=True) as client:
        client.timeout = 60
        case = client.new_case()
        if cold:
            case.add_calls([ROW])
            capped.model.script(say("Warm."))
            Chat(case).run("Load the libraries")
        yield case


def nested(depth):
    return "[" * depth + "]" * depth


REQUESTS = {
    "7 MB": ("/cases", lambda _: json.dumps({"name": "x" * 7 * MB}), 413),
    "a million levels": ("/cases", lambda _: f'{{"name": {nested(10**6)}}}', 400),
    "a million digits": ("/cases", lambda _: f'{{"name": {"9" * 10**6}}}', 400),
    "unknown fields": ("/cases", lambda _: json.dumps({f"{n:x}": 0 for n in range(450_000)}), 400),
    "backslashes": ("/cases", lambda _: json.dumps({"name": "\\" * 2 * MB + "x\0"}), 400),
    "empty rows": ("/insight/continuous/sessions", lambda id: json.dumps({"caseId": id, "rows": [{}] * MB}), 400),
    "wrong rows": (
        "/insight/continuous/sessions",
        lambda id: json.dumps({"caseId": id, "rows": [dict.fromkeys(SuppliedRow.model_fields, -1)] * 20_000}),
        400,
    ),
    "wrong filters": (
        "/insight/continuous/sessions",
        lambda id: json.dumps({"caseId": id, "filters": {"personNames": [0] * MB, "hideTags": [0] * (MB // 2)}}),
        400,
    ),
    "wrong names": ("/api/ai/v1/packs", lambda _: json.dumps({"name": "p", "toolNames": [0] * (3 * MB // 2)}), 400),
    "a long question": ("/chat/stream", lambda id: json.dumps({"caseId": id, "message": "x" * 5 * MB}), 400),
}


@pytest.mark.parametrize("name", REQUESTS)
def test_a_request_past_the_limits_is_refused(capped, case, name):
    path, body, status = REQUESTS[name]
    content = body(case.id)

    with capped.quickly():
        response = case.client.post(path, content=content)
        assert (response.status_code, len(response.content) < 2000) == (status, True)


TOOL_INPUTS = {
    "deep SQL": ("execute_sql", {"sql": f"select {'(' * 1500}1{')' * 1500}"}),
    "long SQL": ("execute_sql", {"sql": "select 1" + ", 1" * MB}),
    "a deep argument": ("get_call_records", {"subjects": json.loads(nested(190))}),
    "many arguments": ("get_call_records", {"subjects": [0] * 90_000}),
}


@pytest.mark.parametrize("name", TOOL_INPUTS)
def test_a_tools_input_past_the_limits_is_refused(capped, case, name):
    code, arguments = TOOL_INPUTS[name]

    with capped.quickly():
        response = case.client.post(f"/api/ai/v1/tools/{code}/execute", json={"caseId": case.id, "input": arguments})
        assert response.status_code in (400, 413) or not ok(response)["ok"]


FILES = {
    "a giant line": ("calls", lambda: as_csv([ROW]) + b"x" * 30 * MB),
    "a giant cell": ("calls", lambda: as_csv([ROW]) + b'"' + b"x\n" * 10 * MB + b'"'),
    "a million columns": ("calls", lambda: (b"ab," * 300_000 + b"\n") * 30),
    "a stray far cell": ("calls", lambda: workbook([b'<row r="999999"><c r="XFD999999"><v>1</v></c></row>'])),
    "a workbook of one text": (
        "calls",
        lambda: workbook([b"<si><t>", *megabytes(450, b"x"), b"</t></si>"], "xl/sharedStrings.xml", b"</sst>"),
    ),
    "a workbook of bare cells": ("calls", lambda: workbook(megabytes(300, b"<row><c><v>1</v></c></row>"))),
    "a padded workbook": ("calls", lambda: padded(workbook(megabytes(200, b"<row><c><v>1</v></c></row>")))),
    "a diluted workbook": ("calls", lambda: workbook(diluted(150, b"<row>" + b"<c><v>1</v></c>" * 50 + b"</row>"))),
    "a far cell that the sheet does not declare": (
        "calls",
        lambda: workbook([b'<row r="999999"><c r="BZ999999"><v>1</v></c></row>']),
    ),
    "one long text in many cells": (
        "calls",
        lambda: repacked(
            workbook([b'<row><c t="s"><v>%d</v></c></row>' % len({*TITLES, *ROW} - {""})] * 40_000),
            "xl/sharedStrings.xml",
            b"</sst>",
            [b"<si><t>%s</t></si>" % (b"x" * 30_000)] * 20,
        ),
    ),
    "an xls of far cells": ("calls", lambda: far_cells(4)),
    "a row of many lines": ("calls", lambda: as_csv([ROW]) + b'"ab\n",' * 8 * MB),
    "a padded docx": ("document", lambda: padded(word(megabytes(60, b"<w:p/>")))),
    "a diluted docx": ("document", lambda: word(diluted(60, b"<w:p/>"))),
    "a PDF with a large form": ("document", lambda: pdf([WORDS, b"/X Do"], megabytes(60, WORDS))),
    "a PDF that draws a form many times": ("document", lambda: pdf([b"/X Do " * 4000], [WORDS * 2000])),
    "a PDF that draws a page many times": ("document", lambda: pdf([WORDS, b"q Q " * 100_000], pages=30)),
    "a docx past its size": ("document", lambda: word(megabytes(260, b" "))),
    "a docx of empty paragraphs": ("document", lambda: word(megabytes(60, b"<w:p/>"))),
    "a deep docx": ("document", lambda: word([b"<w:p>" * 100_000, b"</w:p>" * 100_000])),
    "a PDF past its size": ("document", lambda: pdf(megabytes(450, b" "))),
    "a PDF of operators": ("document", lambda: pdf(megabytes(60, b"q Q "))),
    "a deep PDF": ("document", lambda: pdf([nested(100_000).encode(), b" TJ"])),
    "a long text": ("document", lambda: b"word " * 6 * MB),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_expands_is_refused(capped, case, name):
    kind, build = FILES[name]
    content = build()

    with capped.quickly():
        receipt = case.upload(content, kind=kind)
        assert (receipt["status"], receipt["stored"]) == ("FAILED", 0)
        assert "Try again" not in receipt["message"]


@pytest.mark.parametrize("name", ["a diluted docx", "an xls of far cells", "one long text in many cells"])
def test_unpacking_keeps_to_its_budget_where_nothing_caps_the_server(name, tmp_path):
    kind, build = FILES[name]
    (tmp_path / "file").write_bytes(build())
    script = f"""
import pathlib, resource
from casewise.imports.formats.confined import unpacked
try:
    unpacked(pathlib.Path("file"), {"workbook" if kind == "calls" else "docx"!r}).__enter__()
except Exception as error:
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, error)
"""
    peak, message = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split(" ", 1)
    assert (int(peak) * 1024 < SPARE_BYTES, "too much memory or time" in message) == (True, True)


def test_a_document_that_expands_is_kept_out_of_a_knowledge_base(capped, case):
    base = ok(case.client.post("/api/ai/v1/knowledge-bases", json={"name": "Manual"}))["id"]
    body = {"filename": "a.docx", "content": base64.b64encode(word(megabytes(60, b"<w:p/>"))).decode()}

    with capped.quickly():
        assert case.client.post(f"/api/ai/v1/knowledge-bases/{base}/documents", json=body).status_code == 400


def endless(piece):
    return Step(itertools.repeat(piece))


REPLIES = {
    "endless text": lambda: endless(delta(content="word " * 2000)),
    "one endless word": lambda: endless(delta(content="x" * 10_000)),
    "one endless number": lambda: endless(delta(content="1" * 10_000)),
    "endless brackets": lambda: endless(delta(content="[{" * 5000)),
    "endless thinking": lambda: endless(delta(reasoning_content="hmm " * 2500)),
    "an endless line": lambda: endless(b"data: " * 10_000),
    "endless comments": lambda: endless(b": " + b"x" * 10_000 + b"\n\n"),
    "endless arguments": lambda: endless(delta(tool_calls=[{"index": 0, "function": {"arguments": "[" * 10_000}}])),
    "a thousand calls": lambda: calls(*[("list_tables", {})] * 1000),
    "a deep event": lambda: raw(b"data: %s\n\n" % nested(100_000).encode()),
}


@pytest.mark.parametrize("name", REPLIES)
def test_a_reply_past_the_limits_ends_the_run_and_frees_the_session(capped, case, name):
    chat = Chat(case)
    capped.model.script(REPLIES[name]())

    with capped.quickly():
        assert "TOO_LARGE" in chat.run("Go on").end["code"]

    assert (chat.get()["status"], chat.messages()[0]["status"]) == ("ACTIVE", "INTERRUPTED")


@pytest.mark.parametrize("depth", [195, 100_000])
def test_a_call_with_deep_arguments_is_refused_and_the_run_goes_on(capped, case, depth):
    chat = Chat(case)
    capped.model.script(calls(("get_call_records", f'{{"subjects": {nested(depth)}}}')), say("It failed."))

    with capped.quickly():
        stream = chat.run("Look")
        assert (outcomes(stream), stream.end.get("status")) == (["invalid_arguments"], "DONE")
        assert len(chat.trace(stream.end["messageId"])["toolEvents"]) == 1
