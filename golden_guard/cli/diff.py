from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, conclude


@click.command(short_help="Show how the vectors differ from a commit's.")
@options.paths
@click.option("--base", metavar="REV", help="The commit to compare with. Default: HEAD.")
@options.json_file
def diff(paths: list[Path], base: str | None, json_file: Path | None) -> None:
    """Show which frozen values, scenes, checks and twins differ from those of a commit.

    It compares the vectors on disk as they stand, and runs none of your code.
    """
    from golden_guard.commands.diff import diff as operation

    conclude(attempt(lambda: operation(paths, base), "diff"), json_file)
