"""Where the profile lives."""

import os
from pathlib import Path

from platformdirs import user_data_path

from pagegrove.errors import PagegroveError


def profile_home(home: Path | str | None = None) -> Path:
    """The profile's folder, made if need be, and closed to other accounts."""
    folder = Path(home or os.environ.get("PAGEGROVE_HOME") or user_data_path("pagegrove", appauthor=False)).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A sticky folder such as /tmp is everyone's; there the files' own modes have to do.
        if (mode := folder.stat().st_mode) & 0o077 and not mode & 0o1000:
            folder.chmod(0o700)
    except OSError as error:
        raise PagegroveError(
            f"Cannot use {folder} for the profile: {error.strerror}. Set PAGEGROVE_HOME to a folder of your own."
        ) from error
    return folder.absolute()
