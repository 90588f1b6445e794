"""Reads which chip a project is built for, and names the built-in toolchain that is like it."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from golden_guard.support.files import folders_above

# These match the names that PlatformIO and Arduino give to boards, chips and platforms.
_BOARDS = {
    "avr": r"(atmel|:)(mega)?avr\b|^teensy2",
    "cortex-m4f": r"(stm32|nucleo_|disco_|pill_|generic_?|:gen)(f[347]|g4|h[57]|l[45]|u5|wb)"
    r"|nrf5[23]|nano_?33_?ble|xiao_?ble|same?d?5\d|_m[47]\b|teensy(3[56]|4|mm)|apollo3|artemis"
    r"|portenta|nicla|giga|uno_?r4|renesas|rp2350|pico_?2",
    "cortex-m0": r"(stm32|nucleo_|disco_|pill_|generic_?|:gen)(f[012]|[cg]0|l[01]|wl)"
    r"|nrf51|samd|atmelsam|:sam:|rp2040|pico|teensy(lc|3[012])",
}
_OTHER_CHIPS = re.compile(r"espressif|esp32|esp8266|riscv")
_WITH_AN_FPU = ("4", "7", "33", "35", "55", "85")


def of_flags(flags: Sequence[str]) -> str | None:
    """Return the toolchain for a compiler's flags. The last of each option counts."""
    options = dict(flag.partition("=")[::2] for flag in flags)
    if re.match(r"at|avr", options.get("-mmcu", "")):
        return "avr"
    core = re.match(r"cortex-m(\d+)", options.get("-mcpu", ""))
    if not core:
        return None
    is_off = options.get("-mfloat-abi") == "soft" or "nofp" in options["-mcpu"].split("+")
    is_asked_for = "-mfpu" in options or "-mfloat-abi" in options
    return "cortex-m4f" if core[1] in _WITH_AN_FPU and is_asked_for and not is_off else "cortex-m0"


def of_project(sources: Iterable[Path]) -> str | None:
    """Return the toolchain by the platformio.ini or the sketch that these files belong to.

    A sketch that names no board is taken to be for an Uno, unless it includes a header that no
    AVR has.
    """
    paths = list(sources)
    for folder in folders_above(paths):
        if (file := folder / "platformio.ini").is_file():
            boards = list(environments(text_of(file), ("board", "board_build.mcu", "platform")))
            return next(filter(None, map(_of_board, boards)), None)
        for name in ("sketch.yaml", "sketch.yml", "sketch.json"):
            if boards := re.findall(r"fqbn\"?:\s*[\"']?([\w:.-]+)", text_of(folder / name)):
                return _of_board(boards[0])
    sketches = "".join(text_of(file) for path in paths for file in path.parent.glob("*.ino"))
    larger = r"(?i)#\s*include\s*[<\"](esp|freertos/|driver/|wifi\.|mbed|pdm\.|arm_|tensorflow"
    larger += r"|arduino_(lsm9|bmi)|(vector|array|cmath|cstdint|algorithm|complex)>)"
    return "avr" if sketches and not re.search(larger, sketches) else None


def _of_board(name: str) -> str | None:
    if _OTHER_CHIPS.search(name.lower()):
        return None
    return next((cc for cc, names in _BOARDS.items() if re.search(names, name.lower())), None)


def environments(text: str, keys: Sequence[str]) -> Iterator[str]:
    """Yield the values of these keys for each environment that PlatformIO builds by default."""
    ini = configparser.ConfigParser(
        interpolation=None, strict=False, inline_comment_prefixes=(";", "#")
    )
    try:
        ini.read_string(text)
    except configparser.Error:
        return

    def value(section: str, key: str) -> str:
        bases = re.findall(r"[^\s,]+", ini.get(section, "extends", fallback=""))
        values = (ini.get(name, key, fallback="") for name in (section, *bases[::-1], "env"))
        found = next(filter(None, values), "")
        return re.sub(r"\$\{(.+?)\.(.+?)\}", lambda m: ini.get(m[1], m[2], fallback=""), found)

    defaults = re.findall(r"[^\s,]+", ini.get("platformio", "default_envs", fallback=""))
    every = [name for name in ini.sections() if name.startswith("env:")]
    for section in [f"env:{name}" for name in defaults] or every:
        yield " ".join(value(section, key) for key in keys)


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
