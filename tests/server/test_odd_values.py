"""No value of any key makes any route fail with a fault of the daemon's own."""

import re

import msgpack

from pagegrove.server.routes import ROUTES
from tests.pages import RECIPE

KEYS = """url html title text link_text visit_id visited_at pages urls visits ids site query since until limit offset
period name action tag schedule enabled keep_days excluded_sites path parent hidden into subject genre tags add_tags
edit tree id mode nonce client proof version"""
SOUND = {"url": "https://example.org/", "name": "A", "query": "soup", "action": "tag", "tag": "a", "nonce": "0" * 32}
TEXTS = ["", " ", "\x00", "\ud83d", '"', "%*[", "http://[", "x" * 3000]
VALUES = [None, True, -1, 2**63, 1e308, {}, {"days": 1}, [], [None], [2**63], [{}], [[]], *TEXTS, TEXTS]
PACKED = [b"\xff", msgpack.ExtType(1, b""), msgpack.Timestamp(2**40), float("nan")]
# The one route that would reach out to the addresses in its body.
TRIED = [r for r in ROUTES if r.method in ("POST", "PATCH") and r.path != "/v1/bookmarks/fetch"]


def test_odd_values_get_an_answer_or_a_4xx(daemon):
    daemon.post("/v1/pages", RECIPE)
    daemon.post("/v1/filters", {"name": "Recipes", "query": "genre:recipe", "action": "view"})
    faults, tried = [], 0
    for route in TRIED:
        path = re.sub(r"\{\w+\}", "1", route.path)

        def send(body, path=path, method=route.method):
            packed = msgpack.packb(body, unicode_errors="surrogatepass")
            return daemon.request(method, path, packed, {"Content-Type": "application/msgpack"})

        base = SOUND if send(SOUND).status == 200 else {}
        usual = send(base).body
        for key in KEYS.split():
            # Only a key that the route reads is worth every value: a wrong type for it gets a message that names it.
            answer = send({**base, key: [{"x": 1.5}]})
            if answer.status != 200 and answer.body != usual and b"unknown field" not in answer.body:
                tried += 1
                faults += [(path, key, v) for v in VALUES + PACKED if send({**base, key: v}).status >= 500]
    assert faults == [], daemon.log[-3000:]
    assert tried > 30
