"""Carries exhibits from one process to another, as an NPZ file with an index in JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from golden_guard.results.exhibits import Exhibit


def write(path: Path, exhibits: Sequence[Exhibit]) -> None:
    arrays: list[Any] = []

    def set_aside(array: object) -> dict[str, str]:
        arrays.append(array)
        return {"array": f"arr_{len(arrays) - 1}"}

    index = json.dumps([asdict(exhibit) for exhibit in exhibits], default=set_aside)
    np.savez(path, *arrays, index=index)


def read(path: Path) -> tuple[Exhibit, ...]:
    with np.load(path) as file:
        data = json.loads(
            str(file["index"]), object_hook=lambda it: file[it["array"]] if "array" in it else it
        )
    return TypeAdapter(tuple[Exhibit, ...]).validate_python(data)
