"""Plans and suggestions from what the profile and the model know of bookmarked pages, and learning from folders."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from pagegrove.bookmarks.entry import Entry, walk, web_bookmarks
from pagegrove.bookmarks.layout import lay_out
from pagegrove.bookmarks.places import Folders, is_loose, places
from pagegrove.bookmarks.plan import SURE, Guess, Guesser, Mode, Plan
from pagegrove.bookmarks.topics import Topics
from pagegrove.errors import NotFoundError
from pagegrove.library.bookmarks.reading import Link, read_ahead
from pagegrove.library.bookmarks.storing import store_pages, without_page
from pagegrove.library.grove import undo
from pagegrove.library.grove.sketching import class_id, sketch_name
from pagegrove.library.labelling import Capture
from pagegrove.library.shapes import Json, PageIn
from pagegrove.page.address import site_of
from pagegrove.privacy.address import page_key
from pagegrove.profile import bookmarks as stored
from pagegrove.profile.pages import row_by_key
from pagegrove.tree.sketch import Channel, Sketch
from pagegrove.tree.structure import Path

if TYPE_CHECKING:
    from pagegrove.library import Library

# Filing unasked takes more confidence than a plan that the user looks over.
CERTAIN = 0.7
# From each folder, for a suggestion that the user is waiting for.
QUICK_EXAMPLES = 24
# About 10 MB. It spares reading every folder again for each new bookmark.
REMEMBERED_SKETCHES = 12_000


class Unstored(NamedTuple):
    """What the address and title say of a page that the profile does not hold."""

    guess: Guess
    sketch: bytes


class Filing:
    def __init__(self, library: "Library") -> None:
        self._library = library
        # Only the sketches are used again, as a guess goes stale with the next correction.
        self._read_lately = lru_cache(REMEMBERED_SKETCHES)(partial(_read, library))

    def plan(self, root: Entry, mode: Mode | None, all_cores: bool) -> Plan:
        unstored = without_page(self._library, web_bookmarks(root)) if all_cores else []
        links = ((entry.url, entry.title) for entry in unstored)
        ahead = dict(zip(links, read_ahead(self._library, _read_all, unstored), strict=False))
        if mode == "keep" or (mode is None and any(folder.children for folder in places(root))):
            return Folders(root, partial(self._sketch, ahead), self._sketch_name).file_loose()
        return lay_out(root, self._guesser(ahead))

    def suggest(self, root: Entry, bookmark_id: str) -> Json:
        """A better folder for a new bookmark, if there is one. `certain` says that it may be filed there unasked."""
        entry, above = _find(root, bookmark_id)
        folders = Folders(root, partial(self._sketch, {}), self._sketch_name, without=entry, examples=QUICK_EXAMPLES)
        best = folders.best(entry)
        if best.confidence < SURE or (above and best.to == above[-1].id):
            return {"folder": None, "confidence": 0.0, "certain": False}
        placed = not is_loose(above) or (bool(above) and above[-1].role == "toolbar")
        return {"folder": best.to, "confidence": best.confidence, "certain": best.confidence >= CERTAIN and not placed}

    def learn_move(self, root: Entry, bookmark_id: str) -> Json:
        """Give a page that the user has moved by hand the subject of its new folder, if that has one."""
        library = self._library
        entry, above = _find(root, bookmark_id)
        if library.settings.refusal(entry.url, live=True):
            return {"subject": None}
        with library.profile.read() as db:
            known = row_by_key(db, page_key(entry.url))
            # Its title may be as private as the signed-in pages that were kept without theirs.
            if not known and stored.has_private_pages(db, site_of(entry.url)):
                return {"subject": None}
        # The page is what the classifier may have got wrong, so only the folder's other pages have a say.
        (above[-1] if above else root).children.remove(entry)
        subject = self._topics(self._guesser({})).subject(above)
        if subject and (ids := store_pages(library, [entry])[0]):
            library.grove.edits.correct(list(ids.values()), subject=subject)
        return {"subject": list(subject) or None}

    def make_subjects(self, root: Entry, added: Sequence[Entry], page_ids: Mapping[str, int]) -> int:
        """File newly imported pages under the subjects of their folders, as one edit. Returns how many subjects."""
        new, guess = set(map(id, added)), self._guesser({})
        topics = self._topics(guess)
        pages: defaultdict[Path, list[int]] = defaultdict(list)
        for entry, above in walk(root):
            if id(entry) in new and entry.url in page_ids and (subject := topics.subject(above)):
                # A page under Games/Chess is in Games already.
                within = guess(entry).subject[: len(subject)] == subject
                pages[subject] += [] if within else [page_ids[entry.url]]
        with self._library.grove.change() as change:
            for subject, ids in pages.items():
                if undecided := [page_id for page_id in ids if change.get(page_id, "subject")[1:2] == ("model",)]:
                    category = change.ensure(subject)
                    for page_id in undecided:
                        change.set(page_id, "subject", category, "user", 1.0)
            if change.pages:
                change.tidy()
                undo.record(change, "Filed imported bookmarks under the subjects of their folders")
        return len(pages)

    def _sketch_name(self, name: str) -> Sketch:
        return sketch_name(self._library.model, name)

    def _topics(self, guess: Guesser) -> Topics:
        grove = self._library.grove
        return Topics(guess, lambda name: [grove.path(category) for category in grove.named(name)])

    def _guesser(self, ahead: Mapping[Link, Unstored]) -> Guesser:
        """A stored page's subject, or else the one that its address and title suggest."""
        library, path = self._library, cache(self._library.grove.path)

        @cache
        def guess(url: str, title: str) -> Guess:
            with library.profile.read() as db:
                known = row_by_key(db, page_key(url))
            if not known:
                return (ahead.get((url, title)) or _read(library, url, title)).guess
            narrow = Guess(path(known["category_id"]), known["subject_confidence"])
            return _broaden(narrow, lambda: self._sketch(ahead, Entry(title=title, url=url)))

        return lambda entry: guess(entry.url, entry.title)

    def _sketch(self, ahead: Mapping[Link, Unstored], entry: Entry) -> Sketch:
        link = entry.url, entry.title
        with self._library.profile.read() as db:
            packed = stored.current_sketch(db, page_key(entry.url), self._library.model.version)
        return Sketch.unpack(packed or (ahead.get(link) or self._read_lately(*link)).sketch)


