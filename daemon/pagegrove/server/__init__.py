"""The daemon's HTTP interface. See docs/api.md."""

HOST = "127.0.0.1"
DEFAULT_PORT = 7465
