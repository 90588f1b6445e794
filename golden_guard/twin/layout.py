"""Which files belong to a twin, read from its config without validating it.

`check --stamps` gets by with this much, and so imports neither pydantic nor NumPy.
"""

from __future__ import annotations

import glob
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from golden_guard import git, words
from golden_guard.errors import Stop
from golden_guard.files import beside, shown
from golden_guard.twin.discovery import CONFIG_NAME
from golden_guard.twin.document import Document, read_yaml


@dataclass(frozen=True)
class Layout:
    config: Document

    @classmethod
    def read(cls, path: Path) -> Layout:
        config = read_yaml(path)
        if not isinstance(config.data, dict):
            fact = "expected the keys reference, inputs, outputs, c and scenes."
            raise Stop(config.place().finding(fact, words.see("config")))
        return cls(config)

    @property
    def folder(self) -> Path:
        return self.config.path.parent

    @property
    def root(self) -> Path:
        return git.top_level(self.folder) or self.folder

    def command(self, *arguments: str) -> str:
        """A golden-guard command for this twin, to be typed in the working folder."""
        path = shown(self.config.path)
        which = [] if path == "golden-guard.yaml" else [f"./{path}" if path[0] == "-" else path]
        return shlex.join(["golden-guard", arguments[0], *which, *arguments[1:]])

    @property
    def json(self) -> Path:
        return self._path("vectors", "json") or self._default_vectors("json")

    @property
    def header(self) -> Path:
        return self._path("vectors", "header") or self._default_vectors("h")

    @property
    def contract(self) -> Path | None:
        return self._path("contract") or self._path("contract", "source")

    @property
    def contract_header(self) -> Path | None:
        return self._path("contract", "c_header")

    @property
    def contract_module(self) -> Path | None:
        return self._path("contract", "python_module")

    @property
    def python(self) -> str | None:
        return self._text("python")

    @property
    def generated(self) -> dict[tuple[str, str], Path]:
        """Every file that `update` writes, by the key that names it."""
        paths = {
            ("contract", "c_header"): self.contract_header,
            ("contract", "python_module"): self.contract_module,
            ("vectors", "header"): self.header,
            ("vectors", "json"): self.json,
        }
        return {key: path for key, path in paths.items() if path}

    def matching(self, pattern: str) -> set[Path]:
        names = glob.glob(pattern, root_dir=self.folder, recursive=True)
        found = {beside(self.folder, name) for name in names}
        below = {path for folder in found if folder.is_dir() for path in folder.rglob("*")}
        return {p for p in found | below if p.is_file() and "__pycache__" not in p.parts}

    def dependencies(self, imported: Iterable[Path] = ()) -> set[Path]:
        """The `watch` files and these modules, less what git ignores or a `!glob` leaves out."""
        watch = self.config.get("watch")
        patterns = [p for p in watch if isinstance(p, str)] if isinstance(watch, list) else []
        in_git = git.top_level(self.folder) if imported else None
        paths = {path for path in imported if in_git is None or path.is_relative_to(in_git)}
        paths.update(*(self.matching(p) for p in patterns if not p.startswith("!")))
        paths.difference_update(*(self.matching(p[1:]) for p in patterns if p.startswith("!")))
        paths -= {self.config.path, *self.generated.values()}
        return git.without_ignored(self.root, paths) if paths else paths

    def _text(self, *location: str) -> str | None:
        value = self.config.get(*location)
        return value if isinstance(value, str) and value and "\0" not in value else None

    def _path(self, *location: str) -> Path | None:
        name = self._text(*location)
        return beside(self.folder, name) if name else None

    def _default_vectors(self, suffix: str) -> Path:
        match = CONFIG_NAME.fullmatch(self.config.path.name)
        prefix = f"{match['name']}_" if match and match["name"] else ""
        return self.folder / f"{prefix}golden_vectors.{suffix}"
