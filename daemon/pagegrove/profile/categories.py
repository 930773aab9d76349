"""Reading the personal tree's tables."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, Literal

from pagegrove.profile.pages import AMONG, listed
from pagegrove.tree.structure import Category, Path


def column(db: Connection, query: str, *parameters: object) -> list[Any]:
    """The first column of a query. A list or set among the parameters is for `AMONG`."""
    return [row[0] for row in db.execute(query, [_bound(parameter) for parameter in parameters])]


def _bound(parameter: object) -> object:
    return listed(parameter) if isinstance(parameter, list | set) else parameter


def changes_since(
    db: Connection, kind: Literal["category", "subject", "genre"], revision: int
) -> tuple[int, list[Any]]:
    """The latest revision, and the keys of what has changed after the given one."""
    query = "SELECT revision, key FROM tree_changes WHERE kind = ? AND revision > ? ORDER BY revision"
    rows = db.execute(query, (kind, revision)).fetchall()
    return rows[-1][0] if rows else revision, [row[1] for row in rows]


def load_categories(db: Connection, ids: Iterable[int]) -> list[Category]:
    query = f"SELECT id, parent, name, origin, hidden, created FROM categories WHERE id {AMONG}"
    rows = db.execute(query, (listed(ids),))
    return [Category(key, parent, name, origin, bool(hidden), at) for key, parent, name, origin, hidden, at in rows]


def load_homes(db: Connection) -> dict[Path, int | None]:
    rows = db.execute("SELECT subject, category_id FROM subject_homes").fetchall()
    subjects = json.loads(f"[{','.join(row[0] for row in rows)}]")
    return {tuple(subject): row[1] for subject, row in zip(subjects, rows, strict=True)}


def own_genres(db: Connection) -> list[str]:
    return column(db, "SELECT name FROM own_genres ORDER BY name")


def page_counts(db: Connection) -> dict[int | None, int]:
    return {row[0]: row[1] for row in db.execute("SELECT category_id, count(*) FROM pages GROUP BY category_id")}


def last_page(db: Connection) -> int:
    return int(db.execute("SELECT ifnull(max(id), 0) FROM pages").fetchone()[0])


def filed_by_user(db: Connection, category_id: int | None, most: int) -> list[bytes]:
    """Sketches of the pages that the user has put in a category, last touched first."""
    query = """
        SELECT subject FROM sketches WHERE page_id IN (
            SELECT id FROM pages JOIN changes ON changes.page_id = id
            WHERE category_id IS ? AND subject_by = 'user' ORDER BY revision DESC LIMIT ?
        )"""
    return column(db, query, category_id, most)


def founders(db: Connection, category_id: int | None, most: int) -> list[bytes]:
    """Sketches of the pages that growth has made the examples of a category, newest first."""
    query = """
        SELECT subject FROM sketches CROSS JOIN pages ON id = page_id
        WHERE founder_of = ? AND category_id = founder_of AND subject_by = 'model' ORDER BY page_id DESC LIMIT ?"""
    return column(db, query, category_id, most)


def kept_shelves(db: Connection, category_ids: list[int]) -> Iterable[tuple[int, bytes]]:
    """Empty bytes for a category without examples."""
    return db.execute(f"SELECT category_id, shelf FROM shelves WHERE category_id {AMONG}", (listed(category_ids),))


def unshelved(db: Connection, most: int) -> list[int]:
    query = (
        "SELECT key FROM tree_changes WHERE kind = 'subject' AND key NOT IN (SELECT category_id FROM shelves) LIMIT ?"
    )
    return column(db, query, most)


def given_genre(db: Connection, genre: str, most: int) -> list[bytes]:
    """Sketches of the pages that the user has given a genre, last touched first."""
    query = """
        SELECT genre FROM sketches WHERE page_id IN (
            SELECT id FROM pages JOIN changes ON changes.page_id = id
            WHERE pages.genre = ? AND genre_by = 'user' ORDER BY revision DESC LIMIT ?
        )"""
    return column(db, query, genre, most)


def lately_filed(db: Connection, latest: int) -> int:
    """How many of the newest pages the user has filed."""
    query = "SELECT count(*) FROM (SELECT subject_by FROM pages ORDER BY id DESC LIMIT ?) WHERE subject_by = 'user'"
    return int(column(db, query, latest)[0])
