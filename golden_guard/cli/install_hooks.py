from __future__ import annotations

import sys
from pathlib import Path

import click

from golden_guard.cli.outcome import attempt, conclude


@click.command(name="install-hooks", short_help="Install plain git hooks.")
def install_hooks() -> None:
    """Install pre-commit, pre-merge-commit and pre-push in a repository that does not use the
    pre-commit tool. A hook that exists is never overwritten.
    """
    from golden_guard.commands.install_hooks import install_hooks as operation

    conclude(attempt(lambda: operation(Path(sys.executable).with_name("golden-guard"))))
