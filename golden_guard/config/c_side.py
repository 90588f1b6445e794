"""The `c` section of a config, with its files found."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import field, replace
from pathlib import Path

from golden_guard.config import real_build
from golden_guard.config.c_settings import CSettings, ToolchainSettings, WaivedMutant
from golden_guard.config.layout import Layout
from golden_guard.config.mirrors import MirroredConstant
from golden_guard.config.properties import CallSnippet, Property, call_at
from golden_guard.config.real_build import RealBuild
from golden_guard.csource import c_text
from golden_guard.git.names import misspelling
from golden_guard.results.result import Exemption
from golden_guard.support import words
from golden_guard.support.errors import Problems
from golden_guard.support.files import join_path, relative
from golden_guard.support.frozen import frozen


@frozen
class Declared:
    """What a valid config says about its C."""

    c: CSettings
    toolchains: Mapping[str, ToolchainSettings]
    properties: tuple[Property, ...]
    files: frozenset[str]  # that the config names, and that must exist for it to be valid
    waivers: tuple[WaivedMutant, ...] = ()
    skipped: tuple[Exemption, ...] = ()
    mirrors: Mapping[str, str] = field(default_factory=dict)


@frozen
class CSide:
    spec: CSettings
    folder: Path
    header_folders: tuple[Path, ...]
    config_name: str
    call: CallSnippet
    toolchains: Mapping[str, ToolchainSettings]
    mirrors: tuple[MirroredConstant, ...] = ()
    waivers: tuple[WaivedMutant, ...] = ()
    properties: tuple[Property, ...] = ()
    skipped: tuple[Exemption, ...] = ()  # the built-in scenes that the config leaves out
    build: RealBuild | None = None  # once c.build has been read

    @classmethod
    def of(
        cls, spec: CSettings, layout: Layout, toolchains: Mapping[str, ToolchainSettings]
    ) -> CSide:
        problems = Problems()
        folders = []
        for number, name in enumerate(spec.headers):
            place = layout.config.place("c", "headers", number)
            if not re.fullmatch(r'<[^<>\n]+>|[^"<\n]+', name):
                fact = "an #include cannot name this file."
                problems.add(place.finding(fact, code="value-invalid"))
            elif path := _find(name, spec, layout):
                folders.append(path.parent)
                if misspelt := misspelling(layout.folder, relative(path, layout.folder)):
                    problems.add(place.finding(misspelt, code="name-case-differs"))
            elif not name.startswith("<") and not spec.build:  # which has folders of its own
                match = words.closest(name, (path.name for path in layout.folder.glob("*.h")))
                fact = f"there is no file {name} beside the config, a source, or in `c.include`."
                hint = f'Did you mean "{match}"?' if match else f"For a system header: <{name}>."
                problems.add(place.finding(fact, hint, code="file-missing"))
        problems.raise_if_any()
        call = call_at(layout.config, "c", "call")
        return cls(spec, layout.folder, tuple(folders), layout.config.path.name, call, toolchains)

    @property
    def calls(self) -> str:
        """All the C that the config holds."""
        others = (call for one in self.properties for call in (one.call, one.other) if call)
        return "\n".join(call.text for call in (self.call, *others))

    def call_names(self, variable: str) -> bool:
        """Return whether c.call names this variable."""
        return bool(c_text.lines_naming(self.call.text, variable))

    def with_relative_paths(self) -> CSide:
        """Return this with paths that also hold in a copy of the user's files."""

        def moved(names: list[str]) -> list[str]:
            return [relative(join_path(self.folder, name), self.folder) for name in names]

        spec = replace(
            self.spec, sources=moved(self.spec.sources), include=moved(self.spec.include)
        )
        build = self.build and self.build.with_paths(lambda path: moved([path])[0])
        return replace(self, spec=spec, build=build)

    @property
    def flags(self) -> list[str]:
        """The flags of the call: the build's, and then the config's."""
        return [*(self.build.call if self.build else ()), *self.spec.flags]

    @property
    def include(self) -> list[Path]:
        """The include folders of the build and of the config."""
        built = real_build.folders(self.build.all_flags) if self.build else []
        return [join_path(self.folder, str(name)) for name in (*built, *self.spec.include)]

    @property
    def quote_folders(self) -> list[Path]:
        """The folders for "header.h" alone, so that a features.h cannot hide the C library's."""
        sources = [join_path(self.folder, name).parent for name in self.spec.sources]
        return list(dict.fromkeys([self.folder, *sources, *self.header_folders]))


def headers_found(spec: CSettings, layout: Layout) -> list[str]:
    """Return the way from the config to each of `c.headers` that is in the project."""
    paths = (_find(name, spec, layout) for name in spec.headers)
    return [relative(path, layout.folder) for path in paths if path]


def _find(name: str, spec: CSettings, layout: Layout) -> Path | None:
    folders = [".", *(str(Path(source).parent) for source in spec.sources), *spec.include]
    paths = (join_path(layout.folder / folder, name) for folder in folders)
    return next((p for p in paths if p.is_file() or p in layout.generated.values()), None)
