"""One child process and its pipes."""

from __future__ import annotations

import pickle
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from golden_guard import git, words

_SCRIPT = Path(__file__).with_name("child") / "__main__.py"
_GREETING = "golden-guard-is-ready"


class Died(Exception):
    def __init__(self, how: str, printed: str = "") -> None:
        super().__init__(how)
        self.how = how
        self.printed = printed


class Child:
    """Raises Died where the interpreter is missing, has no NumPy, or ends in mid-request."""

    def __init__(self, python: str, folder: Path) -> None:
        self.python = python
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                [python, "-u", str(_SCRIPT), _GREETING],
                cwd=folder,
                env=git.environment_for_user_code(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
            )
        except OSError as error:
            self._log.close()
            raise Died(f"cannot be started ({error.strerror})") from None
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._requests, self._replies = self._process.stdin, self._process.stdout
        # A wrapper script may print before Python starts.
        if not any(line.strip() == _GREETING.encode() for line in self._replies):
            raise self._death()

    def ask(self, *request: Any) -> tuple[str, Any]:
        try:
            pickle.dump(request, self._requests, protocol=4)
            self._requests.flush()
            status, value = pickle.load(self._replies)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise self._death() from None
        return status, value

    def _death(self) -> Died:
        how = words.ending(self._process.wait())
        self._log.seek(0)
        printed = words.last_lines(self._log.read().decode(errors="replace"))
        self.close()
        return Died(how, printed)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._requests.close()
        self._replies.close()
        self._log.close()
