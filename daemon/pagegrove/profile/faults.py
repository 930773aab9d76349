"""SQLite's failures, as errors that tell the user what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from pagegrove.errors import PagegroveError


class ProfileError(PagegroveError):
    """The profile cannot be read or written just now."""


class DiskFullError(ProfileError):
    """A change was refused whole for lack of space."""


class DamagedError(ProfileError):
    """The file is not a sound profile."""


@contextmanager
def explained_faults() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL:
                raise DiskFullError(
                    "The disk is full, so this was not saved. Free some space and try again."
                ) from error
            case sqlite3.SQLITE_IOERR:
                raise DiskFullError(
                    "The disk refused a read or write, so this was not saved. Check that it has space left."
                ) from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise DamagedError(
                    "The profile is damaged. Run `pagegrove restore FILE` with a backup; the damaged file is kept."
                ) from error
            case sqlite3.SQLITE_BUSY:
                raise ProfileError(
                    "Another program has been writing to the profile for too long. Try again."
                ) from error
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                raise ProfileError(f"Cannot open the file ({error}). Check its owner and permissions.") from error
        raise
