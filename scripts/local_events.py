"""Prepares `sam local invoke` to use a local database: `python -m scripts.local_events --data DIR`."""

import argparse
import importlib
import json
import os
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

from psycopg.conninfo import make_conninfo

from casewise.infra.settings import settings
from casewise.local.environment import installation
from casewise.local.folder import configure
from casewise.local.gateway import LocalContext
from scripts.programs import ROOT
from scripts.samples import NAMES, Samples
from scripts.standins import CLIENT, REGION, StandIns

# Capitals cannot be part of a host name, so boto3 puts this bucket in the path, whatever the endpoint is called.
BUCKET = "CasewiseSamples"
USER = "samples"


def _invoke(function: str, event: dict[str, Any]) -> Any:
    return importlib.import_module(f"functions.{function}.app").handler(event, LocalContext(60))


def _variables(url: str, host: str) -> dict[str, str]:
    """As a function that knows this machine as `host` needs them."""
    url = url.replace("127.0.0.1", host)
    databases = {
        f"CASEWISE_{login}_DATABASE_URL": make_conninfo(database).replace("host=127.0.0.1", f"host={host}")
        for login, database in {"APP": settings().app_database_url, "SQL": settings().sql_database_url}.items()
    }
    return databases | {
        "AWS_ENDPOINT_URL": url,
        "CASEWISE_BUCKET": BUCKET,
        "CASEWISE_SECRET_PREFIX": "samples/",
        "CASEWISE_OIDC_ISSUER": url,
        "CASEWISE_OIDC_AUDIENCE": CLIENT,
        "CASEWISE_USER_CLAIM": "sub",
        "CASEWISE_GROUPS_CLAIM": "groups",
    }


def serve(data: Path, host: str, out: Path) -> None:
    os.environ.pop("AWS_PROFILE", None)
    os.environ.update(AWS_ACCESS_KEY_ID="testing", AWS_SECRET_ACCESS_KEY="testing", AWS_DEFAULT_REGION=REGION)
    with installation(data), StandIns() as standins:
        standins.aws.client("s3", endpoint_url=standins.url).create_bucket(Bucket=BUCKET)
        theirs = _variables(standins.url, host)
        os.environ.update(_variables(standins.url, "127.0.0.1"))
        configure()
        samples = Samples(_invoke, standins.token(USER, admin=True), BUCKET)
        samples.fill()
        filled = Samples(_invoke, "", BUCKET)
        filled.values = samples.values | {"TOKEN": standins.token(USER, admin=True, issuer=theirs["AWS_ENDPOINT_URL"])}
        # They hold a token and the database's passwords.
        os.umask(0o077)
        out.mkdir(parents=True, exist_ok=True)
        files = {name: filled.event(name) for name in NAMES if not name.startswith("migrate")}
        for name, content in (files | {"env": {"Parameters": theirs}}).items():
            (out / f"{name}.json").write_text(json.dumps(content, indent=2))
        print(f"ready {out}\nKeep this running. Ctrl-C deletes the sample case.", flush=True)
        with suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            signal.pause()
        samples.send("records-delete-case")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a data folder, as for `casewise serve`")
    parser.add_argument("--host", default="host.docker.internal", help="this machine's name inside a container")
    parser.add_argument("--out", type=Path, default=ROOT / ".aws-sam/events")
    serve(**vars(parser.parse_args()))
