"""`pagegrove completion`"""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command()
@click.argument("shell", type=click.Choice(list(SHELLS)))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script for tab completion. Add the line for your shell to its start-up file:

    \b
    ~/.bashrc                    eval "$(pagegrove completion bash)"
    ~/.zshrc                     eval "$(pagegrove completion zsh)"
    ~/.config/fish/config.fish   pagegrove completion fish | source
    """
    click.echo(SHELLS[shell](context.find_root().command, {}, "pagegrove", "_PAGEGROVE_COMPLETE").source())
