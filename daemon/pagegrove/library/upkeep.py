"""Work that waits until after an answer, in slices short enough to let visits through."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagegrove.library.storing import read_again
from pagegrove.profile import pages as rows
from pagegrove.profile import words
from pagegrove.profile.vectors import stale_pages

if TYPE_CHECKING:
    from pagegrove.library import Library

_REFRESH_BATCH = 50


def tend(library: Library) -> bool:
    """True if more work is waiting."""
    with library.profile.read() as db:
        unindexed = words.waiting(db)
    if unindexed:
        with library.profile.write() as db:
            words.catch_up(db, words.BATCH)
        return True
    if refresh(library) or library.forgetting.expire():
        return True
    library.forgetting.purge_if_due()
    library.grove.grow()
    return library.search.load_some()


def refresh(library: Library) -> bool:
    """Read some pages again that an earlier model read. False if there were none."""
    version = library.model.version
    with library.profile.read() as db:
        if not stale_pages(db, version, 1):
            return False
    with library.profile.write() as db:
        for row in rows.rows_of(db, stale_pages(db, version, _REFRESH_BATCH)):
            read_again(library, db, row, rows.text_of(db, row["id"]))
    return True
