"""What Casewise needs of a database that somebody else made."""

from casewise.db.connection import Connection
from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase

OLDEST_MAJOR = 15


def major_of(connection: Connection) -> int:
    return connection.info.server_version // 10_000


def require_suitable(connection: Connection) -> None:
    if (major := major_of(connection)) < OLDEST_MAJOR:
        raise SetupError(Phrase("setup.old_postgres", major=major, oldest=OLDEST_MAJOR))
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise SetupError(Phrase("setup.wrong_encoding", encoding=str(encoding)))
