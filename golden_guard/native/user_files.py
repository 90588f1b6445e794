"""The user's files that a build may read, found with no compiler.

Every branch of an #if is followed, since the export may be built for any target.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from golden_guard.files import beside
from golden_guard.native import inputs
from golden_guard.twin.c_side import CSide

# A #define or a macro such as INCBIN() may name a file too, so any quoted name is tried.
_NAME = re.compile(rb'(?<=["<])([^"<>\\\n\0]{1,200})\\?[">]')
_NAMING_LINE = re.compile(rb"^[ \t]*#.*|^.*(?i:incbin|\.include).*", re.M)


def gather(c: CSide) -> list[Path]:
    spec = c.spec
    # An absolute path in a flag is part of the machine's set-up, and stays where it is.
    flags = [flag for flag in (*spec.flags, *spec.libs) if not re.search(r"(^(-\w+)?|[,=])/", flag)]
    named = [beside(c.folder, path) for path in inputs.named_in(flags, c.folder)]
    folders = [
        *c.quote_folders,
        *(beside(c.folder, name) for name in spec.include),
        *filter(os.path.isdir, named),
    ]
    libraries = (f"lib{name.removeprefix('-l')}.a" for name in (*spec.libs, *spec.flags))
    in_config = "\n".join(f"#{line}" for line in (*spec.defines, *spec.call.split("\n")))
    names = [*(name.strip("<>") for name in spec.headers), *libraries, *_names(in_config.encode())]
    names += flags  # as after -include
    waiting = [*(beside(c.folder, name) for name in spec.sources), *named]
    waiting += [beside(folder, name) for folder in folders for name in names]
    found: dict[Path, None] = {}
    while waiting:
        if (path := waiting.pop()) not in found and os.path.isfile(path):
            found[path] = None
            included = _names(path.read_bytes())
            waiting += [beside(f, name) for f in (path.parent, *folders) for name in included]
    return sorted(found)


def _names(text: bytes) -> list[str]:
    lines = _NAMING_LINE.findall(text.removeprefix(b"\xef\xbb\xbf"))
    names = {os.fsdecode(name) for line in lines for name in _NAME.findall(line)}
    return [name for name in names if not os.path.isabs(name)]
