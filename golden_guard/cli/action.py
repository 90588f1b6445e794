"""The steps of action.yml. They take its inputs from the environment, and are no public API."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

import click

from golden_guard import words
from golden_guard.cli import report, run
from golden_guard.cli.outcome import attempt, saved, say
from golden_guard.findings import Exit
from golden_guard.git import work_tree
from golden_guard.github import annotations as marks
from golden_guard.github import base, workflow
from golden_guard.github.comment import Writer
from golden_guard.github.event import Event
from golden_guard.github.inputs import Inputs
from golden_guard.report import json_result, junit, markdown, terminal
from golden_guard.result import Result, merge

_VERDICTS = {
    Exit.WRONG: "checked and wrong",
    Exit.USAGE: "bad usage or config",
    Exit.UNCHECKED: "could not check",
}
_NO_BASE = (
    "The base commit is not in this checkout, so what the pull request does to the vectors is"
    " not shown. Give actions/checkout `fetch-depth: 2`."
)


@click.group(hidden=True)
def action() -> None:
    pass


@action.command()
@click.argument("folder", type=click.Path(path_type=Path))
def judge(folder: Path) -> None:
    """Succeeds whatever the verdict, so that the steps after it run. Never sees the token."""

    def work() -> Result:
        inputs = Inputs.read(event := Event.read())
        workflow.set_outputs(
            {"artifact": inputs.artifact, "comment": inputs.comment, "mode": inputs.mode}
        )
        with workflow.out_of_reach():
            return _merged(folder, inputs) if inputs.mode == "report" else _tested(inputs, event)

    paths = {"result": folder / "result.json", "junit": folder / "junit.xml"}
    result = saved(attempt(work), paths["junit"], junit.render)
    result = saved(result, paths["result"], json_result.render)
    say(terminal.render(result))
    scenes = "\n".join(map(words.printable, result.failed_scenes))
    outputs = {"ok": str(result.exit is Exit.OK).lower(), "failed-scenes": scenes}
    workflow.set_outputs(outputs | {name: str(path) for name, path in paths.items()})


def _merged(folder: Path, inputs: Inputs) -> Result:
    from golden_guard.operations.report import report as operation

    (folder / "legs").mkdir(exist_ok=True)
    return attempt(lambda: operation([folder / "legs"], inputs.expect), "report")


def _tested(inputs: Inputs, event: Event) -> Result:
    # First, since the user's code may write to the checkout. A verdict must need no base.
    changes = attempt(lambda: _changes(inputs, event))
    broken = (f for f in changes.findings if f.kind.exit is Exit.UNCHECKED)
    notes = tuple(f"The vectors could not be compared with the base's: {f.message}" for f in broken)
    notes += changes.notes if not changes.diffs else ()
    tested = run.result_of(inputs.paths, inputs.compilers, inputs.name)
    merged = merge([tested, Result(notes=notes, diffs=changes.diffs)])
    return replace(merged, name=inputs.name or "/".join([*inputs.matrix, tested.name]))


def _changes(inputs: Inputs, event: Event) -> Result:
    from golden_guard.operations.diff import diff

    root = work_tree.top_level((inputs.paths[0] if inputs.paths else Path()).resolve())
    if root and (commit := base.commit(event, root)):
        return diff(inputs.paths, commit)
    return Result(notes=(_NO_BASE,) if event.name == "pull_request" else ())


@action.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--comment", default="false", envvar="GOLDEN_GUARD_COMMENT")
@click.option("--writer", default="", envvar="GOLDEN_GUARD_WRITER")
@click.option("--mode", default="run", envvar="GOLDEN_GUARD_MODE")
def publish(path: Path, comment: str, writer: str, mode: str) -> None:
    """Runs none of the user's code, and exits with the verdict."""
    from golden_guard.operations.result_file import read

    result, event = attempt(lambda: read(path)), Event.read()
    workflow.add_summary(markdown.render(result))
    for command in marks.commands(result):
        click.echo(command)
    if comment != "false" and (event.pull_request or event.follows_a_pull_request):
        report.post_comment(result, Writer(writer, comment == "always", mode == "report"), event)
    if result.exit is not Exit.OK:
        say(f"golden-guard: {_VERDICTS[result.exit]}. The log above and the job summary say why.")
    sys.exit(result.exit)
