"""The processor that a build is for, and the toolchain that takes the same `#if` branches."""

from __future__ import annotations

import platform
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from golden_guard.config.c_side import CSide
from golden_guard.config.real_build import Machine
from golden_guard.csource import c_text
from golden_guard.native import target, toolchain
from golden_guard.native.build import user_files
from golden_guard.native.presets import IS_X86
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import processes, words
from golden_guard.support.errors import FindingsError

if TYPE_CHECKING:
    from golden_guard.native.project.flags import Command

_FOR_ANOTHER_PROCESSOR = re.compile(
    r"(arm|thumb|aarch64|avr|xtensa|riscv|msp430|mips|powerpc|xc\d\d|x86_64|i[3-6]86|wasm)\w*"
)
# The emulated board has a Cortex-M4, which also runs the code of the smaller cores.
_WITH_DSP = re.compile(r"cortex-m(4|7|33|35p|52|55|85)(?!\d)(?!.*\+nodsp)")
_WITH_VECTORS = re.compile(r"cortex-m(52|55|85)(?!.*\+nomve\b)")
_FOR_A_WHOLE_PROGRAM = ("-m32", "-mx32")


def of(command: Command) -> Machine:
    options = dict(flag.partition("=")[::2] for flag in command.machine)
    family = _FOR_ANOTHER_PROCESSOR.match(options.get("--target", command.compiler))
    chip = options.get("-mmcu") or options.get("-mcpu", "")
    matching = target.of_flags(command.machine)
    if not matching and (not family or _is_this_computer(family[0])):
        return Machine(
            flags=tuple(flag for flag in command.machine if flag in _FOR_A_WHOLE_PROGRAM)
        )
    name = chip or (family[0] if family else "")
    if _WITH_DSP.match(chip):
        soft = () if matching == "cortex-m4f" else ("-mfloat-abi=soft",)
        return Machine(name, "cortex-m4f", soft, command.machine)
    has_thumb_2 = re.match(r"cortex-m(3|33|35p)\b", chip)
    return Machine(name, matching, ("-mcpu=cortex-m3",) if has_thumb_2 else (), command.machine)


def with_native_flags(command: Command) -> Command:
    """In a build for this computer, a flag such as -mfma is a file's own, like any other."""
    own = (flag for flag in command.machine if flag.startswith("-m") and not of(command).name)
    return replace(command, flags=(*command.flags, *own))


def beside(c: CSide, chosen: Sequence[Toolchain]) -> tuple[list[Toolchain], list[str]]:
    """Return the firmware's toolchain unless it is among these, and notes on what goes untested."""
    machine = c.build.machine if c.build else Machine()
    untested = f"Code that compiles differently for {machine.name} was not tested"
    if not machine.name:
        return [], []
    if not machine.toolchain:
        has_a_board = any(each.run for each in chosen)
        return [], [] if has_a_board else [f"{untested}: no built-in toolchain is like it."]
    notes = [f"{untested} with its vector unit."] if _WITH_VECTORS.match(machine.name) else []
    alike = [each for each in chosen if machine.toolchain == each.preset]
    try:
        added = [] if alike else [toolchain.find(machine.toolchain, {}, c.folder)]
    except FindingsError as error:
        why = error.findings[0]
        return [], [f"{machine.toolchain} was skipped: {why.message} {untested}. {why.hint}"]
    if names := _macros_that_differ(c, machine, [*alike, *added][0]):
        listed = words.listed(names, most=3)
        notes.append(f"{untested}: it depends on {listed}, in which {machine.toolchain} differs.")
    return added, notes


def _macros_that_differ(c: CSide, machine: Machine, stand_in: Toolchain) -> list[str]:
    """Return the compiler's own macros that the code uses, and that the real processor changes."""
    from golden_guard.native.project.source_text import without_comments  # slow to import

    def predefined(flags: Sequence[str]) -> set[tuple[str, str]]:
        options = (flag for flag in flags if flag.startswith("-m"))
        command = [stand_in.command[0], *options, "-dM", "-E", "-xc", "-"]
        return set(re.findall(r"#define (\w+)(.*)", processes.run(command, None).stdout))

    overruled = tuple(flag.partition("=")[0] + "=" for flag in machine.flags)
    kept = (word for word in stand_in.command[1:] if not word.startswith(overruled))
    ours = predefined([*kept, *machine.flags, *stand_in.flags])
    # A clang build has its instruction set in --target. A chip that is unknown here gives nothing.
    thumb = ["-mthumb"] if "-mthumb" in stand_in.command else []
    theirs = predefined([*thumb, *machine.real_flags])
    text = b"\n".join(user_files.gather(c)[0].values()).decode("latin-1")
    used = set(c_text.IDENTIFIER.findall(without_comments(text)))
    if not theirs:
        return sorted(name for name in used if name.startswith(("__ARM_", "__AVR_")))
    return sorted(used & {name for name, _ in ours ^ theirs})


def _is_this_computer(family: str) -> bool:
    if IS_X86:
        return family.endswith(("86", "86_64"))
    return family in (platform.machine(), "aarch64" if platform.machine() == "arm64" else "")
