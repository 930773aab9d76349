"""A log that cannot hold addresses or page text: a fault is told by its type and place, never by its message."""

import logging
import traceback

OWN_LOGGERS = "pagegrove"


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Libraries quote what they were given, as aiohttp does a malformed request line.
        message = record.getMessage() if record.name.startswith(OWN_LOGGERS) else f"{record.name} reported a fault."
        lines = [f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {message}"]
        if record.exc_info and (error := record.exc_info[1]):
            lines += [*(frame.rstrip() for frame in traceback.format_tb(error.__traceback__)), type(error).__name__]
        return "\n".join(lines)


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter())
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger(OWN_LOGGERS).setLevel(logging.INFO)
