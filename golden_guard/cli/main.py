"""The golden-guard command."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

import click

from golden_guard import __version__
from golden_guard.cli import streams
from golden_guard.cli.progress_line import ProgressLine
from golden_guard.support import invocation, system
from golden_guard.support.findings import Exit

# What --help lists. It is here, and not with each command, so that --help imports none of them.
_SECTIONS = {
    "To set up": {
        "init": "Write a config, scenes, a hook entry and a workflow.",
        "install-hooks": "Install the git hooks, if you do not use pre-commit.",
    },
    "Every day": {
        "run": "Check the vectors, test the C, and explain a failure.",
        "check": "Check that the vectors are fresh.",
        "test": "Run the C against the vectors.",
        "update": "Freeze the vectors, and show what moved.",
        "diff": "Show how the vectors differ from a commit's.",
    },
    "After a failure": {
        "explain": "Find the line and the edit that explain it.",
        "debug": "Start gdb or lldb on one scene, stopped in your function.",
        "impact": "Count the windows and decisions that differ in recordings.",
    },
    "To see how good the test is": {
        "prove": "Plant mistakes in the C, and show which the scenes miss.",
        "hunt": "Search for inputs on which the Python and the C disagree.",
        "calibrate": "Show rounding noise, tolerance and smallest mistake together.",
    },
    "In CI and on a board": {
        "report": "Merge the results of several jobs into one report.",
        "export": "Write the test as standalone C sources.",
    },
}
_COMMANDS = (*(name for section in _SECTIONS.values() for name in section), "action")


class _Commands(click.Group):
    """A group that imports only the command that is run: a hook has no time for the others."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # Where the name is unknown, click looks through all of them for a likely one.
        needed = [cmd_name] if cmd_name in _COMMANDS else _COMMANDS
        for name in needed:
            module = name.replace("-", "_")
            self.add_command(getattr(import_module(f"golden_guard.cli.{module}"), module))
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for heading, section in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), text) for name, text in section.items()])


_EPILOG = """\
Most commands take PATHs: configs, or folders with configs in them. With none, every config in the
repository is used. For a command's options, run: golden-guard COMMAND --help

\b
Exit codes:
  0  checked and right
  1  checked and wrong
  2  bad usage or config
  3  could not check
"""


@click.group(
    cls=_Commands,
    epilog=_EPILOG,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="golden-guard")
@click.pass_context
def cli(context: click.Context) -> None:
    """Keeps a Python feature extractor and its C counterpart from drifting apart."""
    context.with_resource(invocation.started(Path.cwd(), on_progress=context.obj))


def main() -> None:
    streams.install()
    _exit_on_termination()
    _speed_up_start_and_exit()
    # It has a stream of its own, because a lost progress line is no reason to fail.
    code = _run_command(ProgressLine(streams.reopened(sys.stderr, streams.STDERR)))
    if error := streams.write_error(sys.stdout):
        fact = f"standard output cannot be written: {error.strerror}."
        click.echo(f"golden-guard: {fact} Send it somewhere else, and run this again.", err=True)
    if not code and (error or streams.write_error(sys.stderr)):
        code = Exit.UNCHECKED
    sys.exit(code)


def _run_command(progress_line: ProgressLine) -> int | str | None:
    """Run the command that the arguments name, and return what to exit with."""
    try:
        code: int | None = cli.main(
            prog_name="golden-guard",
            standalone_mode=False,
            windows_expand_args=False,  # which would rewrite a reason with %NAME% or * in it
            obj=progress_line.notice,
        )
    except SystemExit as ending:
        return ending.code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        click.echo("Interrupted.", err=True)
        return 128 + signal.SIGINT
    return code


def _exit_on_termination() -> None:
    """Turn the signals that ask us to end into an exception, so that scratch folders go too."""
    for number in system.TERMINATION_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as SIGHUP is under nohup
            signal.signal(number, lambda caught, _frame: sys.exit(128 + caught))


def _speed_up_start_and_exit() -> None:
    # Imports make many objects and no garbage, and at exit nothing is worth collecting.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # A thread that starts programs must win the interpreter back after each of its system calls.
    sys.setswitchinterval(0.0005)
    # Else pydantic reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Else the threads of NumPy's OpenBLAS spin after its import, on the cores that we need. This
    # lets them sleep after 2^20 cycles, and leaves their number, and so every result, as it was.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
