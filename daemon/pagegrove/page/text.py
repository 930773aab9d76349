"""Making a string from a page safe to store and short enough to show."""

from unicodedata import normalize

LONGEST_LINE = 300


def whole_characters(text: str) -> str:
    """Accents joined to their letters, and no half of a surrogate pair, which JavaScript allows and no encoding does."""
    return text if text.isascii() else normalize("NFC", text.encode("utf-8", "replace").decode())


def one_line(text: str) -> str:
    return whole_characters(" ".join(text[: 10 * LONGEST_LINE].split())[:LONGEST_LINE])
