"""What is known of the sites that everyone visits: evidence for the classifiers, never an override."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from pagegrove.page.address import split_address
from pagegrove.page.page import READ_TOGETHER
from pagegrove.tables import read_table

_COUNTRY_ENDING = re.compile(r"\.(?:com?\.)?(?:[a-z]{2}|com)$")
_LONGEST_MATCHED = 300


class SiteHint(NamedTuple):
    """Likely labels, best first."""

    pattern: str = ""
    genres: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()


@lru_cache(READ_TOGETHER)
def site_hint(url: str) -> SiteHint:
    """The first matching row of `data/sites.tsv`, trying the most specific host first."""
    site, path, query = split_address(url)
    for host in (site, _COUNTRY_ENDING.sub(".*", site)):
        while "." in host:
            for hint in _hints().get(host, ()):
                if _matches(hint.pattern.removeprefix(host), path.strip("/"), query):
                    return hint
            host = host.partition(".")[2]
    return SiteHint()


def _matches(glob: str, path: str, query: str) -> bool:
    target = f"/{path}?{query}" if "?" in glob else f"/{path}"
    # Most patterns fail on their first letters, and need never be compiled.
    return not glob or (
        target.startswith(glob.partition("*")[0].lower()) and bool(_compiled(glob).fullmatch(target[:_LONGEST_MATCHED]))
    )


@cache
def _compiled(glob: str) -> re.Pattern[str]:
    """`*` stays within a step of the path or a value of the query; `**` is anything."""
    path, mark, query = (re.escape(part).replace(r"\*\*", ".*") for part in glob.lower().partition("?"))
    return re.compile(
        path.replace(r"/\*", "/(?=[^/?])[^/]*").replace(r"\*", "[^/]*") + mark + query.replace(r"\*", ".*")
    )


@cache
def _hints() -> dict[str, list[SiteHint]]:
    hints = defaultdict(list)
    for pattern, *labels in read_table(files(__package__) / "data" / "sites.tsv"):
        genres, subjects = (tuple(filter(None, listed.split("|"))) for listed in labels)
        hints[pattern.partition("/")[0]].append(SiteHint(pattern, genres, subjects))
    return dict(hints)
