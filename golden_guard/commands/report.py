"""`report`: merges the results of several legs. Runs none of the user's code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from golden_guard.results import attempts, lost_legs, result_file, shards
from golden_guard.results.result import Result, merge
from golden_guard.support import words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path
from golden_guard.support.findings import Build, Finding, Kind
from golden_guard.verdict.diagnosis import builds

MAX_FILES = 1024
MAX_BYTES = 128 * 2**20  # of all of them


def report(paths: Sequence[Path], expected: Sequence[str] = ()) -> Result:
    problems, legs = Problems(), []
    files: dict[Path, Path] = {}
    for path in paths:
        with problems.collect():
            files |= {file.resolve(): file for file in _files(path)}
    _refuse_too_much(list(files))
    for file in files.values():
        with problems.collect():
            legs.append(result_file.read(file))
    legs = attempts.latest(legs)
    checked = [leg for leg in legs if leg.findings or leg.fresh or leg.runs or leg.has_measures]
    names = list(dict.fromkeys(leg.name for leg in checked))
    missing = lost_legs.among(checked, expected)
    problems.add(*(_no_result(name, names) for name in missing))
    if not (checked or problems):
        problems.add(Finding(Kind.COULD_NOT_CHECK, "these results hold a diff, and no check."))
    own = Result(findings=tuple(problems), missing=tuple(missing))
    return shards.joined(builds.explained(merge([*_told_apart(legs), own])))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # In a folder that came from someone else, a link could lead to a file of this machine's.
    if files := sorted(f for f in path.rglob("*.json") if f.is_file() and not f.is_symlink()):
        return files
    raise FindingsError(
        Finding(Kind.COULD_NOT_CHECK, f"there is no result in {display_path(path)}.")
    )


def _refuse_too_much(files: Sequence[Path]) -> None:
    if len(files) > MAX_FILES or sum(f.stat().st_size for f in files if f.is_file()) > MAX_BYTES:
        fact = f"a report takes up to {MAX_FILES:,} results, of {MAX_BYTES >> 20} MB in all."
        raise FindingsError(
            Finding(Kind.COULD_NOT_CHECK, fact, "Is there something else among them?")
        )


def _no_result(name: str, names: Sequence[str]) -> Finding:
    several = not set(name.split()).isdisjoint(names)
    hint = "Give --expect once for each name." if several else "See that job's log."
    present = f" There are results from {words.listed(names)}." if names else ""
    return Finding(Kind.COULD_NOT_CHECK, f'no result from "{name}".', hint + present, leg=name)


def _told_apart(results: Sequence[Result]) -> list[Result]:
    """Two legs of one name that built the same twin alike would get each other's findings."""
    legs: list[Result] = []
    seen: set[Build] = set()
    for result in results:
        own = {run.build[:2] for run in result.runs if run.leg is None}
        names = (f"{result.name} ({n})" if n > 1 else result.name for n in count(1))
        name = next(name for name in names if seen.isdisjoint((*build, name) for build in own))
        legs.append(replace(result, name=name).as_leg())
        seen.update(run.build for run in legs[-1].runs)
    return legs
