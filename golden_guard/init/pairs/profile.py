"""What is known of a function in either language, for comparing it with one in the other."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from golden_guard.init.naming import snake
from golden_guard.init.pairs import terms
from golden_guard.init.pairs.places import Standing

_F = TypeVar("_F")

_HOUSEKEEPING = re.compile(
    r"(^|_)(main|setup|loop|init\w*|reset|create|new|free|destroy|deinit)$"
    r"|^(init|reset|create|free|destroy|test|scene)_|^begin$"
)
_CHORE = re.compile(
    r"^(set|fit|train|plot|show|draw|print|load|read|save|write|export|parse|send|fake|mock)(_|$)"
    r"|_(set_\w+|task|isr|handler|callback|start|stop|config|configure|alloc|open|close)$"
    r"|(^|_)(predict|classify|infer|inference)(_|$)"
)
# What a function loses of its pair's score, besides its file's standing.
_CHORE_PENALTY = 0.6
_HELPER_PENALTY = 0.6  # another function of its file computes with it
_USED_PENALTY = 0.2  # one of another file does
_HIDDEN_PENALTY = 0.3
_SCALAR_PENALTY = 0.15


@dataclass(eq=False)
class Profile(Generic[_F]):
    function: _F
    name: str
    owner: str  # its class, if it has one
    path: Path
    standing: Standing
    mentions: frozenset[str]  # with those of the constants that it uses
    numbers: frozenset[float]
    comment: str
    file_cites: frozenset[tuple[str, bool]]
    has_effects: bool = False  # it does input or output, or takes or gives no numbers
    is_hidden: bool = False
    is_scalar: bool = False
    size: int = 0  # the names and numbers in its code
    callees: list[Profile[_F]] = field(default_factory=list)
    callers: list[Profile[_F]] = field(default_factory=list)

    @property
    def is_housekeeping(self) -> bool:
        return self.name == self.owner or bool(_HOUSEKEEPING.search(snake(self.name)))

    @cached_property
    def is_chore(self) -> bool:
        return self.has_effects or self.is_housekeeping or bool(_CHORE.search(snake(self.name)))

    def computes_with(self, callee: Profile[_F]) -> bool:
        """Tell whether it uses the callee as a step of its own work, or to fill its tables."""
        fills_tables = callee.path == self.path and callee.is_scalar and "init" in snake(self.name)
        return fills_tables or not (self.is_chore or self.standing.is_foreign)

    @cached_property
    def penalty(self) -> float:
        callers = (c for c in self.callers if c.computes_with(self))
        called = (_HELPER_PENALTY if c.path == self.path else _USED_PENALTY for c in callers)
        return (
            self.standing.value
            + max(called, default=0)
            + _CHORE_PENALTY * self.is_chore
            + _HIDDEN_PENALTY * self.is_hidden
            + _SCALAR_PENALTY * self.is_scalar
        )

    @cached_property
    def reached(self) -> list[Profile[_F]]:
        """Return this function, and all that it calls in the end."""
        found = [self]
        for profile in found:
            found += [callee for callee in profile.callees if callee not in found]
        return found

    @cached_property
    def titles(self) -> list[tuple[str, frozenset[str]]]:
        """Return its name without and with its class, each squashed and as words."""
        names = dict.fromkeys([self.name, f"{self.owner} {self.name}".strip()])
        return [(terms.squashed(name), terms.words_in(name)) for name in names]

    @cached_property
    def stem(self) -> frozenset[str]:
        return terms.words_in(self.path.stem)

    @cached_property
    def key(self) -> tuple[str, bool]:
        return self.path.stem, self.path.suffix == ".py"

    @cached_property
    def cited_names(self) -> frozenset[str]:
        return terms.cited_names(self.comment)

    @cached_property
    def cited_files(self) -> frozenset[tuple[str, bool]]:
        return terms.cited_files(self.comment)

    @cached_property
    def all_words(self) -> frozenset[str]:
        names = {name for profile in self.reached for name in profile.mentions}
        return frozenset(word for name in names for word in terms.words_in(name) if len(word) > 2)

    @cached_property
    def all_size(self) -> int:
        return sum(profile.size for profile in self.reached)

    @cached_property
    def all_numbers(self) -> frozenset[float]:
        return frozenset(number for profile in self.reached for number in profile.numbers)


def telling(numbers: Iterable[Any]) -> frozenset[float]:
    """Return the numbers that not every function has, to the digits that a float keeps."""
    usable = (abs(n) for n in numbers if isinstance(n, int | float) and abs(n) < 1e300)
    return frozenset(float(f"{number:.6g}") for number in usable) - {0, 1, 2, 3, 0.5}


def link(profiles: Sequence[Profile[_F]]) -> None:
    """Note who calls whom. A name that several define means the one in the caller's file."""
    by_name = defaultdict(list)
    for profile in profiles:
        by_name[profile.name].append(profile)
    for caller in profiles:
        for name in sorted(caller.mentions & by_name.keys()):
            for callee in _meant(by_name[name], caller):
                caller.callees.append(callee)
                callee.callers.append(caller)


def _meant(namesakes: Sequence[Profile[_F]], caller: Profile[_F]) -> Iterator[Profile[_F]]:
    near = [each for each in namesakes if each.path == caller.path]
    visible = near or [each for each in namesakes if not each.is_hidden]
    for each in visible if len(visible) == 1 or near else ():
        if each is not caller and (each.owner == caller.owner or each.name != caller.name):
            yield each
