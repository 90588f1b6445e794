from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, conclude
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result


@click.command(short_help="Run the C against the vectors.")
@options.paths
@options.compilers
@options.scenes
@click.option(
    "--log",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Build nothing: judge what an exported test printed, such as a serial log.",
)
@options.json_file
@options.junit_file
@options.name
def test(
    paths: list[Path],
    compilers: list[str],
    scenes: list[str],
    log: Path | None,
    json_file: Path | None,
    junit_file: Path | None,
    name: str | None,
) -> None:
    """Check the stamps, build the C against the committed header, and run scenes and properties."""
    if log and compilers:
        raise click.UsageError("--log judges a run that is over, so it takes no --cc.")
    if log:
        from golden_guard.commands.log import TOOLCHAIN, judge_log

        result = attempt(lambda: judge_log(find_configs(paths), log, scenes), name or TOOLCHAIN)
        conclude(result, json_file, junit_file)
    from golden_guard.commands.test import test as operation

    result = attempt(lambda: operation(find_configs(paths), compilers, scenes))
    conclude(named(result, name, compilers), json_file, junit_file)


def named(result: Result, name: str | None, compilers: Sequence[str]) -> Result:
    """A leg has a name even where no config could say what its toolchains are."""
    from golden_guard.native.toolchain import chosen, leg_name

    return replace(result, name=name or result.name or leg_name(chosen(compilers)))
