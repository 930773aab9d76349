"""Growing categories from the pages that have come since the last time.

A round clusters a bounded window of pages, so its cost does not depend on the size of the profile. The slow part runs
outside any transaction, on a snapshot, and its result is dropped if the snapshot has gone stale.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

from pagegrove.library.grove import sketching
from pagegrove.library.grove.change import Change
from pagegrove.library.grove.followers import follow, pull
from pagegrove.profile import categories
from pagegrove.profile.categories import IN_LIST, column
from pagegrove.profile.pages import text_of
from pagegrove.tree.clusters import find_clusters
from pagegrove.tree.naming import MOST_PAGES, Naming, Text, name_pages, stems
from pagegrove.tree.sketch import Channel, Sketch
from pagegrove.tree.structure import DEEPEST, Tree

if TYPE_CHECKING:
    from pagegrove.library.grove import Grove

GROWN_THROUGH = "grown_through"
WINDOW = 1000
MOST_NEW = 800
"""The rest of a window is earlier pages."""
FEWEST = 6
CROWDED = 80
FEWEST_IN_SPLIT = 15
SYNONYM = 0.8
"""The cosine at which two names mean the same."""
NEARLY_ALL = 0.7
"""A name that this share of the pages use is theirs, even if the parent's name suits them better."""


class Waiting(NamedTuple):
    """A page that the classifier filed."""

    id: int
    category: int | None
    founder_of: int | None
    declined: str | None
    sketch: bytes


class Sprout(NamedTuple):
    """Pages that belong together. Without a naming, they are more of what `category` already holds."""

    members: list[Waiting]
    category: int | None
    naming: Naming | None


