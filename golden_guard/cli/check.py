from __future__ import annotations

import os
from pathlib import Path

import click

from golden_guard.cli import options
from golden_guard.cli.outcome import concluded
from golden_guard.config.discovery import find_configs
from golden_guard.git import work_tree
from golden_guard.results.result import Result


@click.command()
@options.paths
@click.option("--stamps", is_flag=True, help="Compare digests only, and run none of your code.")
@click.option(
    "--staged",
    is_flag=True,
    help="Check what would be committed. Only the twins that it touches are regenerated.",
)
@click.option("--commit", metavar="REV", help="Check this commit, whatever is checked out.")
@click.option("--allow-empty", is_flag=True, help="Pass a commit that holds no twin.")
@options.result_files
@concluded
def check(
    paths: list[Path], stamps: bool, staged: bool, commit: str | None, allow_empty: bool
) -> Result:
    """Check that the vectors are what the Python gives today. Writes none of your files.

    As a hook of pre-commit's, it checks what is being committed or pushed.
    """
    if staged and commit is not None:
        raise click.UsageError("Give `--staged` or `--commit`, not both.")
    if not staged and commit is None:
        staged, commit = _asked_by_pre_commit()
    if commit == "":
        raise click.UsageError("`--commit` needs the name of a commit.")
    if allow_empty and not (staged or commit):
        raise click.UsageError("`--allow-empty` goes with `--staged` or `--commit`.")
    if staged or commit:
        return _check_commit(paths, commit, stamps, allow_empty)
    if stamps:
        from golden_guard.freshness.stamps import check_stamps as operation
    else:
        from golden_guard.commands.check import check as operation
    return operation(find_configs(paths))


def _check_commit(
    paths: list[Path], revision: str | None, only_stamps: bool, allow_empty: bool
) -> Result:
    from golden_guard.git import snapshot

    root = work_tree.required("--commit" if revision else "--staged", paths)
    commit = revision and snapshot.commit_id(root, revision)
    with snapshot.prepared(root, commit):  # git walks the tree while the rest is imported
        from golden_guard.freshness.commit import check_commit

        return check_commit(snapshot.Snapshot(root, commit), paths, only_stamps, allow_empty)


def _asked_by_pre_commit() -> tuple[bool, str | None]:
    """Return whether git is committing, and what it is pushing. `pre-commit run` does neither."""
    given = os.environ if os.environ.get("PRE_COMMIT") else {}
    if "PRE_COMMIT_REMOTE_NAME" in given:
        return False, given.get("PRE_COMMIT_TO_REF") or given.get("PRE_COMMIT_LOCAL_BRANCH") or None
    return "GIT_INDEX_FILE" in given, None
