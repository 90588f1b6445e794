"""The golden-guard command."""

from __future__ import annotations

import io
import signal
import sys

import click

from golden_guard import __version__
from golden_guard.cli import action, check, export, report, run, test, update


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="golden-guard")
def cli() -> None:
    """Keeps a Python feature extractor and its C twin from drifting apart.

    A PATH is a config, or a folder with configs in it. With none, every config in the repository
    is used.

    \b
    Exit codes:
      0  checked and right
      1  checked and wrong
      2  bad usage or config
      3  could not check
    """


_COMMANDS = (update.update, check.check, test.test, run.run, export.export, report.report)
for _command in (*_COMMANDS, action.action):
    cli.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # As an exception, so that child processes and scratch folders are cleaned up.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        sys.exit(cli.main(prog_name="golden-guard", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        click.echo("Interrupted.", err=True)
        sys.exit(128 + signal.SIGINT)
