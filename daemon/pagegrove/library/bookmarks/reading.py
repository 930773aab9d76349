"""Reading bookmarks with the model, on every core where there are thousands."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from pagegrove.bookmarks.entry import Entry
from pagegrove.library.labelling import Capture
from pagegrove.library.shapes import PageIn
from pagegrove.model import Model

if TYPE_CHECKING:
    from pagegrove.library import Library

Result = TypeVar("Result")
# From a bookmark's address and title. One that goes to other processes must be a top-level function.
Work = Callable[["Library", str, str], Result]

# A worker takes about a second to start, and has to earn that back.
LINKS_FOR_A_WORKER = 1000
MOST_WORKERS = 6
BATCH = 200


def capture_of(library: "Library", url: str, title: str) -> Capture:
    return Capture(library, PageIn(url=url, title=title))


def read_each(library: "Library", work: Work[Result], bookmarks: Iterable[Entry], all_cores: bool) -> Iterator[Result]:
    """What `work` makes of each bookmark, in order."""
    from pagegrove.library.workers import cores, share_out

    links = [(entry.url, entry.title) for entry in bookmarks]
    workers = min(cores(), MOST_WORKERS, len(links) // LINKS_FOR_A_WORKER) if all_cores else 0
    # A worker opens the shipped model.
    if workers < 2 or type(library.model) is not Model:
        return (work(library, *link) for link in links)
    batches = (links[start : start + BATCH] for start in range(0, len(links), BATCH))
    return share_out(partial(_read_batch, work), library.home, None, batches, workers)


def _read_batch(work: Work[Result], library: "Library", links: list[tuple[str, str]]) -> list[Result]:
    return [work(library, *link) for link in links]
