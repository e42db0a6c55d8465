"""`casewise serve`: every function and the web app on one port, with retention running beside them."""

import time
from pathlib import Path

from casewise.api.auth import local_token
from casewise.db.scope import Db
from casewise.domain.logs import log_failure
from casewise.domain.types import Language, User
from casewise.insight.cleanup import clean
from casewise.local.environment import configure, installation
from casewise.local.server import listening

CLEANUP_SECONDS = 3600


def serve_until_stopped(data: Path, port: int, user: User, demo: Language | None) -> None:
    with installation(data), listening(port) as url:
        configure(public_url=url, private_hosts="127.0.0.1")
        page = f"/cases/{_demo_case(user, demo)}/continuous" if demo else "/"
        # After the #, the token is never sent to a server or written to its log.
        print(f"ready {url}/#{page}?token={local_token(user)}", flush=True)
        while True:
            try:
                clean()
            except Exception as error:
                log_failure(error)
            time.sleep(CLEANUP_SECONDS)


def _demo_case(user: User, language: Language) -> int:
    from casewise.local.demo import create_demo

    sql = "select case_id from cases_of(%(user)s) where fictional and language = %(language)s order by create_at"
    return int(Db().value(sql, user=user.id, language=language) or create_demo(user, language).id)
