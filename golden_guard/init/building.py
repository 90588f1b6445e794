"""How a draft's C is built: by the project's own build, without its SDK, and for its target."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.csource.c_functions import CFunction
from golden_guard.git import work_tree
from golden_guard.init.draft import Draft
from golden_guard.init.python_functions import PythonFunction
from golden_guard.init.survey import DraftBuild, Survey
from golden_guard.native import target, toolchain
from golden_guard.native.harness import harness_files
from golden_guard.native.project import discovery
from golden_guard.native.without import missing
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative


def bare_draft(
    python: PythonFunction, functions: Sequence[CFunction], headers: Sequence[Path], survey: Survey
) -> Draft:
    """Return a draft that has only its reference and its build. The first function is tested."""
    folder, file = survey.folder, functions[0].file.path
    build = survey.build(functions).including(relative(path, folder) for path in headers)
    root, flags = work_tree.top_level(folder) or folder, [f"-I{name}" for name in build.include]
    files = [*build.sources, *(name for name in build.headers if not name.startswith("<"))]
    if project := discovery.build_of(root, file, folder):
        folders, defines = discovery.settings_of(root, project, file, folder)
        flags += [*(f"-I{path}" for path in folders), *(f"-D{define}" for define in defines)]
        build = replace(build, project=project, sources=[], include=[])
    draft = Draft(python.target, _without_what_is_missing(build, files, flags, folder))
    if chip := target.of_project([file]):
        draft.toolchains = {"host": "cc", chip: chip}
    return draft


def _without_what_is_missing(
    build: DraftBuild, files: Sequence[str], flags: Sequence[str], folder: Path
) -> DraftBuild:
    near = dict.fromkeys(str(Path(name).parent) for name in files)
    stubs = ["-idirafter", str(harness_files.FOLDER / harness_files.STUBS)] if build.stubs else []
    flags = [*flags, *stubs, *(part for name in near for part in ("-iquote", name))]
    with suppress(FindingsError):  # With no compiler, `run` says what is missing.
        compiler = toolchain.find(toolchain.chosen(())[0], {}, folder)
        return replace(build, without=missing.missing_headers(files, flags, compiler, folder))
    return build
