"""Reading thousands of bookmarks on every core."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from pagegrove.bookmarks.entry import Entry

if TYPE_CHECKING:
    from pagegrove.library import Library

Result = TypeVar("Result")
# A bookmark's address and title.
Link = tuple[str, str]

# A worker takes about a second to start, and has to earn that back.
LINKS_FOR_A_WORKER = 1000
MOST_WORKERS = 6
BATCH = 200


def read_ahead(
    library: "Library", work: Callable[["Library", list[Link]], list[Result]], bookmarks: Sequence[Entry]
) -> Iterator[Result]:
    """What `work` makes of each bookmark, in order. Nothing at all where other processes would not help."""
    from pagegrove.library.workers import cores, share_out
    from pagegrove.model import Model

    workers = min(cores(), MOST_WORKERS, len(bookmarks) // LINKS_FOR_A_WORKER)
    # A worker opens the shipped model.
    if workers > 1 and type(library.model) is Model:
        links = [(entry.url, entry.title) for entry in bookmarks]
        batches = (links[start : start + BATCH] for start in range(0, len(links), BATCH))
        yield from share_out(work, library.home, None, batches, workers)
