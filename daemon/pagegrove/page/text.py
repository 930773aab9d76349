"""Making a string from a page safe to store and short enough to show."""

LONGEST_LINE = 300


def whole_characters(text: str) -> str:
    """JavaScript strings may hold half a surrogate pair, which no encoding takes."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def one_line(text: str) -> str:
    return whole_characters(" ".join(text[: 10 * LONGEST_LINE].split())[:LONGEST_LINE])
