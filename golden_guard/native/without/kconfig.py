"""Reads the CONFIG_ macros of an ESP-IDF or Zephyr project."""

from __future__ import annotations

import glob
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.native.target import text_of
from golden_guard.support.files import folders_above

# With an option's name after it, this is defined if a value in dispute was taken from the file.
DISPUTED = "GG_DISPUTED_"

_OPTION = re.compile(
    r'^(?:(CONFIG_\w+)[ \t]*=([ \t]*".*|[^#\n]*)|# (CONFIG_\w+) is not set)', re.MULTILINE
)
_LISTS_DEFAULTS = re.compile(
    r"^[ \t]*(?i:set|list)\s*\(\s*(?:\w+\s+)?SDKCONFIG_DEFAULTS\b([^)]*)", re.MULTILINE
)
_VARIABLE = r"\$\w*\{\w+\}"
_NO_VARIANT = re.compile(r"sdkconfig\.ci\b.*|.*(\.(old|bak|orig|h|cmake|json|rename(\..*)?)|~)")


class Options:
    """The file that is read, and the `rivals` that a build may take in its place or on top."""

    def __init__(self, path: Path, rivals: list[Path]) -> None:
        self.path, self.rivals = path, [rival for rival in rivals if rival != path]
        self.is_whole = _is_whole(path)
        # Zephyr gives its options to every file, and ESP-IDF only to those that ask.
        self.is_forced = not path.name.startswith("sdkconfig")

    @cached_property
    def values(self) -> dict[str, str]:
        return _values(self.path)

    @cached_property
    def disputes(self) -> dict[str, Path]:
        """Each option that a rival gives another value, with that rival."""
        ours, found = self.values, {}
        for rival in self.rivals:
            theirs = _values(rival)
            for name in sorted({*theirs, *(ours if _is_whole(rival) else ())}):
                if ours.get(name, "") != theirs.get(name, ""):
                    found[name] = rival
        return found

    def directives(self, undefined: Collection[str]) -> Iterator[str]:
        """Yield the lines of a header. A macro that the config sets or unsets stays so."""
        values = self.values
        for name in dict.fromkeys([*values, *self.disputes]):
            if name not in undefined:
                yield f"#ifndef {name}"
                if name in values:
                    yield f"#define {name} {values[name]}" if values[name] else f"#undef {name}"
                if name in self.disputes:
                    yield f"#define {DISPUTED}{name}"
                yield "#endif"


def find(c: CSide) -> Options | None:
    """Return the options that are nearest to the sources, if `c.without` is in use."""
    files = [*(c.folder / name for name in c.spec.sources), *(f / "h" for f in c.header_folders)]
    folders = folders_above([*files, c.folder / c.config_name]) if c.spec.without else ()
    return nearest(folders)


def nearest(folders: Iterable[Path]) -> Options | None:
    """Return the options of the first folder that has any."""
    return next(filter(None, map(_within, folders)), None)


def _within(folder: Path) -> Options | None:
    def named(*globs: str) -> list[Path]:
        paths = (path for each in globs for path in sorted(folder.glob(each)))
        return [path for path in paths if path.is_file() and not _NO_VARIANT.fullmatch(path.name)]

    variants = named("sdkconfig.*")
    others = [path for path in variants if not path.name.startswith("sdkconfig.defaults")]
    if whole := [*named("sdkconfig"), *filter(_is_whole, others)]:
        return Options(whole[0], others)  # The defaults have had their say in it.
    if variants := [*variants, *_listed_defaults(folder)]:
        return Options([*named("sdkconfig.defaults"), *variants][0], variants)
    if named(".config"):
        return Options(folder / ".config", [])
    if named("prj.conf"):
        return Options(folder / "prj.conf", named("*.conf", "boards/*.conf", "socs/*.conf"))
    return None


def _listed_defaults(folder: Path) -> Iterator[Path]:
    """Yield the files that SDKCONFIG_DEFAULTS names, each with its variants for a target."""
    listed = " ".join(_LISTS_DEFAULTS.findall(text_of(folder / "CMakeLists.txt")))
    here = re.sub(r"\$\{\w+_(LIST|SOURCE)_DIR\}/", "", listed)
    for name in re.findall(r'[^\s;"]+', here):
        if re.fullmatch(_VARIABLE, name):
            continue
        pattern = re.sub(_VARIABLE, "*", glob.escape(name))  # A variable may stand for any text.
        names = (glob.glob(each, root_dir=folder) for each in (pattern, f"{pattern}.*"))
        found = (folder / name for each in names for name in sorted(each))
        yield from (f for f in found if f.is_file() and not _NO_VARIANT.fullmatch(f.name))


def _is_whole(path: Path) -> bool:
    """Return whether a file lists every option, as those do that Kconfig writes."""
    is_written = b"Automatically generated file" in path.read_bytes()[:200]
    return path.name in ("sdkconfig", ".config") or (is_written and "defaults" not in path.name)


def _values(path: Path) -> dict[str, str]:
    """Return each option as the body of its macro, which is empty if the option is off."""
    found = _OPTION.findall(path.read_bytes().removeprefix(BOM_UTF8).decode("latin-1"))
    values = {name or unset: value.strip().rstrip("\\") for name, value, unset in found}
    return {name: {"y": "1", "n": ""}.get(value, value) for name, value in values.items()}
