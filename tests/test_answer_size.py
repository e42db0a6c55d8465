"""No answer passes what Lambda can carry, and all of a large list can still be read."""

import json

import boto3
import httpx2
import pytest
from moto import mock_aws

from casewise.api.http import answer
from casewise.catalog import call_log
from casewise.infra import storage
from casewise.infra.settings import settings
from casewise.local.gateway import LocalContext, url_event
from tests.support.analysis import Session
from tests.support.client import NO_TLS, ok

LAMBDA_LIMIT = 6 * 2**20
LONG = "话" * 20_000


def invoked(client, function, target, **headers):
    response = answer(function, url_event("GET", target, dict(client.headers) | headers, b""), LocalContext(30))
    assert len(json.dumps(response)) < LAMBDA_LIMIT
    return response


@pytest.fixture
def many_skills(sign_in):
    admin = sign_in("root", admin=True)
    for n in range(60):
        ok(admin.post("/api/ai/v1/skills", json={"name": f"s{n}", "description": "Long", "instructions": LONG}))
    return admin


def test_a_page_of_long_tool_calls_is_cut_to_fit_and_a_smaller_one_is_whole(case):
    for _ in range(100):
        call_log.record(case.scope, None, None, ("execute_sql", '"' * 20_000), ("ok", LONG), 1)

    def calls(limit):
        response = invoked(case.client, "catalog", f"/api/ai/v1/tool-calls?caseId={case.id}&limit={limit}")
        return [(call["cut"], call["result"] == LONG) for call in json.loads(response["body"])["records"]]

    assert (calls(100), calls(20)) == ([(True, False)] * 100, [(False, True)] * 20)


def test_any_other_large_answer_is_reached_whole_by_a_redirect_or_a_link(many_skills):
    redirect = invoked(many_skills, "catalog", "/api/ai/v1/skills")
    link = invoked(many_skills, "catalog", "/api/ai/v1/skills", accept="application/json, text/uri-list")

    assert (redirect["statusCode"], link["statusCode"]) == (303, 200)
    followed = many_skills.get("/api/ai/v1/skills", follow_redirects=True)
    for response in (followed, httpx2.get(link["body"], trust_env=False, verify=NO_TLS)):
        assert [skill["instructions"] for skill in ok(response)] == [LONG] * 60


def test_on_aws_the_answer_waits_in_the_bucket(many_skills, configure):
    configure(bucket="case-files")
    storage._s3.cache_clear()
    with mock_aws():
        (s3 := boto3.client("s3")).create_bucket(Bucket="case-files")
        location = invoked(many_skills, "catalog", "/api/ai/v1/skills")["headers"]["location"]
        (kept,) = s3.list_objects_v2(Bucket="case-files", Prefix="downloads/")["Contents"]
        assert kept["Key"] in location
        assert len(json.load(s3.get_object(Bucket="case-files", Key=kept["Key"])["Body"])) == 60
    storage._s3.cache_clear()


def test_a_large_answer_about_a_case_goes_with_that_case(case, owner):
    session = Session(case)
    session.run()
    owner.execute("update agent_insight_message set content = repeat('话', 600000)")
    page = case.client.get(f"{session.path}/messages", params={"caseId": case.id}, follow_redirects=True)
    assert (len(page.history), [len(message["content"]) for message in ok(page)["records"]]) == (1, [600_000] * 2)

    ok(case.client.delete(case.path))
    assert [path for path in (settings().data / "files").rglob("*") if path.is_file()] == []
