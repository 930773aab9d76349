"""The words inside class names and ids."""

import re
from collections.abc import Iterable

_CAMEL_HUMP = re.compile(rb"[A-Z](?<=[a-z].)(?=[a-z])")
_LOWER_LETTERS = bytes(
    ord(c.lower()) if c.isascii() and (c.isalpha() or c == "\0") else 32 for c in map(chr, range(256))
)
_MOST_CHARACTERS = 60_000


def _spaced(names: Iterable[str]) -> bytes:
    joined = "\0".join(names)[:_MOST_CHARACTERS].encode("ascii", "ignore")
    return _CAMEL_HUMP.sub(lambda hump: b" " + hump[0], joined).translate(_LOWER_LETTERS)


def words_of_each(names: Iterable[str]) -> list[list[bytes]]:
    """For "cookieBanner is-open": cookie, banner, is, open. The list ends early on a page with absurd names."""
    return [name.split() for name in _spaced(names).split(b"\0")]


def words_of_all(names: Iterable[str]) -> frozenset[bytes]:
    return frozenset(_spaced(names).replace(b"\0", b" ").split())
