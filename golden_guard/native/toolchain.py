"""A compiler and a way to run what it builds, found on this machine."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path

from golden_guard.config.c_settings import PROGRAM, ToolchainSettings
from golden_guard.native.presets import AVR_START_UP, PRESETS, Preset
from golden_guard.results.result import UNSIGNED_CHAR
from golden_guard.support import shell, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.support.invocation import working_folder
from golden_guard.support.processes import run


@frozen
class Toolchain:
    name: str
    command: tuple[str, ...]
    compiler: str = ""  # by its own account: on macOS, gcc is clang
    banner: str = ""
    flags: tuple[str, ...] = ()  # the user's, which follow c.flags
    link: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    board: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    preset: str | None = None  # the built-in one that this is, or adds flags to

    @property
    def fuses(self) -> bool:
        """Whether it is told to use fused multiply-add, whatever else it does by default."""
        options = {*self.command, *self.flags}
        return (
            bool(options & {"-mfma", "-ffp-contract=fast"}) and "-ffp-contract=off" not in options
        )

    @property
    def is_the_emulated_avr(self) -> bool:
        return AVR_START_UP in self.board

    def with_unsigned_char(self) -> Toolchain:
        return replace(self, name=self.name + UNSIGNED_CHAR, flags=(*self.flags, "-funsigned-char"))


def chosen(asked: Sequence[str], configured: Iterable[str] = ()) -> list[str]:
    return list(dict.fromkeys(asked or configured)) or [_default()]


def _default() -> str:
    """Return $CC, or else cc. Many compilers for Windows come without that name."""
    installed = filter(shell.which, ("cc", "gcc", "clang"))
    return os.environ.get("CC", "").strip() or next(installed, "cc")


def leg_name(names: Iterable[str]) -> str:
    return "+".join(dict.fromkeys(names))


def has_runner(name: str, configured: Mapping[str, ToolchainSettings]) -> bool:
    name = name if name in configured else name.removesuffix(UNSIGNED_CHAR)
    own = configured.get(name)
    return bool((own and own.run) or PRESETS.get(own.cc if own else name, Preset("")).run)


def find(name: str, configured: Mapping[str, ToolchainSettings], folder: Path) -> Toolchain:
    """Find a toolchain. A path in the config starts from `folder`, and any other from here."""
    own = configured.get(name)
    if not own and name.endswith(UNSIGNED_CHAR) and (plain := name.removesuffix(UNSIGNED_CHAR)):
        return find(plain, configured, folder).with_unsigned_char()
    cc, start = (own.cc, folder) if own else (name, working_folder())
    preset = PRESETS.get(cc) or Preset(cc)
    match = None if own or cc in PRESETS else words.closest(name, [*configured, *PRESETS])
    remedy = f'Did you mean "{match}"?' if match else preset.remedy

    def unusable(fact: str, code: str, hint: str = remedy) -> FindingsError:
        return FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, toolchain=name, code=code))

    def located(role: str, line: str) -> tuple[str, ...]:
        try:
            program, *options = shell.split(line)
        except ValueError:
            fact = f'the {role} "{line}" is not a command.'
            finding = Finding(Kind.CONFIG, fact, remedy, toolchain=name, code="tool-invalid")
            raise FindingsError(finding) from None
        if program == PROGRAM:
            return (program, *options)
        if path := shell.which(str(start / program) if os.path.dirname(program) else program):
            return (os.path.abspath(path), *options)
        of = "" if program == shell.split(name)[0] else f" of toolchain {name}"
        raise unusable(f'the {role} "{program}"{of} was not found.', code="tool-missing")

    command = located("compiler", preset.cc)
    runner = (own and own.run) or preset.run
    try:
        version = run([*command, "--version"], start)
    except OSError as error:
        fact = f'the compiler "{cc}" cannot be started ({error.strerror}).'
        raise unusable(fact, code="compiler-not-started") from None
    if preset.needs_fma and not _has_fma(command[0]):
        fact = f"this computer's processor has no fused multiply-add, so {name} cannot run."
        hint = "Use another computer, or cortex-m4f, which is emulated and fuses."
        raise unusable(fact, code="fma-unavailable", hint=hint)
    banner = version.stdout + version.stderr
    return Toolchain(
        name,
        command,
        compiler=identify(banner) or name,
        banner=banner,
        flags=tuple(own.flags) if own else (),
        link=preset.link,
        run=located("emulator", runner) if runner else (),
        board=preset.board,
        environment=preset.environment,
        preset=cc if cc in PRESETS else None,
    )


def _has_fma(compiler: str) -> bool:
    return "__FMA__" in run([compiler, "-march=native", "-dM", "-E", "-xc", "-"], None).stdout


def identify(banner: str) -> str:
    first = words.last_lines(banner.strip().partition("\n")[0])
    if clang := re.search(r"((?:Apple )?clang) version (\d[\d.]*)", first):
        return f"{clang[1]} {clang[2]}"
    if "Free Software Foundation" in banner and (gcc := re.search(r"\) (\d[\d.]*)", first)):
        return f"gcc {gcc[1]}"
    return first
