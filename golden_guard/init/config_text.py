"""A draft as a commented golden-guard.yaml, and the file of scenes that goes with it."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from golden_guard.config.todo_marks import MARK
from golden_guard.csource.c_text import HEADER_SUFFIXES
from golden_guard.init import platform_macros
from golden_guard.init.draft import Contract, Draft, Entry, SceneSet
from golden_guard.support import words

_PLAIN = re.compile(r"[A-Za-z_][\w./+-]*(:[A-Za-z_][\w.]*)?( [\w.'-]+)*")
_NOT_TEXT = ("true", "false", "null")
_SETS = {
    "edges": "constants, tiny and huge signals, both rails, impulses and a step",
    "times": "times that rise unevenly, steadily and quickly",
    "gaps": "missing readings",
    "audio": "silence, dithered tones, a chirp, noise and clipping",
}


def render(draft: Draft, schema: str | None) -> str:
    modeline = [f"# yaml-language-server: $schema={schema}"] if schema else []
    return "\n".join([*modeline, *_lines(draft), ""])


def scenes(draft: Draft, found: Iterable[str]) -> str:
    """Return the file of scenes. `found` is the text of each scene that the search found."""
    return "\n".join([_introduction(draft), *found])


def scene(name: str, catches: str, sizes: dict[str, int], inputs: dict[str, Any]) -> str:
    lines = [f"- name: {_flow(name)}", f"  catches: {_flow(catches)}"]
    lines += [f"  sizes: {_flow(sizes)}"] if sizes else []
    values = (f"    {_flow(port)}: {_flow(value)}" for port, value in inputs.items())
    return "\n".join([*lines, "  inputs:", *values, ""])


def _introduction(draft: Draft) -> str:
    name = draft.sets[0].input
    return f"""\
