import pytest

from tests.training.samples import pages, without, write_lines


@pytest.fixture
def labelled(tmp_path):
    """Pages with subjects only."""
    return write_lines(tmp_path / "labelled.jsonl", without("genre", pages()))


@pytest.fixture
def model(tmp_path):
    return tmp_path / "own.model"


@pytest.fixture
def classify(cli, tmp_path):
    def run(rows, *options):
        return cli("classify", "--jsonl", write_lines(tmp_path / "asked.jsonl", rows), *options).lines()

    return run
