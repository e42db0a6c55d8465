"""The built functions answer each sample event, under the runtime emulator."""

import json
import subprocess
import sys

import psycopg
import pytest

from scripts.bundle import LAMBDA_BYTES, sizes
from scripts.programs import ROOT
from scripts.samples import NAMES
from tests.aws.emulator import BUILD, LAYER, PYTHON, emulated, launch
from tests.aws.stack import FUNCTIONS, Stack
from tests.imports.files import xlsx
from tests.support.client import TITLES, record
from tests.support.reach import is_module, reachable
from tests.support.scripted import call, say

# What each sample's answer must hold, for a case with the 16 calls of events/calls.csv and one finished round.
EXPECTED = {
    "catalog-list-agents": lambda agents: agents[0]["code"],
    "catalog-list-tools": lambda tools: "execute_sql" in [tool["code"] for tool in tools],
    "catalog-run-sql": lambda ran: ran["ok"] and "16" in json.dumps(ran["result"]),
    "catalog-run-tool": lambda ran: ran["ok"],
    "records-continuous": lambda page: [pair["pairTotalCalls"] for pair in page["records"]] == [12, 4],
    "records-create-case": lambda case: case["language"] == "en",
    "records-delete-case": lambda nothing: nothing == {},
    "records-list-cases": lambda page: page["total"] > 0,
    "records-receipt": lambda receipt: (receipt["status"], receipt["stored"]) == ("DONE", 16),
    "records-signals": lambda page: page["current"] == 1,
    "records-start-import": lambda upload: "X-Amz-Signature" in upload["uploadUrl"],
    "sessions-cancel": lambda answer: isinstance(answer, dict),
    "sessions-clues": lambda page: page["current"] == 1,
    "sessions-create": lambda session: session["context"]["total"] == 2 and session["existingSessionId"],
    "sessions-create-chat": lambda chat: chat["sessionId"].isdigit(),
    "sessions-delete": lambda answer: isinstance(answer, dict),
    "sessions-list": lambda page: page["total"] == 1,
    "sessions-messages": lambda page: [message["seq"] for message in page["records"]] == [2, 1],
    "sessions-read": lambda session: session["status"],
}
TESTED_BY_NAME = ["cleanup-dry-run", "cleanup-schedule", "migrate-deployment", "migrate-rotate"]
TESTED_BY_NAME += ["records-uploaded", "stream-first-round", "stream-chat"]
IMPORT_ALL = """
import importlib, sys, casewise
for name in sys.argv[1:]:
    importlib.import_module(name)
print(casewise.__file__)
"""
# Room for the next release of a library.
MOST_BYTES = LAMBDA_BYTES * 0.95


@pytest.fixture
def samples(stage):
    samples = stage.samples()
    samples.fill()
    return samples


def first_round(stage, samples, *steps):
    stage.model.script(*steps, say("They are in touch every month."))
    response = samples.send("stream-first-round")
    assert response["statusCode"] == 200, response
    return [line.removeprefix("event: ") for line in response["body"].splitlines() if line.startswith("event: ")]


def logged(stage, function):
    return [json.loads(line) for line in stage.log(function).read_text().splitlines() if line.startswith("{")]


def test_every_sample_is_tested_and_every_function_has_one():
    assert sorted([*EXPECTED, *TESTED_BY_NAME]) == NAMES
    assert {name.partition("-")[0] for name in NAMES} == set(FUNCTIONS)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_sample_is_answered(stage, samples, name):
    if name.startswith("sessions"):
        first_round(stage, samples)

    answer = samples.answer(name)

    assert EXPECTED[name](answer), answer


def test_an_upload_noticed_twice_is_imported_once(samples):
    assert samples.send("records-uploaded") is None

    assert EXPECTED["records-continuous"](samples.answer("records-continuous"))


def test_a_workbook_is_unpacked_by_a_child_of_the_function(samples):
    samples.upload(xlsx(calls=[TITLES, record("13800000001", "13900000002", "2020-01-10 10:00:00")]))

    receipt = samples.answer("records-receipt")
    assert (receipt["status"], receipt["stored"]) == ("DONE", 1)


