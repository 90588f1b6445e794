"""The macros by which a twin's files pick the firmware's branch, and which of them hold."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from golden_guard.csource.c_text import IDENTIFIER
from golden_guard.native import target
from golden_guard.support.files import folders_above

VALUES = {"ARDUINO": 10819, "ESP_PLATFORM": 1, "__ZEPHYR__": 1}

_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if(?:\\\r?\n|(?!//).)*", re.MULTILINE)


def tested_in(files: Sequence[Path]) -> dict[str, bool]:
    """Return each macro that these files test and that the firmware may define.

    Each comes with whether the project shows that it does. The first file is the twin's own.
    """
    conditions = (line for file in files for line in _CONDITION.findall(target.text_of(file)))
    names = set(IDENTIFIER.findall(" ".join(conditions)))
    builds = next(filter(None, (list(_builds(f)) for f in folders_above(files[:1]))), [None])
    answers = {
        name: {None if build is None else build.get(name, False) for build in builds}
        for name in VALUES
        if name in names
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
            }
        return
    cmake = target.text_of(folder / "CMakeLists.txt")
    if any(folder.glob("*.ino")):
        yield {"ARDUINO": True, "ESP_PLATFORM": None}
    if re.search(r"IDF_PATH|idf_component_register", cmake) or any(folder.glob("sdkconfig*")):
        yield {"ESP_PLATFORM": True}
    if re.search(r"find_package\s*\(\s*Zephyr", cmake) or (folder / "prj.conf").is_file():
        yield {"__ZEPHYR__": True}
