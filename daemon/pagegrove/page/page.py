"""What one reading of a page yields."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache, wraps
from typing import NamedTuple, TypeVar, cast, overload
from weakref import ref

from turbohtml import Element

from pagegrove.page.text import one_line, whole_characters

READ_TOGETHER = 16
"""So many short pages are read a fifth quicker step by step than page by page, as each step's code stays in cache."""

Derived = TypeVar("Derived")


class Region(IntEnum):
    """The parts of a page whose words count differently."""

    TITLE = 0
    ADDRESS = 1
    META = 2
    H1 = 3
    HEADINGS = 4
    STRONG = 5
    EMPHASIS = 6
    FIRST_PARAGRAPH = 7
    LAST_PARAGRAPH = 8
    CUE_SENTENCES = 9
    BODY = 10
    LINK_TEXT = 11
    """The text of the link that led here."""
    LINK_CONTEXT = 12
    """The words around that link."""
    TRAIL = 13
    """Breadcrumbs, and the section and tags that the page declares."""
    LABELS = 14
    """Buttons, form labels and the short lines among the main content."""
    MENUS = 15
    """The site's navigation."""


class Link(NamedTuple):
    href: str
    text: str


class Links(Sequence[Link]):
    """Read from the tree on first use, since few callers want the hundreds of links in a site's menus."""

    def __init__(self, anchors: list[Element]) -> None:
        self._anchors = anchors

    @cached_property
    def _links(self) -> list[Link]:
        return [Link(whole_characters(a.attr("href") or ""), one_line(a.text)) for a in self._anchors]

    def __reduce__(self) -> tuple[type[list[Link]], tuple[list[Link]]]:
        return list, (self._links,)

    def __len__(self) -> int:
        return len(self._anchors)

    def __iter__(self) -> Iterator[Link]:
        return iter(self._links)

    @overload
    def __getitem__(self, index: int) -> Link: ...
    @overload
    def __getitem__(self, index: slice) -> list[Link]: ...
    def __getitem__(self, index: int | slice) -> Link | list[Link]:
        return self._links[index]


@dataclass(frozen=True, eq=False)
class Page:
    url: str = ""
    title: str = ""
    description: str = ""
    lang: str = ""
    """As the page declares it, without the country."""
    text: str = ""
    """The main content, a paragraph to a line."""
    regions: Mapping[Region, str] = field(default_factory=dict)
    headings: list[str] = field(default_factory=list)
    links: Sequence[Link] = ()
    content_links: Sequence[Link] = ()
    meta: Mapping[str, str] = field(default_factory=dict)
    schema_types: frozenset[str] = frozenset()
    names: Mapping[str, frozenset[bytes]] = field(default_factory=dict)
    """The words in the markup's own class, id and field names, by where they stand."""
    counts: Mapping[str, float] = field(default_factory=dict)
    """Measures of the layout. Empty for a page that came without HTML."""


def remembered(derive: Callable[[Page], Derived]) -> Callable[[Page], Derived]:
    """Keeps what a function made of the latest pages, but not the pages, which hold their whole DOM."""
    latest = lru_cache(READ_TOGETHER)(lambda page: derive(cast(Page, page())))
    return wraps(derive)(lambda page: latest(ref(page)))
