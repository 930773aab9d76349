"""`pagegrove token`"""

import click

from pagegrove.cli.opening import open_clients


@click.command()
@click.option("--renew", is_flag=True, help="Make a new token. The old one stops working at once.")
def command(renew: bool) -> None:
    """Print the token that scripts send to the daemon, as `Authorization: Bearer TOKEN`."""
    click.echo(open_clients().token(renew=renew))