class Growth:
    def __init__(self, grove: "Grove") -> None:
        self._grove = grove
        self._profile = grove.library.profile

    def grow(self, *, thorough: bool) -> int:
        grown = 0
        while True:
            with self._profile.read() as db:
                done, last = self._profile.fact(GROWN_THROUGH, 0), categories.last_page(db)
            if last - done < (1 if thorough else min(max(done // 20, 3), 40)):
                return grown
            grown += self._round(done, last)
            if not thorough:
                return grown

    def _round(self, done: int, last: int) -> int:
        with self._profile.read() as db:
            ahead = column(db, "SELECT id FROM pages WHERE id > ? ORDER BY id LIMIT ?", done, WINDOW + 1)
        through = ahead[MOST_NEW - 1] if len(ahead) > WINDOW else last
        if len(ahead) > MOST_NEW and done:
            # These came in bulk, and were labelled before the last round's categories grew.
            with self._grove.change() as change:
                pull(change, [page_id for page_id in ahead if page_id <= through], "subject")
        with self._profile.read() as db:
            window = _window(db, through)
        sprouts = list(self._sprouts(window))

        with self._grove.change() as change:
            if self._profile.fact(GROWN_THROUGH, 0) != done or _window(change.db, through) != window:
                return 0
            for sprout in sprouts:
                self._plant(change, sprout)
            new = [key for key, before in change.categories.items() if before is None and key in change.tree.categories]
            grown = [key for key in new if change.tree[key].origin == "grown"]
            for category_id in grown:
                follow(change, change.founders_of([category_id]), "subject", category_id)
            change.prune()
            self._profile.set_fact(GROWN_THROUGH, through)
        return len(grown)

    def _sprouts(self, window: list[Waiting]) -> Iterator[Sprout]:
        held: dict[int | None, list[Waiting]] = defaultdict(list)
        for page in window:
            held[page.category].append(page)
        with self._profile.read() as db:
            tree = self._grove.memory.tree(db)
            personal = {key for key in held if key in tree.categories and tree[key].origin != "default"}

        for members in _clusters(window, max(FEWEST, len(window) // 100)):
            category, count = Counter(page.category for page in members).most_common(1)[0]
            if category not in personal or 3 * count < len(members):
                yield Sprout(members, None, self._name(members))
            elif 2 * count > len(held[category]):
                yield Sprout(members, category, None)
            elif count >= FEWEST_IN_SPLIT:
                yield Sprout(members, category, self._name(members))
        for category in (key for key in personal if len(held[key]) >= CROWDED):
            parts = _clusters(held[category], FEWEST_IN_SPLIT, within=True)
            yield from (Sprout(members, category, self._name(members)) for members in parts if len(parts) > 1)

    def _name(self, members: list[Waiting]) -> Naming:
        # Evenly from the most typical page to the least, so that the name suits them all.
        chosen = [page.id for page in members[:: 1 + len(members) // (MOST_PAGES + 1)]]
        with self._profile.read() as db:
            rows = db.execute(f"SELECT id, url, title FROM pages WHERE id {IN_LIST}", (str(chosen),)).fetchall()
            texts = [Text(url, title, text_of(db, page_id)) for page_id, url, title in rows]
        return name_pages(texts, self._grove.library.model.embed)

    def _plant(self, change: Change, sprout: Sprout) -> None:
        members = sprout.members
        if 3 * sum(page.declined is not None for page in members) > len(members):
            return
        if sprout.naming is None:
            category, free = sprout.category, [page for page in members if page.founder_of is None]
        elif sprout.naming.names and (parent := sprout.category or _parent(change, members)):
            category = self._category_for(change, parent, sprout.naming, is_split=sprout.category is not None)
            is_new = category in change.categories
            free = [page for page in members if is_new or page.founder_of in (None, parent)]
        else:
            return
        tree = change.tree
        if category and tree.visible(category) == category and tree[category].origin != "user":
            taught = _taught(change.db, {page.category for page in free}) - set(tree.lineage(category))
            for page in (page for page in free if page.category not in taught):
                change.set(page.id, "founding", category, None)
                change.set(page.id, "subject", category, "model", 0.8)

    def _category_for(self, change: Change, parent: int, naming: Naming, *, is_split: bool) -> int | None:
        """A category that means the same, or else a new one. None if the user has deleted one of this name."""
        tree, embed = change.tree, self._grove.library.model.embed
        lineage = tree.lineage(parent)
        above = {word for step in lineage for word in stems(tree[step].name)}
        names = [name for name in naming.names if not (is_split and above.issuperset(stems(name.name)))]
        if not names:
            return None
        name, vector = names[0], embed(names[0].name)
        declined = column(change.db, "SELECT DISTINCT declined FROM sketches WHERE declined IS NOT NULL")
        if stems(name.name) in map(stems, declined):
            return None
        for other in [parent, *tree.children(parent), *tree.children(tree[parent].parent), *tree.named(name.name)]:
            if stems(tree[other].name) == stems(name.name) or embed(tree[other].name) @ vector > SYNONYM:
                return other if other != lineage[0] or other == parent else parent
        parent_fits = name.coverage < NEARLY_ALL and embed(tree[parent].name) @ naming.centre > name.fit + 0.05
        if parent_fits or above.issuperset(stems(name.name)):
            return parent
        return change.create(parent, name.name, "grown") if len(lineage) < DEEPEST else None


def _window(db: Connection, through: int) -> list[Waiting]:
    query = """
        SELECT id, category_id, founder_of, declined, subject FROM pages CROSS JOIN sketches ON page_id = id
        WHERE id <= ? AND subject_by = 'model' AND pages.genre NOT IN ('login', 'error') ORDER BY id DESC LIMIT ?"""
    pages = [Waiting(*row) for row in db.execute(query, (through, WINDOW))]
    return sorted(pages, key=lambda page: page.sketch)


def _clusters(pages: list[Waiting], fewest: int, *, within: bool = False) -> list[list[Waiting]]:
    sketches = [Sketch.unpack(page.sketch) for page in pages]
    if len({len(sketch.vector) for sketch in sketches}) > 1:
        return []  # an earlier model's sketches are still being replaced
    return [[pages[place] for place in members] for members in find_clusters(sketches, fewest, within=within)]


def _taught(db: Connection, category_ids: set[int | None]) -> set[int]:
    """Those of these categories that the user has filed a page in."""
    query = """
        SELECT value FROM json_each(?)
        WHERE EXISTS (SELECT 1 FROM pages WHERE category_id = value AND subject_by = 'user')"""
    return set(column(db, query, category_ids))


def _parent(change: Change, members: Sequence[Waiting]) -> int | None:
    """Where the user's examples have drawn most of the pages, or else the subject that the model gives them most."""
    category, count = Counter(page.category for page in members).most_common(1)[0]
    if 2 * count > len(members) and _taught(change.db, {category}):
        return category
    return _likeliest(change.tree, [Sketch.unpack(page.sketch) for page in members])


def _likeliest(tree: Tree, sketches: Sequence[Sketch]) -> int | None:
    votes: Counter[int] = Counter()
    for sketch in sketches:
        votes.update({feature: root**2 for feature, root in sketch.channel(Channel.CLASS).items()})
    shares = {subject: votes[sketching.class_id(subject)] for subject in tree.homes}
    best: tuple[str, ...] = ()
    while children := [
        subject for subject in shares if subject[:-1] == best and shares[subject] > shares.get(best, 0) / 4
    ]:
        best = max(children, key=lambda subject: shares[subject])
    return tree.home(best)[0]