def _read(library: "Library", url: str, title: str) -> Unstored:
    capture = Capture(library, PageIn(url=url, title=title))
    label = library.grove.label(capture.page, capture.reading, genre=False)
    sketch = label.evidence.sketch("subject")
    return Unstored(_broaden(Guess(label.subject, label.subject_confidence), lambda: sketch), sketch.pack())


def _read_all(library: "Library", links: list[Link]) -> list[Unstored]:
    return [_read(library, *link) for link in links]


def _broaden(guess: Guess, sketch: Callable[[], Sketch]) -> Guess:
    """A bookmark that may or may not be about Databases is still better off in Programming than left loose."""
    if guess.confidence >= SURE or len(guess.subject) < 2:
        return guess
    # A sketch holds the roots of the model's probabilities, all to one scale.
    roots = sketch().channel(Channel.CLASS)
    broad, narrow = roots.get(class_id(guess.subject[:1]), 0), roots.get(class_id(guess.subject))
    confidence = min(guess.confidence * (broad / narrow) ** 2, 1) if narrow else 0
    return Guess(guess.subject[:1], confidence) if confidence >= SURE else guess


def _find(root: Entry, bookmark_id: str) -> tuple[Entry, tuple[Entry, ...]]:
    for entry, above in walk(root):
        if entry.id == bookmark_id and entry.is_web:
            return entry, above
    raise NotFoundError("The tree holds no bookmark of a web page with that id.")
