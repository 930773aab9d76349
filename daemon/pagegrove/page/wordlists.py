"""The word lists in `data/`."""

import tomllib
from importlib.resources import files
from typing import Any


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / name).read_text("utf-8"))


NAMES: dict[str, frozenset[bytes]] = {
    kind: frozenset(words.encode().split()) for kind, words in _read("names.toml").items()
}
PHRASES: dict[str, tuple[str, ...]] = {kind: tuple(phrases) for kind, phrases in _read("phrases.toml").items()}
