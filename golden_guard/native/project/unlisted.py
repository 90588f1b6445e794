"""Sources that a database lacks, though its build may take every source of their folder."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from pathlib import Path

from golden_guard.git.command import listing
from golden_guard.native.project import project_files
from golden_guard.native.project.database import SOURCE_SUFFIXES, Database

_TAKES_A_TREE = re.compile(
    r"platformio\.ini|\.cproject|library\.(json|properties)|GLOB_RECURSE|\bfind\s|rwildcard|\*\*/"
)
_TAKES_A_FOLDER = re.compile(r"\*\.|\bwildcard\b|(?i:\bglob\b|aux_source_directory)|SRC_DIRS")


def sources(database: Database, root: Path) -> list[Path]:
    """A build that names each source has to change for a new one, so it has none of these."""
    files = [file for file in database.build_files if os.path.isfile(file)]
    text = "\n".join(f"{file.name} {file.read_text(encoding='latin-1')}" for file in files)
    takes_a_tree = bool(_TAKES_A_TREE.search(text))
    if files and not takes_a_tree and not _TAKES_A_FOLDER.search(text):
        return []
    known = {entry.file for entry in database.entries}
    folders = {file.parent for file in known}
    trees = folders - {root, *root.parents} if takes_a_tree else set()
    return [
        path
        for path in project_files.below(root)
        # A sketch is compiled under another name.
        if path.name.endswith(SOURCE_SUFFIXES) and path.suffix != ".ino" and path not in known
        if (path.parent in folders or not trees.isdisjoint(path.parents)) and path.is_file()
    ]


def added_after(product: Path, files: Collection[Path], root: Path) -> list[Path]:
    """Return the files that may not have been there when the product was made."""
    newer = project_files.newer_than(product, files)
    if newer and (commit := project_files.last_commit(product)):
        there = {root / name for name in listing(root, "ls-tree", "-r", "--name-only", commit)}
        return [path for path in newer if path not in there]
    return newer
