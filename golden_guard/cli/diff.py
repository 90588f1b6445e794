from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.results.result import Result


@click.command()
@options.paths
@click.option("--base", metavar="REV", help="The commit to compare with. Default: HEAD.")
@options.json_file
@concluded
def diff(paths: list[Path], base: str | None) -> Result:
    """Show which frozen values, scenes, checks and twins differ from those of a commit.

    It compares the vectors on disk as they stand, and runs none of your code.
    """
    from golden_guard.commands.diff import diff as operation

    return operation(paths, base)
