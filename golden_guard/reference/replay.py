"""Makes the requests of an earlier run again, to see whether the user's Python answers alike."""

from __future__ import annotations

import hashlib
import pickle
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from golden_guard.reference.launch import Interpreter
from golden_guard.reference.process import Died
from golden_guard.support import progress

MAX_BYTES = 2**23  # of the requests that are recorded

_Reply = tuple[str, Any] | Died


class Exchange(NamedTuple):
    request: bytes  # pickled
    answer: bytes | None  # a digest of the reply and of what was printed; None for a preparation


class ReplayingInterpreter(Interpreter):
    """Can record its exchanges, and replay those of an earlier run.

    The replies of a replay are handed to whoever then makes the same requests. So the user's code
    runs once for each, and an answer that differs, a crash or a hang gets no second chance.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.exchanges: list[Exchange] | None = None  # None: not recorded, or too many to keep
        self._recorded_bytes = 0
        self._replayed: deque[tuple[tuple[Any, ...], _Reply, str]] = deque()

    def start_recording(self) -> None:
        self.exchanges = []

    def replay(self, exchanges: Sequence[Exchange]) -> bool:
        """Return whether every answer is the same to the bit. Stop at the first that is not."""
        for exchange in progress.each("running the Python", exchanges):
            request = pickle.loads(exchange.request)
            if exchange.answer is None:
                super().prepare(*request)
                continue
            reply: _Reply
            try:
                reply = super().ask(*request)
            except Died as died:
                reply = died
            self._replayed.append((request, reply, self.printed))
            if isinstance(reply, Died) or self._digest(reply) != exchange.answer:
                return False
        return True

    def prepare(self, *request: Any) -> None:
        if request not in self._setup:
            super().prepare(*request)
        self._record(request, None)

    def ask(self, seconds: float, *request: Any) -> tuple[str, Any]:
        if self._replayed and self._replayed[0][0] == (seconds, *request):
            _, reply, self.printed = self._replayed.popleft()
            if isinstance(reply, Died):
                raise reply
        else:
            self._replayed.clear()
            reply = super().ask(seconds, *request)
        self._record((seconds, *request), reply)
        return reply

    def _record(self, request: tuple[Any, ...], reply: tuple[str, Any] | None) -> None:
        if self.exchanges is None:
            return
        pickled = pickle.dumps(request)
        self.exchanges.append(Exchange(pickled, self._digest(reply) if reply else None))
        self._recorded_bytes += len(pickled)
        if self._recorded_bytes > MAX_BYTES:
            self.exchanges = None

    def _digest(self, reply: tuple[str, Any]) -> bytes:
        return hashlib.sha256(pickle.dumps((reply, self.printed))).digest()
