"""Giving bookmarks their pages."""

from collections.abc import Callable, Iterable, Sequence
from sqlite3 import Connection
from typing import TYPE_CHECKING

from pagegrove.bookmarks.entry import Entry
from pagegrove.library.bookmarks.reading import Link, read_ahead
from pagegrove.library.labelling import Capture
from pagegrove.library.shapes import LONGEST_NOTES, LONGEST_TAG, MOST_TAGS, Json, PageIn
from pagegrove.privacy.address import page_key
from pagegrove.profile.pages import row_by_key

if TYPE_CHECKING:
    from pagegrove.library import Library
    from pagegrove.library.labelling import Findings


def store_pages(
    library: "Library",
    bookmarks: Sequence[Entry],
    on_bookmark: Callable[[], object] = lambda: None,
    *,
    all_cores: bool = False,
) -> tuple[dict[str, int], list[str]]:
    """The id of the page at each address, and what kept any from being stored."""
    ids, warnings = {}, []
    new = without_page(library, bookmarks) if all_cores else []
    findings, is_new = read_ahead(library, _findings, new), set(map(id, new))
    ahead = (next(findings, None) if id(entry) in is_new else None for entry in bookmarks)
    answers = library.pages.add(map(_as_page, bookmarks), grow=False, ahead=ahead)
    for entry, answer in zip(bookmarks, answers, strict=True):
        if "error" in answer:
            warnings.append(f"{entry.url[:60]!r}: kept without classifying it. {answer['error']}")
        else:
            ids[entry.url] = answer["id"]
        on_bookmark()
    return ids, warnings


def _findings(library: "Library", links: list[Link]) -> list["Findings"]:
    from pagegrove.library.grove.evidence import Evidence

    found = (Capture(library, PageIn(url=url, title=title)).read() for url, title in links)
    # Packing makes the sketches here, and they travel smaller.
    return [(reading, Evidence.unpack(*evidence.pack())) for reading, evidence in found]


def _as_page(entry: Entry) -> Json:
    """The bookmark keeps all its tags and notes, and its page as many as a page can hold."""
    return {
        "url": entry.url,
        "title": entry.title,
        "tags": [tag for tag in entry.tags if len(tag) <= LONGEST_TAG][:MOST_TAGS],
        "notes": entry.note[:LONGEST_NOTES],
        "first_seen": entry.added,
    }


def page_ids(db: Connection, bookmarks: Iterable[Entry]) -> dict[str, int]:
    """The id of the stored page at each address that has one."""
    return {entry.url: row["id"] for entry in bookmarks if (row := row_by_key(db, page_key(entry.url)))}


def without_page(library: "Library", bookmarks: Sequence[Entry]) -> list[Entry]:
    with library.profile.read() as db:
        held = page_ids(db, bookmarks)
    return [entry for entry in bookmarks if entry.url not in held]
