"""The files that are a pure function of the vectors."""

from __future__ import annotations

from pathlib import Path

from golden_guard.config import contract_files
from golden_guard.config.layout import Layout
from golden_guard.vectors import header
from golden_guard.vectors.model import Vectors


def render(layout: Layout, vectors: Vectors) -> dict[Path, str]:
    """Return the text of every generated file but the JSON."""
    texts = {}
    if layout.contract_header:
        texts[layout.contract_header] = contract_files.c_header(vectors.constants)
    if layout.contract_module:
        texts[layout.contract_module] = contract_files.python_module(vectors.constants)
    return texts | {layout.header: header.render(vectors)}
