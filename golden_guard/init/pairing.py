"""Which Python function and which C function are twins, where the user has not said."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from golden_guard.csource.c_functions import CFunction, functions_in
from golden_guard.csource.c_text import HEADER_SUFFIXES
from golden_guard.init import python_functions
from golden_guard.init.python_functions import PythonFunction
from golden_guard.init.survey import C_SUFFIXES, Survey
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path, relative
from golden_guard.support.findings import Finding, Kind

_MOST_CHOICES = 6
# A pair scores up to 1 for its names, and these adjust that.
_SAME_FILE_BONUS = 0.3
_CALLED_PENALTY = 0.6  # a function that another calls is rarely the entry point
_HOPELESS = -0.01  # names with nothing in common score 0, and may still be twins
_CLEAR_LEAD = 0.25  # over the next pair, without which the user must choose
_HOUSEKEEPING = re.compile(
    r"(^|_)(main|setup|loop|init\w*|reset|create|new|free|destroy|deinit)$", re.I
)
_FILLERS = {"compute", "calc", "calculate", "get", "run", "process", "apply", "do", "f32", "ref"}

Pair = tuple[PythonFunction, CFunction]


def choose(reference: str | None, c_name: str | None, survey: Survey) -> Pair:
    pythons, cs = list(_python_candidates(reference, survey)), _c_candidates(c_name, survey)
    if not pythons:
        raise _usage(
            "found no Python function here that takes and returns something.",
            "Name it: --reference FILE.py:FUNCTION. For C with no Python side, write the config"
            f" yourself. {words.see('properties')}",
            code="no-python-function",
        )
    called = {name for function in cs for name in function.mentions}
    scores = {
        (n, m): _score(python, c, called)
        for n, python in enumerate(pythons)
        for m, c in enumerate(cs)
    }
    best, *others = sorted(scores, key=lambda pair: -scores[pair])
    if others and (scores[best] - scores[others[0]] < _CLEAR_LEAD or scores[best] <= _HOPELESS):
        likely = [(pythons[n], cs[m]) for n, m in (best, *others)[:_MOST_CHOICES]]
        choices = "\n".join(_command(*pair, survey) for pair in likely)
        fact = "cannot tell which two functions are twins. The likeliest:"
        hint = "Run one of these, or name others."
        raise FindingsError(Finding(Kind.CONFIG, fact, hint, detail=choices, code="pair-ambiguous"))
    return pythons[best[0]], cs[best[1]]


def c_files(arguments: Sequence[str], folder: Path) -> tuple[list[Path], str | None]:
    """Return the files of --c FILE[:FUNCTION], and the function if one is named."""
    paths, names = [], list[str]()
    for argument in arguments:
        parts = re.fullmatch(r"(.*?)(?::([A-Za-z_][\w:]*))?", argument, re.DOTALL)
        assert parts
        paths.append(_existing(parts[1], folder))
        names += filter(None, [parts[2]])
        if paths[-1].suffix not in C_SUFFIXES:
            fact = f"--c {argument}: expected a C or C++ source or header."
            raise _usage(fact, code="not-a-c-file")
    if len(set(names)) > 1:
        fact = f"--c names {words.listed(names)}."
        raise _usage(fact, "Name the one that gives the outputs.", code="several-c-functions")
    return paths, next(iter(names), None)


def _python_candidates(reference: str | None, survey: Survey) -> Iterator[PythonFunction]:
    if reference is None:
        for path in survey.own(".py"):
            found = python_functions.functions_in(path, relative(path, survey.folder))
            yield from (function for function in found if not function.name.startswith("_"))
        return
    module, _, name = reference.rpartition(":")
    if reference.endswith(".py"):
        module, name = reference, ""
    if not module:
        fact = f"--reference {reference}: expected FILE.py:FUNCTION or package.module:FUNCTION."
        raise _usage(fact, code="reference-malformed")
    if not module.endswith(".py"):
        yield PythonFunction(reference, name)
        return
    path = _existing(module, survey.folder)
    file = relative(path, survey.folder)
    listed = [f for f in python_functions.functions_in(path, file) if name in ("", f.name)]
    yield from listed
    if name and not listed:
        yield PythonFunction(f"{file}:{name}", name, path=path)


def _c_candidates(name: str | None, survey: Survey) -> list[CFunction]:
    files = [survey.parsed(path) for path in survey.named] or survey.c_files
    functions = [function for file in files for function in functions_in(file)]
    found: dict[str, CFunction] = {}
    for function in (f for f in functions if not name or name in (f.name, f.short_name)):
        known = found.get(function.name)
        if not (known and known.body) and (function.body or survey.named):
            found[function.name] = function
    if name and not found:
        suggestion = words.suggest(name, dict.fromkeys(function.name for function in functions))
        raise _usage(f'--c: there is no function "{name}".{suggestion}', code="c-function-unknown")
    defined = [f if f.body else survey.definition_of(f.name, f.file) or f for f in found.values()]
    working = [f for f in defined if name or not _HOUSEKEEPING.search(f.short_name)]
    public = [f for f in working if not f.is_static or f.file.path.suffix in HEADER_SUFFIXES]
    if not working:
        where = words.listed(relative(path, survey.folder) for path in survey.named)
        fact = f"found no C function that computes something {f'in {where}' if where else 'here'}."
        hint = "Name it: --c FILE:FUNCTION. For a method or a template, write the config by hand:"
        raise _usage(fact, f"{hint} {words.see('config')}", code="no-c-function")
    return public or working


def _score(python: PythonFunction, c: CFunction, called: set[str]) -> float:
    ours, theirs = _tokens(python.name), _tokens(c.short_name)
    stem = _tokens(python.path.stem) if python.path else set()
    score = len(ours & theirs) / max(len(ours | (theirs - stem)), 1)
    fillers = re.compile("|".join([*sorted(_FILLERS, reverse=True), "_"]))
    if fillers.sub("", python.name.lower()) == fillers.sub("", c.short_name.lower()):
        score = 1.0
    if stem & (_tokens(c.file.path.stem) | theirs):
        score += _SAME_FILE_BONUS
    if python.is_helper:
        score -= _CALLED_PENALTY
    return score - _CALLED_PENALTY if c.short_name in called else score


def _tokens(name: str) -> set[str]:
    parts = re.findall(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])|\d+", name)
    return {part.lower().removesuffix("s") for part in parts if part.lower() not in _FILLERS}


def _command(python: PythonFunction, c: CFunction, survey: Survey) -> str:
    named = f"{relative(c.file.path, survey.folder)}:{c.name}"
    return shlex.join(["golden-guard", "init", "--reference", python.target, "--c", named])


def _existing(name: str, folder: Path) -> Path:
    path = join_path(folder, name)
    if not path.is_file():
        match = words.closest(path.name, (other.name for other in path.parent.glob("*")))
        suggestion = f' Did you mean "{match}"?' if match else ""
        raise _usage(f"there is no file {name}.{suggestion}", code="file-missing")
    return path


def _usage(fact: str, hint: str = "", *, code: str) -> FindingsError:
    return FindingsError(Finding(Kind.CONFIG, fact, hint, code=code))