# Your own scenes: inputs that are each aimed at one mistake. `golden-guard update` gets the
# expected values from the reference. {words.see("scenes")}
#
# - name: rising
#   catches: a dropped sample
#   inputs:
#     {name}: {{ramp: {{from: 0, to: 100}}}}
#
# - name: recorded
#   catches: mistakes that only real data shows
#   inputs:
#     {name}: {{file: recordings/first.csv}}  # or .wav or .npy
"""


def _lines(draft: Draft) -> Iterator[str]:
    yield f"# One Python function and its C counterpart. {words.see('config')}"
    yield from _contract(draft.contract) if draft.contract else ()
    yield "\n# The model learned this function's output, so it defines what is right."
    yield from _reference(draft)
    if draft.sizes:
        yield "\n# Lengths that vary. Each scene runs at the typical one, and at its `values`."
        yield "sizes:"
    for name, length in draft.sizes.items():
        values = {"values": draft.values[name]} if draft.values.get(name) else {}
        yield f"  {name}: {_flow({'typical': length, **values})}"
    yield "\n# In the reference's order. Add `range: [LOW, HIGH]`, and the scenes keep within it."
    yield from _entries("inputs", draft.inputs)
    yield f"\n# What the C writes, and how far it may be off. {words.see('tolerances')}"
    yield from _entries("outputs", draft.outputs)
    yield from _c(draft)
    yield "\nscenes:"
    for scene_set in draft.sets:
        yield from _set(scene_set, is_first_input=scene_set.input == draft.inputs[0].name)
    yield from (f"  - {_flow(file)}" for file in draft.other_scenes)
    if draft.scene_file:
        yield f"  - {_flow(draft.scene_file)}"
    if draft.toolchains:
        yield "\n# This computer's compiler, and one that is like the firmware's target."
        yield "toolchains:"
    yield from (f"  {name}: {_flow({'cc': cc})}" for name, cc in draft.toolchains.items())
    if draft.vectors:
        yield "\n# The project has a file of the usual name already."
        yield f"vectors: {_flow(draft.vectors)}"


def _reference(draft: Draft) -> Iterator[str]:
    if not draft.reference_call:
        yield f"reference: {_flow(draft.reference)}"
        return
    yield f"reference:\n  module: {_flow(draft.reference.rpartition(':')[0])}"
    yield "  # Python statements that assign the outputs. The module's names are in scope."
    yield "  call: |"
    yield from (f"    {line}" for line in draft.reference_call)


def _contract(contract: Contract) -> Iterator[str]:
    yield "\n# The constants that both sides share. `test` holds the C's own copies to them."
    yield f"contract:\n  source: {_flow(contract.source)}"
    if contract.mirrors:
        yield "  mirrors:"
    yield from (f"    {_flow(ours)}: {_flow(theirs)}" for ours, theirs in contract.mirrors.items())


def _entries(key: str, entries: list[Entry]) -> Iterator[str]:
    yield f"{key}:"
    for entry in entries:
        yield f"  {_flow(entry.name)}:"
        for name, value in entry.keys.items():
            yield _commented(f"    {name}: {_flow(value)}", entry.comments.get(name, ""))


def _c(draft: Draft) -> Iterator[str]:
    build = draft.build
    yield "\nc:"
    if build.project:
        yield f"  build: {_flow(build.project)}  # the firmware's own flags and sources"
    for name in build.mocks:
        yield f"  # {_flow(name)} looks like a mock. List the firmware's own code in its place,"
        yield "  # or list it after all if it has no part in the results."
    left_open = {*build.choices, *build.mocks}
    if build.sources:
        for files in build.choices.values():
            yield f"  # List the one that the firmware builds: {' or '.join(map(_flow, files))}."
        yield from _list("sources", [MARK if s in left_open else s for s in build.sources])
    are_headers = all(name.strip("<>").endswith(HEADER_SUFFIXES) for name in build.headers)
    comment = "" if are_headers else "no header declares the function"
    yield _commented(f"  headers: {_flow(build.headers)}", comment)
    if build.include:
        yield from _list("include", [MARK if f in left_open else f for f in build.include])
    if build.is_cxx:
        yield "  language: c++"
    if build.defines:
        for name in build.assumed:
            choice = f"{platform_macros.VALUES.get(name, 1)} if the firmware's build defines it"
            yield f"  # {name} is {choice}. If not, remove it and put -U{name} in `flags`."
        yield f"  defines: {_flow(dict(build.defines))}  # so that the firmware's branch is tested"
    if build.has_vectors:
        yield "  flags: [-D_GLIBCXX_ASSERTIONS]  # so that an index outside a std::vector fails"
    if build.without:
        yield f"  without: {_flow(build.without)}  # not here, and read as empty"
    if build.stubs:
        yield "  stubs: true  # stand-ins for the vendor's headers"
    yield "  # C statements, in which each input, output and size is a variable."
    yield "  call: |"
    yield from (f"    {line}" for line in draft.call)


def _list(key: str, items: list[str]) -> list[str]:
    line = f"  {key}: {_flow(items)}"
    return [line] if len(line) <= 100 else [f"  {key}:", *(f"    - {_flow(x)}" for x in items)]


def _set(scene_set: SceneSet, is_first_input: bool) -> Iterator[str]:
    about = _SETS[scene_set.name]
    if is_first_input and not scene_set.skip:
        yield _commented(f"  - builtin:{scene_set.name}", about)
        return
    yield _commented(f"  - builtin: {scene_set.name}", about)
    if not is_first_input:
        yield f"    input: {_flow(scene_set.input)}"
    if scene_set.skip:
        yield "    skip:"
    yield from (f"      {name}: {_flow(why)}" for name, why in scene_set.skip.items())


def _commented(line: str, comment: str) -> str:
    return f"{line}  # {words.printable(comment)}" if comment else line


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, float):
        if not math.isfinite(value):
            return str(value).replace("nan", ".nan").replace("inf", ".inf")
        short = f"{value:.0e}"
        is_small_and_round = 0 < abs(value) < 0.01 and float(short) == value
        return short.replace("e-0", "e-") if is_small_and_round else repr(value)
    is_plain = isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in _NOT_TEXT
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)
