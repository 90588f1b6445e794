from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, conclude
from golden_guard.cli.test import named
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result


@click.command(short_help="The main job: check, then test.")
@options.paths
@options.compilers
@options.json_file
@options.junit_file
@options.name
def run(
    paths: list[Path],
    compilers: list[str],
    json_file: Path | None,
    junit_file: Path | None,
    name: str | None,
) -> None:
    """Check that the vectors are fresh, then run the C against them."""
    conclude(result_of(paths, compilers, name), json_file, junit_file)


def result_of(paths: Sequence[Path], compilers: Sequence[str], name: str | None) -> Result:
    from golden_guard.commands.run import run as operation

    return named(attempt(lambda: operation(find_configs(paths), compilers)), name, compilers)
