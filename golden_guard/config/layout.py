"""Which files belong to a twin, read from its config without validating it.

`check --stamps` gets by with this much, and so imports neither pydantic nor NumPy.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from golden_guard.config.discovery import CONFIG_NAME
from golden_guard.config.slashes import with_forward_slashes
from golden_guard.git import names, work_tree
from golden_guard.support import shell, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import SCRATCH, display_path, in_commit_folder, join_path, user_path
from golden_guard.support.findings import Finding
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document, read_yaml

REFERENCE_SECONDS = 30.0
MAX_REFERENCE_SECONDS = 86_400

_KEYS_OF_AN_IMPORT = ("c", "toolchains", "properties", "vectors")
_BY_PRODUCTS = ("__pycache__", "site-packages", ".git")


@frozen
class Layout:
    config: Document

    @classmethod
    def read(cls, path: Path, content: bytes | None = None) -> Layout:
        config = read_yaml(path, content)
        if not isinstance(config.data, dict):
            fact = "expected the keys reference, inputs, outputs, c and scenes."
            hint = words.see("config")
            raise FindingsError(config.place().finding(fact, hint, code="type-wrong"))
        layout = cls(with_forward_slashes(config))
        if layout.is_imported and (findings := list(_not_for_an_import(config))):
            raise FindingsError(*findings)
        return layout

    @cached_property
    def is_imported(self) -> bool:
        """Whether the vectors are made elsewhere, so that there is no Python here."""
        return self._path("vectors", "from") is not None

    @cached_property
    def folder(self) -> Path:
        return self.config.path.parent

    @property
    def root(self) -> Path:
        return in_commit_folder(self._top_level or self.folder, self.folder)

    def command(self, *arguments: str) -> str:
        """Return a golden-guard command for this twin, to be typed in the working folder."""
        path = display_path(self.config.path)
        if path.startswith("-"):
            path = f"./{path}"
        which = [] if path == "golden-guard.yaml" else [path]
        return shell.join(["golden-guard", arguments[0], *which, *arguments[1:]])

    @cached_property
    def json(self) -> Path:
        named = self._path("vectors", "from") or self._path("vectors", "json")
        return named or self._default_vectors("json")

    @cached_property
    def header(self) -> Path:
        return self._path("vectors", "header") or self._default_vectors("h")

    @cached_property
    def contract(self) -> Path | None:
        return self._path("contract") or self._path("contract", "source")

    @property
    def contract_header(self) -> Path | None:
        return self._path("contract", "c_header")

    @property
    def contract_module(self) -> Path | None:
        return self._path("contract", "python_module")

    @cached_property
    def scene_files(self) -> list[Path]:
        return [join_path(self.folder, name) for name in self._texts("scenes")]

    @property
    def watched(self) -> list[str]:
        return self._texts("watch")

    @property
    def model_patterns(self) -> list[str]:
        files = self.config.get("model", "files")
        return list(filter(_is_text, files if isinstance(files, list) else [files]))

    @property
    def python(self) -> str | None:
        command = self.config.get("python")
        return command if _is_text(command) else None

    @property
    def reference_seconds(self) -> float:
        """The reference's time limit, which loading the contract needs before validation."""
        seconds = self.config.get("reference_timeout")
        return float(seconds) if is_time_limit(seconds) else REFERENCE_SECONDS

    @cached_property
    def generated(self) -> dict[tuple[str, str], Path]:
        """Every file that `update` writes, by the key that names it."""
        paths = {
            ("contract", "c_header"): self.contract_header,
            ("contract", "python_module"): self.contract_module,
            ("vectors", "header"): self.header,
            ("vectors", "json"): self.json,
        }
        return {key: path for key, path in paths.items() if path and not self.is_imported}

    def matching(self, pattern: str) -> set[Path]:
        # A walk does not follow a commit folder's links, so the user's own folder is walked too.
        found = (_walk(folder, pattern) for folder in {self.folder, user_path(self.folder)})
        paths = {in_commit_folder(path, self.folder) for walked in found for path in walked}
        return {path for path in paths if path.is_file() and not is_by_product(path, self.folder)}

    def dependencies(self, imported: Iterable[Path] = ()) -> set[Path]:
        """Return the `watch` files and these modules, less what git or a `!glob` leaves out."""
        if not (imported or self.watched):
            return set()
        patterns, top = self.watched, self._top_level
        modules = (path for path in imported if top is None or user_path(path).is_relative_to(top))
        paths = {in_commit_folder(path, self.folder) for path in modules}
        paths.update(*(self.matching(p) for p in patterns if not p.startswith("!")))
        paths.difference_update(*(self.matching(p[1:]) for p in patterns if p.startswith("!")))
        paths -= {self.config.path, *self.generated.values()}
        kept = work_tree.without_ignored(top, map(user_path, paths)) if top else paths
        return {in_commit_folder(path, self.folder) for path in kept}

    def ignored_among(self, paths: Iterable[Path]) -> set[Path]:
        """Return those files of the repository that git ignores, less the generated ones."""
        top = self._top_level
        if top is None:
            return set()
        inside = {path for path in map(user_path, paths) if path.is_relative_to(top)}
        ignored = inside - work_tree.without_ignored(top, inside)
        generated = set(self.generated.values())
        return {in_commit_folder(path, self.folder) for path in ignored} - generated

    def declared_sources(self) -> set[Path]:
        """Return the sources that exist, and that are known without running any code."""
        named = {self.contract, *self.scene_files}
        return {path for path in named if path and path.is_file()} | self.dependencies()

    @cached_property
    def _top_level(self) -> Path | None:
        return work_tree.top_level(user_path(self.folder))

    def _texts(self, key: str) -> list[str]:
        items = self.config.get(key)
        return list(filter(_is_text, items)) if isinstance(items, list) else []

    def _path(self, *location: str) -> Path | None:
        name = self.config.get(*location)
        return join_path(self.folder, name) if _is_text(name) else None

    def _default_vectors(self, suffix: str) -> Path:
        match = CONFIG_NAME.fullmatch(self.config.path.name)
        prefix = f"{match['name']}_" if match and match["name"] else ""
        return self.folder / f"{prefix}golden_vectors.{suffix}"


def _not_for_an_import(config: Document) -> Iterator[Finding]:
    """Refuse the keys that would have no effect, even where nothing validates the config."""
    others = [(key,) for key in config.data if key not in _KEYS_OF_AN_IMPORT]
    for at in (*others, *(("vectors", key) for key in config.get("vectors") if key != "from")):
        fact = "this does not go with `vectors.from`, where the JSON says what is expected."
        hint = f"Such a config has only {words.listed(_KEYS_OF_AN_IMPORT)}."
        yield config.place(*at).finding(fact, hint, code="key-unused")


def is_time_limit(seconds: Any) -> bool:
    return type(seconds) in (int, float) and 0 < seconds <= MAX_REFERENCE_SECONDS


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value != "" and "\0" not in value


def _walk(folder: Path, pattern: str) -> set[Path]:
    found = {join_path(folder, name) for name in names.matches(folder, pattern)}
    return found | {path for below in found if below.is_dir() for path in below.rglob("*")}


def is_by_product(path: Path, folder: Path) -> bool:
    """Return whether this is bytecode, an installed package, git's file or our scratch file."""
    parts = (part for part in path.parts if part not in folder.parts)
    return any(part in _BY_PRODUCTS or part.startswith(SCRATCH) for part in parts)
