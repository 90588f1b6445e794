from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result


@click.command()
@options.paths
@options.compilers
@click.option("--no-explain", is_flag=True, help="Do not search for the cause of a failure.")
@options.html_file
@options.result_files
@concluded
def run(paths: list[Path], compilers: list[str], no_explain: bool) -> Result:
    """Check that the vectors are fresh, run the C against them, and explain a failure."""
    from golden_guard.commands.run import run as operation

    return operation(find_configs(paths), compilers, explain=not no_explain)
