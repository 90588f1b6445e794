"""The macros by which code tells the device from a computer."""

from __future__ import annotations

import re
from typing import NamedTuple

from golden_guard.config.c_side import CSide

# A firmware's build passes these on the command line, so they hold before any #include.
OF_A_BUILD = re.compile(
    r"ARDUINO(_\w+)?|ESP_PLATFORM|IDF_VER|ESP32|ESP8266|PLATFORMIO|TEENSYDUINO|CORE_TEENSY|F_CPU"
    r"|PARTICLE|SPARK|ENERGIA|PICO_(BOARD|BUILD|ON_DEVICE|RP2\d+)|USE_HAL_DRIVER|STM32\w*"
    r"|NRF(5\d|91)\w*|ARM_MATH_CM\w+|RIOT_VERSION|__(ZEPHYR|MBED|NuttX|RTTHREAD|IMXRT1062)__"
    r"|__(SAM[DE]?\d|MK\w?\d)\w+"
)
OF_A_COMPUTER = re.compile(r"__(linux|unix|APPLE|MACH|x86_64|amd64|i386)(__)?|linux|unix")


class Processor(NamedTuple):
    macros: str  # what its compilers may define
    always: str  # what all of them define
    compilers: str  # how they are named
    headers: str  # of the SDKs that are for it


_PROCESSORS = (
    Processor(
        r"__(ARM_\w+|(arm|thumb2?)(__)?)",
        "__arm__",
        r"cortex|arm|thumb",
        r"arm_|cmsis|core_cm|stm32|nrf|pico/|hardware/|mbed|zephyr|Arduino",
    ),
    Processor(r"__AVR\w*", "__AVR__", r"avr", r"avr/|Arduino"),
    Processor(r"__(XTENSA|xtensa)__", "__XTENSA__", r"xtensa", r"esp|sdkconfig|Arduino"),
    Processor(r"__riscv\w*", "__riscv", r"riscv|rv32", r"esp|sdkconfig"),
)


def processor_of(macro: str) -> Processor | None:
    return next((each for each in _PROCESSORS if re.fullmatch(each.macros, macro)), None)


def is_tested(c: CSide, processor: Processor | None = None) -> bool:
    """Return whether a toolchain of the twin is for this processor, or else for any device."""
    names = "|".join(each.compilers for each in ([processor] if processor else _PROCESSORS))
    return any(re.search(rf"\b({names})", str(spec.cc)) for spec in c.toolchains.values())


def has_an_sdk_for(c: CSide, processor: Processor) -> bool:
    return any(re.match(rf"<?({processor.headers})", name) for name in c.spec.without)
