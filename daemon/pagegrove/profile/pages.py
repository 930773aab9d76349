"""Rows of pages, their texts and their visits."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

TEXT_BYTES = 5000
AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL that takes any number of ids, as one parameter made by `listed`."""

DECIDED = "(subject_by = 'user' OR genre_by = 'user' OR user_tags IS NOT NULL OR notes != '')"
"""SQL for a page that its owner has corrected or written about."""

LABELS = {"subject_by": ("category_id", "subject_confidence"), "genre_by": ("genre", "genre_confidence")}
"""The columns that each `_by` column speaks for."""

BLANK: Mapping[str, Any] = {
    "title": "",
    "notes": "",
    "category_id": None,
    "subject_confidence": 0.0,
    "subject_by": "model",
    "genre_by": "model",
    "phrases": "[]",
    "filter_tags": "[]",
    "user_tags": None,
    "private": 0,
    "bookmarked": 0,
}
"""What a page has before anything is known of it."""


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


def rows_of(db: sqlite3.Connection, ids: Iterable[int]) -> list[sqlite3.Row]:
    """In the order of the ids, leaving out those that are gone."""
    query = "SELECT pages.* FROM json_each(?) AS wanted CROSS JOIN pages ON pages.id = wanted.value ORDER BY wanted.key"
    return db.execute(query, (listed(ids),)).fetchall()


def row_by_key(db: sqlite3.Connection, key: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute("SELECT * FROM pages WHERE key = ?", (key,)).fetchone()
    return row


def insert(db: sqlite3.Connection, columns: Mapping[str, object]) -> int:
    query = f"INSERT INTO pages ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    return db.execute(query, tuple(columns.values())).lastrowid or 0


def update(db: sqlite3.Connection, page_id: int, columns: Mapping[str, object]) -> None:
    db.execute(f"UPDATE pages SET {' = ?, '.join(columns)} = ? WHERE id = ?", (*columns.values(), page_id))


def kept_part(text: str) -> str:
    """The start of a text, as much as a profile holds."""
    return text[:TEXT_BYTES].encode(errors="replace")[:TEXT_BYTES].decode(errors="ignore").strip()


def text_of(db: sqlite3.Connection, page_id: int) -> str:
    row = db.execute("SELECT text FROM texts WHERE page_id = ?", (page_id,)).fetchone()
    return zlib.decompress(row[0]).decode() if row else ""


def set_text(db: sqlite3.Connection, page_id: int, text: str) -> None:
    if text:
        db.execute("INSERT OR REPLACE INTO texts VALUES (?, ?)", (page_id, zlib.compress(text.encode())))
    else:
        db.execute("DELETE FROM texts WHERE page_id = ?", (page_id,))


def has_visit(db: sqlite3.Connection, page_id: int, client: str, since: float, until: float) -> bool:
    query = "SELECT 1 FROM visits WHERE page_id = ? AND at BETWEEN ? AND ? AND client = ?"
    return db.execute(query, (page_id, since, until, client)).fetchone() is not None


def page_of_receipt(db: sqlite3.Connection, client: str, receipt: str) -> int | None:
    query = "SELECT page_id FROM visits WHERE client = ? AND receipt = ? AND receipt != ''"
    row = db.execute(query, (client, receipt)).fetchone()
    return row[0] if row else None
