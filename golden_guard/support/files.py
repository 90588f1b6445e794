"""Naming and reading the user's files."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Kind, Place
from golden_guard.support.invocation import working_folder

_PACKAGE = Path(__file__).parents[1]
# c/, hooks/ and scenes/ are next to the package in a checkout, and inside it in a wheel.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

MAX_TEXT_BYTES = 2**24  # of a config, a contract or a file of scenes

PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
SCHEMA = "golden-guard.schema.json"
GENERATED_MARK = "Written by `golden-guard update`"
SCRATCH = ".golden-guard-scratch-"
# A folder of this name stands for the file system's root, with the files of a commit in it. Where
# paths have a drive, the root is one level down: C for C:, and ++server+share for a share.
COMMIT_FOLDER = ".golden-guard-commit"


def user_path(path: Path) -> Path:
    """Return the user's path that one in a commit folder stands for, and any other as it is."""
    if COMMIT_FOLDER not in path.parts:
        return path
    below = path.parts[path.parts.index(COMMIT_FOLDER) + 1 :]
    if not (path.drive and below):
        return Path(os.sep, *below)
    drive = below[0].replace("+", os.sep) if below[0].startswith("+") else f"{below[0]}:"
    return Path(drive + os.sep, *below[1:])


def commit_root(parent: Path, real: Path) -> Path:
    """Return the folder below `parent` that stands for the root of this path's drive."""
    return parent / COMMIT_FOLDER / real.drive.removesuffix(":").replace(os.sep, "+")


def in_commit_folder(path: Path, like: Path) -> Path:
    """Return the path as it is called in the commit folder that holds `like`, if one does."""
    if COMMIT_FOLDER not in like.parts:
        return path
    real = user_path(path)
    if real.drive.lower() != user_path(like).drive.lower():  # which no relative path leads to
        return real
    depth = like.parts.index(COMMIT_FOLDER) + (2 if like.drive else 1)
    return Path(*like.parts[:depth], *real.parts[1:])


def display_path(path: Path) -> str:
    """Return a path as the user would type it from the working folder."""
    return relative(user_path(path), working_folder())


def relative(path: Path, folder: Path) -> str:
    """Return the way from the folder to the path, which for another drive is the whole path."""
    name, start = str(path), f"{folder}{os.sep}"
    if name.startswith(start) and os.pardir not in name:  # the usual case, in a tenth of the time
        return name[len(start) :].replace(os.sep, "/")
    try:
        return os.path.relpath(path, folder).replace(os.sep, "/")
    except ValueError:
        return path.as_posix()


def join_path(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(os.path.join(folder, name)))


class Version(NamedTuple):
    """What shows, without reading a file, that it has been saved again."""

    size: int
    modified: int


def version_of(path: Path) -> Version:
    try:
        status = path.stat()
    except OSError as error:
        raise unreadable(path, error, Kind.CONFIG) from None
    return Version(status.st_size, status.st_mtime_ns)


def require_at_most(path: Path, most: int) -> None:
    if version_of(path).size > most:
        fact = f"this file is past the limit of {most / 2**20:g} MiB."
        raise FindingsError(Place(display_path(path)).finding(fact, code="file-too-large"))


def read_bytes(path: Path, most: int) -> bytes:
    require_at_most(path, most)
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error, Kind.CONFIG) from None


def unreadable(path: Path, error: OSError, kind: Kind) -> FindingsError:
    fact = f"cannot be read: {error.strerror}."
    return FindingsError(Place(display_path(path)).finding(fact, kind=kind, code="file-unreadable"))


def read_text(path: Path, content: bytes | None = None) -> str:
    """Return the text of a UTF-8 file, or of `content` in place of what is on disk."""
    data = read_bytes(path, MAX_TEXT_BYTES) if content is None else content
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        place = Place(display_path(path), line)
        fact, hint = "this is not UTF-8 text.", "Save the file as UTF-8."
        raise FindingsError(place.finding(fact, hint, code="file-not-utf8")) from None


def normalised(data: bytes) -> bytes:
    """Return text with its line ends as LF. As for git, a NUL byte marks a file as not text."""
    return data if b"\r" not in data or b"\0" in data else data.replace(b"\r\n", b"\n")


def holds(path: Path, text: str) -> bool:
    return path.is_file() and normalised(path.read_bytes()) == text.encode()


def folders_above(files: Iterable[Path]) -> Iterator[Path]:
    """Yield the folders that hold each file, from its own up to the top of its repository."""
    for file in files:
        for folder in Path(os.path.abspath(file)).parents:
            yield folder
            if (folder / ".git").exists():
                break
