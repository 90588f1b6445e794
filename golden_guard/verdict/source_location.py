"""The line of the user's C at which to start looking."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.git import work_tree
from golden_guard.model.interface import Interface
from golden_guard.native.harness import harness_files
from golden_guard.support.files import display_path, join_path
from golden_guard.support.findings import Finding, Kind

_Line = tuple[Path, int]

# A compiler's error, a sanitizer's, and a frame of its stack, which starts with the function.
_NAMED_LINE = re.compile(r"^([^\0\n]+?):(\d{1,9})(?::\d+)?(?:: (?:fatal )?error\b|$)", re.MULTILINE)
_CALLED = re.compile(r"\b([A-Za-z_]\w*)\s*\(")


def placed(findings: Sequence[Finding], c: CSide, interface: Interface) -> list[Finding]:
    """Give each finding the line that a tool named, or else that of the function under test."""
    call = c.folder / c.config_name, c.call.line
    function = (_definition(c, interface) if findings else None) or call

    def at_its_line(finding: Finding) -> Finding:
        fallback = call if finding.kind is Kind.COULD_NOT_CHECK else function
        path, line = _named_in(finding.detail, c) or fallback
        return replace(finding, file=display_path(path), line=line)

    return [finding if finding.file else at_its_line(finding) for finding in findings]


def _named_in(printed: str, c: CSide) -> _Line | None:
    """Return the first line of the project's own that a compiler or a sanitizer named."""
    root = work_tree.top_level(c.folder) or c.folder
    for name, line in _NAMED_LINE.findall(printed):
        for path in (join_path(c.folder, name), join_path(c.folder, name.partition(" ")[2])):
            is_own = path.is_relative_to(root) and not path.is_relative_to(harness_files.FOLDER)
            if is_own and os.path.isfile(path):
                return path, int(line)
    return None


def _definition(c: CSide, interface: Interface) -> _Line | None:
    """Return where the function under test is defined: preferably one that gives an output."""
    # A green run parses no C.
    from golden_guard.csource.c_functions import line_defining
    from golden_guard.csource.c_syntax import CFile

    outputs = {output.name for output in interface.outputs}
    statements = c.spec.call.split(";")
    statements.sort(key=lambda statement: outputs.isdisjoint(re.findall(r"\w+", statement)))
    headers = (folder / name for name in c.spec.headers for folder in c.quote_folders)
    paths = (*(join_path(c.folder, name) for name in c.spec.sources), *headers)
    files = [CFile(path) for path in paths if path.is_file()]
    for name in _CALLED.findall(";".join(statements)):
        for file in files:
            if file.mentions(name) and (line := line_defining(name, file)):
                return file.path, line
    return None
