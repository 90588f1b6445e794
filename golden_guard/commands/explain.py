"""`explain`: runs `test`, and finds where and why the C differs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.analysis import per_twin
from golden_guard.analysis.explanation import explaining
from golden_guard.analysis.explanation.other_builds import OtherBuild
from golden_guard.commands.test import run_all_scenes, test
from golden_guard.config.discovery import configs_below, twin_name
from golden_guard.freshness.frozen_twin import FrozenTwin, open_frozen_twins
from golden_guard.git import work_tree
from golden_guard.native import toolchain
from golden_guard.native.toolchain import Toolchain
from golden_guard.results.result import Result
from golden_guard.support import words
from golden_guard.support.deadline import Deadline
from golden_guard.support.errors import Problems
from golden_guard.support.findings import Exit
from golden_guard.support.invocation import working_folder

_LEAST_SECONDS = 10  # that a twin gets before the next, since two half searches find nothing

_Failed = Mapping[str, set[str]]  # the scenes, by toolchain


def explain(
    configs: Sequence[Path], compilers: Sequence[str], scenes: Sequence[str], seconds: float
) -> Result:
    """The verdict is that of `test`, whatever the search finds."""
    tested = test(configs, compilers, scenes, dump_file=None)
    return explained(tested, configs, seconds, is_whole=not scenes)


def explained(tested: Result, configs: Sequence[Path], seconds: float, is_whole: bool) -> Result:
    """Add an explanation for each twin that has failed. `is_whole` says that all scenes ran."""
    failed, end = _failed_scenes(tested), Deadline.after(seconds)
    waiting = [config for config in configs if twin_name(config) in failed]
    if not waiting:
        return tested

    builds = list(_builds_here(tested, configs))

    def work(twin: FrozenTwin) -> Result:
        left, by_toolchain = end.seconds_left, failed.pop(twin.name)
        if not twin.vectors.interface.has_reference:
            return Result()
        if not left:
            command = twin.layout.command("explain")
            return Result(notes=(f"There was no time left to explain a failure: run `{command}`.",))
        for compiler, scenes in _failing_here(twin, by_toolchain, is_whole):
            share = max(end.seconds_left / (len(failed) + 1), min(end.seconds_left, _LEAST_SECONDS))
            own = twin.name, compiler.name
            others = [each for each in builds if (each.twin.name, each.toolchain.name) != own]
            with per_twin.opened(twin, compiler) as context:
                explanation = explaining.explain(context, scenes, others, share)
                notes = context.interpreter.undo_writes()
            return Result(notes=tuple(notes), explanations=(explanation,))
        why = "it fails only on an emulator or a board, where no edits can be tried"
        return Result(notes=(f"{twin.name} is not explained, since {why}.",))

    found = per_twin.each(waiting, work)
    obstacles = (f"No search was made: {finding.message}" for finding in found.findings)
    notes = (*tested.notes, *found.notes, *obstacles, *_untried(found, configs))
    return replace(tested, notes=notes, explanations=found.explanations)


def _untried(found: Result, configs: Sequence[Path]) -> Iterator[str]:
    if not any(each.c_fix for each in found.explanations):
        return
    top = work_tree.top_level(configs[0].parent) or working_folder()
    if others := [each for each in configs_below(top) if each not in configs]:
        names = words.listed(map(twin_name, others), most=3)
        yield f"The fix was not tried on {names}, which may build the same C."


def _failed_scenes(result: Result) -> dict[str | None, dict[str, set[str]]]:
    """Return the scenes that failed, by twin and toolchain."""
    failed: dict[str | None, dict[str, set[str]]] = {}
    for finding in result.findings:
        if finding.kind.exit is Exit.WRONG and finding.scene and finding.toolchain:
            by_toolchain = failed.setdefault(finding.twin, {})
            scenes = by_toolchain.setdefault(finding.toolchain, set())
            scenes.update([finding.scene, *finding.scenes])
    return failed


def _builds_here(tested: Result, configs: Sequence[Path]) -> Iterator[OtherBuild]:
    """Yield the builds that ran on this computer."""
    for twin in open_frozen_twins(configs, (), Problems()):
        c = twin.c
        for run in (run for run in tested.runs if run.twin == twin.name):
            if not toolchain.has_runner(run.toolchain, c.toolchains):
                compiler = toolchain.find(run.toolchain, c.toolchains, c.folder)
                yield OtherBuild(twin, compiler, has_passed=not tested.findings_of(run))


def _failing_here(
    twin: FrozenTwin, failed: _Failed, is_whole: bool
) -> Iterator[tuple[Toolchain, set[str]]]:
    """Yield the builds for this computer that fail, each with the scenes that it fails."""
    c = twin.c
    names = [name for name in failed if not toolchain.has_runner(name, c.toolchains)]
    builds = [toolchain.find(name, c.toolchains, c.folder) for name in names[:1]]
    if builds and is_whole:
        yield builds[0], failed[names[0]]
    if not builds:  # Most mistakes that an emulator shows are there on this computer too.
        host = per_twin.on_this_computer(twin, ())
        builds = [host, host.with_unsigned_char()]
    for build in builds:
        ((result, _),) = run_all_scenes(twin, [build])
        if scenes := _failed_scenes(result).get(twin.name, {}).get(build.name):
            yield build, scenes
