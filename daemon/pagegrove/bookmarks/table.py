"""Bookmarks as rows: the CSV of Pocket, Instapaper, Raindrop and spreadsheets, and Pinboard's flat records."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from pagegrove.bookmarks import dates
from pagegrove.bookmarks.entry import MAX_ENTRIES, Entry, titles, too_many, walk
from pagegrove.bookmarks.lists import field_names
from pagegrove.bookmarks.plain import as_address
from pagegrove.bookmarks.rows import Header, Row, find_header, letters, read_table, write_table
from pagegrove.bookmarks.source import Source
from pagegrove.errors import BadInputError

_FOLDER_NAME = re.compile(r"(?:\\[\\/]|[^/])+")
_YES = {"yes", "true", "1", "y", "wahr", "vrai"}


def find_address_header(text: str) -> Header | None:
    return find_header(text, lambda name: field_names().get(name) == "url")


def read_csv(text: str, header: Header, source: Source) -> None:
    source.format = "CSV"
    read_rows(((f"line {number}", row) for number, row in read_table(text, header)), source)


def read_rows(rows: Iterable[tuple[str, Row]], source: Source) -> None:
    """Read rows, each with its place in the file, by whatever names their columns have."""
    named = [(where, _by_field(row), "href" in row) for where, row in islice(rows, MAX_ENTRIES + 1)]
    if len(named) > MAX_ENTRIES:
        raise too_many()
    if any("password" in row for _, row, _ in named):
        raise BadInputError("This is a list of passwords, not of bookmarks. Export the bookmarks instead.")
    day_first = dates.day_comes_first(row.get(field, "") for _, row, _ in named for field in ("added", "modified"))
    for where, row, pinboard in named:
        url = as_address(row.get("url", ""))
        if not url:
            source.skip(where, "no address", row.get("url") or row.get("title", ""))
            continue
        # Pinboard, which alone says "href", calls the title "description" and parts its tags with spaces.
        title = row.pop("title" if "title" in row else "summary", "")
        tags = row.get("tags", "")
        entry = Entry(
            title=title,
            url=url,
            tags=tags.split() if pinboard and not tags.startswith("[") else split_tags(tags),
            note="\n\n".join(filter(None, (row.get("note"), row.get("summary")))),
            added=source.date(row.get("added"), where, day_first),
            modified=source.date(row.get("modified"), where, day_first),
            extra=_flags(row),
        )
        names = (re.sub(r"\\([\\/])", r"\1", name).strip() for name in _FOLDER_NAME.findall(row.get("folder", "")))
        source.add(source.folder(tuple(filter(None, names))), entry)


def split_tags(cell: str) -> list[str]:
    """Instapaper writes a JSON list, Pocket parts tags with bars, and the rest use commas or semicolons."""
    if cell.startswith("["):
        try:
            return [str(tag) for tag in json.loads(cell)]
        except (ValueError, RecursionError):
            pass
    return cell.split(next((mark for mark in "|,;" if mark in cell), ","))


def join_folders(names: Iterable[str]) -> str:
    """A path for one cell, with a backslash before any slash that is part of a name."""
    return "/".join(re.sub(r"[\\/]", r"\\\g<0>", name) for name in names)


def write_csv(root: Entry) -> Iterator[str]:
    rows: list[tuple[str, ...]] = [
        ("url", "title", "folder", "tags", "note", "added", "modified", "subject", "genre", "automatic tags")
    ]
    for entry, above in walk(root):
        if entry.kind == "bookmark":
            tags = ", ".join(entry.tags)
            if [tag.strip() for tag in split_tags(tags) if tag] != entry.tags:
                tags = json.dumps(entry.tags, ensure_ascii=False)
            added, modified = map(dates.to_text, (entry.added, entry.modified))
            labels = join_folders(entry.labels.subject), entry.labels.genre, ", ".join(entry.labels.tags)
            folder = join_folders(titles(above))
            rows.append((entry.url, entry.title, folder, tags, entry.note, added, modified, *labels))
    yield write_table(rows)


@lru_cache(maxsize=64)
def _columns(names: tuple[str, ...]) -> list[tuple[str, str]]:
    """The known names among these with their fields, the most telling first."""
    spelled = {letters(name): name for name in reversed(names)}
    return [(spelled[known], field) for known, field in field_names().items() if known in spelled]


def _by_field(row: Row) -> Row:
    fields: Row = {}
    for name, field in _columns(tuple(row)):
        value = row[name].strip()
        if field == "note" and fields.get(field) and value:
            fields[field] += "\n\n" + value
        elif not fields.get(field):
            fields[field] = value
    return fields


def _flags(row: Row) -> dict[str, str]:
    flags = {}
    if row.get("toread", "").lower() in _YES or row.get("status", "").lower() == "unread":
        flags["toread"] = "1"
    if row.get("shared"):
        flags["private"] = "0" if row["shared"].lower() in _YES else "1"
    if row.get("favorite", "").lower() in _YES:
        flags["data-important"] = "true"
    if row.get("cover"):
        flags["data-cover"] = row["cover"]
    return flags
