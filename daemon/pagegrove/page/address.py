"""The parts of an address that say something about the page."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from pagegrove.page.page import READ_TOGETHER

_LONGEST = 2000
# Never fails, unlike `urlsplit`, and takes "example.org/page" as people type it.
_PARTS = re.compile(r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/?#]*@)?(\[[^]/]*]|[^/?#:]*)[^/?#]*([^?#]*)\??([^#]*)", re.I)
_SUFFIX = re.compile(r"(?:\.(?:com?|org|net|ac|gov|edu|ne|or))?\.[a-z]+$")
_EXTENSION = re.compile(r"\.(?:[sxp]?html?|php|aspx?|jsp|cfm|cgi)$")
_LETTERS = re.compile(r"(?<![^\W_])[^\W\d_]+\d{0,2}(?![^\W_])")
_SEARCH_WORDS = re.compile(r"(?:^|&)(?:q|query|s|k|wd|text|title|search\w*|keywords?|tag|category)=([^&]*)")


class Address(NamedTuple):
    """In lower case, with escapes in the path undone."""

    site: str
    path: str
    query: str


@lru_cache(READ_TOGETHER)
def split_address(url: str) -> Address:
    match = _PARTS.match(url[:_LONGEST].strip())
    host, path, query = match.groups() if match else ("", "", "")
    return Address(host.lower().rstrip(".").removeprefix("www."), unquote(path).lower(), query.lower())


def site_of(url: str) -> str:
    """The host, without "www."."""
    return split_address(url).site


def address_words(url: str) -> str:
    """The readable words of an address, a line for each of its parts. Ids and file endings are left out."""
    site, path, query = split_address(url)
    parts = [*_SUFFIX.sub("", site).split("."), *_EXTENSION.sub("", path).split("/")]
    parts += map(unquote_plus, _SEARCH_WORDS.findall(query))
    return "\n".join(filter(None, (" ".join(_LETTERS.findall(part)) for part in parts)))
