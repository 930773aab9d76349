"""One daemon for a profile and one for a port: claiming both, and finding out who has them."""

import errno
import json
import os
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from pagegrove.errors import PagegroveError
from pagegrove.profile.files import create_private
from pagegrove.server import HOST

NOTE = "daemon.json"
# An empty database. SQLite's locks work on every system and end with their process, and `status` has it loaded anyway.
LOCK = "daemon.lock"
# Long enough to outlast a `status` that is trying the lock at the same moment.
LOCK_WAIT_SECONDS = 0.5


@dataclass(frozen=True)
class Running:
    pid: int
    port: int
    instance: str
    version: str


def running_daemon(home: Path) -> Running | None:
    """The daemon of this profile. A killed one leaves its note behind, but not its lock."""
    try:
        note = Running(**json.loads((home / NOTE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    with closing(_open_lock(home, 0)) as lock:
        return note if _is_refused(lock, "PRAGMA user_version") else None


@contextmanager
def claim(home: Path, port: int) -> Iterator[tuple[socket.socket, Running]]:
    """Take the profile and the port. Connections made from now on wait until the daemon is ready."""
    from importlib.metadata import version

    with closing(_open_lock(home, LOCK_WAIT_SECONDS)) as lock:
        if _is_refused(lock, "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"):
            other = running_daemon(home)
            where = f" (process {other.pid}, port {other.port})" if other else ""
            raise PagegroveError(
                f"Pagegrove is already running on this profile{where}. Use that one, or stop it first."
            )
        try:
            with listen(port) as listener:
                running = Running(os.getpid(), listener.getsockname()[1], os.urandom(16).hex(), version("pagegrove"))
                create_private(home / NOTE)
                (home / NOTE).write_text(json.dumps(asdict(running)))
                yield listener, running
        finally:
            (home / NOTE).unlink(missing_ok=True)


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port), backlog=512)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PagegroveError(f"Port {port} is in use. Stop the other program, or pass --port.") from error
        raise PagegroveError(f"Cannot listen on port {port}: {error.strerror}. Pass another --port.") from error


def answers(running: Running) -> bool:
    """Whether that very daemon responds on its port."""
    from http.client import HTTPConnection, HTTPException

    connection = HTTPConnection(HOST, running.port, timeout=10)
    try:
        connection.request("POST", "/v1/hello", json.dumps({"nonce": os.urandom(16).hex()}))
        return running.instance.encode() in connection.getresponse().read(4096)
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


def _open_lock(home: Path, wait_seconds: float) -> sqlite3.Connection:
    create_private(home / LOCK)
    return sqlite3.connect(home / LOCK, timeout=wait_seconds, isolation_level=None)


def _is_refused(lock: sqlite3.Connection, script: str) -> bool:
    try:
        lock.executescript(script)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return True
        raise PagegroveError(f"Cannot use the profile's {LOCK}: {error}. Delete that file.") from error
    return False
