"""Telling a page that only its owner can see from a public one, whoever is looking at it.

No one sign settles it. A sign-out link is on every page of a site that the user is signed in to, "Settings" heads a
chapter of many a manual, and a private repository describes itself to search engines just as a public one does.
"""

import re
from urllib.parse import unquote

from pagegrove.page import Page, Region
from pagegrove.privacy.lists import entries, lines, pattern

PRIVATE_FROM = 3
_PRIVATE_FROM_TITLE_ALONE = 2
_LONGEST_LABEL = 40
_ORNAMENTS = " .!:>»›→[]|"
_SEARCHED_HTML = 1_000_000
_SHORTEST_ARTICLE = 1500
_SHORTEST_PUBLIC_TEXT = 600
_FORM_TARGET = re.compile(r'<form\b[^<>]{0,500}? action="([^"]{1,200})"')
_SHORT_TEXT = re.compile(r">\s{0,80}+([^<>]{2,30}?)\s{0,80}+</(?!option|h\d|td|code)")
_TITLE_PARTS = re.compile(r"\s[-|–—·•»›‹:/<>]+\s|[|｜\n]|: ")
_NUMBER = re.compile(r"\s*(?:[#№(]|\b(?:no|nr|n°|nº)\b\.?)?\s*[#\w-]*\d.*")
_HOST_AND_PATH = re.compile(r"(?:\w+://)?([^/?#]*)([^?#]*)[^#]*#?([^?]*)")


def looks_private(page: Page, html: str, genre: str) -> bool:
    return sum(signs(page, html, genre).values()) >= (PRIVATE_FROM if html else _PRIVATE_FROM_TITLE_ALONE)


def signs(page: Page, html: str, genre: str) -> dict[str, int]:
    """What speaks for a page being private, and with a negative weight what speaks against."""
    declarations = (entry.split("=") for entry in _list("private_meta"))
    if any(page.meta.get(name, "").lower() == value for name, value in declarations):
        return {"declares itself private": 10}
    texts = (*(link.text for link in page.links), *page.buttons)
    # Forums add the user's name: "Logout [ ana ]".
    labels = {
        text.lower().partition(" [")[0].partition(" (")[0].strip(_ORNAMENTS)
        for text in texts
        if len(text) < _LONGEST_LABEL
    }
    html = html[:_SEARCHED_HTML]
    signs_out = _offers_sign_out(page, labels, html)
    found = {"address": _address_weight(page.url), "title": _title_weight(page)}
    found["hidden from search engines"] = int("noindex" in page.meta.get("robots", "").lower())
    is_repository = genre == "code" or not labels.isdisjoint(_list("repository_links"))
    if not signs_out and max(found.values()) <= 0 and not is_repository:
        return {}  # most pages end here, before anything slow

    words = f"{page.text[:3000]}\n{page.regions.get(Region.LABELS, '')}\n{' '.join(page.headings)}".lower()
    found["personal details"] = min(2, len(set(pattern("signed_in", "details").findall(words))))
    short_texts = {text.strip() for text in _SHORT_TEXT.findall(html)}
    if (genre == "login" and not signs_out) or not labels.isdisjoint(_list("sign_in")):
        found["signed in"] = 1 if signs_out else -2
    else:
        signs_out = signs_out or not _list("sign_out").isdisjoint(map(str.lower, short_texts))
        # Many apps draw their menu, and its sign-out link, only once it is opened.
        found["signed in"] = 2 if signs_out else int(bool(pattern("signed_in", "account_menu").search(html)))
        if found["signed in"] and not _list("badges").isdisjoint(short_texts):
            found["marked private"] = 4 if is_repository else found["signed in"]
    found |= _public_signs(page, genre, signed_in=signs_out)
    return {sign: weight for sign, weight in found.items() if weight}


def _public_signs(page: Page, genre: str, *, signed_in: bool) -> dict[str, int]:
    found = {"reads like an article": -(genre in _list("reading_genres") and len(page.text) >= _SHORTEST_ARTICLE)}
    if not _list("published_types").isdisjoint([*page.schema_types, page.meta.get("og:type")]):
        found["published"] = -2
    elif not page.meta.keys().isdisjoint(_list("public_meta")):
        found["described for others"] = -1
    elif genre not in _list("public_genres") or len(page.text) < _SHORTEST_PUBLIC_TEXT:
        found["nothing public about it"] = int(signed_in)
    return found


def _offers_sign_out(page: Page, labels: set[str], html: str) -> bool:
    if any(page.meta.get(name) for name in _list("user_meta")) or not labels.isdisjoint(_list("sign_out")):
        return True
    targets = "\n".join([link.href for link in page.links] + _FORM_TARGET.findall(html)).lower()
    # One by one, because a pattern that begins with plain letters is found many times faster.
    return any(re.search(address, targets) for address in lines("signed_in", "sign_out_addresses"))


def _address_weight(url: str) -> int:
    host, path, route = _HOST_AND_PATH.findall(url[:2000].lower())[0]
    steps = [
        re.sub(r"\.\w{2,5}$", "", step).replace("_", "-") for step in unquote(f"{path}/{route}").split("/") if step
    ]
    labels = host.split(".")[:-2]
    if not _list("public_places").isdisjoint([*labels, *steps[:2]]):
        return -1
    if not _list("private_paths").isdisjoint(steps[:4]):
        return 2
    return int(not _list("private_hosts").isdisjoint(labels))


def _title_weight(page: Page) -> int:
    parts = [part.strip() for part in _TITLE_PARTS.split(f"{page.title}\n{page.regions.get(Region.H1, '')}".lower())]
    bare = {_NUMBER.sub("", part[:80]).strip(_ORNAMENTS) for part in parts}
    if not bare.isdisjoint(_list("private_titles")) or any(
        map(pattern("signed_in", "private_title_starts").match, parts)
    ):
        return 2
    return int(not bare.isdisjoint(_list("doubtful_titles")))


def _list(name: str) -> frozenset[str]:
    return entries("signed_in", name)
