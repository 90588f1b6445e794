"""The pull request that the standard GITHUB_* variables name."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from pathlib import Path


def pull_request_number() -> int | None:
    with suppress(KeyError, OSError, TypeError, ValueError):
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        return int(event["pull_request"]["number"])
    match = re.fullmatch(r"refs/pull/([0-9]+)/\w+", os.environ.get("GITHUB_REF", ""))
    return int(match[1]) if match else None
