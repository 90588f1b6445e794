"""One process serves several invocations, which share nothing."""

import threading
from concurrent.futures import ThreadPoolExecutor

from golden_guard.commands import update
from golden_guard.commands.run import run
from golden_guard.git import work_tree
from golden_guard.support import invocation
from tests.helpers.twins import write_doubler, write_twice


def test_two_threads_freeze_and_test_at_once_each_from_its_own_folder(project):
    both_started = threading.Barrier(2, timeout=60)

    def files_named(twin, folder):
        with invocation.started(folder, None):
            both_started.wait()
            configs = [project / twin / "golden-guard.yaml"]
            update.write(update.plan(configs), None)
            return {finding.file for finding in run(configs, [], explain=False).findings}

    for twin in "ab":
        write_doubler(project, twin)
        write_twice(project, "y[0] = 0;", twin)
    with ThreadPoolExecutor(2) as threads:
        found = threads.map(files_named, "ab", [project / "a", project.folder.parent])
        assert list(found) == [{"twin.c"}, {"project/b/twin.c"}]


def test_an_answer_of_git_is_kept_for_one_invocation_and_no_longer(project):
    project.git("init", "-q")
    project.write("built.h", "")
    with invocation.started(project.folder, None):
        assert not work_tree.ignored(project.folder)
        project.write(".gitignore", "built.h")
        assert not work_tree.ignored(project.folder)
    with invocation.started(project.folder, None):
        assert work_tree.ignored(project.folder) == {project / "built.h"}
