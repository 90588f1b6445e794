from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from golden_guard.cli.outcome import attempt, conclude, say
from golden_guard.init import origin
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.files import display_path

if TYPE_CHECKING:
    from golden_guard.commands.init import Adoption


def _repository(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    name = value and (origin.on_github(value) or value)
    if name is not None and not origin.NAME.fullmatch(name):
        raise click.BadParameter("expected OWNER/NAME, as on GitHub.")
    return name


@click.command(short_help="Write a config, the hook entry and a workflow for your code.")
@click.option(
    "--reference", metavar="FILE:FUNCTION", help="The Python function. Default: the likeliest."
)
@click.option(
    "--c",
    "c_files",
    multiple=True,
    metavar="FILE[:FUNCTION]",
    help="A C or C++ source or header; may be repeated. Default: the likeliest.",
)
@click.option(
    "--repository",
    metavar="OWNER/NAME",
    callback=_repository,
    help="Where golden-guard is on GitHub. Default: where it was installed from.",
)
def init(reference: str | None, c_files: list[str], repository: str | None) -> None:
    """Find a Python function and its C counterpart, and write their config in this folder.

    It reads the C and runs the Python. It overwrites nothing, and marks with TODO what it cannot
    tell.
    """
    from golden_guard.commands.init import init as operation

    def work() -> Result:
        say("\n".join(map(words.printable, _lines(operation(reference, c_files, repository)))))
        return Result()

    conclude(attempt(work))


def _lines(adoption: Adoption) -> Iterator[str]:
    yield f"The twin is {adoption.twins}."
    yield f"Wrote {words.listed(map(display_path, adoption.created))}."
    yield from (f"Added the hook to {display_path(path)}." for path in adoption.extended)
    yield from adoption.notes
    if adoption.marks:
        yield "Left for you:"
        yield from (f"  {mark.file}:{mark.line}: {mark.message}" for mark in adoption.marks)
    yield "Then:" if adoption.marks else "Next:"
    yield from (f"  {adoption.layout.command(command)}" for command in ("update", "run"))
    yield "  pre-commit install -t pre-commit -t pre-merge-commit -t pre-push"
