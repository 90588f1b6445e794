from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from golden_guard.analysis.explanation import SECONDS
from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result
from golden_guard.support.files import display_path
from golden_guard.support.findings import Exit


@click.command()
@options.paths
@options.compilers
@options.scenes
@click.option(
    "--seconds",
    metavar="N",
    type=options.Seconds(0, 86_400, min_open=True),
    default=SECONDS,
    help=f"The most that the search may take, for all twins together. Default: {SECONDS}.",
)
@click.option(
    "--patch",
    metavar="FILE",
    type=options.ViewFile(r"--- a/.*\n\+\+\+ b/"),
    help="Write the fixes that were found to FILE, for `git apply`.",
)
@options.html_file
@options.result_files
@concluded
def explain(
    paths: list[Path], compilers: list[str], scenes: list[str], seconds: float, patch: Path | None
) -> Result:
    """Run `test`, and if it fails, edit copies of both sides until they agree."""
    from golden_guard.commands.explain import explain as operation

    result = operation(find_configs(paths), compilers, scenes, seconds)
    if patch:
        diffs = dict.fromkeys(each.c_fix.diff for each in result.explanations if each.c_fix)
        patch.parent.mkdir(parents=True, exist_ok=True)
        patch.write_bytes("".join(diffs).encode(errors="surrogateescape"))
        if not (diffs or result.exit is Exit.OK):
            note = f"No fix was found, so {display_path(patch.absolute())} is empty."
            result = replace(result, notes=(*result.notes, note))
    return result
