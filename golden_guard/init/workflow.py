"""The workflow that `init` writes."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from golden_guard import __version__
from golden_guard.init import requirements

PLACEHOLDER = "OWNER/golden-guard"

_PACKAGES = {
    "sklearn": "scikit-learn",
    "pywt": "PyWavelets",
    "yaml": "PyYAML",
    "cv2": "opencv-python",
}
_OPENING = """\
name: golden
on: pull_request
permissions: {contents: read, pull-requests: write}
jobs:
  golden:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 2, persist-credentials: false}
"""
_ACTION = """\
      - uses: {repository}@v{major}{comment}
        with: {{cc: gcc clang}}
"""


def render(
    repository: str | None, libraries: Sequence[str], root: Path, starts: Sequence[Path]
) -> str:
    """Return the workflow. Requirements are looked for from each of `starts` up to the root."""
    upwards = (folder for start in starts for folder in (start, *start.parents))
    folders = list(dict.fromkeys(folder for folder in upwards if folder.is_relative_to(root)))
    steps = "".join(f"      {line}\n" for line in _python_steps(libraries, root, folders))
    comment = "" if repository else "  # OWNER is whoever hosts your copy of golden-guard"
    major = __version__.partition(".")[0]
    action = _ACTION.format(repository=repository or PLACEHOLDER, major=major, comment=comment)
    return _OPENING + steps + action


def _python_steps(libraries: Sequence[str], root: Path, folders: Sequence[Path]) -> Iterator[str]:
    others = [_PACKAGES.get(name, name) for name in libraries if name != "numpy"]
    packages = ["numpy", *others]
    stated = requirements.find(folders, root, packages)
    if not (stated or others):
        return
    yield "- uses: actions/setup-python@v6"
    yield f'  with: {{python-version: "{_python_version(folders)}"}}'
    # A firmware project may also state the requirements of its docs or its flashing tools.
    relevant = [each for each in stated if each.names_any(packages)]
    if stated:
        yield from _install_step((relevant or stated)[0], root)
    # A file may name a library in a part that is not installed. pip leaves those that are.
    if others:
        remark = "adds any that are missing: pin the versions that you train with"
        yield f"- run: pip install {shlex.join(packages)}  # {remark}"


def _python_version(folders: Sequence[Path]) -> str:
    """Return the project's own Python where it names one, since old pins may need it."""
    for path in (folder / ".python-version" for folder in folders):
        if path.is_file() and (version := re.search(rb"\b3\.\d+", path.read_bytes())):
            return version[0].decode()
    return "3.12"


def _install_step(stated: requirements.Requirements, root: Path) -> Iterator[str]:
    yield "- run: |"
    for command in stated.commands:
        yield from (f"    {line}" for line in _literal(command).splitlines())
    if stated.folder != root:
        folder = _literal(stated.folder.relative_to(root).as_posix())
        yield f"  working-directory: {json.dumps(folder, ensure_ascii=False)}"


def _literal(text: str) -> str:
    """Keep the runner from reading a part of a file's name as an expression."""
    return text.replace("${{", "${{ '${{' }}")
