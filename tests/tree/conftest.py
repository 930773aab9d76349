import pytest

from pagegrove.library import Library


@pytest.fixture
def library(home):
    with Library.open(home) as opened:
        yield opened
