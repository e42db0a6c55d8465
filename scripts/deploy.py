"""Deploys a built stage and publishes its web app: `python -m scripts.deploy STAGE`, which `make deploy` runs."""

import html
import json
import mimetypes
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from scripts.programs import ROOT, sam

WEB = ROOT / "layers/common/casewise/local/web"
FUNCTIONS = ("records", "sessions", "stream", "catalog")
FIRST_USER = """
Make the first user, who gets a temporary password by e-mail, and let them run the catalog:

  aws cognito-idp admin-create-user --region {region} --user-pool-id {UserPool} --username ann \\
      --desired-delivery-mediums EMAIL \\
      --user-attributes Name=email,Value=ann@example.org Name=email_verified,Value=true 'Name=name,Value=Ann Lee'
  aws cognito-idp admin-add-user-to-group --region {region} --user-pool-id {UserPool} --username ann \\
      --group-name {AdminGroup}
"""
OWN_ISSUER = "\nAt {Issuer}, allow the client {ClientId} to redirect to {SiteUrl}\n"


def configuration(outputs: dict[str, str]) -> dict[str, Any]:
    return {
        "urls": {name: outputs[f"{name.title()}Url"].rstrip("/") for name in FUNCTIONS},
        "oidc": {"issuer": outputs["Issuer"], "clientId": outputs["ClientId"], "scope": outputs["Scope"]},
        "tiles": outputs.get("MapTiles"),
    }


def confined(page: str, policy: str, urls: list[str]) -> str:
    """The site's header allows any Function URL of the region. The page itself allows only the stage's own."""
    sources = next(part for part in policy.split(";") if "connect-src" in part).split()
    narrow = " ".join([source for source in sources if "*" not in source] + urls)
    tag = f'<meta http-equiv="Content-Security-Policy" content="{html.escape(narrow)}">'
    page, found = re.subn("<head>", lambda head: head[0] + tag, page, count=1)
    if not found:
        sys.exit("index.html has no <head>.")
    return page


def publish(aws: boto3.Session, outputs: dict[str, str], policy: str, web: Path) -> None:
    """Earlier assets stay, for pages that are open. The page goes last, when all that it names is there."""
    config, s3 = configuration(outputs), aws.client("s3")
    files = {path.relative_to(web).as_posix(): path.read_bytes() for path in web.rglob("*") if path.is_file()}
    page = confined(files.pop("index.html").decode(), policy, list(config["urls"].values()))
    files |= {"config.json": json.dumps(config).encode(), "index.html": page.encode()}
    for key, content in files.items():
        kind = mimetypes.guess_type(key)[0] or "application/octet-stream"
        s3.put_object(
            Bucket=outputs["SiteBucket"],
            Key=key,
            Body=content,
            # The page's policy may push its own charset past the bytes that a browser looks in.
            ContentType=f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
            # An asset's name holds a hash of its content.
            CacheControl="public, max-age=31536000, immutable" if key.startswith("assets/") else "no-cache",
        )


def deploy(stage: str) -> None:
    stages = tomllib.loads((ROOT / "samconfig.toml").read_text(encoding="utf-8"))
    del stages["version"]
    if stage not in stages:
        sys.exit(f"STAGE: samconfig.toml has {', '.join(stages)}. Run, for example, `make deploy STAGE=dev`.")
    chosen = stages[stage]["global"]["parameters"] | stages[stage]["deploy"]["parameters"]
    aws = boto3.Session(profile_name=chosen.get("profile"), region_name=chosen.get("region"))
    region = aws.region_name
    if not region:
        sys.exit("Choose a region: set AWS_DEFAULT_REGION, or `region` in samconfig.toml.")
    if aws.get_partition_for_region(region) != "aws":
        sys.exit(f"{region} lacks Function URLs or CloudFront. docs/deploying.md says what to run there.")
    if subprocess.run([sam(), "deploy", "--config-env", stage, "--region", region], cwd=ROOT).returncode:
        sys.exit("The stack was not deployed, and the web app is unchanged.")
    cloudformation = aws.client("cloudformation")
    # Declining the change set is a success to SAM, and leaves the set waiting.
    changes = cloudformation.list_change_sets(StackName=chosen["stack_name"])["Summaries"]
    if changes and max(changes, key=lambda change: change["CreationTime"])["ExecutionStatus"] == "AVAILABLE":
        sys.exit("The changes were not applied, and the web app is unchanged.")
    stack = cloudformation.describe_stacks(StackName=chosen["stack_name"])["Stacks"][0]
    outputs = {output["OutputKey"]: output["OutputValue"] for output in stack["Outputs"]}
    headers = aws.client("cloudfront").get_response_headers_policy_config(Id=outputs["SiteHeaders"])
    security = headers["ResponseHeadersPolicyConfig"]["SecurityHeadersConfig"]
    publish(aws, outputs, security["ContentSecurityPolicy"]["ContentSecurityPolicy"], WEB)
    print((FIRST_USER if "UserPool" in outputs else OWN_ISSUER).format(region=region, **outputs))
    print(f"ready {outputs['SiteUrl']}")


if __name__ == "__main__":
    try:
        deploy(sys.argv[1])
    except (BotoCoreError, ClientError) as error:
        sys.exit(str(error))
