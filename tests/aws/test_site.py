"""What `make deploy` publishes, on moto."""

import html
import json
import re
from datetime import UTC, datetime
from urllib.parse import urlsplit

import boto3
import pytest
from botocore.stub import Stubber
from moto import mock_aws

from casewise.infra import storage
from scripts import deploy
from tests.aws.stack import Stack

URLS = {f"{name.title()}Url": f"https://{name}.lambda-url.us-east-1.on.aws/" for name in deploy.FUNCTIONS}


def policy_of(stack):
    security = stack["SiteHeaders"]["ResponseHeadersPolicyConfig"]["SecurityHeadersConfig"]
    return security["ContentSecurityPolicy"]["ContentSecurityPolicy"]


def test_the_site_gets_its_configuration_and_may_call_only_its_own_stage(tmp_path):
    stack = Stack(OidcIssuer="https://id.example.org/realms/unit", OidcClientId="web", OidcOrigins="https://k.example")
    bucket = stack.outputs["SiteBucket"]
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/app-1a2b.js").write_text("start()")
    (tmp_path / "index.html").write_text("<html><head><title>Casewise</title></head></html>")
    with mock_aws():
        s3 = boto3.client("s3")
        s3.create_bucket(Bucket=bucket)

        deploy.publish(boto3.Session(), stack.outputs | URLS, policy_of(stack), tmp_path)

        page, config, script = (
            s3.get_object(Bucket=bucket, Key=key) for key in ("index.html", "config.json", "assets/app-1a2b.js")
        )
    assert json.load(config["Body"]) == {
        "urls": {name: f"https://{name}.lambda-url.us-east-1.on.aws" for name in deploy.FUNCTIONS},
        "oidc": {"issuer": "https://id.example.org/realms/unit", "clientId": "web", "scope": "openid profile"},
        "tiles": None,
    }
    assert page["ContentType"] == "text/html; charset=utf-8"
    assert page["CacheControl"] == config["CacheControl"] == "no-cache"
    assert "javascript" in script["ContentType"]
    assert "immutable" in script["CacheControl"]
    narrow = html.unescape(re.search(r'<head><meta [^>]*content="([^"]+)"', page["Body"].read().decode())[1])
    assert set(narrow.split()) == {
        *("connect-src", "'self'", "https://id.example.org", "https://k.example"),
        *(f"https://{bucket}-files.s3{region}.amazonaws.com" for region in ("", ".us-east-1")),
        *(url.rstrip("/") for url in URLS.values()),
    }


def test_images_come_from_a_tile_server_only_where_one_is_named():
    tiles = "https://tiles.example:8443/base/{z}/{x}/{y}.png"
    stack = Stack(MapTiles=tiles)

    assert "img-src 'self' data: blob: https://tiles.example:8443;" in policy_of(stack)
    assert deploy.configuration(stack.outputs | URLS)["tiles"] == tiles
    assert "img-src 'self' data: blob: ;" in policy_of(Stack())


@pytest.mark.parametrize("region", ["us-east-1", "ap-southeast-1"])
def test_the_policy_lets_a_browser_reach_the_upload_url(region, configure, monkeypatch):
    stack = Stack(region=region)
    variables = stack.function("records")["Environment"]["Variables"]
    configure(**{name: variables[name] for name in ("CASEWISE_BUCKET", "AWS_ENDPOINT_URL")}, AWS_DEFAULT_REGION=region)
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", None)
    monkeypatch.setattr(storage, "_s3", storage._s3.__wrapped__)

    url = urlsplit(storage.store().upload_url("uploads/1/2"))

    assert f"{url.scheme}://{url.netloc}" in policy_of(stack).split()


def test_the_policy_allows_no_script_but_the_sites_own():
    directives = dict(part.strip().split(" ", 1) for part in policy_of(Stack()).split(";"))

    assert directives.get("script-src", directives["default-src"]) == "'self'"
    assert directives["frame-ancestors"] == "'none'"


@pytest.mark.parametrize(
    ("stage", "region", "complaint"), [("", "us-east-1", "dev, staging, prod"), ("dev", "cn-north-1", "Function URLs")]
)
def test_a_deployment_that_cannot_work_stops_before_it_starts(stage, region, complaint, monkeypatch):
    monkeypatch.setenv("AWS_DEFAULT_REGION", region)
    monkeypatch.setattr(deploy, "sam", lambda: pytest.fail("SAM was started"))

    with pytest.raises(SystemExit, match=complaint):
        deploy.deploy(stage)


@pytest.mark.parametrize("declined", [False, True])
def test_the_app_is_published_only_after_the_stack_has_changed(declined, monkeypatch, tmp_path, capsys):
    stack, now = Stack(), datetime.now(UTC)
    (tmp_path / "index.html").write_text("<head></head>")
    clients = {name: boto3.client(name) for name in ("cloudformation", "cloudfront", "s3")}
    cloudformation, cloudfront, s3 = stubs = [Stubber(client) for client in clients.values()]
    monkeypatch.setattr(boto3.Session, "client", lambda _, name: clients[name])
    monkeypatch.setattr(deploy, "sam", lambda: "true")
    monkeypatch.setattr(deploy, "WEB", tmp_path)
    waiting = [{"CreationTime": now, "ExecutionStatus": "AVAILABLE"}] * declined
    cloudformation.add_response("list_change_sets", {"Summaries": waiting}, {"StackName": stack.name})
    outputs = [{"OutputKey": key, "OutputValue": value} for key, value in stack.outputs.items()]
    described = {"StackName": stack.name, "CreationTime": now, "StackStatus": "CREATE_COMPLETE", "Outputs": outputs}
    cloudformation.add_response("describe_stacks", {"Stacks": [described]})
    cloudfront.add_response("get_response_headers_policy_config", stack["SiteHeaders"])
    for _ in ("config.json", "index.html"):
        s3.add_response("put_object", {})
    for stub in stubs:
        stub.activate()

    if declined:
        with pytest.raises(SystemExit, match="not applied"):
            deploy.deploy("dev")
    else:
        deploy.deploy("dev")
        s3.assert_no_pending_responses()
        printed = capsys.readouterr().out
        assert f"admin-create-user --region us-east-1 --user-pool-id {stack.outputs['UserPool']} " in printed
        assert printed.endswith(f"ready {stack.outputs['SiteUrl']}\n")
