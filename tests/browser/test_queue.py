"""Visits made while the daemon is down."""

import pytest

from tests.browser.samples import DAL, DAL_HTML, story
from tests.browser.tab import until

STARS = "http://sky.example.org/stars"


@pytest.fixture
def waiting(browser, daemon):
    """A browser with two visits in its queue, and a daemon that is down."""
    daemon.stop()
    browser.visit(DAL, DAL_HTML)
    browser.visit(STARS, story("Stars"))
    assert browser.send("waitingVisits") == 2
    return browser


def visit_counts(daemon):
    return {url: page["visits"] for url, page in daemon.stored().items()}


def test_visits_outlive_the_worker_and_are_delivered_by_the_alarm(waiting, daemon):
    popup = waiting.popup(DAL)
    popup.see("The daemon is not running")
    popup.see("pagegrove serve")
    popup.see("2 visits are waiting")
    waiting.stop_worker()
    daemon.start()
    assert waiting.control.run("chrome.alarms.get('deliver')")
    waiting.control.run("chrome.alarms.create('deliver', { when: Date.now() })")
    assert waiting.outcome(STARS, "answered")["answer"]["kept"]
    assert visit_counts(daemon) == {DAL: 1, STARS: 1}
    until(lambda: not waiting.control.run("chrome.alarms.get('deliver')"))


@pytest.mark.both_browsers
def test_visits_outlive_the_browser_and_keep_their_time(waiting, daemon):
    closed = waiting.control.run("new Date().toISOString()")
    waiting.restart()
    daemon.start()
    waiting.send("refresh")
    assert visit_counts(daemon) == {DAL: 1, STARS: 1}
    assert daemon.stored()[DAL]["last_seen"][:19] <= closed[:19]


def test_a_visit_that_is_delivered_again_counts_once(waiting, daemon):
    script = """const { entries, parcelOf } = await import("/background/queue.js");
      const { key, size, ...parcel } = await parcelOf((await entries())[0]);
      return parcel;"""
    parcel = waiting.control.run(f"async () => {{ {script} }}")
    daemon.start()
    waiting.send("refresh")
    # As if the worker had stopped between the daemon's answer and taking the visit off the queue.
    waiting.control.run("async (parcel) => (await import('/background/queue.js')).enqueue(parcel)", parcel)
    waiting.send("refresh")
    assert [visit["url"] for visit in daemon.visits()] == [DAL, STARS, DAL]
    assert visit_counts(daemon) == {DAL: 1, STARS: 1}


def test_a_site_excluded_meanwhile_is_not_sent(waiting, daemon, cli):
    cli("settings", "exclude", "cook.example.org")
    daemon.start()
    waiting.send("refresh")
    assert visit_counts(daemon) == {STARS: 1}
    assert "lentil" not in daemon.received


def test_forgetting_from_the_command_line_covers_the_queue(waiting, daemon, cli):
    cli("forget", "--site", "cook.example.org", "--yes")
    daemon.start()
    waiting.send("refresh")
    assert visit_counts(daemon) == {STARS: 1}
    assert waiting.send("waitingVisits") == 0


def test_forgetting_in_the_popup_purges_the_queue_and_waits_for_the_daemon(browser, daemon):
    tab = browser.visit(DAL, DAL_HTML)
    daemon.stop()
    tab.reload()
    browser.outcome(DAL, "waiting")
    popup = browser.popup(DAL)
    popup.click("#forget")
    popup.click("#confirm")
    popup.see("Forgot 1 page")
    assert browser.send("waitingVisits") == 0
    daemon.start()
    browser.send("refresh")
    assert daemon.stored() == {}
    assert len(daemon.visits()) == 1


def test_a_pause_holds_while_the_daemon_is_down_and_loses_no_earlier_visit(waiting, daemon):
    popup = waiting.popup(DAL)
    popup.click("#pause")
    popup.see("Resume")
    waiting.visit("http://news.example.org/quokka", story("quokka"))
    daemon.start()
    waiting.send("refresh")
    assert daemon.get("/v1/settings")["paused"]
    waiting.send("pause", {"paused": False})
    assert visit_counts(daemon) == {DAL: 1, STARS: 1}


@pytest.mark.parametrize(("count", "size", "left"), [(1_005, 10, 1_000), (7, 9_000_000, 5)])
def test_a_full_queue_drops_its_oldest_visits_but_no_deletion(unpaired, count, size, left):
    script = """async (count, size) => {
      const { enqueue, entries } = await import("/background/queue.js");
      await enqueue({ path: "/v1/forget", body: { site: "example.org" } });
      for (let time = 0; time < count; time++) {
        await enqueue({ path: "/v1/pages", body: { html: "x".repeat(size) }, visit: { url: "", time, tabId: 0 } });
      }
      return (await entries()).map(({ path, visit }) => visit?.time ?? path);
    }"""
    assert unpaired.control.run(script, count, size) == ["/v1/forget", *range(count - left, count)]
