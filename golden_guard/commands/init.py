"""`init`: a config, scenes, the hook entry and a workflow, for code that exists."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from golden_guard import __version__
from golden_guard.config import todo_marks
from golden_guard.config.discovery import CONFIG_NAME
from golden_guard.config.layout import Layout
from golden_guard.git import work_tree
from golden_guard.init import config_text, hook_entry, origin, pairing, workflow
from golden_guard.init.draft import SceneSet
from golden_guard.init.drafting import Drafter
from golden_guard.init.python_functions import PythonFunction, libraries_of
from golden_guard.init.survey import Survey
from golden_guard.reference.launch import Interpreter
from golden_guard.support import progress, words, writing
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import PRE_COMMIT_CONFIG, SCHEMA, display_path, relative
from golden_guard.support.findings import Finding, Place
from golden_guard.support.invocation import working_folder


@dataclass
class Adoption:
    twins: str
    layout: Layout
    marks: list[Finding]
    created: dict[Path, str | bytes] = field(default_factory=dict)
    extended: dict[Path, str | bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def init(reference: str | None, c_arguments: Sequence[str], repository: str | None) -> Adoption:
    folder = working_folder()
    root, repository = work_tree.top_level(folder) or folder, repository or origin.repository()
    configs = sorted(path for path in folder.iterdir() if CONFIG_NAME.fullmatch(path.name))
    if configs and not reference:
        raise _declared(
            configs[0],
            "this folder has a config already.",
            "For another twin, name its --reference.",
        )
    named, c_name = pairing.c_files(c_arguments, folder)
    survey = Survey(folder, named)
    with progress.working("reading the code"):
        python, c = pairing.choose(reference, c_name, survey)
        config = _config_path(python, configs, folder)
        with closing(Interpreter(folder, root, None)) as interpreter:
            draft = Drafter(python, c, survey, config, interpreter).draft()
            draft.notes += interpreter.undo_writes()
    prefix = config.name.removesuffix("golden-guard.yaml").replace(".", "_")
    scenes = _unused(folder, f"{prefix}scenes", ".yaml")
    draft.scene_file, draft.vectors = scenes.name, dict(_own_names(survey, prefix))
    hosted = (
        repository and f"https://raw.githubusercontent.com/{repository}/v{__version__}/{SCHEMA}"
    )
    text = config_text.render(draft, hosted)
    layout = Layout.read(config, text.encode())
    twins = f"{python.target} and {c.name}() in {relative(c.file.path, folder)}"
    adoption = Adoption(twins, layout, list(todo_marks.marks(layout.config)), notes=draft.notes)
    adoption.created |= {config: text, scenes: config_text.scenes(draft)}
    adoption.notes += _on_skips(draft.sets)
    _add_hook(adoption, root / PRE_COMMIT_CONFIG, repository)
    _add_workflow(adoption, root, repository, python)
    writing.write_together({**adoption.created, **adoption.extended})
    return adoption


def _config_path(python: PythonFunction, configs: Sequence[Path], folder: Path) -> Path:
    for config in configs:
        with suppress(FindingsError):
            if Layout.read(config).config.get("reference") != python.target:
                continue
        raise _declared(
            config,
            f"this may declare {python.target} already.",
            "Edit it, or remove it to start afresh.",
        )
    name = re.sub(r"\W", "_", python.name)
    return _unused(folder, name, ".golden-guard.yaml") if configs else folder / "golden-guard.yaml"


def _declared(config: Path, fact: str, hint: str) -> FindingsError:
    return FindingsError(Place(display_path(config)).finding(fact, f"Nothing was written. {hint}"))


def _unused(folder: Path, stem: str, suffix: str) -> Path:
    paths = (folder / f"{stem}{f'_{n}' * (n > 1)}{suffix}" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _own_names(survey: Survey, prefix: str) -> Iterator[tuple[str, str]]:
    """Ours must not replace a file of the project's, nor be included in its place."""
    for key, suffix in (("json", ".json"), ("header", ".h")):
        usual = f"{prefix}golden_vectors{suffix}"
        if os.path.lexists(survey.folder / usual) or (
            key == "header" and any(usual in file.includes for file in survey.c_files)
        ):
            yield key, _unused(survey.folder, f"{prefix}guard_vectors", suffix).name


def _on_skips(sets: Sequence[SceneSet]) -> Iterator[str]:
    if skipped := [f"{each.name}/{name}" for each in sets for name in each.skip]:
        yield f"Skipped {words.listed(skipped)}: the config says why."


def _add_hook(adoption: Adoption, path: Path, repository: str | None) -> None:
    exists, entry = os.path.lexists(path), hook_entry.entry(repository)
    content = path.read_bytes() if exists else b""
    if hook_entry.is_in(content):
        return
    if new := hook_entry.added(path, content, entry):
        (adoption.extended if exists else adoption.created)[path] = new
    else:
        adoption.notes.append(f"{display_path(path)} was left as it is. Add this to its `repos`:")
        adoption.notes += (f"  {line}" for line in entry.splitlines())


def _add_workflow(
    adoption: Adoption, root: Path, repository: str | None, python: PythonFunction
) -> None:
    folder = root / ".github" / "workflows"
    using = re.compile(rb"^[^#\n]*golden-guard", re.MULTILINE)
    if any(using.search(path.read_bytes()) for path in folder.glob("*.y*ml") if path.is_file()):
        return
    path = _unused(folder, "golden", ".yml")
    starts = [python.path.resolve().parent, working_folder()] if python.path else [working_folder()]
    adoption.created[path] = workflow.render(repository, libraries_of(python), root, starts)
    if not repository:
        adoption.notes.append(
            f"In {display_path(path)}, replace OWNER with whoever hosts your copy of golden-guard."
        )
