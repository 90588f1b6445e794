"""What a file's place in the project says of its chance to hold a twin."""

from __future__ import annotations

import re
from enum import Enum
from functools import cache
from pathlib import Path

from golden_guard.support.files import relative
from golden_guard.support.vendors import VENDOR_FOLDER

_LIBRARY = re.compile(
    r"eigen[-\d.]*|freertos.*|(.*[-_])?hal|kiss_?fft.*|tensorflow.*|tflite.*|boost|googletest"
    r"|unity|pybind11|esp-(idf|dsp|nn)|mbed-os|nrfx|tinyusb|lwip|fatfs",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"(^|/)((unit_?)?test(s|ing)?/|mocks?/|test_|conftest\.|setup\.py)|_tests?\.\w+$", re.IGNORECASE
)
_ASIDE = re.compile(
    r"(^|/)(examples?|demos?|docs?|bench\w*|old|legacy|archive|backup|deprecated)/", re.IGNORECASE
)
_SAYS_VENDORED = re.compile(rb"\bvendored\b", re.IGNORECASE)


class Standing(Enum):
    """Each value is what a function there loses of its pair's score."""

    OWN = 0.0
    ASIDE = 0.3
    TEST = 0.8
    VENDORED = 1.0

    @property
    def is_foreign(self) -> bool:
        return self in (Standing.TEST, Standing.VENDORED)


class Places:
    def __init__(self, top: Path) -> None:
        self._top = top
        self._is_vendored = cache(self._holds_vendored_code)

    def standing(self, path: Path) -> Standing:
        name = relative(path, self._top)
        if self._is_vendored(path.parent):
            return Standing.VENDORED
        if _TEST.search(name):
            return Standing.TEST
        return Standing.ASIDE if _ASIDE.search(name) else Standing.OWN

    def _holds_vendored_code(self, folder: Path) -> bool:
        if self._top not in folder.parents:
            return False
        if self._is_vendored(folder.parent):
            return True
        if VENDOR_FOLDER.fullmatch(folder.name) or _LIBRARY.fullmatch(folder.name):
            return True
        readmes = (path for path in folder.glob("README*") if path.is_file())
        # A submodule's .git is a file. One that is a folder may be a clone of the user's own.
        return (folder / ".git").is_file() or any(
            _SAYS_VENDORED.search(path.read_bytes().partition(b"\n")[0]) for path in readmes
        )
