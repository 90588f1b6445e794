"""Runs the rewritten reference. A node is a site under one chain of expressions and calls."""

from __future__ import annotations

import builtins
import importlib.util
import warnings
from array import array
from pathlib import Path
from types import CodeType
from typing import Any, Callable

import numpy as np

from .. import editing, importing
from .rewriting import RECORDER, Rewriter, Site

MOST_STEPS = 1_500_000  # of one run, which takes a few seconds
_MOST_NODES = 4000
_CAPACITY = 2**23  # values, of all nodes together
_MOST_ITEMS = 4096  # of a list that is read as numbers
_OPERANDS = ("expression", "returned")


class TooLong(BaseException):
    """The run is given up. The user's `except Exception` does not stop this."""


class _Node:
    def __init__(self, number: int, site: int, parent: _Node | None) -> None:
        self.number, self.site, self.parent = number, site, parent
        self.children: dict[int, _Node] = {}  # by site
        self.operands: set[int] = set()
        self.values = array("d")
        self.columns = 0  # of its value, if that has several axes
        self.last: Any = None
        self.given: list[tuple[Any, set[int]]] = []  # the operands of this evaluation


class Recorder:
    def __init__(self, most_values: int) -> None:
        self.sites: list[Site] = []
        self.nodes = [_Node(0, -1, None)]
        self.order: dict[int, None] = {}  # in which the nodes first had a value
        self._stack = self.nodes[:]
        self._writers: dict[str, set[int]] = {}  # by variable
        self._most_values, self._room, self._steps = most_values, _CAPACITY, 0

    def open(self, site: int) -> int:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise TooLong
        node = self._node(site)
        node.given = []
        self._stack.append(node)
        return len(self._stack) - 1

    def close(self, depth: int, value: Any) -> Any:
        """Also close the expressions that an exception left open."""
        node, parent = self._stack[depth], self._stack[depth - 1]
        del self._stack[depth:]
        self._keep(node, value)
        if self.sites[node.site].kind in _OPERANDS:
            parent.operands.add(node.number)
            if len(parent.given) < _MOST_ITEMS:
                parent.given.append((value, {node.number}))
        return value

    def use(self, key: str, value: Any) -> Any:
        writers, node = self._writers.get(key), self._stack[-1]
        if writers:
            node.operands |= writers
            if len(node.given) < _MOST_ITEMS:
                node.given.append((value, writers))
        return value

    def receive(self, site: int, key: str, value: Any) -> None:
        node = self._node(site)
        for given, sources in self._stack[-1].given[:32]:
            if given is value:
                node.operands |= sources
        self._keep(node, value)
        self._writers[key] = {node.number}

    def store(
        self, site: int, source: int, key: str, adds: bool, is_part: bool, value: Any
    ) -> bool:
        """Return True, so that a comprehension can call this as a condition."""
        node, before = self._node(site), self._writers.get(key, set())
        node.operands.add(self._node(source).number)
        if adds:
            node.operands |= before
        self._keep(node, value)
        self._writers[key] = {node.number} | before if is_part else {node.number}
        return True

    def store_part(self, site: int, source: int, key: str) -> bool:
        return self.store(site, source, key, False, True, self._node(source).last)

    def change(self, source: int, key: str) -> None:
        call = self._node(source)
        call.operands.update(child.number for child in call.children.values())
        self._writers[key] = {call.number, *self._writers.get(key, ())}

    def _node(self, site: int) -> _Node:
        parent = self._stack[-1]
        if site not in parent.children:
            # Each level of a recursion would otherwise have nodes of its own.
            node = next((outer for outer in self._stack if outer.site == site), None)
            if node is None:
                if len(self.nodes) == _MOST_NODES:
                    raise TooLong
                node = _Node(len(self.nodes), site, parent)
                self.nodes.append(node)
            parent.children[site] = node
        return parent.children[site]

    def _keep(self, node: _Node, value: Any) -> None:
        node.last = value
        self.order[node.number] = None
        room = min(self._most_values - len(node.values), self._room)
        if room <= 0:
            return
        if isinstance(value, float) or (type(value) is int and abs(value) < 2**64):
            node.values.append(value)
            self._room -= 1
        else:
            for numbers in _arrays(value):
                node.columns = numbers.shape[-1] if numbers.ndim > 1 else 0
                part = numbers.flat[:room]
                part = part.astype(complex).view(float) if part.dtype.kind == "c" else part
                node.values.frombytes(part.astype(float).tobytes())
                room, self._room = max(room - part.size, 0), self._room - part.size


def _arrays(value: Any, depth: int = 0) -> list[Any]:
    """Return the arrays of numbers that a value holds, without running any of the user's code."""
    if isinstance(value, (dict, list, tuple)) and depth < 2 and len(value) <= _MOST_ITEMS:
        items = list(value.values() if isinstance(value, dict) else value)
        if not all(isinstance(item, (int, float, np.number)) for item in items):
            return [found for item in items for found in _arrays(item, depth + 1)]
        value = items
    elif not isinstance(value, (np.ndarray, np.generic, int, float, complex)):
        library = type(value).__module__.partition(".")[0]
        if library != "pandas" or not hasattr(value, "to_numpy"):
            return []
    numbers = np.asarray(value)
    return [numbers] if numbers.dtype.kind in "iufc" else []


def trace(
    load: Callable[[], Callable[..., Any]],
    inputs: list[Any],
    sizes: dict[str, int],
    undeclared: list[tuple[str, int, str, Any]],
    edits: dict[str, str],
    most_values: int,
) -> list[tuple[Any, ...]]:
    """Import the project afresh and run it. Return the nodes, each after its first operands."""
    editing.forbid_changes()
    recorder, texts = Recorder(most_values), {Path(p).resolve(): t for p, t in edits.items()}
    setattr(builtins, RECORDER, recorder)

    def rewrite(source: bytes, path: str) -> CodeType:
        text = texts.get(Path(path).resolve()) or importlib.util.decode_source(source)
        return Rewriter(text, path, recorder.sites).code()

    with importing.using(importing.Modules(), rewrite), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        function = load()
        for file, line, name, value in undeclared:
            recorder.sites.append(Site(file, line, "parameter", name, False))
            recorder.receive(len(recorder.sites) - 1, name, value)
        function(*inputs, **sizes)
    places = {number: place for place, number in enumerate(recorder.order)}
    return [
        (
            *recorder.sites[node.site],
            [places[n] for n in node.operands if n in places],
            node.columns,
            node.parent is recorder.nodes[0],
            node.values.tobytes(),
        )
        for node in (recorder.nodes[number] for number in places)
    ]
