from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import attempt, conclude, saved, say, warn
from golden_guard.github import identity
from golden_guard.github.comment_parts import Writer
from golden_guard.github.event import Event
from golden_guard.results.result import Result
from golden_guard.views import markdown


@click.command()
@click.argument(
    "results", nargs=-1, required=True, metavar="RESULT...", type=click.Path(path_type=Path)
)
@click.option(
    "--expect",
    multiple=True,
    metavar="NAME",
    help="A leg that must have a result; may be repeated.",
)
@click.option(
    "--markdown",
    "markdown_file",
    metavar="FILE",
    type=options.ViewFile(markdown.MARKER),
    help="Write the comment's text to FILE.",
)
@click.option(
    "--comment", "comments", is_flag=True, help="Post it to the pull request named by GITHUB_*."
)
@options.result_files
def report(
    results: list[Path],
    expect: list[str],
    markdown_file: Path | None,
    comments: bool,
    json_file: Path | None,
    junit_file: Path | None,
    name: str,
) -> None:
    """Merge the files that --json wrote, or folders of them, and exit with their verdict."""
    from golden_guard.commands.report import report as operation

    result = attempt(lambda: operation(results, expect), name or "report")
    if comments:
        writer = Writer(" ".join([*identity.job(), result.name]))
        post_comment(result, writer, Event.read())
    conclude(saved(result, markdown_file, markdown.render), json_file, junit_file)


def post_comment(result: Result, writer: Writer, event: Event) -> None:
    """Post the result on the pull request. A failure to post changes no verdict."""
    from golden_guard.github import comment
    from golden_guard.github.pull_request import Outdated

    try:
        comment.post(result, writer, event)
    except Outdated as why:
        say(f"The comment is left as it is: {why}.")
    except comment.NotPosted as why:
        warn(f"Could not comment: {why}")
