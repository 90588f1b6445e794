from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, conclude
from golden_guard.twin.discovery import find_configs


@click.command(short_help="Run the C against the vectors.")
@options.paths
@options.compilers
@click.option("--scene", "scenes", multiple=True, metavar="ID", help="Only this; may be repeated.")
@options.json_file
@options.name
def test(
    paths: list[Path],
    compilers: list[str],
    scenes: list[str],
    json_file: Path | None,
    name: str | None,
) -> None:
    """Check the stamps, then build the C against the committed header and run every scene."""
    from golden_guard.native import toolchain
    from golden_guard.operations.test import test as operation

    chosen = toolchain.chosen(compilers)
    leg = name or toolchain.leg_name(chosen)
    conclude(attempt(lambda: operation(find_configs(paths), chosen, scenes), leg), json_file)
