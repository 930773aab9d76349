"""Making a string from a page safe to store and short enough to show."""

from unicodedata import normalize

LONGEST_LINE = 300
_LONGEST_SPACED = 3000


def whole_characters(text: str) -> str:
    """Accents joined to their letters, and no lone surrogate, which JavaScript allows and no encoding does."""
    return text if text.isascii() else normalize("NFC", text.encode("utf-8", "replace").decode())


def one_line(text: str) -> str:
    line = " ".join(text[:_LONGEST_SPACED].split())[:LONGEST_LINE]
    return line if line.isascii() else whole_characters(line)
