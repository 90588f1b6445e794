from __future__ import annotations

from pathlib import Path

import click

from golden_guard.analysis import interpreters
from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result

MOST_INPUTS = 20_000


@click.command()
@options.paths
@options.one_compiler
@options.save
@options.shard
@click.option(
    "--inputs",
    metavar="N",
    type=click.IntRange(1, MOST_INPUTS),
    help="Inputs to try on the survivors. Default: 100 to 500, by the work that each takes.",
)
@options.result_files
@concluded
def prove(
    paths: list[Path],
    compilers: list[str],
    save: Path | None,
    shard: tuple[int, int],
    inputs: int | None,
) -> Result:
    """Run scenes and properties on mutants of the C, and search for inputs that show the rest."""
    configs = find_configs(paths)
    with interpreters.of_the_first(configs) as early:
        from golden_guard.commands.prove import prove as operation

        return operation(configs, compilers, shard, inputs, save, early)
