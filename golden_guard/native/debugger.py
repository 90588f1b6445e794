"""The command that starts gdb or lldb on one scene, stopped in the user's code."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from golden_guard.native.harness.execute import Program, command_for_one_scene
from golden_guard.support import shell
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen


@frozen
class Debugger:
    """The harness calls gg_prepare() just before `c.call`, so leaving it leads to that call.

    The breakpoints are set only there, since a function of the user's may also run before main(),
    or share its name with one of the harness's.
    """

    name: str
    options: tuple[str, ...]  # the script's path follows them
    separator: str  # before the program
    to_the_call: tuple[str, ...]
    break_at: str
    to_the_first_breakpoint: tuple[str, ...]

    def script(self, functions: Sequence[str]) -> str:
        breakpoints = [self.break_at.format(name) for name in functions]
        onward = self.to_the_first_breakpoint if functions else ()
        return "\n".join([*self.to_the_call, *breakpoints, *onward, ""])


GDB = Debugger(
    "gdb",
    options=("-quiet", "-x"),
    separator="--args",
    to_the_call=("set breakpoint pending on", "tbreak gg_prepare", "run", "finish"),
    break_at="break -qualified -function {}",
    to_the_first_breakpoint=("continue", "delete"),
)
LLDB = Debugger(
    "lldb",
    options=("--source",),
    separator="--",
    to_the_call=("breakpoint set --one-shot true --name gg_prepare", "run", "thread step-out"),
    break_at="breakpoint set --fullname {}",
    to_the_first_breakpoint=("continue", "breakpoint delete --force"),
)


@frozen
class Launch:
    command: Sequence[str]
    folder: Path
    environment: Mapping[str, str]  # what is added to the user's

    @property
    def for_a_shell(self) -> str:
        variables = [f"{name}={shell.quote(value)}" for name, value in self.environment.items()]
        command = " ".join([*variables, shell.join(self.command)])
        return f"(cd {shell.quote(str(self.folder))} && {command})"


def find() -> Debugger:
    for debugger in (GDB, LLDB):
        if shell.which(debugger.name):
            return debugger
    fact = "neither gdb nor lldb was found."
    hint = "Install one. On Debian or Ubuntu: apt install gdb. On macOS: xcode-select --install."
    raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, code="debugger-missing"))


def launch(debugger: Debugger, program: Program, scene: int, functions: Sequence[str]) -> Launch:
    """Write the debugger's script beside the program, and return how to start it."""
    # macOS puts an underscore before each symbol, and a debugger takes the name without it.
    names = [name.removeprefix("_") if sys.platform == "darwin" else name for name in functions]
    script = program.path.with_name(f"start.{debugger.name}")
    script.write_text(debugger.script(names), encoding="utf-8")
    options = [*debugger.options, str(script), debugger.separator]
    command = [debugger.name, *options, *command_for_one_scene(program, scene)]
    return Launch(command, program.c.folder, program.toolchain.environment)
