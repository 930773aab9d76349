"""`pagegrove extension`"""

import click

from pagegrove.installation import extension_folder


@click.command()
@click.option("--path", "only_path", is_flag=True, help="Print only the folder to load.")
def command(only_path: bool) -> None:
    """Show how to load the extension in a browser."""
    if only_path:
        click.echo(extension_folder())
        return
    echo_loading_steps()
    click.echo("\nThen run `pagegrove serve`, and `pagegrove pair` for the code that the extension asks for.")


def echo_loading_steps() -> None:
    click.echo("Load the extension from this folder:\n")
    click.secho(f"    {extension_folder()}\n", bold=True)
    click.echo(
        "  Chrome, Edge, Brave  Open chrome://extensions, turn on Developer mode,\n"
        "                       press Load unpacked and choose the folder.\n"
        "  Firefox              Open about:debugging#/runtime/this-firefox, press\n"
        "                       Load Temporary Add-on and choose its manifest.json."
    )
