"""The workflow that `init` writes."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path

from golden_guard import __version__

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
_PYTHON = """\
      - uses: actions/setup-python@v6
        with: {{python-version: "3.12"}}
      - run: pip install {packages}  # for the reference: pin the versions that you train with
"""
_ACTION = """\
      - uses: {repository}@v{major}{comment}
        with: {{cc: gcc clang}}
"""


def render(repository: str | None, libraries: Sequence[str], root: Path) -> str:
    others = [_PACKAGES.get(name, name) for name in libraries if name != "numpy"]
    is_pinned = (root / "requirements.txt").is_file()
    packages = "-r requirements.txt" if is_pinned else shlex.join(["numpy", *others])
    comment = "" if repository else "  # OWNER is whoever hosts your copy of golden-guard"
    major = __version__.partition(".")[0]
    action = _ACTION.format(repository=repository or PLACEHOLDER, major=major, comment=comment)
    return _OPENING + (_PYTHON.format(packages=packages) if others else "") + action
