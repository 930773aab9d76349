"""The profile's format: each numbered folder in migrations/ takes it one version further."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from pagegrove.profile.faults import DamagedError, ProfileError

MIGRATIONS = Path(__file__).with_name("migrations")
APPLICATION_ID = int.from_bytes(b"PgGv")


def latest_version() -> int:
    return max(int(folder.name) for folder in MIGRATIONS.glob("[0-9]*"))


def version_of(db: sqlite3.Connection) -> int:
    """The format version of a file that this release can open; 0 for an empty one."""
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise DamagedError("This file is not a Pagegrove profile.")
    if version > latest_version():
        raise ProfileError(
            f"This profile has format {version}, from a newer Pagegrove; this release reads up to format "
            f"{latest_version()}. Nothing was changed. Update Pagegrove to open it."
        )
    return int(version)


def migrate(db: sqlite3.Connection) -> None:
    """Bring the file up to date, within the caller's transaction."""
    for version in range(version_of(db) + 1, latest_version() + 1):
        for script in sorted((MIGRATIONS / f"{version:03}").glob("*.sql")):
            for statement in _statements(script.read_text(encoding="utf-8")):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {version}")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def _statements(script: str) -> Iterator[str]:
    """One by one, because `executescript` would commit halfway."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
