"""`pagegrove search`"""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from pagegrove.cli.opening import json_option, open_library
from pagegrove.cli.terminal import count, echo_json, local_day, plain, warn


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("terms", metavar="[QUERY]...", nargs=-1)
@click.option("--limit", type=click.IntRange(0, 10**9), default=20, metavar="N", help="Show this many. Default: 20.")
@click.option("--offset", type=click.IntRange(0, 10**9), default=0, metavar="N", help="Skip this many.")
@json_option
@click.pass_context
def command(context: click.Context, terms: tuple[str, ...], limit: int, offset: int, as_json: bool) -> None:
    """Find stored pages by words and by meaning. With no query, the newest come first.

    \b
    Narrow with genre: subject: tag: site: after: before: and is:bookmarked; - leaves out.
        pagegrove search genre:recipe lentils after:2026-11 -site:example.org
    """
    if terms == ("-h",):
        click.echo(context.get_help())
        return
    if unknown := [term for term in terms if term.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    with open_library() as library:
        found = library.search.find(query_of(terms), limit, offset)
    if as_json:
        echo_json(found)
    else:
        echo_found(found)


def query_of(terms: Sequence[str]) -> str:
    """One query from the shell's words, with the quotes put back that the shell took from subject:"Food & Drink"."""
    if len(terms) == 1 and not terms[0].startswith(("subject:", "tag:")):
        return terms[0]
    return " ".join(map(_requoted, terms))


def _requoted(term: str) -> str:
    if " " not in term or '"' in term or term.count(":") > 1:
        return term
    field, colon, value = term.rpartition(":")
    return term if " " in field else f'{field}{colon}"{value}"'


def echo_found(found: Mapping[str, Any]) -> None:
    width = max((len(str(page["id"])) for page in found["pages"]), default=0)
    for page in found["pages"]:
        labels = filter(None, (" > ".join(page["subject"]), page["genre"], local_day(page["last_seen"])))
        click.echo(f"{page['id']:>{width}}  {click.style(plain(page['title'] or page['site']), bold=True)}")
        for line in (page["url"], " | ".join(labels)):
            click.echo(f"{'':{width}}  {plain(line)}")
    shown, total = len(found["pages"]), found["total"]
    warn(f"{shown:,} of {count(total, 'page')}." if shown < total else f"{count(total, 'page')}.")
