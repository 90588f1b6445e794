"""How every command ends: one error handler, one way to print, one exit."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import click

from golden_guard.cli import streams
from golden_guard.github import workflow
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Exit, Finding, Kind, Place
from golden_guard.views import json_result, terminal


def attempt(work: Callable[[], Result], name: str = "") -> Result:
    """Whatever happens, there is a result: a leg that leaves none cannot be explained."""
    try:
        result = work()
        return replace(result, name=name or result.name)
    except FindingsError as error:
        return Result(name, error.findings)
    except click.Abort:
        raise
    except OSError as error:
        about = f"{error.filename}: " if error.filename else ""
        finding = Finding(Kind.COULD_NOT_CHECK, f"{about}{error.strerror or error}.")
    except Exception:
        import traceback

        fact = "golden-guard failed, through a fault of its own."
        detail = words.last_lines(traceback.format_exc(), 30)
        finding = Finding(Kind.COULD_NOT_CHECK, fact, "Please report it.", detail=detail)
    return Result(name, (finding,))


def say(text: str) -> None:
    if text:
        click.echo(workflow.inert(text) if workflow.is_running() else text)


def raise_if_unseen() -> None:
    """End the command if what it has said was lost. `main` tells the user why."""
    if streams.write_error(sys.stdout):
        sys.exit(Exit.UNCHECKED)


def warn(message: str) -> None:
    if workflow.is_running():
        click.echo(workflow.command("warning", message))
    else:
        click.echo(f"warning: {message}", err=True)


def saved(result: Result, path: Path | None, render: Callable[[Result], str]) -> Result:
    """The result, with one more finding if its view cannot be written."""
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(render(result), encoding="utf-8")
    except OSError as error:
        fact = f"cannot be written: {error.strerror}."
        finding = Place(display_path(path or Path())).finding(fact, kind=Kind.COULD_NOT_CHECK)
        return replace(result, findings=(*result.findings, finding))
    return result


def conclude(
    result: Result, json_file: Path | None = None, junit_file: Path | None = None
) -> NoReturn:
    if junit_file:
        from golden_guard.views import junit

        result = saved(result, junit_file, junit.render)
    result = saved(result, json_file, json_result.render)
    say(terminal.render(result))
    sys.exit(result.exit)
