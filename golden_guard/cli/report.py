from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, conclude, saved, warn
from golden_guard.findings import Exit
from golden_guard.github import event
from golden_guard.report import markdown
from golden_guard.result import Result


@click.command(short_help="Merge results, and comment on the pull request.")
@click.argument(
    "results", nargs=-1, required=True, metavar="RESULT...", type=click.Path(path_type=Path)
)
@click.option("--expect", multiple=True, metavar="NAME", help="A leg that must have a result.")
@click.option(
    "--markdown",
    "markdown_file",
    metavar="FILE",
    type=options.ViewFile(markdown.MARKER),
    help="Write the comment's text to FILE.",
)
@click.option("--comment", is_flag=True, help="Post it to the pull request named by GITHUB_*.")
@options.json_file
@options.name
def report(
    results: list[Path],
    expect: list[str],
    markdown_file: Path | None,
    comment: bool,
    json_file: Path | None,
    name: str | None,
) -> None:
    """Merge the files that --json wrote, or folders of them, and exit with their verdict."""
    from golden_guard.operations.report import report as operation

    result = attempt(lambda: operation(results, expect), name or "report")
    if comment:
        post_comment(result)
    conclude(saved(result, markdown_file, markdown.render), json_file)


def post_comment(result: Result) -> None:
    """A green result only replaces an earlier comment. Failing to post changes no verdict."""
    from golden_guard.github import comment

    try:
        if (number := event.pull_request_number()) is None:
            raise comment.NotPosted("GITHUB_EVENT_PATH and GITHUB_REF name no pull request.")
        comment.post(number, markdown.render(result), only_to_replace=result.exit is Exit.OK)
    except comment.NotPosted as why:
        warn(f"Could not comment: {why}")
