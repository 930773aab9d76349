"""What a reader fills in: the entries of one file, and what it had to leave out."""

from dataclasses import dataclass, field

from pagegrove.bookmarks import dates
from pagegrove.bookmarks.entry import MAX_DEPTH, MAX_ENTRIES, Entry, too_deep, too_many

_QUOTED_LENGTH = 60


@dataclass(slots=True)
class Source:
    format: str = ""
    root: Entry = field(default_factory=lambda: Entry("folder"))
    skipped: list[str] = field(default_factory=list)
    # About entries that were kept, but not whole.
    warnings: list[str] = field(default_factory=list)
    _seen: int = 0
    _folders: dict[tuple[str, ...], Entry] = field(default_factory=dict)

    def add(self, parent: Entry, entry: Entry, where: str = "") -> Entry:
        """Put an entry in a folder, unless it is a bookmark of nothing."""
        if entry.kind == "bookmark" and not entry.url.strip():
            self.skip(where, "no address", entry.title)
        else:
            self._count()
            parent.children.append(entry)
        return entry

    def skip(self, where: str, why: str, text: str = "") -> None:
        self._count()
        self.skipped.append(f"{where}: {why}" + (f" in {text[:_QUOTED_LENGTH]!r}" if text else ""))

    def folder(self, path: tuple[str, ...]) -> Entry:
        """The folder at a path, for formats that know folders only by name."""
        if len(path) > MAX_DEPTH:
            raise too_deep()
        folder = self.root
        for depth in range(1, len(path) + 1):
            if path[:depth] not in self._folders:
                self._folders[path[:depth]] = self.add(folder, Entry("folder", path[depth - 1]))
            folder = self._folders[path[:depth]]
        return folder

    def date(self, text: str | None, where: str, day_first: bool | None = None) -> int | None:
        text = (text or "").strip()
        try:
            return dates.from_text(text, day_first)
        except ValueError as error:
            self.warnings.append(f"{where}: kept without its date, because {text[:_QUOTED_LENGTH]!r} {error}")
            return None

    def _count(self) -> None:
        self._seen += 1
        if self._seen > MAX_ENTRIES:
            raise too_many()
