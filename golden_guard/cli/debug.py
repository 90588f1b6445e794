from __future__ import annotations

import os
from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.git.command import environment_for_user_code
from golden_guard.results.result import Result
from golden_guard.support import system, words


@click.command()
@options.paths
@options.one_compiler
@click.option("--scene", metavar="ID", required=True, help="The scene to run.")
@click.option("--print", "only_print", is_flag=True, help="Print the command, and start nothing.")
@concluded
def debug(paths: list[Path], compilers: list[str], scene: str, only_print: bool) -> Result:
    """Build the C with symbols and no optimisation, and start a debugger on one scene.

    It stops in the first of your functions that `c.call` reaches.
    """
    from golden_guard.commands.debug import debug as operation

    launch, verdict = operation(find_configs(paths), compilers, scene)
    click.echo(words.printable(verdict), err=True)
    if not only_print:
        # The debugger takes this process's place, so the terminal and Ctrl-C are its own.
        environment = {**environment_for_user_code(), **launch.environment}
        system.hand_over(launch.command, launch.folder, environment)
    click.echo(os.fsencode(launch.for_a_shell))
    return Result()
