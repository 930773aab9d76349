"""Telling a page that only its owner can see from a public one, whoever is looking at it.

No one sign settles it. A sign-out link is on every page of a site that the user is signed in to, "Settings" heads a
chapter of many a manual, and a private repository describes itself to search engines just as a public one does.
"""

import re
from urllib.parse import unquote

from pagegrove.page import Page, Region
from pagegrove.privacy.controls import read_controls
from pagegrove.privacy.lists import entries, pattern

PRIVATE_FROM = 3
_PRIVATE_FROM_TITLE_ALONE = 2
_SEARCHED_HTML = 1_000_000
_SEARCHED_TEXT = 3000
_SHORTEST_ARTICLE = 1500
_SHORTEST_PUBLIC_TEXT = 600
_MOST_DETAILS = 3
_UNDESCRIBED, _SITE_DESCRIBED, _DESCRIBED, _PUBLISHED = range(4)
_TITLE_PARTS = re.compile(r"\s[-|–—·•»›‹:/<>]+\s|[|｜\n]|: ")
_NUMBER = re.compile(r"\s*(?:[#№(]|\b(?:no|nr|n°|nº)\b\.?)?\s*[#\w-]*\d.*")
_ADDRESS_PARTS = re.compile(r"(?:\w+://)?([^/?#]*)([^?#]*)[^#]*#?([^?]*)")


def looks_private(page: Page, html: str, genre: str) -> bool:
    return sum(signs(page, html, genre).values()) >= (PRIVATE_FROM if html else _PRIVATE_FROM_TITLE_ALONE)


def signs(page: Page, html: str, genre: str) -> dict[str, int]:
    """What speaks for a page being private, and with a negative weight what speaks against."""
    if _declares(page, "private_meta"):
        return {"declares itself private": 10}
    html = html[:_SEARCHED_HTML]
    is_hidden = bool(re.search("(?i)noindex|none", page.meta.get("robots", "")))
    found = {"address": _address_weight(page.url), "title": _title_weight(page), "hidden from search": is_hidden}
    publicity = _publicity(page)
    may_be_private_code = (
        (publicity < _PUBLISHED or "softwaresourcecode" in page.schema_types)
        and not _declares(page, "public_meta")
        and any(link in html for link in _list("repository_links"))
    )
    if publicity >= _DESCRIBED and max(found.values()) <= 0 and not may_be_private_code:
        return {}  # most pages end here, before anything slow

    controls = read_controls(html)
    is_guest = controls.signs_in or (genre == "login" and page.counts.get("password_fields", 0) > 0)
    signs_out = controls.signs_out or any(page.meta.get(name) for name in _list("user_meta"))
    signed_in = not is_guest and (signs_out or controls.has_account_menu)
    is_app = controls.is_app and not is_guest and not may_be_private_code
    is_short = len(page.text) < _SHORTEST_PUBLIC_TEXT and not may_be_private_code
    # One doubt is enough without any description, and it takes both to outweigh that of the site.
    is_bare = is_short + (genre not in _list("public_genres")) > publicity
    is_article = genre in _list("reading_genres") and len(page.text) >= _SHORTEST_ARTICLE
    details = _details(page)
    found |= {
        "signed in": 2 if signed_in else signs_out,
        # A guest's order or ticket stands beside a sign-in link.
        "not signed in": -2 * (is_guest and not signs_out and details < 2),
        "marked private": (signed_in and controls.marks_private) * (4 if may_be_private_code else 1),
        "marked public": -controls.marks_public,
        "personal details": details,
        "an app with no way to sign in": is_app * max(0, _DESCRIBED - publicity),
        "nothing public about it": signed_in and is_bare and not is_app,
        # An app gives every one of its screens the description of the whole product, so that counts for nothing.
        "described for others": -max(0, publicity - _SITE_DESCRIBED),
        "reads like an article": -(is_article and not is_hidden),
    }
    return {sign: int(weight) for sign, weight in found.items() if weight}


def _declares(page: Page, section: str) -> bool:
    declarations = (entry.split("=") for entry in _list(section))
    return any(page.meta.get(name, "").lower() == value for name, value in declarations)


def _publicity(page: Page) -> int:
    """What search engines are told: nothing, about the site, about this page, or that it is a published work."""
    meta = page.meta
    if not _list("published_types").isdisjoint([*page.schema_types, meta.get("og:type")]):
        return _PUBLISHED
    if meta.keys().isdisjoint(_list("describing_meta")):
        return _UNDESCRIBED
    own_path = _steps(page.url)[-1:]
    if own_path and any(_steps(meta[name])[-1:] == own_path for name in ("canonical", "og:url") if name in meta):
        return _DESCRIBED
    told = " ".join(meta.get(name, "") for name in ("og:title", "twitter:title", "citation_title", "description"))
    # A title without parts, or a part of one word, may be just the site's name.
    headings = [page.regions.get(Region.H1, ""), *(part for part in _TITLE_PARTS.split(page.title)[:-1] if " " in part)]
    return _DESCRIBED if any(_mostly_in(heading, told) for heading in headings) else _SITE_DESCRIBED


def _mostly_in(heading: str, text: str) -> bool:
    words = set(re.findall(r"\w{3,}", heading.lower()))
    return sum(word in text.lower() for word in words) > len(words) / 2


def _details(page: Page) -> int:
    """How many facts of one person's affairs are shown with their value, which no help page has."""
    text = f"{page.text[:_SEARCHED_TEXT]}\n{page.regions.get(Region.LABELS, '')}".lower()
    names = pattern("signed_in", "details").finditer(text)
    given = {name[0] for name in names if re.search(r"\d", text[name.end() : name.end() + 40])}
    return min(_MOST_DETAILS, len(given) + bool(pattern("signed_in", "masked_numbers").search(text)))


def _steps(url: str) -> list[str]:
    _, path, route = _ADDRESS_PARTS.findall(url[:2000].lower())[0]
    steps = filter(None, unquote(f"{path}/{route}").split("/"))
    return [re.sub(r"\.\w{2,5}$", "", step).replace("_", "-") for step in steps]


def _address_weight(url: str) -> int:
    labels = _ADDRESS_PARTS.findall(url[:2000].lower())[0][0].split(".")[:-2]
    on_public_host = not _list("public_places").isdisjoint(labels)
    steps = _steps(url)[:4]
    for place, step in enumerate(steps):
        if step in _list("private_paths"):
            return 1 if on_public_host else 2
        if step in _list("public_places") and place < 2:
            return -1
    if on_public_host:
        return -1
    hints = [word for step in steps if step.count("-") == 1 for word in step.split("-")]
    return int(not _list("private_hosts").isdisjoint(labels) or not _list("private_paths").isdisjoint(hints))


def _title_weight(page: Page) -> int:
    parts = [part.strip() for part in _TITLE_PARTS.split(f"{page.title}\n{page.regions.get(Region.H1, '')}".lower())]
    bare = {_NUMBER.sub("", part[:80]).strip(" .!:") for part in parts}
    if not bare.isdisjoint(_list("private_titles")) or any(
        map(pattern("signed_in", "private_title_starts").match, parts)
    ):
        return 2
    is_own = any(map(pattern("signed_in", "own_titles").fullmatch, bare))
    return int(is_own or not bare.isdisjoint(_list("doubtful_titles")))


def _list(name: str) -> frozenset[str]:
    return entries("signed_in", name)
