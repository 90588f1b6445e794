from __future__ import annotations

from collections.abc import Sequence

import click

from golden_guard.cli.options import Seconds
from golden_guard.cli.outcome import concluded, is_interactive, say
from golden_guard.init import origin
from golden_guard.results.result import Result
from golden_guard.support import words


def _repository(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    name = value and (origin.on_github(value) or value)
    if name is not None and not origin.NAME.fullmatch(name):
        raise click.BadParameter("expected OWNER/NAME, as on GitHub.")
    return name


def _ask(pairs: Sequence[str]) -> int | None:
    say("Several pairs may be twins:")
    say("\n".join(f"  {n}. {words.printable(pair)}" for n, pair in enumerate(pairs, 1)))
    numbers = click.IntRange(0, len(pairs))
    number = click.prompt("Which one? (Enter writes nothing)", 0, type=numbers, show_default=False)
    return int(number) - 1 if number else None


@click.command()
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
@click.option(
    "--seconds",
    type=Seconds(0, 3600),
    default=20,
    metavar="N",
    help="The most that the search for scenes may take. 0 leaves it out. Default: 20.",
)
@concluded
def init(
    reference: str | None, c_files: list[str], repository: str | None, seconds: float
) -> Result:
    """Find a Python function and its C counterpart, and write their config in this folder.

    It tries calls of both sides, and then searches for scenes that fit them. It overwrites
    nothing, and marks with TODO what it cannot tell.
    """
    from golden_guard.commands.init import init as operation

    return operation(reference, c_files, repository, seconds, _ask if is_interactive() else None)
