"""Where the files that are not Python are: inside the package once installed, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def extension_folder() -> Path:
    return _shipped("extension")


def service_template(name: str) -> Path:
    return _shipped("packaging") / "service" / name


def _shipped(folder: str) -> Path:
    return PACKAGE / folder if (PACKAGE / folder).is_dir() else PACKAGE.parents[1] / folder
