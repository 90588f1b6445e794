from __future__ import annotations

import sysconfig
from pathlib import Path

import click

from golden_guard.cli.outcome import concluded
from golden_guard.results.result import Result


@click.command(name="install-hooks")
@concluded
def install_hooks() -> Result:
    """Install pre-commit, pre-merge-commit and pre-push in a repository that does not use the
    pre-commit tool. A hook that exists is never overwritten.
    """
    from golden_guard.commands.install_hooks import install_hooks as operation

    return operation(Path(sysconfig.get_path("scripts"), "golden-guard"))
