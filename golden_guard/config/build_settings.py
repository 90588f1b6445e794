"""What a config says about building and calling the C, and how two versions of that differ.

These settings are not frozen, since they change with the firmware. They can still turn a red test
green, so a reviewer is shown each edit. So is an edit of where the expected values come from.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from golden_guard.config.declared_checks import DeclaredChecks, paired_properties, paired_toolchains
from golden_guard.csource import c_text
from golden_guard.results.result import Change, ChangeKind
from golden_guard.support.yaml_document import Document


def edits(old: Document, new: Document) -> Iterator[Change]:
    for key, before, after in _settings(old, new):
        was, now = _as_text(before), _as_text(after)
        if was != now:
            yield Change(ChangeKind.EDITED, key, old=was, new=now)


def _settings(old: Document, new: Document) -> Iterator[tuple[str, Any, Any]]:
    """Yield the name of each setting, with its old and its new value."""
    for at in (("reference", "call"), ("vectors", "from")):
        yield ".".join(at), old.get(*at), new.get(*at)
    sections = [section for section in (old.get("c"), new.get("c")) if isinstance(section, dict)]
    for key in dict.fromkeys(key for section in sections for key in section):
        if key != "stateful":  # the one key of `c` that is frozen
            yield f"c.{key}", old.get("c", key), new.get("c", key)

    checks = DeclaredChecks.read(old, {}), DeclaredChecks.read(new, {})
    for toolchain, successor in paired_toolchains(*checks):
        if successor:
            for key in ("flags", "run"):
                before = old.get("toolchains", toolchain.name, key)
                after = new.get("toolchains", successor.name, key)
                yield f"toolchains.{successor.name}.{key}", before, after
    for was, now in paired_properties(*checks):
        if now:
            yield f"the call of {now.name}", was.calls, now.calls


def _as_text(value: Any) -> str:
    """Write a setting with an item a line, so that the way it was typed makes no difference."""
    if isinstance(value, dict):
        value = [name if body is None else f"{name}={body}" for name, body in value.items()]
    if isinstance(value, list):
        return "\n".join(map(_as_text, value))
    if isinstance(value, bool):
        return "true" if value else ""
    return "" if value is None else c_text.unindented(str(value))
