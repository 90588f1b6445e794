from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, conclude
from golden_guard.cli.test import named
from golden_guard.config.discovery import find_configs


@click.command(short_help="Show noise, tolerance and smallest mistake side by side.")
@options.paths
@options.compilers
@options.json_file
@options.junit_file
@options.name
def calibrate(
    paths: list[Path],
    compilers: list[str],
    json_file: Path | None,
    junit_file: Path | None,
    name: str | None,
) -> None:
    """Measure the rounding noise and the mutants' effects, and suggest a tolerance."""
    from golden_guard.commands.calibrate import calibrate as operation

    result = attempt(lambda: operation(find_configs(paths), compilers))
    conclude(named(result, name, compilers), json_file, junit_file)
