"""The steps of action.yml. They take its inputs from the environment, and are no public API."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from golden_guard.cli import report, run
from golden_guard.cli.outcome import attempt, saved, say
from golden_guard.findings import Exit
from golden_guard.github import event, workflow
from golden_guard.github.inputs import Inputs
from golden_guard.report import json_result, markdown, terminal
from golden_guard.result import Result

_VERDICTS = {
    Exit.WRONG: "checked and wrong",
    Exit.USAGE: "bad usage or config",
    Exit.UNCHECKED: "could not check",
}


@click.group(hidden=True)
def action() -> None:
    pass


@action.command()
@click.argument("folder", type=click.Path(path_type=Path))
def judge(folder: Path) -> None:
    """Succeeds whatever the verdict, so that the steps after it run. Never sees the token."""
    from golden_guard.operations.report import report as merged

    def work() -> Result:
        inputs = Inputs.read()
        workflow.set_outputs({"artifact": inputs.artifact, "comment": _flag(inputs.comments)})
        if inputs.mode == "report":
            (folder / "legs").mkdir(exist_ok=True)
            return attempt(lambda: merged([folder / "legs"], inputs.expect), "report")
        return run.result_of(inputs.paths, inputs.compilers, inputs.name)

    path = folder / "result.json"
    result = saved(attempt(work), path, json_result.render)
    say(terminal.render(result))
    ok, scenes = _flag(result.exit is Exit.OK), "\n".join(result.failed_scenes)
    workflow.set_outputs({"ok": ok, "failed-scenes": scenes, "result": str(path)})


@action.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--comment", type=bool, default=False, envvar="GOLDEN_GUARD_COMMENT")
def publish(path: Path, comment: bool) -> None:
    """Runs none of the user's code, and exits with the verdict."""
    from golden_guard.operations.report import read

    result = attempt(lambda: read(path))
    workflow.add_summary(markdown.render(result))
    if comment and event.pull_request_number():
        report.post_comment(result)
    if result.exit is not Exit.OK:
        say(f"golden-guard: {_VERDICTS[result.exit]}. The log above and the job summary say why.")
    sys.exit(result.exit)


def _flag(value: bool) -> str:
    return str(value).lower()
