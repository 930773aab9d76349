"""`pagegrove forget`"""

import sys
from datetime import datetime

import click

from pagegrove.cli.opening import find_page, open_library
from pagegrove.cli.terminal import count, warn


class Moment(click.ParamType):  # type: ignore[type-arg]
    name = "time"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            return datetime.fromisoformat(value).astimezone().isoformat()
        except (ValueError, OverflowError):
            self.fail(f"{value!r} is not a time such as 2026-11-05 or 2026-11-05T14:30.", param, ctx)


def confirm(question: str, yes: bool) -> None:
    if not yes and not sys.stdin.isatty():
        raise click.UsageError(f"{question} Pass --yes to say so.")
    if not yes:
        click.confirm(question, abort=True)


@click.command()
@click.argument("pages", metavar="[ID-OR-URL]...", nargs=-1)
@click.option("--site", help="Every page of this site and its subdomains.")
@click.option("--query", help="Every page that matches this search exactly.")
@click.option("--since", type=Moment(), help="What was visited from this local time on.")
@click.option("--until", type=Moment(), help="What was visited before this local time.")
@click.option("--everything", is_flag=True, help="Every page, and the tree that grew from them.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def command(
    pages: tuple[str, ...],
    site: str | None,
    query: str | None,
    since: str | None,
    until: str | None,
    everything: bool,
    yes: bool,
) -> None:
    """Erase pages from the profile and unlearn them. This cannot be undone."""
    if sum(map(bool, (pages, site, query, since or until, everything))) != 1:
        raise click.UsageError("Name pages, or give one of --site, --query, --since and --until, or --everything.")
    with open_library() as library:
        ids = library.search.ids(query) if query else [find_page(library, page) for page in pages]
        if everything:
            confirm("Erase every page and your tree for good?", yes)
        elif query and ids:
            confirm(f"Forget {count(len(ids), 'page')} for good?", yes)
        choice = {"query": query, "site": site, "since": since, "until": until, "everything": everything}
        gone = library.forget({"ids": ids} if pages else {key: value for key, value in choice.items() if value})
    click.echo(f"Forgot {count(gone['pages'], 'page')} and {count(gone['visits'], 'visit')}.")
    if not gone["purged"]:
        warn("Traces stay in the profile's file, which is busy or short of space, until the daemon can rewrite it.")
