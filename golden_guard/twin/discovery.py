"""Finds the config files that a command is about."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from golden_guard import git, words
from golden_guard.errors import Problems
from golden_guard.files import relative, shown
from golden_guard.findings import Finding, Kind

CONFIG_NAME = re.compile(r"(?:(?P<name>.+)\.)?golden-guard\.ya?ml")


def find_configs(paths: Sequence[Path]) -> list[Path]:
    """Raises where a path holds no config: having nothing to check is never a pass."""
    problems = Problems()
    found: dict[Path, None] = {}
    for path in paths or [git.top_level(Path.cwd()) or Path.cwd()]:
        if not path.exists():
            problems.add(Finding(Kind.CONFIG, f"{path} does not exist."))
        elif path.is_dir():
            configs = configs_below(path.resolve())
            found.update(dict.fromkeys(configs))
            if not configs:
                where = "here" if shown(path) == "." else f"in {shown(path)}/"
                fact = f"found no golden-guard.yaml or NAME.golden-guard.yaml {where}."
                problems.add(Finding(Kind.CONFIG, fact, words.see("config")))
        elif CONFIG_NAME.fullmatch(path.name):
            found[path.parent.resolve() / path.name] = None
        else:
            fact = f"{path} is not named golden-guard.yaml or NAME.golden-guard.yaml."
            problems.add(Finding(Kind.CONFIG, fact, "Give a config, or a folder that holds some."))
    problems.stop_if_any()
    return list(found)


def twin_name(config: Path) -> str:
    """What results call a twin: the same from any folder of the repository."""
    return relative(config, git.top_level(config.parent) or Path.cwd())


def configs_below(folder: Path) -> list[Path]:
    listed = git.files(folder, "*golden-guard.y*ml") if git.top_level(folder) else _walk(folder)
    # A folder that is named outright is looked into even where git ignores it.
    return sorted(
        path
        for path in {*listed, *folder.glob("*golden-guard.y*ml")}
        if CONFIG_NAME.fullmatch(path.name)
        and not any(map(_hidden, path.relative_to(folder).parts))
        and path.is_file()
    )


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _hidden(name)]
        yield from (Path(parent, name) for name in names if CONFIG_NAME.fullmatch(name))


def _hidden(name: str) -> bool:
    # .github/workflows/golden-guard.yml is a likely name for a workflow.
    return name.startswith(".")
