"""A small client of WebDriver BiDi, the one protocol that both Chromium and Firefox speak."""

import itertools
import json
from contextlib import ExitStack
from typing import Any

from websockets.sync.client import connect

from tests.daemon import PATIENCE_SECONDS


class BrowserError(Exception):
    """The browser refused a command, or a script threw."""


class Session:
    def __init__(self, url: str) -> None:
        self._open = ExitStack()
        self._socket = self._open.enter_context(
            connect(url, max_size=None, proxy=None, ping_interval=None, open_timeout=PATIENCE_SECONDS)
        )
        self._ids = itertools.count(1)
        self.events: list[dict[str, Any]] = []

    def send(self, method: str, /, **params: Any) -> Any:
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_SECONDS))).get("id") != number:
            if message["type"] == "event":
                self.events.append(message)
        if message["type"] == "error":
            raise BrowserError(f"{method}: {message['error']}: {message['message']}")
        return message["result"]

    def close(self) -> None:
        self._open.close()
