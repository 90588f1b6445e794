"""Where a project states its Python requirements, and the commands that install them in CI."""

from __future__ import annotations

import codecs
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from golden_guard.git import work_tree
from golden_guard.support.frozen import frozen

_EXPORTED = '"$RUNNER_TEMP/requirements.txt"'
_INSTALL_EXPORTED = f"pip install -r {_EXPORTED}"
_LOCK_FILES = {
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


@frozen
class Requirements:
    file: Path
    folder: Path  # where the commands run
    commands: tuple[str, ...]

    def names_any(self, packages: Sequence[str]) -> bool:
        return _names_any(_text(self.file), packages)


def find(folders: Sequence[Path], root: Path, packages: Sequence[str]) -> list[Requirements]:
    """Return what these folders state, in their order, and in each the most exact first."""
    found = [requirements for folder in folders for requirements in _in_folder(folder, packages)]
    in_a_checkout = work_tree.without_ignored(root, (each.file for each in found))
    return [each for each in found if each.file in in_a_checkout]


def _in_folder(folder: Path, packages: Sequence[str]) -> Iterator[Requirements]:
    for name, commands in _candidates(folder, packages):
        if (folder / name).is_file():
            yield Requirements(folder / name, folder, commands)


def _candidates(folder: Path, packages: Sequence[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    pyproject = _toml(folder / "pyproject.toml")
    options = _optional_parts(pyproject, packages)
    uv_export = f"pipx run uv export --frozen --no-hashes{options} > {_EXPORTED}"
    yield "uv.lock", (uv_export, _INSTALL_EXPORTED)
    yield from _LOCK_FILES.items()
    for pattern in _REQUIREMENTS_FILES:
        names = sorted(path.relative_to(folder).as_posix() for path in folder.glob(pattern))
        # The shortest name is the plain one: requirements.txt, before requirements-dev.txt.
        for name in sorted(names, key=len):
            yield name, (f"pip install -r {shlex.quote(name)}",)
    # A pyproject.toml may hold only the settings of tools, or the dependencies of loose scripts.
    is_a_package = {"project", "build-system"} <= pyproject.keys()
    editable = " -e ." if is_a_package or "poetry" in _table(pyproject, "tool") else ""
    listed = " -r pyproject.toml" if "project" in pyproject else ""
    if editable and not options:
        yield "pyproject.toml", ("pip install -e .",)
    elif listed or options:
        yield "pyproject.toml", (f"pipx run uv pip install --system{listed}{options}{editable}",)
    for name in ("setup.cfg", "setup.py"):
        if "install_requires" in _text(folder / name):
            yield name, ("pip install -e .",)
    for name in _CONDA_FILES:
        create = f'"$CONDA/bin/conda" env create --file {name} --prefix "$RUNNER_TEMP/conda"'
        yield name, (create, 'echo "$RUNNER_TEMP/conda/bin" >> "$GITHUB_PATH"')


def _optional_parts(pyproject: dict[str, Any], packages: Sequence[str]) -> str:
    """Return uv's options for the extras and groups that state the packages most exactly."""
    project = _table(pyproject, "project")
    parts = {"": project.get("dependencies")}
    for name, listed in _table(project, "optional-dependencies").items():
        parts[f" --extra {shlex.quote(name)}"] = listed
    for name, listed in _table(pyproject, "dependency-groups").items():
        parts[f" --group {shlex.quote(name)}"] = listed
    chosen = []
    for package in packages:
        naming = [option for option in parts if _names_any(str(parts[option]), [package])]
        pin = re.compile(rf"\b{re.escape(package)}\s*(==|<|~=)", re.IGNORECASE)
        chosen += ([option for option in naming if pin.search(str(parts[option]))] or naming)[:1]
    return "".join(dict.fromkeys(chosen))


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    table = parent.get(key)
    return table if isinstance(table, dict) else {}


def _names_any(text: str, packages: Sequence[str]) -> bool:
    words = re.findall(r"[\w-]+", text.lower().replace("_", "-"))
    return any(package.lower().replace("_", "-") in words for package in packages)


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomlkit.parse(_text(path)).unwrap()
    except TOMLKitError:
        return {}  # no installer could read it either


def _text(path: Path) -> str:
    data = path.read_bytes() if path.is_file() else b""
    # In Windows PowerShell, `pip freeze > requirements.txt` writes UTF-16, which pip reads.
    encoding = "utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"
    return data.decode(encoding, errors="replace").replace("\r\n", "\n")
