"""Every AWS call that the code makes is allowed to its function. The `stage` fixture fails on one that is not."""

import json
import re
import urllib.request

from botocore import xform_name
from botocore.session import get_session

from casewise.local.gateway import function_for, url_event
from scripts.programs import ROOT
from tests.support.scripted import say

CARDS = "/api/ai/v1/model-cards"
REPORT = '```insight\n{"summary": "Nothing stands out.", "clues": [], "nextSteps": [], "caveats": []}\n```'
# Each operation that the source names, and the action that it needs.
ACTIONS = {
    "copy_object": "s3:PutObject",
    "create_secret": "secretsmanager:CreateSecret",
    "delete_object": "s3:DeleteObject",
    "delete_secret": "secretsmanager:DeleteSecret",
    "download_file": "s3:GetObject",
    "get_object": "s3:GetObject",
    "get_secret_value": "secretsmanager:GetSecretValue",
    "list_objects_v2": "s3:ListBucket",
    "put_object": "s3:PutObject",
    "put_secret_value": "secretsmanager:PutSecretValue",
    "upload_fileobj": "s3:PutObject",
}


def test_the_source_calls_no_other_operation():
    sources = [path.read_text() for top in ("layers", "functions") for path in (ROOT / top).rglob("*.py")]
    text = "".join(source for source in sources if "boto3" in source)
    services = set(re.findall(r'\.client\("([\w-]+)"', text))
    known = {
        xform_name(name) for service in services for name in get_session().get_service_model(service).operation_names
    }

    assert services == {"s3", "secretsmanager"}
    assert set(re.findall(r"\w+", text)) & (known | {"download_file", "upload_fileobj"}) == set(ACTIONS)


def test_each_path_that_calls_aws_works_within_its_role(stage):
    samples = stage.samples()
    samples.fill()
    case = samples.values["CASE"]

    def ask(method, target, **body):
        headers = {"authorization": f"Bearer {samples.values['TOKEN']}"}
        event = url_event(method, target, headers, json.dumps(body).encode() if body else b"")
        response = stage.invoke(function_for(event["rawPath"]), event)
        assert response["statusCode"] == 200, response
        return response["body"]

    def download(answer, field="url"):
        with urllib.request.urlopen(json.loads(answer)[field]) as response:
            return response.read()

    def files():
        return [
            item["Key"]
            for item in stage.s3.list_objects_v2(Bucket=stage.bucket).get("Contents", [])
            if case in item["Key"]
        ]

    assert download(ask("POST", f"/cases/{case}/exports/table", table="continuous")).startswith(b"PK")
    card = {"name": "Own", "baseUrl": stage.model.url, "model": "own", "apiKey": "sk-first", "isDefault": True}
    card_path = f"{CARDS}/{json.loads(ask('POST', CARDS, **card))['id']}"
    try:
        ask("PATCH", card_path, apiKey="sk-second")
        samples.values["SESSION"] = samples.answer("sessions-create")["sessionId"]
        stage.model.script(say(REPORT))
        assert "event: done" in samples.send("stream-first-round")["body"]
        assert stage.model.headers[-1]["authorization"] == "Bearer sk-second"
    finally:
        ask("PATCH", card_path, isDefault=False, enabled=False)
        ask("DELETE", card_path)
    assert stage.secrets.list_secrets(Filters=[{"Key": "name", "Values": [stage.stack.name]}])["SecretList"] == []

    report = samples.answer("sessions-messages")["records"][0]["id"]
    assert download(ask("POST", "/insight/exports", caseId=case, messageId=report), "docxUrl").startswith(b"PK")
    assert {key.partition("/")[0] for key in files()} == {"originals", "downloads"}

    samples.answer("records-delete-case")

    assert files() == []
    assert {action for _, action in stage.iam.allowed} == set(ACTIONS.values())
    assert {function for function, action in stage.iam.allowed if action.startswith("s3:")} == {"records", "sessions"}
