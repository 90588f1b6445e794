from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, concluded
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result


@click.command()
@options.paths
@options.compilers
@options.scenes
@click.option(
    "--log",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Build nothing: judge what an exported test printed, such as a serial log.",
)
@click.option(
    "--dump",
    metavar="FILE",
    type=options.ViewFile(r"(?s)PK\x03\x04.{26}golden-guard\.npy"),
    help="Also write the inputs, both sides' values and the bounds to FILE, as NumPy's NPZ.",
)
@options.html_file
@options.result_files
@concluded
def test(
    paths: list[Path], compilers: list[str], scenes: list[str], log: Path | None, dump: Path | None
) -> Result:
    """Check the stamps, build the C against the committed header, and run scenes and properties."""
    if log and (compilers or dump):
        option = "--cc" if compilers else "--dump"
        raise click.UsageError(f"`--log` judges a run that is over, so it takes no `{option}`.")
    if log:
        from golden_guard.commands.log import TOOLCHAIN, judge_log

        return attempt(lambda: judge_log(find_configs(paths), log, scenes), name=TOOLCHAIN)
    from golden_guard.commands.test import test as operation

    return operation(find_configs(paths), compilers, scenes, dump)
