"""The runs of the rewritten reference, each with its own import of the project's modules.

Tables that a module computes as it is imported get their noise that way. This is for a process
of its own, since a module that is imported many times may leave traces in its libraries.
"""

from __future__ import annotations

import time
import warnings
from contextlib import suppress
from typing import Any, Callable

import numpy as np

from .. import importing
from . import decisions, opaque, rewriting, thresholds
from .decisions import Player, Recorder, Script
from .hooks import Hooks
from .noise import Noise

MOST_OPERATIONS = 2_000_000  # of one call or import, which takes several seconds
_OPERATIONS_FACTOR, _SPARE_OPERATIONS = 4, 10_000  # Noise may keep a loop from converging.
_SECONDS_FOR_IMPORTS = 5.0  # Past these, draws share the imports that have been made.
_GAIN_FROM_OUTSIDE = 4  # Noise on the ends alone must stand for all the steps between them.

# A function that loads the reference, which is asked again after each import.
Load = Callable[[], Callable[..., Any]]


class Draws:
    def __init__(self) -> None:
        self._hooks, self._listener = Hooks(), thresholds.Listener()
        self._silence = Noise(0, 0, 24)
        self._imports: dict[Any, importing.Modules] = {}
        self._import_script: Script = {}
        self._import_seconds = self._call_seconds = 0.0
        self._script: Script = {}
        self._operations = 0
        warnings.simplefilter("ignore")
        # The rules make many arrays that live for a moment, and a draw would spend a third of its
        # time in page faults. Once glibc has freed a block this large, it keeps as much at hand.
        np.empty(2**24, np.uint8)

    def rehearse(
        self, load: Load, inputs: list[Any], others: list[Any], sizes: Any
    ) -> tuple[Any, list[str], float]:
        """Run with no noise, to learn what the draws must replay. `others` are other inputs.

        Return the result, the kinds of arithmetic that it took, and the seconds of one run.
        """
        first, second = Recorder(), Recorder()
        result = self._run_clean("first", load, inputs, sizes, first)
        seen, self._operations = sorted(self._hooks.seen), self._hooks.operations
        seconds = self._call_seconds
        with suppress(Exception):  # If the reference refuses the other inputs, less is replayed.
            self._run_clean("second", load, others, sizes, second)
        self._script = decisions.script(first.log, second.log)
        return result, seen, min(seconds, self._call_seconds)

    def draw(
        self, load: Load, inputs: list[Any], sizes: Any, seed: int, gain: float, bits: int
    ) -> Any:
        """Run with noise, on the inputs of the last rehearsal."""
        noise, key = Noise(seed, gain, bits), (seed, gain, bits)
        noisy = [known for known in self._imports if isinstance(known, tuple)]
        if key not in self._imports and noisy and self._import_seconds > _SECONDS_FOR_IMPORTS:
            key = noisy[seed % len(noisy)]
        if key not in self._imports:
            self._import(key, load, Noise(seed + 1000, gain, bits), Player(self._import_script))
        noise.spare(inputs)
        most = _OPERATIONS_FACTOR * self._operations + _SPARE_OPERATIONS
        with importing.using(self._imports[key], rewriting.module_code):
            self._hooks.start(noise, Player(self._script), most)
            return load()(*inputs, **sizes)

    def draw_from_outside(
        self, load: Load, inputs: list[Any], sizes: Any, seed: int, gain: float, bits: int
    ) -> Any:
        """Run the reference as it is written, with noise on its inputs and its result only."""
        noise = Noise(seed, _GAIN_FROM_OUTSIDE * gain, bits)
        with importing.using(self._imports.setdefault("plain", importing.Modules()), None):
            function = load()
            try:
                return opaque.fitted(noise, function, *map(_copied, inputs), **sizes)
            except Exception:  # It needs its integers as integers.
                return opaque.many_steps(noise, function, *inputs, **sizes)

    def thresholds(self, load: Load, inputs: list[Any], sizes: Any) -> list[dict[str, Any]]:
        """Return what the project's own code compares and rounds, for these inputs."""
        recorder, modules = Recorder(), self._imports.setdefault("listening", importing.Modules())
        with importing.using(modules, rewriting.module_code):
            self._listener.start(self._silence, Recorder(), MOST_OPERATIONS)
            function = load()
            self._listener.start(self._silence, recorder, MOST_OPERATIONS)
            function(*inputs, **sizes)
        return list(thresholds.among(recorder.log))

    def _run_clean(
        self, key: str, load: Load, inputs: list[Any], sizes: Any, recorder: Recorder
    ) -> Any:
        if key not in self._imports:
            at_import = Recorder()
            self._import(key, load, self._silence, at_import)
            self._import_script = decisions.script(at_import.log, at_import.log)
        with importing.using(self._imports[key], rewriting.module_code):
            self._hooks.start(self._silence, recorder, MOST_OPERATIONS)
            start = time.process_time()
            result = load()(*inputs, **sizes)
            self._call_seconds = time.process_time() - start
            return result

    def _import(self, key: Any, load: Load, noise: Noise, judge: Recorder | Player) -> None:
        modules, start = importing.Modules(), time.process_time()
        with importing.using(modules, rewriting.module_code):
            self._hooks.start(noise, judge, MOST_OPERATIONS)
            load()
        if self._imports:  # The first import also loads the libraries.
            self._import_seconds += time.process_time() - start
        self._imports[key] = modules


def _copied(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) else value
