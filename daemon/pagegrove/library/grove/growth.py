"""Growing categories from the pages that have come since the last time.

A round clusters a bounded window of pages, so its cost does not depend on the size of the profile. The slow part runs
outside any transaction, on a snapshot, and a group whose pages have changed since is looked for again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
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
SHORTEST_WAIT, LONGEST_WAIT = 3, 40
"""New pages between rounds, in a young profile and in an old one."""
ATTEMPTS = 3
"""At a step whose pages other writers keep changing."""
FEWEST = 6
CROWDED = 50
FEWEST_IN_SPLIT = 15
FOUNDER_CONFIDENCE = 0.85
"""About the share of a cluster's pages that belong in it."""
SYNONYM = 0.8
"""The cosine at which two names mean the same."""
APT = 0.72
"""A category whose name fits a part of it this well is one interest, and splits only into large parts."""
NEARLY_ALL = 0.7
"""A name that this share of the pages use is theirs, even if the parent's name suits them better."""


class Waiting(NamedTuple):
    """A page that the classifier filed."""

    id: int
    category: int | None
    founder_of: int | None
    declined: str | None
    sketch: bytes


Crowds = dict[int, list[Waiting]]
"""The pages of a window that are in grown categories and in the user's, by category."""
Group = tuple[list[Waiting], int | None, bool]
"""A cluster, the crowd that it lies in if any, and whether it is something else than that crowd."""
Finder = Callable[[list[Waiting], Crowds], Iterator[Group]]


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
        """Pages that other writers add meanwhile are theirs to grow from, or this might never end."""
        with self._profile.read() as db:
            last = categories.last_page(db)
        grown = 0
        while last - (done := self._profile.fact(GROWN_THROUGH, 0)) >= (1 if thorough else _wait(done)):
            grown += self._round(done, last)
            if not thorough:
                break
        return grown

    def _round(self, done: int, last: int) -> int:
        with self._profile.read() as db:
            query = "SELECT id FROM pages WHERE id > ? AND id <= ? ORDER BY id LIMIT ?"
            ahead = column(db, query, done, last, WINDOW + 1)
        through = ahead[MOST_NEW - 1] if len(ahead) > WINDOW else last
        if len(ahead) > LONGEST_WAIT * 2 and done:
            # These came in bulk, and were labelled before the last round's categories grew.
            with self._grove.change() as change:
                pull(change, [page_id for page_id in ahead if page_id <= through], "subject")
        grown = self._step(_interests, done, through) + self._step(_splits, done, through)
        with self._profile.write():
            self._profile.set_fact(GROWN_THROUGH, max(through, self._profile.fact(GROWN_THROUGH, 0)))
        return grown

    def _step(self, find: Finder, done: int, through: int) -> int:
        grown = 0
        for _ in range(ATTEMPTS):
            if not (sprouts := self._sprouts(find, done, through)):
                break
            with self._grove.change() as change:
                unchanged = set(_window(change.db, through))
                sound = [sprout for sprout in sprouts if unchanged.issuperset(sprout.members)]
                grown += self._plant_all(change, sound)
            if len(sound) == len(sprouts):
                break
        return grown

    def _sprouts(self, find: Finder, done: int, through: int) -> list[Sprout]:
        with self._profile.read() as db:
            window, tree = _window(db, through), self._grove.memory.tree(db)
            crowds: Crowds = defaultdict(list)
            for page in window:
                if page.category and tree[page.category].origin != "default":
                    crowds[page.category].append(page)
        return [
            Sprout(members, category, self._name(members) if is_new else None)
            for members, category, is_new in find(window, dict(crowds))
            # Naming is the slow part, and a group that has hardly changed has had its turn.
            if not is_new or 15 * sum(page.id > done for page in members) >= len(members)
        ]

    def _plant_all(self, change: Change, sprouts: list[Sprout]) -> int:
        for sprout in sprouts:
            self._plant(change, sprout)
        new = [key for key, before in change.categories.items() if before is None]
        for category_id in new:
            follow(change, change.founders_of([category_id]), "subject", category_id)
        change.prune()
        return sum(category_id in change.tree.categories for category_id in new)

    def _name(self, members: list[Waiting]) -> Naming:
        # Evenly from the most typical page to the least, so that the name suits them all.
        chosen = [page.id for page in members[:: 1 + len(members) // (MOST_PAGES + 1)]]
        with self._profile.read() as db:
            rows = db.execute(f"SELECT id, url, title FROM pages WHERE id {IN_LIST}", (str(chosen),)).fetchall()
            texts = [Text(url, title, text_of(db, page_id)) for page_id, url, title in rows]
        return name_pages(texts or [Text("", "", "")], self._grove.library.model.embed)  # all forgotten since

    def _plant(self, change: Change, sprout: Sprout) -> None:
        members = sprout.members
        if 3 * sum(page.declined is not None for page in members) > len(members):
            return
        if sprout.naming is None:
            category, free = sprout.category, [page for page in members if page.founder_of is None]
        elif sprout.naming.names and (parent := sprout.category or _parent(change, members)):
            category = self._category_for(change, parent, sprout)
            is_new = category in change.categories
            free = [page for page in members if is_new or page.founder_of in (None, parent)]
        else:
            return
        tree = change.tree
        if category and tree.visible(category) == category and tree[category].origin != "user":
            taught = _taught(change.db, {page.category for page in free}) - set(tree.lineage(category))
            for page in (page for page in free if page.category not in taught):
                change.set(page.id, "founding", category, page.declined)
                change.set(page.id, "subject", category, "model", FOUNDER_CONFIDENCE)

    def _category_for(self, change: Change, parent: int, sprout: Sprout) -> int | None:
        """A category that means the same, or else a new one. None if the user has deleted one of this name."""
        tree, embed = change.tree, self._grove.library.model.embed
        assert sprout.naming
        naming, is_split, lineage = sprout.naming, sprout.category is not None, tree.lineage(parent)
        # The pages of "Rust by Example" are more of Rust, though their site's way of writing sets them apart.
        for child in tree.children(parent):
            if tree[child].origin == "grown" and naming.banner.issuperset(stems(tree[child].name) or [""]):
                return child
        parent_fit = embed(tree[parent].name) @ naming.centre
        above = {word for step in lineage for word in stems(tree[step].name)}
        names = [name for name in naming.names if not (is_split and above.issuperset(stems(name.name)))]
        if not names or (is_split and parent_fit > APT and len(sprout.members) < CROWDED):
            return None
        name, vector = names[0], embed(names[0].name)
        declined = column(change.db, "SELECT DISTINCT declined FROM sketches WHERE declined IS NOT NULL")
        if stems(name.name) in map(stems, declined):
            return None
        aunts = tree.children(tree[parent].parent) if len(lineage) > 1 else []
        namesakes = [other for other in tree.named(name.name) if tree[other].origin != "default"]
        for other in [parent, *tree.children(parent), *aunts, *namesakes]:
            if stems(tree[other].name) == stems(name.name) or embed(tree[other].name) @ vector > SYNONYM:
                return other
        parent_fits = name.coverage < NEARLY_ALL and parent_fit > name.fit + 0.05
        if parent_fits or above.issuperset(stems(name.name)):
            return parent
        return change.create(parent, name.name, "grown") if len(lineage) < DEEPEST else None


def _wait(done: int) -> int:
    return min(max(done // 20, SHORTEST_WAIT), LONGEST_WAIT)


def _interests(window: list[Waiting], crowds: Crowds) -> Iterator[Group]:
    for members in _clusters(window, max(FEWEST, len(window) // 100)):
        category, count = Counter(page.category for page in members).most_common(1)[0]
        if category is None or category not in crowds or 3 * count < len(members):
            yield members, None, True
        # A little over half may be the larger of two interests, and not the crowd itself.
        elif count > (0.6 if count >= CROWDED / 2 else 0.5) * len(crowds[category]):
            yield members, category, False
        elif count >= FEWEST_IN_SPLIT:
            yield members, category, True


def _splits(_: list[Waiting], crowds: Crowds) -> Iterator[Group]:
    for category, crowd in crowds.items():
        parts = _clusters(crowd, FEWEST_IN_SPLIT, within=True) if len(crowd) >= CROWDED else []
        if len(parts) == 1 and 3 * len(parts[0]) > len(crowd) >= len(parts[0]) + FEWEST_IN_SPLIT:
            # One part stands out. The rest is an interest too, if a name can be found for it.
            parts.append([page for page in crowd if page not in parts[0]])
        if len(parts) > 1 and 3 * sum(map(len, parts)) > 2 * len(crowd):
            yield from ((members, category, True) for members in parts)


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
