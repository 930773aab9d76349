"""A web page, a rebound host name and an unpaired extension get nothing."""

import os
import re
import socket

import psutil
import pytest

from pagegrove.server.routes import ROUTES
from tests.pages import RECIPE

EVERY_ROUTE = [(route.method, re.sub(r"\{\w+\}", "1", route.path)) for route in ROUTES]
PUBLIC = [("POST", "/v1/hello"), ("POST", "/v1/pair")]
GUARDED = [route for route in EVERY_ROUTE if route not in PUBLIC]


def statuses(daemon, routes, headers):
    answers = [daemon.request(method, path, {"everything": True}, headers) for method, path in routes]
    assert all(list(answer.json()) == ["error"] for answer in answers)
    assert not any(name.lower().startswith("access-control") for answer in answers for name in answer.headers)
    return {answer.status for answer in answers}


def test_every_route_but_two_needs_the_token(daemon):
    daemon.post("/v1/pages", RECIPE)
    browser = daemon.paired_browser()
    wrong = ["Bearer", "Bearer " + "0" * 64, f"Basic {daemon.token}", f"Bearer {daemon.token[:-1]}", "Bearer \xe9"]
    wrong += [f"Bearer {browser.client}", f"Bearer {browser.client}.", f"Bearer {browser.client}.{browser.secret}"]
    for authorization in [None, *wrong]:
        headers = {"Authorization": authorization, "Origin": "chrome-extension://unpaired"}
        assert statuses(daemon, [*GUARDED, ("GET", "/"), ("PUT", "/v1/pages")], headers) == {401}
    assert daemon.get("/v1/status")["pages"] == 1


def test_a_rebound_host_name_gets_nothing_even_with_the_token(daemon):
    for host in ("example.org:{}", "127.0.0.1.example.org:{}", "localhost.example.org:{}", "127.0.0.1:1", "127.0.0.1"):
        assert statuses(daemon, EVERY_ROUTE, {"Host": host.format(daemon.port)}) == {403}
    assert daemon.request("GET", "/v1/status", headers={"Host": f"localhost:{daemon.port}"}).status == 200


def test_a_web_page_gets_nothing_even_with_the_token(daemon):
    for origin in ("https://example.org", "null", daemon.url, "http://chrome-extension://x"):
        assert statuses(daemon, [*EVERY_ROUTE, ("OPTIONS", "/v1/pages")], {"Origin": origin}) == {403}


def test_a_stranger_learns_only_a_random_name_from_hello(daemon):
    daemon.paired_browser()
    for client in (None, "script", "0" * 16):
        answer = daemon.post("/v1/hello", {"nonce": "0" * 32, "client": client, "version": "1.0"})
        assert list(answer) == ["instance"]


def test_a_stranger_cannot_make_the_daemon_read_a_large_body(daemon):
    assert daemon.request("POST", "/v1/hello", b" " * 5000, {"Authorization": None}).status == 413


def test_a_renewed_token_ends_the_old_one_at_once(daemon, cli):
    assert cli("token").stdout.strip() == daemon.token
    renewed = cli("token", "--renew").stdout.strip()
    assert daemon.request("GET", "/v1/status").status == 401
    daemon.token = renewed
    assert daemon.get("/v1/status")["pages"] == 0


def test_the_daemon_listens_on_loopback_only(daemon):
    sockets = psutil.Process(daemon.process.pid).net_connections()
    assert [tuple(found.laddr) for found in sockets] == [("127.0.0.1", daemon.port)]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_other_accounts_can_read_nothing(daemon):
    daemon.paired_browser().post("/v1/pages", RECIPE)
    assert [path.name for path in (daemon.home, *daemon.home.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_the_log_holds_no_address_or_page_text(daemon):
    page = {"url": "https://example.org/zqmarker", "title": "zqmarker", "text": "zqmarker " * 50}
    daemon.post("/v1/pages", page)
    daemon.post("/v1/search", {"query": "zqmarker"})
    assert daemon.request("POST", "/v1/pages", {**page, "visited_at": "zqmarker"}).status == 400
    assert daemon.request("GET", "/zqmarker").status == 404
    for malformed in (b"GET /zqmarker zqmarker HTTP/9\r\n\r\n", b"GET / HTTP/1.1\r\nzqmarker \x00: x\r\n\r\n"):
        with socket.create_connection(("127.0.0.1", daemon.port)) as connection:
            connection.sendall(malformed)
            assert b" 400 " in connection.recv(100)
    daemon.stop()
    assert "zqmarker" not in daemon.log
