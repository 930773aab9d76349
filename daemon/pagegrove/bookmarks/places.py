"""The user's own folders, learned as places to file into."""

from collections.abc import Callable, Iterator, Sequence

from pagegrove.bookmarks.entry import Entry, walk
from pagegrove.bookmarks.lists import is_catch_all, is_queue, is_toolbar
from pagegrove.bookmarks.plan import SURE, Move, Plan, movable
from pagegrove.tree.filing import MOST_EXAMPLES, Filer, Shelf
from pagegrove.tree.sketch import Sketch

# The log-odds that a loose bookmark belongs in one of the folders.
BELONGS_SOMEWHERE = 0.5
# A guess below this is not worth showing.
WORTH_A_LOOK = 0.15


def holds_unfiled(folder: Entry) -> bool:
    """Whether a folder is one of the browser's own or a catch-all. Importing leaves an old toolbar as such a folder."""
    name = folder.title
    return bool(folder.role) or ((is_catch_all(name) or is_toolbar(name)) and not is_queue(name))


def is_place(folder: Entry) -> bool:
    return folder.kind == "folder" and not holds_unfiled(folder) and not is_queue(folder.title)


def is_loose(above: Sequence[Entry]) -> bool:
    """Whether a bookmark under these folders was never filed. One in Cooking/Misc was."""
    return all(map(holds_unfiled, above))


def places(root: Entry) -> Iterator[Entry]:
    return (entry for entry, above in walk(root) if is_place(entry) and not (above and above[0].role == "fixed"))


class Folders:
    """Ranks the places of a tree for a bookmark, by their names and their newest bookmarks."""

    def __init__(
        self,
        root: Entry,
        sketch: Callable[[Entry], Sketch],
        sketch_name: Callable[[str], Sketch],
        *,
        without: Entry | None = None,
        examples: int = MOST_EXAMPLES,
    ) -> None:
        self._root, self._sketch = root, sketch
        shelves = {}
        for folder in places(root):
            own = [entry for entry in folder.children if entry.is_web and entry is not without]
            newest = sorted(own, key=lambda entry: entry.added or 0, reverse=True)[:examples]
            name = sketch_name(folder.title)
            # A folder that waits for its first bookmark has only its name to go by.
            shelves[folder.id] = Shelf.of(name, [sketch(entry) for entry in newest] or [name])
        self._filer: Filer[str] = Filer()
        self._filer.update(shelves)

    def best(self, entry: Entry) -> Move:
        matches = self._filer.rank(self._sketch(entry), prior=BELONGS_SOMEWHERE) if self._filer.shelves else []
        if not matches or matches[0].probability < WORTH_A_LOOK:
            return Move(entry.id, "", 0.0)
        return Move(entry.id, matches[0].key, round(matches[0].probability, 3))

    def file_loose(self) -> Plan:
        plan = Plan("keep")
        for entry, above in movable(self._root):
            if is_loose(above):
                move = self.best(entry)
                (plan.moves if move.confidence >= SURE else plan.unsure).append(move)
        return plan
