"""The open profile: its transactions, and how a process notices that its caches are stale."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from pagegrove.profile import files, schema
from pagegrove.profile.faults import DamagedError, explained_faults
from pagegrove.profile.home import profile_home

PAGE_BYTES = 8192
PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = FULL",  # what has been acknowledged survives a power cut
    "secure_delete = ON",  # deleted rows and freed pages are overwritten with zeros
    "temp_store = MEMORY",  # or each statement with a trigger writes its pages to a temporary file too
    "cache_size = -16000",
    "journal_size_limit = 8000000",
)


class Profile:
    """One connection, which threads take turns at."""

    def __init__(self, home: Path | str | None = None) -> None:
        self.home = profile_home(home)
        self.path = self.home / files.FILE_NAME
        self.lock = threading.RLock()
        self.notices: list[str] = []
        self.set_aside: Path | None = None
        self._rollbacks = 0
        self._data_version: int | None = None
        self._connect()

    def close(self) -> None:
        with self.lock:
            self._db.close()

    def read(self) -> AbstractContextManager[sqlite3.Connection]:
        """One snapshot of the profile."""
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[sqlite3.Connection]:
        """A transaction, on disk when the block ends. Within another one, it is part of that."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def sweeping(self) -> Iterator[None]:
        """Around work that may touch the whole file, whose temporary copy of it must not be held in memory."""
        with self.lock, explained_faults():
            self._db.execute("PRAGMA temp_store = FILE")
            try:
                yield
            finally:
                self._db.execute("PRAGMA temp_store = MEMORY")

    @property
    def in_transaction(self) -> bool:
        with self.lock:
            return self._db.in_transaction

    def fact(self, name: str, default: Any = None) -> Any:
        with self.read() as db:
            row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def set_fact(self, name: str, value: object) -> None:
        with self.write() as db:
            db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))

    def stamp(self) -> tuple[int, int, int]:
        """Within a transaction: a value that stays the same as long as nobody writes. Far quicker than any query."""
        if self._data_version is None:
            self._data_version = int(self._db.execute("PRAGMA data_version").fetchone()[0])
        return self._data_version, self._db.total_changes, self._rollbacks

    def epoch(self) -> tuple[str, int]:
        """Changes when the `changes` table cannot tell what is new, so that caches have to start over."""
        return self.fact("epoch", ""), self._rollbacks

    def start_epoch(self) -> None:
        self.set_fact("epoch", os.urandom(8).hex())

    def rewrite(self) -> bool:
        """Write the file afresh and cut its journal to nothing. False if another process kept the journal in use.

        Zeroing deleted rows is not enough: a row that SQLite once moved can leave a copy in the page that it left.
        """
        with self.sweeping():
            self._db.execute("VACUUM")
            return not self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self.lock:
            if self._db.in_transaction:
                yield self._db
                return
            self._follow_file()
            db, self._data_version = self._db, None
            with explained_faults():
                db.execute(begin)
                changes = db.total_changes
                try:
                    yield db
                    db.execute("COMMIT")
                except BaseException:
                    self._rollbacks += db.total_changes != changes
                    db.rollback()
                    raise

    def _connect(self) -> None:
        try:
            self._db = self._open(may_change=False)
        except (DamagedError, _NeedsChangeError):
            from filelock import FileLock

            with FileLock(self.home / "profile.lock", mode=0o600):
                self._db = self._open_or_start_afresh()
        self._file = self._present_file()

    def _present_file(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except FileNotFoundError:
            return None

    def _follow_file(self) -> None:
        """If another process has set the file aside, or the user has deleted it, what we wrote there would be lost."""
        if self._file != self._present_file():
            former = self._db
            profile_home(self.home)
            self._connect()
            self._rollbacks += 1
            former.close()

    def _open_or_start_afresh(self) -> sqlite3.Connection:
        try:
            return self._open(may_change=True)
        except DamagedError:
            self.set_aside = files.set_aside(self.path)
            self.notices.append(
                f"The profile was damaged. It is kept as {self.set_aside}, and a new one was started. "
                "Run `pagegrove restore FILE` if you have a backup."
            )
            return self._open(may_change=True)

    def _open(self, *, may_change: bool) -> sqlite3.Connection:
        files.create_private(self.path)
        with explained_faults():
            # Read-only first: a writer would fold the journal into a newer or damaged file on closing it.
            with closing(files.connect(self.path, "ro")) as db:
                version = schema.version_of(db)
            outdated = version < schema.latest_version()
            if outdated and not may_change:
                raise _NeedsChangeError
            if outdated and version:
                files.keep_copy(self.path, f"format-{version}")
            db = files.connect(self.path)
            try:
                if outdated:
                    db.execute(f"PRAGMA page_size = {PAGE_BYTES}")
                    with db:
                        db.execute("BEGIN IMMEDIATE")
                        schema.migrate(db)
                for pragma in ("journal_mode = WAL", *PRAGMAS):
                    db.execute(f"PRAGMA {pragma}")
            except BaseException:
                db.close()
                raise
            return db


class _NeedsChangeError(Exception):
    """The file has to be created or migrated, which only one process may do."""
