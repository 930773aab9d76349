"""The one front door: the server and the commands call a `Library`, and hold no logic of their own."""

from pagegrove.library.door import Library

__all__ = ["Library"]
