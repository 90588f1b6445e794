"""Why a step of the build failed: the compiler's first errors, the command, and a remedy."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.native.build.command_lines import CommandLines
from golden_guard.native.harness import harness_files
from golden_guard.native.without import missing
from golden_guard.support import shell, tool_files, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind

_SHOWN_LINES = 20
_MISSING_HEADER = re.compile(r"error: '?([\w./\\+-]+?)'?(?:: No such file| file not found)")
_FOREIGN_ASSEMBLY = re.compile(
    r"no such instruction|(invalid|unrecognized) instruction|unknown (mnemonic|register name)"
    r"|bad instruction|(impossible|invalid \w+) constraint"
)
_NOT_OPENED = re.compile(r"No such file|Invalid argument|cannot (find|open)")
_UNKNOWN_NAME = re.compile(r"undeclared|not declared|unknown type|not name a type|implicit")


class BuildError(FindingsError):
    def __init__(self, command: Sequence[str], printed: str, lines: CommandLines) -> None:
        self.printed = printed
        self.code_page_hint = _code_page_hint(command, printed)
        messages = printed.splitlines()
        if command[-1] in ("-c", "-E", "-S"):
            fact, hint = "the C does not compile.", _compile_hint(printed, lines)
            finding = Finding(Kind.COULD_NOT_CHECK, fact, hint, code="compile-failed")
            # Warnings may come by the hundred before the error that matters.
            errors = (n for n, message in enumerate(messages) if re.search(r"\berror:", message))
            messages = messages[max(0, next(errors, 0) - 1) :]
        else:
            fact, hint = "the C does not link.", _link_hint(printed, lines)
            finding = Finding(Kind.COULD_NOT_CHECK, fact, hint, code="link-failed")
        scratch = re.compile(
            r"[/\\]".join(map(re.escape, [*lines.harness_folder.split(os.sep), ""]))
        )
        excerpt = [scratch.sub("", message)[:300] for message in messages[:_SHOWN_LINES]]
        typed = scratch.sub("", shell.join([Path(command[0]).name, *command[1:]]))
        detail = "\n".join([*excerpt, f"$ {typed}"])
        super().__init__(replace(finding, hint=self.code_page_hint + hint, detail=detail))


def with_all_missing_headers(error: BuildError, lines: CommandLines) -> FindingsError:
    """A compiler stops at the first header that it lacks, so it is asked for the rest."""
    if not _MISSING_HEADER.search(error.printed):
        return error
    names = missing.of_units(lines.units(), lines.toolchain, lines.c.folder)
    if not names:
        return error
    line = json.dumps(list(dict.fromkeys([*lines.c.spec.without, *names])), ensure_ascii=False)
    hint = (
        "If a missing header is your own, add its folder to `c.include`. For those of an SDK,"
        f" put this under `c`: without: {line}"
    )
    if all((harness_files.FOLDER / harness_files.STUBS / name).is_file() for name in names):
        hint = f"For a stand-in for {words.listed(names)}, set `stubs: true` under `c`."
    hint = error.code_page_hint + hint
    return FindingsError(*(replace(finding, hint=hint) for finding in error.findings))


def _code_page_hint(command: Sequence[str], printed: str) -> str:
    """Return sentences to go before the usual hint, since some compilers can open any path."""
    lost = [word for word in command[1:] if not tool_files.fits_the_code_page(word)]
    if not lost or not _NOT_OPENED.search(printed):
        return ""
    return (
        f'"{lost[0]}" has a letter outside the code page of this Windows, so gcc may be unable to'
        " open it. Rename it, or if it is a temporary file, set TEMP and TMP to a folder with an"
        " ASCII name. If that is not the cause: "
    )


def _compile_hint(printed: str, lines: CommandLines) -> str:
    if "gg_mirror_" in printed or "gg_tell" in printed:
        return (
            "A constant in `contract.mirrors` cannot be read at the end of this source, as behind"
            " an #if or after an #undef. Name the source that has it, as in kws.c:WINDOW."
        )
    if re.search(r"incompatible.pointer.types", printed) and re.search(r"\(\*\)\s?\[", printed):
        return (
            "In `c.call`, an input or output of fixed shape is a real array of that shape."
            " Where the function takes a flat pointer, pass its first value, as in &out[0][0]."
        )
    if not lines.c.spec.without and _FOREIGN_ASSEMBLY.search(printed):
        return (
            "This is assembly for another processor. If the call never reaches it, name the chip's"
            " header in `c.without`: then only what the call reaches is compiled."
        )
    if lines.c.spec.without and _UNKNOWN_NAME.search(printed):
        return (
            "If that name is from a header in `c.without`, reached code needs the SDK."
            " Give a constant or a type its meaning in `c.defines`, or call a function further in."
        )
    return "Fix the code, or the headers, include, defines or call under `c` in the config."


def _link_hint(printed: str, lines: CommandLines) -> str:
    if re.search(r"cannot find.*(libclang_rt|libasan|libubsan)", printed):
        return "Install the sanitizers' runtime. For Debian's clang, that is libclang-rt-dev."
    if "emulated board" in printed:
        return "Use fewer or shorter scenes."
    if lines.toolchain.run and re.search(r"std::|operator (new|delete)|__cxa_|__gxx", printed):
        return (
            "The C++ library is missing. For Debian's Arm compiler: libstdc++-arm-none-eabi-newlib."
        )
    if lines.c.spec.without and re.search(r"\b(millis|micros)\b", printed):
        return "The call reads the clock. For one that stands still, set `stubs: true` under `c`."
    hint = "Check that `c.sources` and `c.libs` in the config hold all that the call needs."
    if lines.c.build:
        hint = "No file of `c.build` defines this. If a prebuilt library does, add it to `c.libs`."
    if lines.has_cxx or any("-fsanitize=" in word for word in lines.toolchain.command):
        hint += " What a global's initialiser names must be defined too, if only as a stand-in."
    if lines.has_cxx:
        hint += ' Between C and C++, a header needs extern "C"; `c.language` is that of the call.'
    return hint
