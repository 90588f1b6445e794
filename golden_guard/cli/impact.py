from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result


@click.command()
@options.paths
@options.one_compiler
@click.option(
    "--base", metavar="REV", help="Compare this commit's Python with today's, and build no C."
)
@options.save
@options.shard
@options.html_file
@options.result_files
@concluded
def impact(
    paths: list[Path],
    compilers: list[str],
    base: str | None,
    save: Path | None,
    shard: tuple[int, int],
) -> Result:
    """Run the Python and the C on every window of the config's `data`, and freeze nothing."""
    if base is not None and (compilers or save):
        option = "--cc" if compilers else "--save"
        raise click.UsageError(f"`--base` runs no C, so it takes no `{option}`.")
    from golden_guard.commands.impact import impact as operation

    return operation(find_configs(paths), compilers, base, save, shard)
