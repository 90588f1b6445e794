"""A result as JSON, for `--json`. docs/results.md describes it."""

from __future__ import annotations

import json
from dataclasses import asdict, replace

from golden_guard.results.measures import tally
from golden_guard.results.result import RESULT_FORMAT, Result
from golden_guard.support.findings import Exit

OPENING = r'\{\s*"format": \d+,\s*"ok":'  # how a result's file is told from others


def render(result: Result) -> str:
    data = {
        "format": RESULT_FORMAT,
        "ok": result.exit is Exit.OK,
        "exit": result.exit,
        "compared": result.compared,
        "failed_scenes": result.failed_scenes,
        **({"mutants": tally(result.proofs)} if result.proofs else {}),
        **asdict(replace(result, exhibits=())),
    }
    del data["exhibits"]
    return json.dumps(data, indent=2, allow_nan=False) + "\n"
