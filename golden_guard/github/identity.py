"""What tells one use of the Action from the others in a workflow run.

Two calls of a reusable workflow have the same job name, and often the same inputs. So the machine
counts too, by what stays the same when the job is run again on another runner of its kind.
"""

from __future__ import annotations

import os
import platform
import sys
from collections.abc import Sequence
from pathlib import Path

from golden_guard.github.comment_parts import digest
from golden_guard.support.errors import FindingsError

_VARIABLES = ("GITHUB_JOB", "RUNNER_OS", "RUNNER_ARCH", "ImageOS", "CC")


def job() -> list[str]:
    """Return the job's name and what it runs on. The runner does not name a container's image."""
    variables = [os.environ.get(name, "") for name in _VARIABLES]
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return [*variables, _distribution(), python]


def step(inputs: Sequence[str], compilers: Sequence[str]) -> str:
    """Return an id that is unique to this step of its job, and the same on a re-run."""
    use = digest(*job(), *inputs, *map(_compiler_version, compilers))
    return f"{use}-{_occurrence(use)}"


def _distribution() -> str:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return ""
    return f"{release['ID']} {release.get('VERSION_ID', '')}"


def _compiler_version(name: str) -> str:
    """Return what the compiler calls itself: images such as gcc:13 and gcc:14 differ in no more."""
    from golden_guard.native import toolchain

    try:
        return toolchain.find(name, {}, Path.cwd()).compiler
    except FindingsError:  # It is missing, which the check reports, or only a config defines it.
        return ""


def _occurrence(use: str) -> int:
    """Count the job's steps that look alike, since they may still test different things."""
    if not (folder := os.environ.get("RUNNER_TEMP")):
        return 1
    run = (os.environ.get(f"GITHUB_{name}", "") for name in ("RUN_ID", "RUN_ATTEMPT", "SHA"))
    with open(Path(folder, f"golden-guard-turns-{digest(use, *run)}"), "ab") as file:
        file.write(b".")
        return file.tell()
