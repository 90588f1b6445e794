from __future__ import annotations

from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import concluded, is_interactive, raise_if_unseen, say, warn
from golden_guard.config.discovery import find_configs
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.views import changes


@click.command()
@options.paths
@click.option("--reason", metavar="TEXT", help="Why frozen values may move. Kept in the vectors.")
@click.option("--remeasure", is_flag=True, help="Measure the bounds of `tolerance: auto` afresh.")
@concluded
def update(paths: list[Path], reason: str | None, remeasure: bool) -> Result:
    """Run the Python on every scene, show what moved, and write the vectors.

    Moving or removing a frozen value, or weakening a check, takes a reason. On a terminal it is
    asked for; elsewhere nothing is written without --reason.
    """
    from golden_guard.commands import update as operation
    from golden_guard.freshness import imported
    from golden_guard.git import large_files

    configs, notes = imported.with_python(find_configs(paths))
    plans = operation.plan(configs, remeasure)
    proposals = [plan.proposal for plan in plans]
    say("\n\n".join(map(changes.render_proposal, proposals)))
    for proposal in proposals:
        for warning in proposal.warnings:
            warn(words.printable(f"{proposal.twin}: {warning}"))
    raise_if_unseen()
    if reason is None and is_interactive() and any(proposal.needs_reason for proposal in proposals):
        reason = click.prompt("Why? (Enter writes nothing)", default="", show_default=False)
    written = operation.write(plans, reason)
    say(changes.render_written(written, proposals))
    say("\n".join(map(words.printable, large_files.advice(written))))
    if any(plan.repeats(reason) for plan in plans):
        warn("The vectors had this reason already, so `diff` will say that there is no new one.")
    return Result(notes=notes)
