"""What SQLite needs in order to be shared by processes and to survive their death."""

import sqlite3
import time

from sqlalchemy import Connection, Engine, event

_BUSY_TIMEOUT_S = 30
_RETRY_S = 0.02


def configure(engine: Engine) -> None:
    event.listen(engine, "connect", _on_connect)
    event.listen(engine, "begin", _on_begin)


def remedy(error: BaseException) -> str:
    """What the user can do about a driver's error; empty if it is not known."""
    unwritable = "Check that the file and its folder exist and that you can write to both."
    damaged = "It is left as it is: restore it from a backup, or move it away to start afresh."
    remedies = {
        sqlite3.SQLITE_CANTOPEN: unwritable,
        sqlite3.SQLITE_READONLY: unwritable,
        sqlite3.SQLITE_CORRUPT: damaged,
        sqlite3.SQLITE_NOTADB: damaged,
        sqlite3.SQLITE_BUSY: "Another program is holding it: close that and try again.",
        sqlite3.SQLITE_FULL: "Free some disk space.",
    }
    return remedies.get(_primary_code(error), "")


def _primary_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _on_connect(connection: sqlite3.Connection, _record: object) -> None:
    # Left to itself, the driver opens no transaction for reads or for CREATE TABLE.
    connection.isolation_level = None
    connection.execute(f"PRAGMA busy_timeout = {_BUSY_TIMEOUT_S * 1000}")
    connection.execute("PRAGMA foreign_keys = ON")
    _use_wal(connection)
    connection.execute("PRAGMA synchronous = FULL")


def _use_wal(connection: sqlite3.Connection) -> None:
    # When two processes switch a new file at once, one is refused despite the busy timeout.
    deadline = time.monotonic() + _BUSY_TIMEOUT_S
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").close()
        except sqlite3.OperationalError as error:
            if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_S)
        else:
            return


def _on_begin(connection: Connection) -> None:
    # A writer that began as a reader is refused, not made to wait, if another wrote meanwhile.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
