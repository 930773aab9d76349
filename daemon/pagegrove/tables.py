"""The tab-separated data files that ship with the package."""

from importlib.resources.abc import Traversable


def read_table(file: Traversable) -> list[list[str]]:
    """The rows below the header. Lines that start with "#" are comments."""
    lines = [line for line in file.read_text("utf-8").split("\n") if line and not line.startswith("#")]
    return [line.split("\t") for line in lines[1:]]
