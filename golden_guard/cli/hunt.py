from __future__ import annotations

from pathlib import Path

import click

from golden_guard.analysis import interpreters
from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result


@click.command()
@options.paths
@options.one_compiler
@click.option(
    "--seconds",
    metavar="N",
    type=options.Seconds(0, 86_400, min_open=True),
    default=10,
    help="How long to search, for each twin. Default: 10.",
)
@options.save
@options.result_files
@concluded
def hunt(paths: list[Path], compilers: list[str], seconds: float, save: Path | None) -> Result:
    """Run both sides on generated inputs, and shrink each disagreement to a scene."""
    configs = find_configs(paths)
    with interpreters.of_the_first(configs) as early:
        from golden_guard.commands.hunt import hunt as operation

        return operation(configs, compilers, seconds, save, early)
