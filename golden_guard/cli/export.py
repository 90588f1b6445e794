from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result
from golden_guard.support import shell, words


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.argument("paths", nargs=-1, metavar="[PATH]", type=click.Path(path_type=Path))
@options.scenes
@concluded
def export(folder: Path, paths: list[Path], scenes: list[str]) -> Result:
    """Write one twin's test to DIR, for a board or another build system.

    `make run` there prints the verdict with no Python.
    """
    from golden_guard.commands.export import export as operation

    exported = words.count(operation(find_configs(paths), folder, scenes), "scene")
    command = f"make -C {shell.quote(str(folder))} run"
    return Result(notes=(f"Exported {exported}. To run the test: {command}",))
