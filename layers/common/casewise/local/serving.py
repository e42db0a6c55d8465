"""`casewise serve`: every function and the web app on one port, with retention running beside them."""

import ipaddress
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from casewise.api.auth import local_token
from casewise.db.deletion import finish_deletions
from casewise.db.scope import Db
from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase
from casewise.domain.types import Language, User
from casewise.infra.logs import log_failure
from casewise.infra.settings import settings
from casewise.insight.cleanup import clean
from casewise.local.environment import installation
from casewise.local.files import clear_drafts, redeliver
from casewise.local.folder import configure
from casewise.local.server import LOOPBACK, listening, tune_process, url_of
from casewise.local.workers import Workers, reserved


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def check_exposure(host: str) -> None:
    """The server's own tokens are for the person at this machine. Anybody further away signs in."""
    config = settings()
    if config.oidc_issuer and not config.oidc_audience:
        raise SetupError(Phrase("command.no_audience"))
    if is_loopback(host):
        return
    if not config.oidc_issuer:
        raise SetupError(Phrase("command.host_needs_issuer"))
    if not config.public_url.startswith("https://"):
        raise SetupError(Phrase("command.host_needs_url"))


def serve_until_stopped(data: Path, host: str, port: int, processes: int, user: User, demo: Language | None) -> None:
    check_exposure(host)
    # Before a database is made or started for nothing.
    with reserved(host, port):
        tune_process()
    if sys.stderr.isatty():
        # A line for each request would scroll the link out of sight.
        os.environ.setdefault("POWERTOOLS_LOG_LEVEL", "WARNING")
    with installation(data), ExitStack() as stack:
        port = stack.enter_context(reserved(host, port))
        config = settings()
        url = config.public_url.rstrip("/") or url_of(host, port)
        own_machine = [] if config.oidc_issuer else [LOOPBACK, "localhost"]
        configure(public_url=url, private_hosts=",".join(filter(None, [config.private_hosts, *own_machine])))
        workers = Workers(host, port, processes if processes > 1 else 0)
        stack.callback(workers.stop)
        workers.replenish()
        if processes == 1:
            stack.enter_context(listening(port, host=host, shared=True))
        page = f"/cases/{_demo_case(user, demo)}/overview" if demo else "/"
        # After the #, the token is never sent to a server or written to its log.
        print(f"ready {url}/#{page}" + ("" if config.oidc_issuer else f"?token={local_token(user)}"), flush=True)
        chores = [(clean, 3600), (clear_drafts, 60), (finish_deletions, 60), (redeliver, config.lease_seconds)]
        for chore, seconds in chores:
            threading.Thread(target=_repeat, args=(chore, seconds), name=chore.__name__, daemon=True).start()
        while True:
            time.sleep(0.5)
            workers.replenish()


def _repeat(chore: Callable[[], object], seconds: float) -> None:
    while True:
        try:
            chore()
        except Exception as error:
            log_failure(error)
        time.sleep(seconds)


def _demo_case(user: User, language: Language) -> int:
    from casewise.local.demo import create_demo

    sql = "select case_id from cases_of(%(user)s) where fictional and language = %(language)s order by create_at"
    return int(Db().value(sql, user=user.id, language=language) or create_demo(user, language).id)
