"""What a config says beside `c.build`, where the build says otherwise."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from golden_guard.config import real_build
from golden_guard.config.c_side import CSide
from golden_guard.native.project import flags
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind

_SETTING = re.compile(r"-f(?:no-)?(?:un(?=signed))?([\w-]+)(?:=.*)?|-(std)=[a-z]+(\+\+)?\w+")


def refuse(c: CSide, built: Sequence[tuple[Path, real_build.Flags]]) -> None:
    """Raise if the config or the toolchain would change what the build tells one of these files."""
    facts: dict[str, str] = {}
    for file, theirs in built:
        for ours, other in _differences(_typed(c), theirs):
            fact = f"the config has {ours}, and the build has {other} for {display_path(file)}."
            facts.setdefault(ours, fact)
        # A toolchain is there to vary the arithmetic, so only its macros are held to the build.
        for ours, other in _macro_differences(_of_the_toolchain(c), theirs):
            fact = f"the toolchain has {ours}, and the build has {other} for {display_path(file)}."
            facts.setdefault(ours, fact)
    if facts:
        hint = "Take it out of `c.defines` or the flags. The build is what the firmware gets."
        raise FindingsError(*(_finding(fact, hint) for fact in facts.values()))


def additions(c: CSide, built: Sequence[tuple[Path, real_build.Flags]]) -> Iterator[str]:
    """Yield a note if the config defines macros that the firmware's files do not get."""
    theirs = [real_build.macros(each) for _, each in built]
    added = [name for name in real_build.macros(_typed(c)) if not all(name in m for m in theirs)]
    if added:
        yield f"The config defines {words.listed(added)} for files whose build does not."


def of_a_source(name: str, listed: Path, built: Path) -> FindingsError:
    fact = f"the firmware takes {name} from {display_path(built)}, not {display_path(listed)}."
    return FindingsError(_finding(fact, "Take that file out of `c.sources`."))


def _typed(c: CSide) -> real_build.Flags:
    defines = (f"-D{define}" for define in c.spec.defines)
    own = (flag for flag in c.spec.flags if not flag.startswith("@"))
    return flags.parse(["cc", *defines, *own], c.folder, c.folder).flags


def _of_the_toolchain(c: CSide) -> real_build.Flags:
    own = [word for word in c.build.found_with if not word.startswith("@")] if c.build else []
    return flags.parse(own, c.folder, c.folder).flags


def _macro_differences(
    ours: real_build.Flags, theirs: real_build.Flags
) -> Iterator[tuple[str, str]]:
    macros = real_build.macros(theirs)
    for name, body in real_build.macros(ours).items():
        if macros.get(name, body) != body:
            yield _spelled(name, body), _spelled(name, macros[name])


def _differences(ours: real_build.Flags, theirs: real_build.Flags) -> Iterator[tuple[str, str]]:
    yield from _macro_differences(ours, theirs)
    settings = _settings(theirs)
    for key, flag in _settings(ours).items():
        if settings.get(key, flag) != flag:
            yield flag, settings[key]


def _settings(words: Sequence[str]) -> dict[tuple[str | None, ...], str]:
    return {match.groups(): match[0] for match in map(_SETTING.fullmatch, words) if match}


def _spelled(name: str, body: str | None) -> str:
    return f"-U{name}" if body is None else f"{name}={body}"


def _finding(fact: str, hint: str) -> Finding:
    return Finding(Kind.CONFIG, f"c.build: {fact}", hint, code="build-contradicted")
