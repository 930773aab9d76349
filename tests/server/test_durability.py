"""Whatever the daemon or a command has acknowledged is there afterwards."""

import itertools
import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import psutil
import pytest

from tests.daemon import PAGEGROVE, wait_for
from tests.pages import article, write_lines


def browse(client, site, numbers, acknowledged):
    """Visit pages and correct every third, noting the subject that each must have, until the daemon goes away."""
    with suppress(OSError, HTTPException):
        for number in numbers:
            page = client.post("/v1/pages", article(number, site))
            acknowledged[page["url"]] = None
            if number % 3 == 0:
                subject = ["Mine", f"Shelf {number % 4}"]
                client.post("/v1/corrections", {"ids": [page["id"]], "subject": subject})
                acknowledged[page["url"]] = subject


def assert_nothing_is_lost(cli, acknowledged):
    stored = {page["url"]: page for page in cli("export", "--format", "jsonl").lines()}
    assert acknowledged.keys() <= stored.keys()
    for url, subject in acknowledged.items():
        assert subject is None or (stored[url]["subject"], stored[url]["subject_by"]) == (subject, "user")
    findings = cli("doctor", "--json", "--port", 0, status=None).json()
    assert {"check": "profile", "ok": True}.items() <= next(f for f in findings if f["check"] == "profile").items()
    return stored


def test_killing_the_daemon_at_random_moments_loses_nothing(daemon, cli):
    chance, acknowledged, numbers = random.Random(8), {}, itertools.count()
    browsers = {site: daemon.paired_browser() for site in ("a.example.org", "b.example.org")}
    for _ in range(5):
        enough = len(acknowledged) + chance.randint(1, 40)
        with ThreadPoolExecutor() as pool:
            assert all(browser.hello() for browser in browsers.values())
            writers = [pool.submit(browse, browser, site, numbers, acknowledged) for site, browser in browsers.items()]
            wait_for(lambda enough=enough: len(acknowledged) >= enough, pause=0.01)
            time.sleep(chance.random() / 20)
            daemon.kill()
        assert [writer.exception() for writer in writers] == [None, None]
        daemon.start()
    assert_nothing_is_lost(cli, acknowledged)


def test_killing_add_loses_nothing_that_it_printed(cli, tmp_path):
    chance, acknowledged = random.Random(8), {}
    for turn in range(3):
        pages = write_lines(tmp_path / "pages.jsonl", [article(n, f"{turn}.example.org") for n in range(3000)])
        with subprocess.Popen([*PAGEGROVE, "add", "--jsonl", pages], stdout=subprocess.PIPE) as add:
            lines = [add.stdout.readline()]
            time.sleep(chance.random() / 2)
            add.kill()
            lines += add.stdout
        acknowledged |= {json.loads(line)["url"]: None for line in lines if line.endswith(b"\n")}
    assert len(acknowledged) >= 3
    assert_nothing_is_lost(cli, acknowledged)


def test_a_command_and_two_browsers_write_at_once(daemon, cli, tmp_path):
    filed = [{**article(n, "c.example.org"), "subject": ["Mine", "Filed"]} for n in range(300)]
    acknowledged = {}
    browsers = {site: daemon.paired_browser() for site in ("a.example.org", "b.example.org")}
    add = subprocess.Popen(
        [*PAGEGROVE, "add", "--jsonl", write_lines(tmp_path / "in", filed)], stdout=subprocess.DEVNULL
    )

    def until_add_ends():
        return itertools.takewhile(lambda number: number < 20 or add.poll() is None, itertools.count())

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(browse, b, site, until_add_ends(), acknowledged) for site, b in browsers.items()]
    assert [add.wait(), *(writer.exception() for writer in writers)] == [0, None, None]
    acknowledged |= {page["url"]: page["subject"] for page in filed}
    assert len(assert_nothing_is_lost(cli, acknowledged)) == len(acknowledged) >= 340
    assert daemon.post("/v1/search", {"query": "subject:Mine/Filed site:c.example.org"})["total"] == 300


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_disk_that_takes_no_more_is_a_507_and_the_daemon_recovers(daemon, cli):
    acknowledged = {}
    browse(daemon, "example.org", range(6), acknowledged)
    process = psutil.Process(daemon.process.pid)
    unlimited = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, unlimited[1]))
    refused = daemon.request("POST", "/v1/pages", article(7))
    assert (refused.status, "disk" in refused.json()["error"]) == (507, True)
    process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    browse(daemon, "example.org", range(10, 16), acknowledged)
    daemon.kill()
    assert len(assert_nothing_is_lost(cli, acknowledged)) == 12
