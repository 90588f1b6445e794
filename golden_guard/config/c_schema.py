"""The keys of golden-guard.yaml that say how the C is built, run and mutated."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PlainValidator, ValidationInfo, model_validator

from golden_guard.config.c_settings import PROGRAM, BuildSource, CSettings
from golden_guard.config.validation import (
    Amount,
    File,
    Model,
    Sentence,
    Text,
    accepting,
    context_of,
    described,
    existing_file,
)
from golden_guard.support import shell


def _defines(value: Any, info: ValidationInfo) -> list[str]:
    """Return NAME or NAME=VALUE for each define, from a list of these or from a mapping."""
    if isinstance(value, dict):
        constants = context_of(info).constants or {}
        value = [_define(name, body, constants) for name, body in value.items()]
    if not isinstance(value, list):
        raise ValueError(f"expected {{NAME: VALUE}} or [NAME=VALUE], found {described(value)}.")
    for item in value:
        if not re.fullmatch(r"[A-Za-z_]\w*(\([\w\s,.]*\))?(=[^\n\0]*)?", str(item)):
            raise ValueError(f"expected NAME or NAME=VALUE, found {described(item)}.")
    return [str(item) for item in value]


def _define(name: str, body: Any, constants: Any) -> str:
    if isinstance(body, list | dict):
        raise ValueError(f"{name} must be a number or text, not {described(body)}.")
    if isinstance(body, str) and isinstance(constants.get(body), int | float):
        body = constants[body]
    if isinstance(body, bool):
        body = int(body)
    return name if body is None else f"{name}={body}"


def _flags(flags: list[str]) -> list[str]:
    """Refuse the two ways in which a command line is mistyped as a YAML list."""
    for before, flag in zip(["", *flags], [*flags, ""], strict=True):
        cut_value = "=" in before and re.fullmatch(r"\w[\w-]*", flag)
        if cut_value or before in ("-Wl", "-Wa", "-Wp"):
            raise ValueError(f'YAML splits a list at commas. Write "{before},{flag}" in quotes.')
        if re.match(r"-(\w|include|isystem)\s|-[^D]\S*\s+-", flag):
            raise ValueError(f"each word is an item of its own. Write [{', '.join(flag.split())}].")
    return flags


def _command(text: str) -> str:
    try:
        shell.split(text)
    except ValueError:
        raise ValueError("a quote or a backslash in this command is left open.") from None
    return text


def _runner(text: str) -> str:
    if PROGRAM not in text:
        raise ValueError(f'say where the built program goes, as in "{text} {PROGRAM}".')
    return text


def _timeout(seconds: float) -> float:
    if seconds == 0:
        raise ValueError("expected more than 0 seconds.")
    return seconds


def _toolchain_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise ValueError("a toolchain's name is made of letters, digits and . _ + -")
    return name


def _cmake_project(folder: str, info: ValidationInfo) -> str:
    existing_file(f"{folder}/CMakeLists.txt", info)
    return folder


Flags = Annotated[list[Text], AfterValidator(_flags)]
Command = Annotated[Text, AfterValidator(_command)]
ToolchainName = Annotated[str, AfterValidator(_toolchain_name)]


class BuildSpec(Model):
    cmake: Annotated[Text, AfterValidator(_cmake_project)] | None = None
    options: list[Text] = []
    compile_commands: Text | None = None
    refresh: Command | None = None
    target: Text | None = None

    @model_validator(mode="after")
    def _of_one_kind(self) -> BuildSpec:
        if bool(self.cmake) == bool(self.compile_commands):
            raise ValueError("give either cmake or compile_commands.")
        if self.refresh if self.cmake else self.options:
            raise ValueError("options go with cmake, and refresh goes with compile_commands.")
        return self


class CSpec(Model):
    build: BuildSpec | None = None
    sources: list[File] = []
    headers: list[Text] = []
    call: Text
    include: list[Text] = []
    defines: Annotated[
        list[str], PlainValidator(_defines), accepting({"type": ["array", "object"]})
    ] = []
    flags: Flags = []
    libs: list[Text] = []
    language: Literal["c", "c++"] = "c"
    without: list[Text] = []
    stubs: bool = False
    stateful: bool = False
    timeout: Annotated[Amount, AfterValidator(_timeout)] = 10.0
    mutate: Annotated[list[Text], Field(min_length=1)] | None = None

    def settings(self) -> CSettings:
        build = BuildSource(**dict(self.build)) if self.build else None
        return CSettings(**{**dict(self), "build": build})


class ToolchainSpec(Model):
    cc: Command
    flags: Flags = []
    run: Annotated[Command, AfterValidator(_runner)] | None = None


class WaiverSpec(Model):
    file: Text
    line_text: Text
    change: Text
    because: Sentence
