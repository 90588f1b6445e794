"""The arguments and options that several commands take."""

from __future__ import annotations

import importlib.util
import math
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from golden_guard.support import shell, words
from golden_guard.views import json_result


class ViewFile(click.Path):
    """A file to write a view to. It may replace an earlier such view, and nothing else."""

    def __init__(self, opening: str) -> None:
        super().__init__(dir_okay=False, path_type=Path)
        self._opening = opening

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        super().convert(value, param, ctx)
        if value == "-":
            self.fail("expected the name of a file.", param, ctx)
        if os.path.isfile(value):
            with open(value, encoding="latin-1", newline="") as file:
                start = file.read(200)
            if start.strip() and not re.match(self._opening, start):
                fact = f"{words.printable(str(value))} holds something else, which would be lost."
                self.fail(f"{fact} Name a new file to write to.", param, ctx)
        return Path(value)


class PageFile(ViewFile):
    """A file for the HTML page, which is refused before any work if it could not be drawn."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if importlib.util.find_spec("matplotlib") is None:
            install = shell.join([sys.executable, "-m", "pip", "install", "matplotlib"])
            fact = "the page needs matplotlib, which is golden-guard's extra `html`."
            self.fail(f"{fact} To install it, run: {install}", param, ctx)
        return super().convert(value, param, ctx)


class Seconds(click.FloatRange):
    """A time within a range. click's own range lets NaN through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail("expected a number.", param, ctx)
        return seconds


def _shard(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int]:
    if shard := words.fraction(text):
        return shard
    raise click.BadParameter("expected K/N with K from 1 to N, such as 2/4.")


def _at_most_one(_context: click.Context, _option: click.Parameter, names: list[str]) -> list[str]:
    if len(names) > 1:
        raise click.BadParameter("this command takes one toolchain. Run it once for each.")
    return [name for name in names if name]


paths = click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(path_type=Path))

compilers = click.option(
    "--cc",
    "compilers",
    multiple=True,
    metavar="NAME",
    help="A compiler command or a toolchain, such as cortex-m4f; may be repeated."
    " Default: the config's toolchains, else $CC, else cc.",
)

one_compiler = click.option(
    "--cc",
    "compilers",
    multiple=True,
    metavar="NAME",
    callback=_at_most_one,
    help="A compiler command or a toolchain that runs on this computer."
    " Default: the config's first such, else $CC, else cc.",
)

save = click.option(
    "--save",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add the inputs that were found to this YAML file of scenes, and it to the config.",
)

shard = click.option(
    "--shard", metavar="K/N", default="1/1", callback=_shard, help="Only the K-th of N shards."
)

scenes = click.option(
    "--scene", "scenes", multiple=True, metavar="ID", help="Only this scene; may be repeated."
)

json_file = click.option(
    "--json",
    "json_file",
    metavar="FILE",
    type=ViewFile(json_result.OPENING),
    help="Also write the result to FILE, as JSON.",
)

html_file = click.option(
    "--html",
    "html_file",
    metavar="FILE",
    type=PageFile(r'<!doctype html>\s*<meta name="generator" content="golden-guard">'),
    help="Also write the result to FILE, as one page with plots. It needs matplotlib.",
)

_junit_file = click.option(
    "--junit",
    "junit_file",
    metavar="FILE",
    type=ViewFile(r'<\?xml[^>]*>\s*<testsuites name="golden-guard"'),
    help="Also write the result to FILE, as JUnit XML.",
)

_name = click.option(
    "--name",
    metavar="NAME",
    default="",
    help="Which leg of a matrix this is, for `report`."
    " Default: its toolchains, `log` for a log, else the command.",
)


def result_files(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command --json, --junit and --name."""
    return json_file(_junit_file(_name(command)))
