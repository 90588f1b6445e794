"""The macros by which a twin's files pick the firmware's branch, and which of them hold."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from golden_guard.csource.c_text import IDENTIFIER
from golden_guard.native import target
from golden_guard.native.without.platforms import OF_A_BUILD
from golden_guard.support.files import folders_above

VALUES = {"ARDUINO": 10819, "ESP_PLATFORM": 1, "__ZEPHYR__": 1, "ESP32": 1, "ESP8266": 1}

_DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.MULTILINE)
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if(?:\\\r?\n|(?!//).)*", re.MULTILINE)


def tested_in(files: Sequence[Path]) -> dict[str, bool]:
    """Return each macro that these files test and that the firmware may define.

    Each comes with whether the project shows that it does. The first file is the twin's own.
    """
    texts = list(map(target.text_of, files))
    own = {name for text in texts for name in _DEFINITION.findall(text)}
    names: dict[str, None] = {}
    for file, text in zip(files, texts, strict=True):
        for name in IDENTIFIER.findall(" ".join(_CONDITION.findall(text))):
            # A vendor's header tests for every chip that it knows, so only the twin's own count.
            is_a_boards = file.stem == files[0].stem and OF_A_BUILD.fullmatch(name)
            if name in VALUES or (is_a_boards and name not in own and "_H" not in name[-3:]):
                names[name] = None
    builds = next(filter(None, (list(_builds(f)) for f in folders_above(files[:1]))), [None])
    answers = {
        name: {b.get(name, False) if b is not None and name in VALUES else None for b in builds}
        for name in names
    }
    return {name: said == {True} for name, said in answers.items() if said != {False}}


def _builds(folder: Path) -> Iterator[dict[str, bool | None]]:
    """Yield what each build of this folder defines. None stands for what its files do not say."""
    ini = target.text_of(folder / "platformio.ini")
    environments = target.environments(ini, ("framework", "platform"))
    named = [set(IDENTIFIER.findall(each.lower())) for each in environments]
    if devices := [words for words in named if "native" not in words]:
        for words in devices:
            yield {
                "ARDUINO": "arduino" in words,
                "ESP_PLATFORM": "espidf" in words or {"arduino", "espressif32"} <= words,
                "__ZEPHYR__": "zephyr" in words,
                "ESP32": {"arduino", "espressif32"} <= words,
                "ESP8266": {"arduino", "espressif8266"} <= words,
            }
        return
    cmake = target.text_of(folder / "CMakeLists.txt")
    if any(folder.glob("*.ino")):
        yield {"ARDUINO": True, "ESP_PLATFORM": None, "ESP32": None, "ESP8266": None}
    if re.search(r"IDF_PATH|idf_component_register", cmake) or any(folder.glob("sdkconfig*")):
        yield {"ESP_PLATFORM": True}
    if re.search(r"find_package\s*\(\s*Zephyr", cmake) or (folder / "prj.conf").is_file():
        yield {"__ZEPHYR__": True}
