"""Real browsers, started once for all these tests and reset between them.

A test runs in Chromium, and in Firefox too if it is marked with `both_browsers`.
"""

import pytest

from tests.browser.browser import Browser
from tests.browser.launch import LAUNCHERS
from tests.browser.tapped import TappedDaemon
from tests.browser.web import Web


def pytest_configure(config):
    config.addinivalue_line("markers", "both_browsers: run in Firefox as well as in Chromium")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_browsers"):
        metafunc.parametrize("unpaired", LAUNCHERS, indirect=True)


@pytest.fixture(scope="package")
def web():
    proxy = Web()
    yield proxy
    proxy.close()


@pytest.fixture(scope="package")
def running_browsers(web):
    """They end before their proxy, which waits for its connections to close."""
    running = {}
    yield running
    for browser in running.values():
        browser.kill()


@pytest.fixture
def daemon(home):
    with TappedDaemon(home) as running:
        yield running


@pytest.fixture
def unpaired(request, running_browsers, web, tmp_path_factory):
    """A browser as it is just after the extension was installed."""
    name = getattr(request, "param", "chromium")
    # Taken out while in use, so that a browser that cannot be reset does not fail the later tests too.
    browser = running_browsers.pop(name, None) or Browser(name, tmp_path_factory.mktemp(name), web)
    web.pages.clear()
    web.requests.clear()
    try:
        yield browser
        browser.reset()
    except BaseException:
        browser.kill()
        raise
    running_browsers[name] = browser


@pytest.fixture
def browser(daemon, unpaired):
    """A browser that has consent and is paired with `daemon`."""
    unpaired.pair(daemon)
    return unpaired
