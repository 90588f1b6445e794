"""Generated files that pre-commit's check-added-large-files would refuse."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from golden_guard.git import work_tree
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import PRE_COMMIT_CONFIG, relative
from golden_guard.support.groups import grouped
from golden_guard.support.invocation import working_folder
from golden_guard.support.yaml_document import read_yaml

HOOK = "check-added-large-files"
DEFAULT_KB = 500


def advice(written: Iterable[Path]) -> Iterator[str]:
    """Yield lines that tell how to exempt those of the files that are too large."""
    by_root = grouped(written, lambda path: work_tree.top_level(path.parent) or working_folder())
    for root, paths in by_root.items():
        yield from _in_repository(root, paths)


def _in_repository(root: Path, paths: list[Path]) -> Iterator[str]:
    hook, global_exclude = _settings(root)
    arguments = " ".join(map(str, hook.get("args") or ()))
    stated = re.search(r"--maxkb[= ](\d{1,12})", arguments)
    limit = int(stated[1]) if stated else DEFAULT_KB
    large = [path for path in paths if path.stat().st_size > 1024 * limit]
    if large and "--enforce-all" not in arguments:  # it looks only at files that are new
        large = [path for path in large if not work_tree.is_committed(root, path)]
    patterns = [p for p in (hook.get("exclude"), global_exclude) if isinstance(p, str)]
    names = [relative(path, root) for path in large]
    if names := [name for name in names if not _excluded(name, patterns)]:
        pattern = f"^({'|'.join(map(re.escape, names))})$".replace("'", "''")
        how = "add this to its `exclude`" if hook.get("exclude") else "add this below its `id`"
        yield (
            f"{words.listed(names)} {'is' if len(names) == 1 else 'are'} over the {limit:,} KB that"
            f" {HOOK} allows. {'In' if hook else 'If you use it, in'} {PRE_COMMIT_CONFIG}, {how}:"
        )
        yield f"  exclude: '{pattern}'"


def _settings(root: Path) -> tuple[dict[str, Any], Any]:
    """Return the hook's entry and the global `exclude`. A broken config is pre-commit's to tell."""
    with suppress(FindingsError, AttributeError, KeyError, TypeError):
        config = read_yaml(root / PRE_COMMIT_CONFIG).data
        hooks = (hook for repo in config["repos"] for hook in repo["hooks"])
        return next((hook for hook in hooks if hook["id"] == HOOK), {}), config.get("exclude")
    return {}, None


def _excluded(name: str, patterns: list[str]) -> bool:
    with suppress(re.error):
        return any(re.search(pattern, name) for pattern in patterns)
    return False
