"""Prepares a stage's database: as a CloudFormation custom resource, or when the operator invokes it."""

import json
import re
import time
import urllib.request
from secrets import token_urlsafe
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from casewise.api.invocation import reason
from casewise.catalog.install import install
from casewise.db.connection import connect
from casewise.db.credentials import Login, stored_login
from casewise.db.migrate import migrate
from casewise.db.suitability import require_suitable
from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase, phrase_of
from casewise.infra import secrets
from casewise.infra.logs import log_failure, logger
from casewise.infra.settings import settings
from casewise.insight.toolset import every_tool

RDS_HOST = re.compile(r".+\.([a-z0-9-]+)\.rds\.amazonaws\.com")
RDS_AUTHORITIES = "https://truststore.pki.rds.amazonaws.com/{0}/{0}-bundle.pem"
TRIES, PAUSE_SECONDS = 4, 2


def prepare(*, rotate: bool = False) -> list[str]:
    """Migrates, and stores the functions' logins. Gives the names of the migrations that it applied."""
    config, owner = settings(), _owner()
    _await(owner)
    homes = {"app": config.app_database_secret, "sql": config.sql_database_secret}
    stored = {kind: stored_login(home, fresh=True) for kind, home in homes.items()}
    passwords = {kind: login.password if login and not rotate else token_urlsafe(32) for kind, login in stored.items()}
    migrated = migrate(owner.url(), passwords)
    for kind, url in {"app": migrated.app_url, "sql": migrated.sql_url}.items():
        login = owner.model_copy(update={"username": conninfo_to_dict(url)["user"], "password": passwords[kind]})
        if login != stored[kind]:
            secrets.replace(homes[kind], login.model_dump_json())
    install(owner.url(), every_tool())
    logger().info("migrated", applied=migrated.applied, rotated=rotate)
    return migrated.applied


def answer_cloudformation(request: dict[str, Any]) -> None:
    """Always answers, or the deployment would hang. Deleting the resource leaves the database as it is."""
    outcome = {"Status": "SUCCESS"}
    try:
        if request["RequestType"] != "Delete":
            prepare()
    except Exception as error:
        log_failure(error)
        # The old code finds a database newer than itself, and a rollback that fails leaves the stack stuck.
        if not _is_rollback(request):
            outcome = {"Status": "FAILED", "Reason": reason(error)[:600]}
    ids = {name: request[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    body = json.dumps({**outcome, **ids, "PhysicalResourceId": request.get("PhysicalResourceId", "migration")})
    # The URL is signed for an empty content type.
    _fetch(urllib.request.Request(request["ResponseURL"], body.encode(), {"content-type": ""}, method="PUT"))


def _is_rollback(request: dict[str, Any]) -> bool:
    """A deployment publishes a new version of the layer, even of older code. Only a rollback returns to a lower one."""
    if request["RequestType"] != "Update":
        return False
    new, old = (
        int(request[key]["Layer"].rpartition(":")[2]) for key in ("ResourceProperties", "OldResourceProperties")
    )
    return new < old


def _owner() -> Login:
    owner = stored_login(settings().owner_database_secret, fresh=True)
    if owner is None:
        raise SetupError(Phrase("setup.no_database_secret"))
    # The secret that RDS manages holds a user name and a password, and nothing else.
    owner.host = settings().database_host or owner.host
    if not owner.host:
        raise SetupError(Phrase("setup.secret_without_host"))
    if not owner.ca and (rds := RDS_HOST.fullmatch(owner.host)):
        owner.ca = _fetch(urllib.request.Request(RDS_AUTHORITIES.format(rds[1]))).decode()
    return owner


def _await(owner: Login) -> None:
    """A new cluster's name takes a moment to resolve, and a paused one to resume."""
    for left in reversed(range(TRIES)):
        try:
            with connect(owner.url()) as connection:
                require_suitable(connection)
            return
        except psycopg.OperationalError as error:
            if not left:
                raise SetupError(Phrase("setup.database_error", error=phrase_of(error))) from None
            time.sleep(PAUSE_SECONDS * (TRIES - left))


def _fetch(request: urllib.request.Request, tries: int = TRIES) -> bytes:
    try:
        with urllib.request.urlopen(request, timeout=15) as response:
            return bytes(response.read())
    except OSError as error:
        if tries == 1:
            raise SetupError(Phrase("setup.host_unreachable", host=request.host, error=phrase_of(error))) from None
    time.sleep(PAUSE_SECONDS)
    return _fetch(request, tries - 1)
