"""`pagegrove backup`"""

import time
from pathlib import Path

import click

from pagegrove.cli.opening import open_library
from pagegrove.cli.terminal import plain
from pagegrove.errors import BadInputError


@click.command()
@click.argument("target", metavar="[FILE-OR-FOLDER]", type=click.Path(path_type=Path), default=".")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(target: Path, force: bool) -> None:
    """Copy pages, tree, corrections, filters and settings to one file, even while the daemon runs.

    The file holds your browsing, unencrypted, and no token or pairing.
    """
    if target.is_dir():
        target /= time.strftime("pagegrove-%Y%m%d-%H%M%S.sqlite")
    if target.exists() and not force:
        raise BadInputError(f"{target} exists. Choose another name, or pass --force to replace it.")
    with open_library() as library:
        library.backup(target)
    click.echo(f"Backed up to {plain(target)}")
