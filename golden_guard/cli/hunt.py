from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, conclude
from golden_guard.cli.test import named
from golden_guard.config.discovery import find_configs


@click.command(short_help="Search for inputs on which Python and C disagree.")
@options.paths
@options.one_compiler
@click.option(
    "--seconds",
    metavar="N",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=10,
    show_default=True,
    help="How long to search, for each twin.",
)
@options.save
@options.json_file
@options.junit_file
@options.name
def hunt(
    paths: list[Path],
    compiler: str | None,
    seconds: float,
    save: Path | None,
    json_file: Path | None,
    junit_file: Path | None,
    name: str | None,
) -> None:
    """Run both sides on inputs that lean on the edges, and shrink each disagreement to a scene."""
    from golden_guard.commands.hunt import hunt as operation

    if seconds != seconds:
        raise click.BadParameter("expected a number.", param_hint="--seconds")
    compilers = [compiler] if compiler else []
    result = attempt(lambda: operation(find_configs(paths), compilers, seconds, save))
    conclude(named(result, name, compilers), json_file, junit_file)
