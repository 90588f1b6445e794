"""Which Python function and which C function are twins, where the user has not said."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from golden_guard.init import prototypes, python_functions
from golden_guard.init.prototypes import CFunction
from golden_guard.init.python_functions import PythonFunction
from golden_guard.init.survey import C_SUFFIXES, HEADER_SUFFIXES, Survey
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path, relative
from golden_guard.support.findings import Finding, Kind

_MOST_CHOICES = 6
_HOUSEKEEPING = re.compile(
    r"(^|_)(main|setup|loop|init\w*|reset|create|new|free|destroy|deinit)$", re.I
)
_FILLERS = {"compute", "calc", "calculate", "get", "run", "process", "apply", "do", "f32", "ref"}

Pair = tuple[PythonFunction, CFunction]


def choose(reference: str | None, c_name: str | None, survey: Survey) -> Pair:
    pythons, cs = list(_pythons(reference, survey)), _cs(c_name, survey)
    if not pythons:
        raise _usage(
            "found no Python function here that takes and returns something.",
            "Name it: --reference FILE.py:FUNCTION. For C with no Python side, write the config"
            f" yourself. {words.see('properties')}",
        )
    called = {name for function in cs for name in function.mentions}
    scores = {
        (n, m): _score(python, c, called)
        for n, python in enumerate(pythons)
        for m, c in enumerate(cs)
    }
    best, *others = sorted(scores, key=lambda pair: -scores[pair])
    if others and (scores[best] - scores[others[0]] < 0.25 or scores[best] <= 0):
        likely = [(pythons[n], cs[m]) for n, m in (best, *others)[:_MOST_CHOICES]]
        choices = "\n".join(_command(*pair, survey) for pair in likely)
        fact = "cannot tell which two functions are twins. The likeliest:"
        raise FindingsError(
            Finding(Kind.CONFIG, fact, "Run one of these, or name others.", detail=choices)
        )
    return pythons[best[0]], cs[best[1]]


def c_files(arguments: Sequence[str], folder: Path) -> tuple[list[Path], str | None]:
    """The files of --c FILE[:FUNCTION], and the function if one is named."""
    paths, names = [], list[str]()
    for argument in arguments:
        parts = re.fullmatch(r"(.*?)(?::([A-Za-z_][\w:]*))?", argument, re.DOTALL)
        assert parts
        paths.append(_existing(parts[1], folder))
        names += filter(None, [parts[2]])
        if paths[-1].suffix not in C_SUFFIXES:
            raise _usage(f"--c {argument}: expected a C or C++ source or header.")
    if len(set(names)) > 1:
        raise _usage(f"--c names {words.listed(names)}.", "Name the one that gives the outputs.")
    return paths, next(iter(names), None)


def _pythons(reference: str | None, survey: Survey) -> Iterator[PythonFunction]:
    if reference is None:
        for path in survey.own(".py"):
            found = python_functions.functions_in(path, relative(path, survey.folder))
            yield from (function for function in found if not function.name.startswith("_"))
        return
    module, _, name = (
        (reference, "", "") if reference.endswith(".py") else reference.rpartition(":")
    )
    if not module:
        raise _usage(
            f"--reference {reference}: expected FILE.py:FUNCTION or package.module:FUNCTION."
        )
    if not module.endswith(".py"):
        yield PythonFunction(reference, name)
        return
    file = relative(path := _existing(module, survey.folder), survey.folder)
    listed = [f for f in python_functions.functions_in(path, file) if name in ("", f.name)]
    yield from listed or ([PythonFunction(f"{file}:{name}", name, None, path)] if name else [])


def _cs(name: str | None, survey: Survey) -> list[CFunction]:
    files = [survey.parsed(path) for path in survey.named] or survey.c_files
    found: dict[str, CFunction] = {}
    for function in (function for file in files for function in prototypes.functions_in(file)):
        known = found.get(function.name)
        if not (known and known.body) and (function.body or survey.named):
            found[function.name] = function
    if name and not (found := {n: f for n, f in found.items() if name in (n, f.short_name)}):
        known_names = [f.name for file in files for f in prototypes.functions_in(file)]
        raise _usage(
            f'--c: there is no function "{name}".{words.suggest(name, dict.fromkeys(known_names))}'
        )
    defined = [f if f.body else survey.definition_of(f.name, f.file) or f for f in found.values()]
    working = [f for f in defined if name or not _HOUSEKEEPING.search(f.short_name)]
    public = [f for f in working if not f.is_static or f.file.path.suffix in HEADER_SUFFIXES]
    if not working:
        where = words.listed(relative(path, survey.folder) for path in survey.named)
        fact = f"found no C function that computes something {f'in {where}' if where else 'here'}."
        raise _usage(
            fact,
            "Name it: --c FILE:FUNCTION. For a method or a template, write the config by hand: "
            + words.see("config"),
        )
    return public or working


def _score(python: PythonFunction, c: CFunction, called: set[str]) -> float:
    """Names count for most. The functions that nothing else calls are the likelier ones."""
    ours, theirs = _tokens(python.name), _tokens(c.short_name)
    stem = _tokens(python.path.stem) if python.path else set()
    names = len(ours & theirs) / max(len(ours | (theirs - stem)), 1)
    squashed = [
        re.sub("|".join([*sorted(_FILLERS, reverse=True), "_"]), "", n.lower())
        for n in (python.name, c.short_name)
    ]
    names = 1.0 if squashed[0] == squashed[1] else names
    files = bool(stem & (_tokens(c.file.path.stem) | theirs))
    return names + 0.3 * files + 0.01 - 0.6 * python.is_helper - 0.6 * (c.short_name in called)


def _tokens(name: str) -> set[str]:
    parts = re.findall(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])|\d+", name)
    return {part.lower().removesuffix("s") for part in parts if part.lower() not in _FILLERS}


def _command(python: PythonFunction, c: CFunction, survey: Survey) -> str:
    named = f"{relative(c.file.path, survey.folder)}:{c.name}"
    return shlex.join(["golden-guard", "init", "--reference", python.target, "--c", named])


def _existing(name: str, folder: Path) -> Path:
    if not (path := join_path(folder, name)).is_file():
        match = words.closest(path.name, (other.name for other in path.parent.glob("*")))
        raise _usage(f"there is no file {name}." + f' Did you mean "{match}"?' * bool(match))
    return path


def _usage(fact: str, hint: str = "") -> FindingsError:
    return FindingsError(Finding(Kind.CONFIG, fact, hint))
