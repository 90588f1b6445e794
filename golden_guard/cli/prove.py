from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result
from golden_guard.support import words

MOST_INPUTS = 20_000


def _shard(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int]:
    if shard := words.fraction(text):
        return shard
    raise click.BadParameter("expected K/N with K from 1 to N, such as 2/4.")


@click.command(short_help="Break the C on purpose, and show what the scenes miss.")
@options.paths
@options.one_compiler
@options.save
@click.option(
    "--shard", metavar="K/N", default="1/1", callback=_shard, help="Only the K-th of N shares."
)
@click.option(
    "--inputs",
    metavar="N",
    type=click.IntRange(1, MOST_INPUTS),
    help="Inputs to try on uncaught mutants. Default: 100 to 500, by the work that each takes.",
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
    from golden_guard.commands.prove import prove as operation

    return operation(find_configs(paths), compilers, shard=shard, inputs=inputs, save=save)
