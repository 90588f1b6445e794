"""The files of a commit, or of what would be committed, and how the disk differs from them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from golden_guard.git import names as spelling
from golden_guard.git import text_links, work_tree
from golden_guard.git.command import ask, asked_ahead, listing, separated
from golden_guard.support import scratch, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, relative
from golden_guard.support.findings import Finding, Kind

_SUBMODULE, _REGULAR_FILE = "160000 ", "100"  # how their entries start
# `git diff` would write to the index. This way a file that was only touched is listed too.
_DIFF = ("-c", "diff.autoRefreshIndex=false", "diff", "-z", "--name-status", "--no-renames")
_STAGED = (*_DIFF, "--cached", "--ignore-submodules=none", "--")
_INDEX = ("ls-files", "-z", "-v", "--stage")
_UNTRACKED = ("ls-files", "-z", "-o", "--exclude-standard", "--directory", "--no-empty-directory")
_PLAIN_INDEX = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
_LONG_PATHS = ("-c", "core.longpaths=true")


def commit_id(root: Path, revision: str) -> str:
    try:
        return ask(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except FindingsError:
        fact = f'this repository has no commit "{words.printable(revision)}".'
        hint = "In a shallow clone, fetch it first."
        raise FindingsError(Finding(Kind.CONFIG, fact, hint, code="commit-unknown")) from None


def entries(root: Path, commit: str) -> dict[str, str]:
    """Return the line that `git ls-tree` gives for each file of the commit, by the file's name."""
    lines = listing(root, "ls-tree", "-r", "--full-tree", commit)
    return {line.partition("\t")[2]: line for line in lines}


def _require_index(root: Path) -> None:
    """Git reads an index that is not there as an empty one, in which nothing would be stale."""
    index = work_tree.git_path(root, "index")  # a hook may be given another in a variable
    if index.is_file():
        return
    usual = Path(ask(root, "rev-parse", "--absolute-git-dir"), "index")
    if index.resolve() == usual.resolve() and not ask(root, "rev-list", "--all", "-1"):
        return  # nothing was ever staged or committed, so git has yet to write it
    fact = f"git's index is not at {display_path(index)}, so there is no telling what is staged."
    hint = "If GIT_INDEX_FILE is set, it must name the commit's index. Else run: git reset"
    raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, code="index-missing"))


def prepared(root: Path, commit: str | None) -> AbstractContextManager[None]:
    """Set git to work on all that a snapshot will ask, if it is made within the block."""
    staged = [] if commit else [_STAGED]
    return asked_ahead(root, _UNTRACKED, _against_the_disk(commit), _INDEX, *staged)


def _against_the_disk(commit: str | None) -> tuple[str, ...]:
    return (*_DIFF, "--ignore-submodules=all", *filter(None, [commit]), "--")


def _differences(root: Path, question: tuple[str, ...]) -> list[tuple[str, str]]:
    fields = separated(ask(root, *question))
    return list(zip(fields[::2], fields[1::2], strict=True))


class Snapshot:
    """The files of a commit, or with none of the index, by their names relative to the root."""

    def __init__(self, root: Path, commit: str | None) -> None:
        self.root, self.commit = root, commit
        index = separated(ask(root, *_INDEX))
        if not (commit or index):
            _require_index(root)
        # Git assumes that these are unchanged, and does not look at them on disk.
        self.unwatched = {line.partition("\t")[2] for line in index if line[0] != "H"}
        if commit:
            self._entries = entries(root, commit)
        else:
            self._entries = {line.partition("\t")[2]: line[2:] for line in index}
        differences = _differences(root, _against_the_disk(commit))
        # A file that was only announced with `git add -N`, or is in conflict, is in no commit.
        absent = {name for status, name in differences if status in "AU"}
        self.unmerged = {name for status, name in differences if status == "U"}
        for name in () if commit else absent:
            self._entries.pop(name, None)
        self.changed_on_disk = {name for _, name in differences if name in self._entries}
        untracked = separated(ask(root, *_UNTRACKED))
        self.only_on_disk = absent | {name.rstrip("/") for name in untracked}

    @property
    def names(self) -> Iterable[str]:
        return self._entries.keys()

    def holds(self, name: str) -> bool:
        return name in self._entries

    def is_plain(self, name: str) -> bool:
        """Return whether this is a file that git watches, and so in no submodule and no link."""
        return self._entries.get(name, "").startswith(_REGULAR_FILE) and name not in self.unwatched

    def spelt_otherwise(self, name: str) -> str | None:
        """Return the file's name here, if only its case or the form of an accent differs."""
        wanted = spelling.folded(name)
        return next((n for n in self.names if n != name and spelling.folded(n) == wanted), None)

    @cached_property
    def text_links(self) -> dict[Path, Path]:
        return text_links.among(self.root, self._entries.values())

    @cached_property
    def touched(self) -> dict[str, str]:
        """What the commit in progress does to each file: A adds it, D deletes it, and so on."""
        return {name: status for status, name in _differences(self.root, _STAGED)}

    def touches(self, path: Path) -> bool:
        """Return whether the commit changes the file, what it links to, or its submodule."""
        if self.is_plain(name := relative(path, self.root)):
            return name in self.touched
        target = Path(os.path.realpath(text_links.followed(path, self.text_links)))
        for place in {path, target}:
            parts = relative(place, self.root).split("/")
            if not self.touched.keys().isdisjoint(accumulate(parts, "{}/{}".format)):
                return True
        return False

    def submodule_commit(self, name: str) -> str | None:
        entry = self._entries.get(name, "")
        if not entry.startswith(_SUBMODULE):
            return None
        return max(entry.partition("\t")[0].split(), key=len)

    def write(self, names: Iterable[str], folder: Path, scratch_index: Path) -> None:
        """Check these files out into `folder`. The repository and its index are only read."""
        if lines := "".join(f"{self._entries[name]}\0" for name in names):
            update = (*_PLAIN_INDEX, "update-index", "-z", "--index-info")
            ask(self.root, *update, given=os.fsencode(lines), index=scratch_index)
            checkout = ("checkout-index", "--all", f"--prefix={folder.as_posix()}/")
            ask(self.root, *_PLAIN_INDEX, *_LONG_PATHS, *checkout, index=scratch_index)
            scratch.unlink(scratch_index)
