"""What config/c_schema.py has validated, as plain values that can be used without pydantic."""

from __future__ import annotations

from dataclasses import field

from golden_guard.support.frozen import frozen

PROGRAM = "{exe}"  # stands for the built program in a toolchain's `run`


@frozen
class BuildSource:
    """Where `c.build` takes the firmware's own sources and flags from."""

    cmake: str | None = None
    options: list[str] = field(default_factory=list)
    compile_commands: str | None = None
    refresh: str | None = None
    target: str | None = None


@frozen
class CSettings:
    build: BuildSource | None
    sources: list[str]
    headers: list[str]
    call: str
    include: list[str]
    defines: list[str]
    flags: list[str]
    libs: list[str]
    language: str
    without: list[str]
    stubs: bool
    stateful: bool
    timeout: float
    mutate: list[str] | None


@frozen
class ToolchainSettings:
    cc: str
    flags: list[str]
    run: str | None


@frozen
class WaivedMutant:
    file: str
    line_text: str
    change: str
    because: str
