"""Following the browser's own history."""

import pytest

from tests.browser.samples import DAL, DAL_HTML, story
from tests.browser.tab import until

STARS = "http://sky.example.org/stars"
ROSES = "http://garden.example.org/roses"
DAY_MS = 86_400_000


def delete_from_history(browser, url):
    browser.control.wait("async (url) => (await chrome.history.getVisits({ url })).length", url)
    browser.control.run("(url) => chrome.history.deleteUrl({ url })", url)


@pytest.mark.both_browsers
def test_a_page_deleted_from_history_goes_unless_it_has_another_reason_to_stay(browser, daemon):
    for url, html in {STARS: story("Stars"), ROSES: story("Roses", 3), DAL: DAL_HTML}.items():
        browser.visit(url, html)
    daemon.post("/v1/corrections", {"ids": [daemon.stored()[STARS]["id"]], "genre": "guide"})
    daemon.paired_browser().post("/v1/pages", {"url": ROSES, "html": story("Roses", 3)})
    for url in (STARS, ROSES, DAL):
        delete_from_history(browser, url)
    assert browser.outcome(DAL, "refused")["reason"] == "forgotten"
    assert {url: page["visits"] for url, page in daemon.stored().items()} == {STARS: 0, ROSES: 1}


@pytest.mark.both_browsers
def test_an_entry_old_enough_to_have_expired_deletes_nothing(browser, daemon):
    then = browser.control.run("Date.now()") - 91 * DAY_MS
    old = f"{STARS}?utm_source=letter"
    browser.send("importVisits", {"visits": [{"url": old, "title": "Stars", "time": then}]})
    browser.control.run("(url) => chrome.history.addUrl({ url })", old)
    browser.visit(STARS, story("Stars"))
    browser.visit(DAL, DAL_HTML)
    delete_from_history(browser, old)
    delete_from_history(browser, DAL)
    until(lambda: DAL not in daemon.stored())
    assert daemon.stored()[STARS]["visits"] == 2


def test_a_deletion_waits_for_the_daemon(browser, daemon):
    browser.visit(DAL, DAL_HTML)
    daemon.stop()
    delete_from_history(browser, DAL)
    browser.control.wait("chrome.alarms.get('deliver')")
    daemon.start()
    browser.send("refresh")
    assert daemon.stored() == {}


@pytest.mark.both_browsers
def test_clearing_all_history_asks_once(browser, daemon):
    browser.visit(DAL, DAL_HTML)
    browser.control.run("chrome.history.deleteAll()")
    question = browser.tab_at("history-cleared.html")
    assert DAL in daemon.stored()
    question.click("#remove")
    question.see("being removed")
    assert daemon.stored() == {}
    question.close()

    browser.visit(STARS, story("Stars"))
    browser.control.run("chrome.history.deleteAll()")
    until(lambda: daemon.stored() == {})
    assert not any("history-cleared" in tab.run("location.href") for tab in browser.tabs())


def test_the_library_can_be_kept_when_history_is_cleared(browser, daemon):
    browser.visit(DAL, DAL_HTML)
    browser.control.run("chrome.history.deleteAll()")
    question = browser.tab_at("history-cleared.html")
    question.click("#keep")
    question.see("stays as it is")
    assert daemon.stored()[DAL]["visits"] == 1


@pytest.mark.both_browsers
def test_history_is_imported_on_request_under_the_same_exclusions(daemon, unpaired):
    browser = unpaired
    for url in (DAL, STARS, "http://mail.example.org/quokka", "http://news.example.org/search?q=quokka"):
        browser.control.run("(url) => chrome.history.addUrl({ url })", url)
    browser.pair(daemon)
    welcome = browser.open("welcome/welcome.html")
    welcome.click("#import-history")
    welcome.see("Imported 2 pages")
    assert set(daemon.stored()) == {DAL, STARS}
    assert "quokka" not in daemon.received
    assert not [url for url in browser.web.requests if url in (DAL, STARS)]
    welcome.click("#import-history")
    welcome.see("Imported 0 pages")
