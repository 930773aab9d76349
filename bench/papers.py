"""Our figures beside those of Choi and Yao's survey and of Choi and Peng, and on the genre and link corpora.

DATA is the folder that holds train/. The whole run takes about seven CPU minutes.
"""

import time
from pathlib import Path

import click

from bench.survey import genres, hierarchy, links, reuters
from bench.survey.corpora import Corpora

PARTS = {"reuters": reuters.run, "hierarchy": hierarchy.run, "genres": genres.run, "links": links.run}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(list(PARTS)), multiple=True)
@click.option("--every", type=click.IntRange(1), default=1, metavar="N", help="Use every Nth page, for a quick look.")
def main(data: Path, only: tuple[str, ...], every: int) -> None:
    corpora = Corpora(data / "train", every)
    for name in only or PARTS:
        started = time.process_time()
        PARTS[name](corpora)
        click.echo(f"({name}: {time.process_time() - started:.0f} CPU seconds)")


if __name__ == "__main__":
    main()
