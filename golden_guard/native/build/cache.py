"""Keeps what each step of a build made, for as long as all that it read stays the same.

An entry is one file: a line of JSON that lists the inputs, then the product. A cache that is
damaged or cannot be written costs time, and nothing else.
"""

from __future__ import annotations

import hashlib
import json
import os
import platform
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from golden_guard.native.build import dependencies
from golden_guard.native.build.dependencies import Dependencies
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import tool_files
from golden_guard.support.cache_folder import cache_folder

MAX_BYTES = 2**29
SECONDS_BETWEEN_TRIMS = 60  # since looking at thousands of entries takes as long as a link

_BUILD = "<build>"  # stands for the scratch folder, which is new for every build
_VARIABLES = (
    *dependencies.SEARCH_PATHS,
    *("COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", "LD_RUN_PATH"),
    *("SDKROOT", "DEVELOPER_DIR", "MACOSX_DEPLOYMENT_TARGET"),
)


def location() -> Path:
    return cache_folder() / "builds"


class Cache:
    def __init__(
        self, toolchain: Toolchain, config: Path, build: Path, parts: Sequence[str] = ()
    ) -> None:
        """`parts` are the harness's own sources in `build`, which include nothing of the user's."""
        self._config, self._folder, self._build = str(config), config.parent, str(build)
        # A script may choose its flags by the folder that it runs in.
        shared = () if _is_script(toolchain.command[0]) else parts
        self._parts = {os.path.join(build, name) for name in shared}
        self._start_time = build.stat().st_ctime_ns  # by the clock that dates the files
        self._digests: dict[str, str] = {}
        self._compiler = toolchain.command
        compiler = os.stat(toolchain.command[0])
        self._environment = [
            toolchain.banner,
            compiler.st_size,
            compiler.st_mtime_ns,
            [os.environ.get(name) for name in _VARIABLES],
        ]
        self.has_grown = False

    def _entry(self, arguments: Sequence[str]) -> Path:
        command = [*self._compiler, *arguments]
        named = list(filter(os.path.exists, dependencies.named_in(command[1:], self._folder)))
        files = [*map(self._digest, filter(os.path.isfile, named))]
        machine = platform.node() if any(word.endswith("=native") for word in command) else None
        spelled = tool_files.with_slashes(self._build)
        words = [word.replace(self._build, _BUILD).replace(spelled, _BUILD) for word in command]
        key = json.dumps([self._owner(named), self._environment, machine, words, files])
        return location() / hashlib.sha256(key.encode()).hexdigest()

    def _owner(self, named: Sequence[str]) -> object:
        """Return whose step it is, from the files and folders that its command names.

        A part of the harness is the same for any twin that gives it the same headers, unless a
        flag or a search path leads to other files.
        """
        searches = any(name in os.environ for name in dependencies.SEARCH_PATHS)
        if searches or len(named) != 1 or named[0] not in self._parts:
            return self._config
        headers = (os.path.join(self._build, name) for name in dependencies.included(named[0]))
        return [*map(self._digest, filter(os.path.isfile, headers))]

    def fetch(self, arguments: Sequence[str], product: Path) -> Dependencies | None:
        """Write the product if it is kept, and return what it was made from."""
        entry = self._entry(arguments)
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            with entry.open("rb") as file:
                manifest, data = json.loads(file.readline()), file.read()
            read = _moved(Dependencies(**manifest["inputs"]), _BUILD, self._build)
            if manifest["digest"] == self._state_digest(read, data):
                product.write_bytes(data)
                product.chmod(0o700)
                with suppress(OSError):
                    entry.touch()
                return read
        return None

    def store(self, arguments: Sequence[str], product: Path, read: Dependencies) -> None:
        with suppress(OSError):
            entry, data = self._entry(arguments), product.read_bytes()
            listed = asdict(_moved(read, self._build, _BUILD))
            manifest = {"inputs": listed, "digest": self._state_digest(read, data)}
            # Saved during the build: there is no telling which content the compiler saw.
            if any(map(self._is_new, {*read.files, *read.present()})):
                return
            entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=entry.parent, delete=False) as file:
                file.writelines((json.dumps(manifest).encode(), b"\n", data))
            os.replace(file.name, entry)
            self.has_grown = True

    def _is_new(self, path: str) -> bool:
        changed = max(map(tool_files.changed_at, (os.stat(path), os.lstat(path))))
        return not path.startswith(self._build) and changed >= self._start_time

    def _digest(self, path: str) -> str:
        if path not in self._digests:
            self._digests[path] = dependencies.digest(path)
        return self._digests[path]

    def _state_digest(self, read: Dependencies, data: bytes) -> str:
        present = [path.replace(self._build, _BUILD) for path in read.present()]
        state = json.dumps([[*map(self._digest, read.files)], present])
        digest = hashlib.sha256(state.encode())
        digest.update(data)
        return digest.hexdigest()


def _is_script(program: str) -> bool:
    with suppress(OSError), open(program, "rb") as file:
        return file.read(2) == b"#!" or program.lower().endswith((".bat", ".cmd"))
    return False


def _moved(read: Dependencies, old: str, new: str) -> Dependencies:
    def moved(paths: Sequence[str]) -> list[str]:
        return [path.replace(old, new) for path in paths]

    return Dependencies(moved(read.files), moved(read.folders), read.names)


def trim() -> None:
    """Drop the entries that were used longest ago, down to MAX_BYTES, unless that was just done."""
    mark = location().with_name("trimmed")
    with suppress(OSError):
        if mark.exists() and abs(time.time() - mark.stat().st_mtime) < SECONDS_BETWEEN_TRIMS:
            return
        mark.touch()
        entries = [(path.stat(), path) for path in location().iterdir()]
        size = 0
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
            size += status.st_size
            if size > MAX_BYTES:
                path.unlink(missing_ok=True)
