"""Ways to leave the twin of `write_with_every_source` stale, and ways to commit them."""

import os
import sys
from contextlib import contextmanager
from itertools import cycle, product

from tests.helpers.project import Project

VECTORS = ["golden_vectors.json", "golden_vectors.h"]


def move(project, gain=3):
    project.write("helper.py", f"GAIN = {gain}\n")
    project.freeze("--reason", f"A gain of {gain}")


def _edited(name, old, new):
    def fault(project):
        project.edit(name, old, new)
        return [name], f"{name}: "

    return fault


def _moved_with(*staged):
    def fault(project):
        move(project)
        return ["helper.py", *staged], "golden_vectors.h: " if staged[:1] == (
            VECTORS[0],
        ) else "py: "

    return fault


def _vectors_alone(project):
    move(project)
    return VECTORS, "helper.py: changed"


def _deleted(project):
    (project / "golden_vectors.h").unlink()
    return ["golden_vectors.h"], "golden_vectors.h: this file does not exist"


def _renamed(project):
    project.git("mv", "golden_vectors.json", "old.json")
    return ["golden_vectors.json", "old.json"], "golden_vectors.json: this file does not exist"


def _never_added(project):
    project.append("golden-guard.yaml", "vectors: {json: new.json, header: new.h}")
    project.ok("update")
    return ["golden-guard.yaml"], "new.json: this file"


def _untracked_helper(project):
    project.write("extra.py", "")
    project.append("twin.py", "import extra")
    project.ok("update")
    return ["twin.py", "golden_vectors.json"], "extra.py: "


def _new_watched_file(project):
    project.write("data/tables/new.txt", "1\n")
    project.git("add", "data")
    return ["data/tables/new.txt"], "new.txt: the vectors depend on this file"


def _same_length_same_second(project):
    project.must(sys.executable, "-c", "import helper")
    before = os.stat(project / "helper.py")
    project.edit("helper.py", "2", "3")
    os.utime(project / "helper.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    project.git("add", "--renormalize", "helper.py")
    return ["helper.py"], "no longer gives the frozen values"


# Each changes the files on disk, and returns those to commit and a part of the refusal.
PARTLY_STAGED = {
    "no vectors": _moved_with(),
    "only the JSON": _moved_with(VECTORS[0]),
    "only the header": _moved_with(VECTORS[1]),
    "only the vectors": _vectors_alone,
}
FAULTS = {
    **PARTLY_STAGED,
    "vectors deleted": _deleted,
    "vectors renamed": _renamed,
    "vectors never added": _never_added,
    "the reference": _edited("twin.py", "+ OFFSET", "- OFFSET"),
    "an imported module": _edited("helper.py", "2", "2.5"),
    "a watched file": _edited("data/tables/offset.txt", "0", "1"),
    "a new watched file": _new_watched_file,
    "a scene": _edited("scenes.yaml", "[1, 2,", "[0, 2,"),
    "a recording": _edited("data/walk.csv", "5", "4"),
    "the contract": _edited("contract.yaml", "50", "100"),
    "an untracked helper": _untracked_helper,
    "stale bytecode": _same_length_same_second,
}


def whole_change(project):
    move(project)
    return ["helper.py", *VECTORS], ""


def _stage(project, names):
    project.git("update-index", "--add", "--remove", "--", *names)


def _plain(project, change, *options, folder="."):
    names, refusal = change(project)
    _stage(project, names)
    return project.spawn("git", "-C", folder, "commit", "-m", "Try", *options), refusal


def _unstaged(*options):
    def way(project, change):
        names, refusal = change(project)
        return project.spawn("git", "commit", "-m", "Try", *(options or names)), refusal

    return way


def _amend(project, change):
    """The fault is in HEAD already, so the amendment itself does not touch the twin."""
    refusal = _plain(project, change, "--no-verify")[1]
    refusal = "" if "no longer" in refusal else refusal
    return project.spawn("git", "commit", "--amend", "-m", "Again"), refusal


def _first(project, change):
    project.git("checkout", "-q", "--orphan", "fresh")
    return _plain(project, change)


def _merge(project, change):
    project.git("checkout", "-q", "-b", "side")
    refusal = _plain(project, change, "--no-verify")[1]
    project.git("checkout", "-q", "--force", "main")
    project.git("commit", "-q", "--no-verify", "--allow-empty", "-m", "Elsewhere")
    return project.spawn("git", "merge", "--no-edit", "side"), refusal


@contextmanager
def _inside(folder):
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield Project(folder)
    finally:
        os.chdir(before)


def _linked(project, change):
    project.git("worktree", "add", "-q", "../linked")
    with _inside(project.folder.with_name("linked")) as linked:
        return _plain(linked, change)


def _index_v4(project, change):
    project.git("config", "index.version", "4")
    project.git("update-index", "--index-version", "4", "--split-index")
    return _plain(project, change)


# Each makes the change and tries to commit it. It returns git's outcome, and the refusal.
WAYS = {
    "commit": _plain,
    "commit PATH": _unstaged(),
    "amend": _amend,
    "first commit": _first,
    "commit -a": _unstaged("-a"),
    "merge": _merge,
    "linked work tree": _linked,
    "index v4": _index_v4,
    "sub-folder": lambda project, change: _plain(project, change, folder="data"),
}


def combinations(faults=tuple(FAULTS)):
    """Each fault once, with the ways in turn. EVERY_COMBINATION=1 asks for all the pairs."""
    every = os.environ.get("EVERY_COMBINATION")
    pairs = product(FAULTS, WAYS) if every else zip(faults, cycle(WAYS))
    # `commit -a` cannot leave a tracked file out.
    return [
        (fault, way) for fault, way in pairs if way != "commit -a" or fault not in PARTLY_STAGED
    ]
