"""Addresses as they are stored: without credentials, tokens and tracking parameters, and one key for each page."""

import re
import zlib
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_plus

from pagegrove.privacy.lists import entries, lines, pattern

# RFC 3986, appendix B. Unlike `urlsplit`, it takes any text.
_PARTS = re.compile(r"(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?", re.S)
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?:[/?#]|$)")
_ROUTE = re.compile(r"[/!]|[^=/]+/")
_PATH_SESSION = re.compile(r"(?i);sid=([^/;]*)|/\((?:[A-Z]\(([\w-]{16,})\))+\)")
# A parameter in the path, or after a wrong separator.
_STRAY_IN_PATH = re.compile(r"[;&/]([\w.-]{2,40})=([^;&/]*)")
_STRAY_IN_QUERY = re.compile(r"[;?]([\w.-]{2,40})=([^;?&]*)")
_INNER_NAME = re.compile(r'(?<![\w.-])([\w.-]{2,40})(?:=|" ?:)')
_INNER_CREDENTIALS = re.compile(r"(?<=://)[^/@:\s]{1,200}:([^/@\s]{1,500})@")
_WORD_BREAK = re.compile(r"[-_.]|(?<=[a-z])(?=[A-Z][a-z]{3})")
_SHORT_CODE = re.compile(r"(?=.*(?:\d|.[A-Z]))(?:[A-Z\d-]|[a-z](?![a-z]{3})){6,19}")
_STAND_IN = re.compile(r"cut-\d{6}")
_LONG_RUN = re.compile(r"[\w+-]{20,}")
_MAIL = re.compile(r"[^\s@/]+@[\w-]+(\.[\w-]+)*\.[a-zA-Z]{2,}")
_TOKEN = re.compile(r"[A-Za-z0-9_.~+/=:|-]+")
_WORD_OR_NUMBER = re.compile(r"[A-Z]?[a-z]{1,30}\d{0,4}|[A-Z]{1,12}\d{0,2}|\d{1,10}[a-z]{0,2}")
_CAMEL_HUMP = re.compile(r"(?:^|[A-Z]{1,5})[a-z]{2,}(?:(?<=[a-z]{4})[A-Z]{2,4}$)?")
_UNSPEAKABLE = re.compile(r"[b-df-hj-np-tv-xz]{6}")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_DEEPEST_NESTING = 3
_LONGEST_PROMPT = 3
_SHORTEST_TOKEN = 8
_SHORTEST_DOUBTFUL_TOKEN = 11
_SHORTEST_NUMBERED = 20
_SHORTEST_UNPROMPTED_TOKEN = 32


class Address(NamedTuple):
    url: str
    key: str
    """Equal for addresses of one page."""
    host: str
    secrets: tuple[str, ...]
    """The values that were cut."""


def page_key(url: str) -> str:
    return tidy(url).key


def carries_secret(url: str) -> bool:
    return bool(tidy(url).secrets)


def ascii_host(host: str) -> str:
    """A host as browsers spell it."""
    host = host.lower().rstrip(".")
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host


def tidy(url: str, depth: int = 0) -> Address:
    url = url.strip()
    if _BARE_HOST.match(url):
        url = f"https://{url}"
    parts = _PARTS.fullmatch(url)
    if not parts or not parts[2]:
        return Address(url, url, "", ())
    scheme, authority, path, query, fragment = parts.groups("")
    scheme = scheme.lower() or "https"
    credentials, _, place = authority.rpartition("@")
    host, port = re.findall(r"(?s)^(.*?)(:\d*)?\Z", place)[0]
    host, port = ascii_host(host), "" if port in (":", _DEFAULT_PORTS.get(scheme)) else port

    cutting = _Cutting(host, [credentials.rpartition(":")[2]] if credentials else [], depth)
    path, kept = "/" + cutting.path(path).removeprefix("/"), cutting.parameters(query)
    route = cutting.fragment(fragment.partition(":~:")[0])
    key = _joined(
        host.removeprefix("www.") + port + _respelled(path).rstrip("/"),
        sorted(_respelled(parameter.replace("+", " ")) for parameter in kept),
        _respelled(route).rstrip("/"),
    )
    # A cut may leave white space at the end, which would be stripped when the address is read again.
    stored = _joined(f"{scheme}://{host}{port}{path}", kept, route)
    return Address(
        stored[:-1] + quote(stored[-1]) if stored[-1].isspace() else stored,
        key if scheme in _DEFAULT_PORTS else f"{scheme}://{key}",
        host,
        tuple(cutting.secrets),
    )


def _joined(start: str, parameters: list[str], route: str = "") -> str:
    return start + (f"?{'&'.join(parameters)}" if parameters else "") + (f"#{route}" if route else "")


def _stand_in(secret: str) -> str:
    """A long step may have been a page's public name after all, so a few digits keep such pages apart."""
    if len(secret) < _SHORTEST_NUMBERED or "@" in secret:
        return "cut"
    return f"cut-{zlib.crc32(secret.encode(errors='replace')) % 10**6:06}"


def _respelled(part: str) -> str:
    """One spelling for all the ways to escape a character."""
    return quote(unquote(part, errors="surrogateescape"), safe="/=:@,+!?&", errors="surrogatepass")


class _Cutting:
    """Takes one address apart, and collects the secrets that it meets."""

    def __init__(self, host: str, secrets: list[str], depth: int) -> None:
        self.secrets = secrets
        self._depth = depth
        self._labels = host.split(".")
        self._prompted = False  # the path has spoken of signing in, resetting, inviting or the like

    def path(self, path: str) -> str:
        self.secrets += [found[1] or found[2] or "" for found in _PATH_SESSION.finditer(path)]
        self.secrets += _INNER_CREDENTIALS.findall(path)
        path = _INNER_CREDENTIALS.sub("", _PATH_SESSION.sub("", path))
        steps = _STRAY_IN_PATH.sub(self._unless_secret, path).split("/")
        self._prompted |= self._labels[0] in entries("addresses", "secret_path_words") and len(self._labels) > 2
        if "amazon" in self._labels and steps[-1].startswith("ref="):
            steps.pop()
        previous = ""
        for place, step in enumerate(steps):
            value = unquote(step)
            words = _WORD_BREAK.sub("-", value).lower().split("-")
            # A headline that mentions passwords is no prompt.
            prompts = len(words) <= _LONGEST_PROMPT and _has_prompt(words)
            self._prompted |= prompts and len(value) > _SHORTEST_UNPROMPTED_TOKEN  # as in "private-9f86d08…"
            if not _STAND_IN.fullmatch(value) and self._is_secret_step(value, previous):
                self.secrets.append(value)
                steps[place] = _stand_in(value)
            else:
                previous = value.lower()
                self._prompted |= prompts
        return "/".join(steps)

    def parameters(self, query: str) -> list[str]:
        kept = []
        self._prompted |= _has_prompt(pattern("addresses", "actions").findall(query.lower()))
        for parameter in filter(None, _STRAY_IN_QUERY.sub(self._unless_secret, query).split("&")):
            name, equals, value = (unquote_plus(part) for part in parameter.partition("="))
            if self._is_tracking(name.lower(), value):
                continue
            if self._is_secret_parameter(name.lower(), value) if equals else self._is_secret_parameter("", name):
                self.secrets.append(value or name)
            else:
                kept.append(parameter)
        return kept

    def fragment(self, fragment: str) -> str:
        """An app's route is part of the page's name. A place within the page is not."""
        if not _ROUTE.match(fragment):
            if "=" in fragment:
                self.parameters(fragment)
            return ""
        route, _, query = fragment.partition("?")
        if assignment := re.search(r"[^/!&=]*=", route):
            route, query = route[: assignment.start()], f"{route[assignment.start() :]}&{query}"
        # An app that encrypts in the browser keeps the key here, where no server sees it.
        route = _joined(self.path(_LONG_RUN.sub(self._unless_key, route)), self.parameters(query))
        return route if route.strip("/!") else ""

    def _unless_secret(self, parameter: re.Match[str]) -> str:
        if not _is_secret_name(parameter[1].lower()):
            return parameter[0]
        self.secrets.append(parameter[2])
        return ""

    def _unless_key(self, run: re.Match[str]) -> str:
        if not _is_mixed_token(run[0]):
            return run[0]
        self.secrets.append(run[0])
        return _stand_in(run[0])

    def _is_secret_step(self, step: str, previous: str) -> bool:
        if pattern("addresses", "secret_shapes").search(step):
            return True
        if self._prompted and (_looks_random(step) or _MAIL.fullmatch(step)):
            return True
        if previous in entries("addresses", "code_path_words") and _SHORT_CODE.fullmatch(step):
            return True
        return _is_long_token(step) and previous not in entries("addresses", "id_path_words")

    def _is_tracking(self, name: str, value: str) -> bool:
        if name in ("ref", "source", "via"):
            if value.lower() in entries("addresses", "referrers") or _BARE_HOST.fullmatch(value):
                return True
        elif name in entries("addresses", "tracking") or name.startswith(_tracking_prefixes()):
            return True
        return any(name in _tracking_by_site().get(label, ()) for label in self._labels[-3:-1])

    def _is_secret_parameter(self, name: str, value: str) -> bool:
        if _is_secret_name(name) or _MAIL.fullmatch(value) or _holds_secret(f"{name}={unquote(value)}"):
            return True
        token = value.replace(" ", "+")
        if pattern("addresses", "doubtful_names").search(_bare(name)) and (
            self._prompted or (len(token) >= _SHORTEST_DOUBTFUL_TOKEN and _looks_random(token))
        ):
            return True
        if value.startswith(("/", "http:", "https:")):  # where to go after signing in, with secrets of its own
            nested = f"//host{value}" if value.startswith("/") else value
            return self._depth == _DEEPEST_NESTING or bool(tidy(nested, self._depth + 1).secrets)
        if self._prompted:
            return _looks_random(token)
        return _is_long_token(token) and name not in entries("addresses", "id_names")


@lru_cache(maxsize=1024)
def _is_secret_name(name: str) -> bool:
    return bool(pattern("addresses", "secret_names").search(_bare(name)))


def _bare(name: str) -> str:
    return re.sub(r"[-_.\]]", "", name)


def _has_prompt(words: list[str]) -> bool:
    return not entries("addresses", "secret_path_words").isdisjoint(words)


def _holds_secret(parameter: str) -> bool:
    """By its shape, or because its value is JSON, an address or a list with a secret of its own."""
    if pattern("addresses", "secret_shapes").search(parameter) or _INNER_CREDENTIALS.search(parameter):
        return True
    return any(_is_secret_name(name.lower()) for name in _INNER_NAME.findall(parameter))


@cache
def _tracking_prefixes() -> tuple[str, ...]:
    return tuple(entries("addresses", "tracking_prefixes"))


@cache
def _tracking_by_site() -> dict[str, list[str]]:
    return {site: names for site, *names in map(str.split, lines("addresses", "tracking_by_site"))}


def _looks_random(value: str) -> bool:
    """Whether most of a value is neither words nor ordinary numbers."""
    if len(value) < _SHORTEST_TOKEN or not _TOKEN.fullmatch(value):
        return False
    if re.fullmatch(r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", value):
        return True
    odd = sum(len(piece) for piece in re.split(r"[^A-Za-z0-9]", value) if not _is_readable(piece))
    return odd > 0.6 * len(value)


def _is_readable(piece: str) -> bool:
    if _UNSPEAKABLE.search(piece):
        return False
    if _WORD_OR_NUMBER.fullmatch(piece):
        return True
    humps = [hump for hump in _CAMEL_HUMP.findall(piece) if re.search("(?i)[aeiouy]", hump)]
    return sum(map(len, humps)) >= max(0.8 * len(piece), 4.5 * len(humps))


def _is_long_token(value: str) -> bool:
    """Longer than the ids of videos and shops."""
    return (
        len(value) >= _SHORTEST_UNPROMPTED_TOKEN and not re.search(r"\.[a-z]{2,5}$", value) and _is_mixed_token(value)
    )


def _is_mixed_token(value: str) -> bool:
    """Random and in mixed case, which hashes and UUIDs are not."""
    return _looks_random(value) and min(len(re.findall(kind, value)) for kind in ("[a-z]", "[A-Z]")) > len(value) / 6
