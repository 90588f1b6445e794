"""Why a step of the build failed: the compiler's first errors, the command, and a remedy."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.harness import harness_files
from golden_guard.support.findings import Finding, Kind

_SHOWN_LINES = 20
_MISSING_HEADER = re.compile(r"error: '?([\w./+-]+?)'?(?:: No such file| file not found)")


def explain(command: Sequence[str], printed: str, recipe: CommandLines) -> Finding:
    compiling = command[-1] in ("-c", "-S")
    lines = printed.splitlines()
    # Warnings may come by the hundred before the error that matters.
    first = next((n for n, line in enumerate(lines) if re.search(r"\berror:", line)), 0)
    start = max(0, first - 1) if compiling else 0
    typed = shlex.join([Path(command[0]).name, *command[1:]])
    scratch = recipe.harness_folder + os.sep
    shown = [line.replace(scratch, "")[:300] for line in lines[start : start + _SHOWN_LINES]]
    detail = "\n".join([*shown, f"$ {typed.replace(scratch, '')}"])
    fact = f"the C does not {'compile' if compiling else 'link'}."
    hint = _compile_hint(printed) if compiling else _link_hint(printed, recipe)
    return Finding(Kind.COULD_NOT_CHECK, fact, hint, detail=detail)


def _compile_hint(printed: str) -> str:
    missing = _MISSING_HEADER.search(printed)
    if missing and (harness_files.FOLDER / harness_files.STUBS / missing[1]).is_file():
        return f"golden-guard has a stand-in for {missing[1]}: set `stubs: true` under `c`."
    if "gg_mirror_" in printed or "gg_tell" in printed:
        return (
            "A constant in contract.mirrors cannot be read at the end of this source, as behind"
            " an #if or after an #undef. Name the source that has it, as in kws.c:WINDOW."
        )
    if re.search(r"incompatible.pointer.types", printed) and re.search(r"\(\*\)\s?\[", printed):
        return (
            "In c.call, an input or output of fixed shape is a real array of that shape."
            " Where the function takes a flat pointer, pass its first value, as in &out[0][0]."
        )
    return "Fix the code, or the headers, include, defines or call under `c` in the config."


def _link_hint(printed: str, recipe: CommandLines) -> str:
    if re.search(r"cannot find.*(libclang_rt|libasan|libubsan)", printed):
        return "Install the sanitizers' runtime. For Debian's clang, that is libclang-rt-dev."
    if "emulated board" in printed:
        return "Use fewer or shorter scenes."
    if recipe.toolchain.run and re.search(r"std::|operator (new|delete)|__cxa_|__gxx", printed):
        return (
            "The C++ library is missing. For Debian's Arm compiler: libstdc++-arm-none-eabi-newlib."
        )
    hint = "Check that c.sources and c.libs in the config hold all that the call needs."
    if recipe.has_cxx or any("-fsanitize=" in word for word in recipe.toolchain.command):
        hint += " What a global's initialiser names must be defined too, if only as a stand-in."
    if recipe.has_cxx:
        hint += ' Between C and C++, a header needs extern "C"; c.language says which the call is.'
    return hint
