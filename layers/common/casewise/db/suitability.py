"""What Casewise needs of a database that somebody else made."""

from casewise.db.connection import Connection
from casewise.domain.errors import SetupError

OLDEST_MAJOR = 15


def major_of(connection: Connection) -> int:
    return connection.info.server_version // 10_000


def require_suitable(connection: Connection) -> None:
    if (major := major_of(connection)) < OLDEST_MAJOR:
        raise SetupError(f"The database runs PostgreSQL {major}, and Casewise needs {OLDEST_MAJOR} or later.")
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise SetupError(f"The database's encoding is {encoding}. Make one with `createdb -E UTF8 -T template0`.")
