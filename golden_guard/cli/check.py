from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, conclude
from golden_guard.twin.discovery import find_configs


@click.command(short_help="Check that the vectors are fresh.")
@options.paths
@click.option("--stamps", is_flag=True, help="Compare digests only, and run none of your code.")
@options.json_file
@options.name
def check(paths: list[Path], stamps: bool, json_file: Path | None, name: str | None) -> None:
    """Check that the vectors are what the Python gives today. Writes none of your files."""
    if stamps:
        from golden_guard.operations.stamps import check_stamps as operation
    else:
        from golden_guard.operations.check import check as operation
    conclude(attempt(lambda: operation(find_configs(paths)), name or "check"), json_file)
