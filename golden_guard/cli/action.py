"""The steps of action.yml. They take its inputs from the environment, and are no public API."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click

from golden_guard.cli import action_impact
from golden_guard.cli.outcome import attempt, leg_name, saved, say, warn
from golden_guard.cli.report import post_comment
from golden_guard.config.discovery import find_configs
from golden_guard.github import annotations as github_annotations
from golden_guard.github import checkout, page, runner
from golden_guard.github.comment_parts import Writer
from golden_guard.github.event import Event
from golden_guard.github.inputs import ActionInputs
from golden_guard.github.safe_directory import trusting_the_workspace
from golden_guard.native.presets import choosing_with
from golden_guard.results.result import Result, merge
from golden_guard.support import words
from golden_guard.support.findings import Exit
from golden_guard.views import json_result, junit, markdown, terminal

_VERDICTS = {
    Exit.WRONG: "checked and wrong",
    Exit.USAGE: "bad usage or config",
    Exit.UNCHECKED: "could not check",
}
_LEG = "This leg of a matrix leaves the comment to a job with `mode: report`."


@click.group(hidden=True)
def action() -> None:
    pass


@action.command()
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
def judge(folder: Path) -> None:
    """Write the result to FOLDER, and succeed so that later steps run. It never sees the token."""

    def work() -> Result:
        event = Event.read(has_own_results=True)
        # Reading the inputs starts the compilers, which may be the project's scripts.
        with runner.out_of_reach():
            inputs = ActionInputs.read(event)
        # Before anything else can fail, so that a failure is still kept and commented on.
        runner.set_outputs(
            artifact=f"golden-guard-result-{inputs.artifact}",
            writer=inputs.step.id,
            comment=inputs.comment,
            mode=inputs.mode,
        )
        if inputs.leg is not None and inputs.comment == "false":
            say(_LEG)
        result = attempt(lambda: _judged(inputs, event, folder))
        if inputs.explain and result.exhibits:
            _or_warn("keep the values for the page", lambda: page.prepare(folder, result))
            runner.set_outputs(page_artifact=f"golden-guard-page-{inputs.artifact}")
        return replace(result, matrix=inputs.leg, step=inputs.step)

    json_file, junit_file = folder / "result.json", folder / "junit.xml"
    result = saved(attempt(work), junit_file, junit.render)
    result = saved(result, json_file, json_result.render)
    say(terminal.render(result))
    runner.set_outputs(
        ok="true" if result.exit is Exit.OK else "false",
        failed_scenes="\n".join(map(words.printable, result.failed_scenes)),
        result=str(json_file),
        junit=str(junit_file),
    )


def _judged(inputs: ActionInputs, event: Event, folder: Path) -> Result:
    with trusting_the_workspace():
        root = folder if inputs.mode == "report" else checkout.root_of(inputs.paths) or Path.cwd()
        runner.set_outputs(root=str(root))
        inputs = inputs.seen_from(root)
        with runner.out_of_reach(), checkout.inside(root):
            return _merged(inputs) if inputs.mode == "report" else _tested(inputs, event)


def _merged(inputs: ActionInputs) -> Result:
    from golden_guard.commands.report import report

    os.makedirs("artifacts", exist_ok=True)
    merged = attempt(lambda: report([Path("artifacts")], inputs.expect), "report")
    return action_impact.needing_no_base(merged)


def _tested(inputs: ActionInputs, event: Event) -> Result:
    from golden_guard.commands.run import run

    # First, since the user's code may write to the checkout.
    base = checkout.base(event)
    changes = attempt(lambda: checkout.changes(inputs.paths, event, base))
    tested = attempt(lambda: run(find_configs(inputs.paths), inputs.compilers, inputs.explain))
    tested = replace(tested, findings=choosing_with("cc", tested.findings))
    name = inputs.name or "/".join([*inputs.matrix, tested.name or leg_name(inputs.compilers)])
    tested = merge([tested, attempt(lambda: _impacts(inputs, tested, event, base.commit))])
    if (shard := inputs.prove) and tested.exit is Exit.OK:
        from golden_guard.commands.prove import prove

        proved = attempt(lambda: prove(find_configs(inputs.paths), inputs.compilers, shard))
        tested = merge([tested, proved])
    return merge([tested, replace(changes, findings=())], name)


def _impacts(inputs: ActionInputs, tested: Result, event: Event, base: str | None) -> Result:
    if not (shard := inputs.impact):
        return Result()
    parts = []
    for config in action_impact.with_data(find_configs(inputs.paths), tested):
        if note := action_impact.obstacle(config, tested):
            parts.append(note)
            continue
        parts.append(action_impact.of_the_c(config, tested, inputs.compilers, shard))
        if event.name == "pull_request":
            parts.append(action_impact.against_the_base(config, base, shard))
    return merge(parts)


@action.command()
@click.argument("path", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--root", default=".", envvar="GOLDEN_GUARD_ROOT", type=Path)
def draw(path: Path, root: Path) -> None:
    """Draw the page for the result at PATH. It runs no user's code, and changes no verdict."""
    with checkout.inside(root):
        _or_warn("draw the page", lambda: runner.set_outputs(page=str(page.draw(path))))


@action.command()
@click.argument("path", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--comment", default="false", envvar="GOLDEN_GUARD_COMMENT")
@click.option("--writer", default="", envvar="GOLDEN_GUARD_WRITER")
@click.option("--mode", default="run", envvar="GOLDEN_GUARD_MODE")
@click.option("--root", default=".", envvar="GOLDEN_GUARD_ROOT", type=Path)
@click.option("--job", default="", envvar="GOLDEN_GUARD_JOB")
@click.option("--relay", is_flag=True, envvar="GOLDEN_GUARD_RELAY")
def publish(
    path: Path, comment: str, writer: str, mode: str, root: Path, job: str, relay: bool
) -> None:
    """Show the result at PATH on GitHub, and exit with its verdict. It runs no user's code."""
    from golden_guard.results import result_file

    result = attempt(lambda: result_file.read(path))
    event = Event.read(has_own_results=not relay)

    def post() -> None:
        with trusting_the_workspace(), checkout.inside(root):
            workflows = checkout.workflows_id()
        who = Writer(
            writer,
            always=comment == "always",
            speaks_for_its_run=mode == "report",
            workflows=workflows,
            job=job,
        )
        post_comment(result, who, event)

    _or_warn("write the summary", lambda: runner.add_summary(markdown.render(result)))
    _or_warn("annotate", lambda: _annotate(result, root))
    if comment != "false" and (event.pull_request or event.follows_a_pull_request):
        _or_warn("comment", post)
    if result.exit is not Exit.OK:
        say(f"golden-guard: {_VERDICTS[result.exit]}. The log above and the job summary say why.")
    sys.exit(result.exit)


def _annotate(result: Result, root: Path) -> None:
    with trusting_the_workspace(), checkout.inside(root):
        commands = github_annotations.commands(result)
    if checkout.NO_BASE in result.notes:
        commands.append(runner.command("notice", checkout.NO_BASE))
    for command in commands:
        click.echo(command)


def _or_warn(verb: str, publishing: Callable[[], None]) -> None:
    """Publish in one way. A failure changes neither the verdict nor the other ways."""

    def work() -> Result:
        publishing()
        return Result()

    for finding in attempt(work).findings:
        warn(f"Could not {verb}: {finding.message}\n{finding.detail}".rstrip())
