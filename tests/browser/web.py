"""The whole web, as the test browsers see it: a proxy on loopback that answers for every host and forwards nothing."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Web:
    def __init__(self) -> None:
        self.pages: dict[str, tuple[int, Mapping[str, str], bytes]] = {}
        self.requests: list[str] = []
        web = self

        class Handler(BaseHTTPRequestHandler):
            timeout = 60

            def do_GET(self) -> None:
                # A browser names the whole address to its proxy, and only the path to a loopback server.
                url = f"http://{self.headers['Host']}{self.path}" if self.path.startswith("/") else self.path
                web.requests.append(url)
                status, headers, body = web.pages.get(url, (404, {"Content-Type": "text/plain"}, b"Not found"))
                with suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in {**headers, "Content-Length": str(len(body))}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, format: str, *args: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = False
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def serve(self, url: str, body: str | bytes, *, status: int = 200, headers: Mapping[str, str] | None = None) -> str:
        """Put a page at an `http://` address, and give that address back."""
        content = body.encode(errors="replace") if isinstance(body, str) else body
        self.pages[url] = (status, {"Content-Type": "text/html; charset=utf-8", **(headers or {})}, content)
        return url

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
