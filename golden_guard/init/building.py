"""How a draft's C is built: by the project's own build, without its SDK, and for its target."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from golden_guard.config.todo_marks import MARK
from golden_guard.csource.c_functions import CFunction
from golden_guard.csource.c_text import is_cxx
from golden_guard.git import work_tree
from golden_guard.init import platform_macros
from golden_guard.init.c_runner import CRunner
from golden_guard.init.draft import Draft, Entry
from golden_guard.init.lengths import LONG_AND_ODD
from golden_guard.init.python_functions import PythonFunction
from golden_guard.init.roles import Role, Signature
from golden_guard.init.survey import DraftBuild, Survey
from golden_guard.native import target, toolchain
from golden_guard.native.harness import harness_files
from golden_guard.native.project import discovery
from golden_guard.native.without import missing
from golden_guard.native.without.platforms import OF_A_BUILD
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative

_AVR_BYTES = 10_000  # of the emulated chip's 16 KB


def bare_draft(
    python: PythonFunction, functions: Sequence[CFunction], headers: Sequence[Path], survey: Survey
) -> Draft:
    """Return a draft that has only its reference and its build. The first function is tested."""
    folder, file = survey.folder, functions[0].file.path
    build = survey.build(functions).including(relative(path, folder) for path in headers)
    root, flags = work_tree.top_level(folder) or folder, [f"-I{name}" for name in build.include]
    files = [*build.sources, *(name for name in build.headers if not name.startswith("<"))]
    if project := discovery.build_of(root, file, folder):
        folders, defines = discovery.settings_of(root, project, file, folder)
        flags += [*(f"-I{path}" for path in folders), *(f"-D{define}" for define in defines)]
        build = replace(build, project=project, sources=[], include=[])
    units = (survey.unit(survey.parsed(Path(os.path.abspath(folder / name)))) for name in files)
    tested = platform_macros.tested_in([file, *(f.path for unit in units for f in unit.files)])
    given = {flag[2:].partition("=")[0] for flag in flags if flag.startswith("-D")}
    if not any(map(OF_A_BUILD.fullmatch, given)):  # Or else the build names the platform.
        macros = {name: platform_macros.VALUES.get(name, 1) for name in tested}
        flags += [f"-D{name}={value}" for name, value in macros.items()]
        build = replace(build, defines=macros, assumed=[n for n in tested if not tested[n]])
    return Draft(python.target, _without_what_is_missing(build, files, flags, folder))


def mark_what_was_assumed(draft: Draft, survey: Survey) -> None:
    """Leave to the user the macros and sources that the calls were tried with as a guess."""
    marks = dict.fromkeys(draft.build.assumed, MARK)
    choices = survey.choices(draft.build.sources)
    defines, mocks = {**draft.build.defines, **marks}, survey.mocks(draft.build)
    draft.build = replace(draft.build, defines=defines, choices=choices, mocks=mocks)


def narrow_to_the_target(signature: Signature, runner: CRunner) -> None:
    """Give each `long` and `int` no more bits than it has on the firmware's processor."""
    chip = _chip(signature.function, runner)
    # A draft from Windows is also tested on Linux, where a `long` is wider.
    bits = {"long": 32} if chip or os.name == "nt" else {}
    bits |= {"": 16} if chip == "avr" else {}
    narrowed = {}
    for slot in signature.slots:
        words = slot.parameter.built_in.split()
        plain = " ".join(word for word in words if word not in ("signed", "unsigned", "int"))
        # A result that is copied by value keeps its room, so that an overflow there shows.
        is_copied = slot.within or slot.parameter.container or not slot.is_array
        if words and plain in bits and not (is_copied and slot.role is Role.OUTPUT):
            narrowed[slot] = f"{'u' if 'unsigned' in words else ''}int{bits[plain]}"
    if narrowed and not (chip and os.name != "nt" and runner.obstacle_on(chip)):
        for slot, dtype in narrowed.items():
            slot.narrowest = dtype


def _chip(function: CFunction, runner: CRunner) -> str | None:
    return runner.target or target.of_project([function.file.path])


def list_the_target(draft: Draft, function: CFunction, runner: CRunner) -> None:
    """Add the toolchain that is like the firmware's processor, if the twin can run there."""
    if not (chip := _chip(function, runner)):
        return
    obstacle = runner.obstacle_on(chip)
    why = obstacle.message if obstacle else ""
    ports = [*draft.inputs, *draft.outputs]
    if chip == "avr" and any(port.keys["dtype"] in ("float64", "complex128") for port in ports):
        why = "a double there has only 32 bits."
    elif chip == "avr" and sum(_bytes(port, draft) for port in ports) > _AVR_BYTES:
        why = "the inputs and outputs would not fit its memory."
    if why:
        draft.notes.append(f"The target's toolchain, {chip}, is left out: {why}")
    else:
        draft.toolchains = {"host": "cc", chip: chip}


def _bytes(port: Entry, draft: Draft) -> int:
    """An axis that is no number is taken to be as long as the longest that a scene may have."""
    numbers = [axis for each in draft.inputs for axis in each.shape if isinstance(axis, int)]
    longest = max([*(max(n, LONG_AND_ODD) for n in draft.sizes.values()), *numbers], default=1)
    values = math.prod(axis if isinstance(axis, int) else longest for axis in port.shape)
    return values * (np.dtype(port.keys["dtype"]).itemsize if port.keys["dtype"] != MARK else 1)


def _without_what_is_missing(
    build: DraftBuild, files: Sequence[str], flags: Sequence[str], folder: Path
) -> DraftBuild:
    near = dict.fromkeys(str(Path(name).parent) for name in files)
    stubs = ["-idirafter", str(harness_files.FOLDER / harness_files.STUBS)] if build.stubs else []
    flags = [*flags, *stubs, *(part for name in near for part in ("-iquote", name))]
    with suppress(FindingsError):  # With no compiler, `run` says what is missing.
        compiler = toolchain.find(toolchain.chosen(())[0], {}, folder)
        # The call includes the headers, so they are read in its language.
        units = {name: is_cxx(name) or (build.is_cxx and name in build.headers) for name in files}
        return replace(build, without=missing.missing_headers(units, flags, compiler, folder))
    return build
