"""The files of a large tree that are worth parsing, going by a glance at their text."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from golden_guard.init.pairs import terms
from golden_guard.init.pairs.places import Standing
from golden_guard.support.frozen import frozen

MOST_FILES = 40  # of each language
_MOST_BYTES = 2**19  # a longer file is a table, a model or a whole library
_PYTHON_NAME = re.compile(r"^ *(?:def|class) (\w+)", re.MULTILINE)
_C_NAME = re.compile(r"\n {0,4}\w[\w:<>*& ]*?[ *&:](\w+) *\(")
_PYTHON_FILE = re.compile(r"\.py\b")


@frozen
class _Glance:
    path: Path
    names: frozenset[str]
    cites: frozenset[tuple[str, bool]]

    @property
    def key(self) -> tuple[str, bool]:
        return self.path.stem, self.path.suffix == ".py"


def likeliest(
    pythons: Sequence[Path], cs: Sequence[Path], standing: Mapping[Path, Standing], readmes: str
) -> tuple[list[Path], list[Path]]:
    """Return the Python files and the C files that have most to do with the other language."""
    if max(len(pythons), len(cs)) <= MOST_FILES:
        return list(pythons), list(cs)
    ours, theirs = list(map(_glance, pythons)), list(map(_glance, cs))
    told = terms.cited_files(readmes)
    return _best(ours, theirs, standing, told), _best(theirs, ours, standing, told)


def _glance(path: Path) -> _Glance:
    text = path.read_bytes().decode("latin-1") if path.stat().st_size <= _MOST_BYTES else ""
    if path.suffix == ".py":
        return _Glance(path, frozenset(_PYTHON_NAME.findall(text)), terms.cited_files(text))
    cites = terms.cited_files(text) if _PYTHON_FILE.search(text) else frozenset()
    return _Glance(path, frozenset(_C_NAME.findall(text)), cites)


def _best(
    files: Sequence[_Glance],
    others: Sequence[_Glance],
    standing: Mapping[Path, Standing],
    told: frozenset[tuple[str, bool]],
) -> list[Path]:
    # A vendor's Python must not draw attention to the vendor's C.
    others = [other for other in others if not standing[other.path].is_foreign] or others
    keys, cited = {other.key for other in others}, {c for other in others for c in other.cites}
    names = {name for other in others for name in (other.path.stem, *other.names)}
    whole, vocabulary = (
        set(map(terms.squashed, names)),
        set[str]().union(*map(terms.words_in, names)),
    )

    def likeness(name: str) -> float:
        found = terms.words_in(name)
        return len(found & vocabulary) / (len(found) + 1) + (terms.squashed(name) in whole) / 2

    def score(file: _Glance) -> float:
        if not file.names:
            return -float("inf")
        is_linked = file.key in cited or bool(file.cites & keys)
        alike = max(map(likeness, file.names)) + likeness(file.path.stem) / 2
        return 2 * is_linked + (file.key in told) / 2 + alike - 2 * standing[file.path].value

    return sorted(file.path for file in sorted(files, key=score, reverse=True)[:MOST_FILES])
