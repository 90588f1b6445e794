"""Where a project states its Python requirements, and the commands that install them in CI."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from golden_guard.git import work_tree

_EXPORTED = '"$RUNNER_TEMP/requirements.txt"'
_INSTALL_EXPORTED = f"pip install -r {_EXPORTED}"
_LOCK_FILES = {
    "uv.lock": (f"pipx run uv export --frozen --no-hashes > {_EXPORTED}", _INSTALL_EXPORTED),
    "poetry.lock": (
        "pipx install poetry",
        "pipx inject poetry poetry-plugin-export",
        f"poetry export --without-hashes --output {_EXPORTED}",
        _INSTALL_EXPORTED,
    ),
    "Pipfile.lock": (f"pipx run pipenv requirements > {_EXPORTED}", _INSTALL_EXPORTED),
}
_REQUIREMENTS_FILES = ("*requirements*.txt", "requirements/*.txt")
_CONDA_FILES = ("environment.yml", "environment.yaml")


@dataclass(frozen=True)
class Requirements:
    file: Path
    folder: Path  # where the commands run
    commands: tuple[str, ...]

    def names_any(self, packages: Sequence[str]) -> bool:
        words = re.findall(r"[\w-]+", _text(self.file).lower().replace("_", "-"))
        return any(package.lower().replace("_", "-") in words for package in packages)


def find(folders: Sequence[Path], root: Path) -> list[Requirements]:
    """Return what these folders state, in their order, and in each the most exact first."""
    found = [requirements for folder in folders for requirements in _in_folder(folder)]
    in_a_checkout = work_tree.without_ignored(root, (each.file for each in found))
    return [each for each in found if each.file in in_a_checkout]


def _in_folder(folder: Path) -> Iterator[Requirements]:
    for name, commands in _candidates(folder):
        if (folder / name).is_file():
            yield Requirements(folder / name, folder, commands)


def _candidates(folder: Path) -> Iterator[tuple[str, tuple[str, ...]]]:
    yield from _LOCK_FILES.items()
    for pattern in _REQUIREMENTS_FILES:
        names = sorted(path.relative_to(folder).as_posix() for path in folder.glob(pattern))
        # The shortest name is the plain one: requirements.txt, before requirements-dev.txt.
        for name in sorted(names, key=len):
            yield name, (f"pip install -r {shlex.quote(name)}",)
    # A pyproject.toml may hold only the settings of tools, or the dependencies of loose scripts.
    tables = re.findall(r"^\s*\[([\w.-]+)\]", _text(folder / "pyproject.toml"), re.MULTILINE)
    if "project" in tables and "build-system" not in tables:
        yield "pyproject.toml", ("pipx run uv pip install --system -r pyproject.toml",)
    elif "project" in tables or "tool.poetry" in tables:
        yield "pyproject.toml", ("pip install -e .",)
    for name in ("setup.cfg", "setup.py"):
        if "install_requires" in _text(folder / name):
            yield name, ("pip install -e .",)
    for name in _CONDA_FILES:
        create = f'"$CONDA/bin/conda" env create --file {name} --prefix "$RUNNER_TEMP/conda"'
        yield name, (create, 'echo "$RUNNER_TEMP/conda/bin" >> "$GITHUB_PATH"')


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
