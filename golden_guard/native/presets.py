"""The toolchains that golden-guard knows by name."""

from __future__ import annotations

import platform
from collections.abc import Iterable, Mapping
from dataclasses import field, replace

from golden_guard.support.findings import Finding
from golden_guard.support.frozen import frozen

IS_X86 = platform.machine().lower() in ("x86_64", "amd64", "i386", "i686")
AVR_START_UP = "gg_avr.c"
_REMEDY = "Install it, or choose another with `--cc`."


@frozen
class Preset:
    cc: str
    link: tuple[str, ...] = ()
    run: str | None = None
    board: tuple[str, ...] = ()  # files in c/ that take the place of gg_stdout.c
    environment: Mapping[str, str] = field(default_factory=dict)
    needs_fma: bool = False
    remedy: str = _REMEDY


def choosing_with(option: str, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Return the findings, worded for a caller that has another option than `--cc`."""
    hint = _REMEDY.replace("--cc", option)
    return tuple(replace(each, hint=hint) if each.hint == _REMEDY else each for each in findings)


def _fused(cc: str) -> Preset:
    flags = "-ffp-contract=fast -mfma" if IS_X86 else "-ffp-contract=fast"
    return Preset(f"{cc} {flags}", needs_fma=IS_X86)


def _sanitized(cc: str) -> Preset:
    # gcc's "undefined" leaves out the cast of too large a float, on which Arm and x86 differ.
    checks = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr"
    # Firmware allocates once and never frees. The user's own options could make a finding pass.
    options = "halt_on_error=1:detect_leaks=0:print_legend=0:color=never"
    return Preset(
        f"{cc} -O1 -g -fno-omit-frame-pointer {checks} -fno-sanitize-recover=all",
        # Older runtimes fail at random where the kernel loads a program at a random address.
        link=("-no-pie",) if platform.system() == "Linux" else (),
        environment={"ASAN_OPTIONS": options, "UBSAN_OPTIONS": "halt_on_error=1:color=never"},
    )


def _cortex(core: str, machine: str) -> Preset:
    return Preset(
        f"arm-none-eabi-gcc -mthumb {core}",
        link=(
            "--specs=rdimon.specs",
            "-Wl,-Ttext-segment=0x21000000,--section-start=.gg_vectors=0,-u,gg_vector_table",
        ),
        run=f"qemu-system-arm -M {machine} -nographic -monitor none -serial none -nic none"
        " -semihosting-config enable=on,target=native -kernel {exe}",
        board=("gg_cortex.c", "gg_cortex.ld"),
        remedy="On Debian or Ubuntu: "
        "apt install gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm",
    )


PRESETS = {
    "gcc+fma": _fused("gcc"),
    "clang+fma": _fused("clang"),
    "gcc+sanitize": _sanitized("gcc"),
    "clang+sanitize": _sanitized("clang"),
    "cortex-m4f": _cortex("-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16", "mps2-an386"),
    "cortex-m0": _cortex("-mcpu=cortex-m0 -mfloat-abi=soft", "mps2-an385"),
    # Of simavr's chips, this one has the most RAM. -fasm allows __memx, by which flash is read.
    "avr": Preset(
        "avr-gcc -mmcu=atmega1284p -Os -fasm",
        run="simavr -v -m atmega1284p -f 16000000 {exe}",
        board=(AVR_START_UP, "gg_avr.ld"),
        remedy="On Debian or Ubuntu: apt install gcc-avr avr-libc simavr",
    ),
}
