"""Adds golden-guard to a pre-commit config as text, so that all else in it stays as it is."""

from __future__ import annotations

import re
from pathlib import Path

from golden_guard import __version__
from golden_guard.support import yaml_lists

_HOSTED = """\
- repo: https://github.com/{repository}
  rev: v{version}
  hooks:
    - id: golden-guard
"""
_LOCAL = """\
- repo: local
  hooks:
    - id: golden-guard  # runs the golden-guard that is on your PATH
      name: golden vectors are fresh
      entry: golden-guard check
      language: system
      always_run: true
      pass_filenames: false
"""


def entry(repository: str | None) -> str:
    return _HOSTED.format(repository=repository, version=__version__) if repository else _LOCAL


def is_in(content: bytes) -> bool:
    live_hook = rb"""^[^#\n]*\b(id|entry)["']?: *["']?\S*golden-guard"""
    return bool(re.search(live_hook, content, re.MULTILINE))


def added(path: Path, content: bytes, text: str) -> bytes | None:
    """Return the file with the entry, or None if its layout makes adding one unsafe."""
    return yaml_lists.to_list(path, content, "repos", text)