def test_a_run_uses_the_stages_key_and_reports_its_metrics(stage, samples):
    frames = first_round(stage, samples, call("stat_call_continuous_summary"), call("get_call_records", nonsense=1))

    assert {"tool_call", "tool_result", "token"} <= set(frames)
    assert frames[-1] == "done"
    assert stage.model.headers[-1]["authorization"] == "Bearer sk-of-the-stage"
    emitted = [line["_aws"]["CloudWatchMetrics"][0] for line in logged(stage, "stream") if "_aws" in line]
    assert {"FirstToken", "Tokens", "ToolFailures"} <= {metrics["Metrics"][0]["Name"] for metrics in emitted}
    alarm = stage.stack["FirstTokenAlarm"]
    assert (emitted[0]["Namespace"], emitted[0]["Dimensions"]) == (alarm["Namespace"], [["FunctionName"]])


def test_a_chat_is_streamed(stage, samples):
    stage.model.script(say("Their sister."))

    assert '"status":"DONE"' in samples.send("stream-chat")["body"]


def test_cleanup_deletes_an_idle_session_only_when_asked_to(stage, samples):
    with psycopg.connect(stage.owner_url) as owner:
        owner.execute(
            "update agent_insight_session set last_message_at = '2020-01-01', update_at = '2020-01-01' where id = %s",
            [int(samples.values["SESSION"])],
        )

    for harmless in ("cleanup-schedule", "cleanup-dry-run"):
        assert "errorType" not in samples.send(harmless)
    misspelt = stage.invoke("cleanup", {"retentionDays": 90, "dryrun": True})
    assert misspelt["errorMessage"] == "dryrun: no such field"
    assert samples.answer("sessions-list")["total"] == 1

    stage.invoke("cleanup", {"retentionDays": 90})

    assert samples.answer("sessions-list")["total"] == 0


def test_logs_are_json_with_request_ids_and_no_case_data(stage, samples):
    first_round(stage, samples)
    samples.answer("catalog-run-tool")
    crash = stage.invoke("records", {"Records": [{"s3": "13800000001"}]})

    assert (crash["errorType"], crash["errorMessage"]) == ("InvocationFailed", "TypeError")
    for function in ("records", "sessions", "catalog", "stream", "migrate"):
        own = [line for line in logged(stage, function) if line.get("service") == "casewise"]
        assert own
        assert all(line["request_id"] for line in own)
        text = stage.log(function).read_text()
        for private in ("13800000001", "甲某某", "\\u7532", samples.values["TOKEN"], "sk-of", "the-owners-password"):
            assert private not in text


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_built_function_can_import_all_that_it_may_need_and_fits(function):
    _, options = launch(function, {})
    modules = [name for name in reachable(function) if is_module(name)]

    origin = subprocess.check_output([PYTHON, "-c", IMPORT_ALL, *modules], text=True, **options)

    assert origin.startswith(str(LAYER))
    assert not (LAYER / "casewise/local").exists()
    assert sizes(BUILD)[function] < MOST_BYTES


def test_the_files_for_sam_local_invoke_work_against_a_local_database(tmp_path):
    out = tmp_path / "events"
    options = [f"--data={tmp_path / 'data'}", "--host=localhost", f"--out={out}"]
    command = [sys.executable, "-m", "scripts.local_events", *options]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as helper:
        try:
            assert any(line.startswith("ready ") for line in helper.stdout)
            overrides = json.loads((out / "env.json").read_text())["Parameters"]
            declared = Stack().function("records")["Environment"]["Variables"]
            # SAM ignores a variable that the template does not name.
            assert overrides.keys() <= declared.keys()
            with emulated("records", declared | overrides, tmp_path / "log") as invoke:
                for name in ("records-continuous", "records-start-import", "records-delete-case"):
                    response = invoke(json.loads((out / f"{name}.json").read_text()))
                    assert response["statusCode"] == 200, response
                    assert EXPECTED[name](json.loads(response["body"]))
        finally:
            helper.terminate()
            helper.communicate()
    assert helper.returncode == 0
