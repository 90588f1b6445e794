"""What several commands take."""

from __future__ import annotations

from pathlib import Path

import click

paths = click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(path_type=Path))

compilers = click.option(
    "--cc",
    "compilers",
    multiple=True,
    metavar="NAME",
    help="A compiler command; may be repeated. Default: $CC, else cc.",
)

json_file = click.option(
    "--json",
    "json_file",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the result to FILE, as JSON.",
)

name = click.option(
    "--name",
    metavar="NAME",
    help="Which leg of a matrix this is, for `report`. Default: its compilers, else the command.",
)
