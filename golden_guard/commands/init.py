"""`init`: a config, scenes, the hook entry and a workflow, for code that exists."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from golden_guard import __version__
from golden_guard.analysis.saving import as_yaml
from golden_guard.config import todo_marks
from golden_guard.config.discovery import CONFIG_NAME
from golden_guard.config.layout import Layout
from golden_guard.git import work_tree
from golden_guard.init import (
    building,
    config_text,
    drafting,
    hook_entry,
    origin,
    pairing,
    scene_search,
    workflow,
)
from golden_guard.init.python_functions import PythonFunction, libraries_of
from golden_guard.init.reuse.project import reuse
from golden_guard.init.scene_search import Found
from golden_guard.init.survey import Survey
from golden_guard.init.trial import Bench
from golden_guard.reference.launch import Interpreter
from golden_guard.results.result import Result
from golden_guard.support import progress, words, writing
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import PRE_COMMIT_CONFIG, SCHEMA, display_path, relative
from golden_guard.support.findings import Place
from golden_guard.support.invocation import working_folder


def init(
    reference: str | None,
    c_arguments: Sequence[str],
    repository: str | None,
    seconds: float,
    ask: pairing.Ask | None,
) -> Result:
    """Write the files, and return notes on what was written and what is left to do."""
    folder = working_folder()
    root, repository = work_tree.top_level(folder) or folder, repository or origin.repository()
    configs = sorted(path for path in folder.iterdir() if CONFIG_NAME.fullmatch(path.name))
    if configs and not reference:
        fact = "this folder has a config already."
        raise _config_exists(configs[0], fact, "For another twin, name its `--reference`.")
    named, c_name = pairing.c_files(c_arguments, folder)
    survey = Survey(folder, named)
    python, c = pairing.choose(reference, c_name, survey, ask)
    config = _config_path(python, configs, folder)
    with (
        closing(Interpreter(folder, root, None)) as interpreter,
        interpreter.another() as measuring,
    ):
        bench = Bench(config, interpreter, measuring)
        measuring.start_early()
        with progress.working("trying calls of both sides"):
            draft = drafting.draft(python, c, survey, bench)
        building.mark_what_was_assumed(draft, survey)
        is_open = any(todo_marks.marks(bench.layout(draft).config))
        allowed = 0 if is_open else seconds
        searching = f"searching for scenes, for {allowed:g} s at most"
        with progress.working(searching if allowed else "checking the draft"):
            found = scene_search.search(draft, bench, allowed)
        new = as_yaml([*found.scenes, *found.differences], taken=())
        texts = reuse(draft, survey, bench, list(new.values()))
        draft.notes += interpreter.undo_writes()
    prefix = config.name.removesuffix("golden-guard.yaml").replace(".", "_")
    scenes = _unused(folder, f"{prefix}scenes", ".yaml")
    draft.scene_file, draft.vectors = scenes.name, dict(_own_names(survey, prefix))
    schema_url = f"https://raw.githubusercontent.com/{repository}/v{__version__}/{SCHEMA}"
    text = config_text.render(draft, schema_url if repository else None)
    layout = Layout.read(config, text.encode())
    files: dict[Path, str | bytes] = {config: text, scenes: config_text.scenes(draft, texts)}
    notes = [*draft.notes, *_search_notes(found, len(new), layout, scenes)]
    if skipped := [f"{each.name}/{name}" for each in draft.sets for name in each.skip]:
        notes.append(f"Skipped {words.listed(skipped)}: the config says why.")
    files |= _hook(root / PRE_COMMIT_CONFIG, repository, notes)
    files |= _workflow(root, repository, python, notes)
    created = [display_path(path) for path in files if not os.path.lexists(path)]
    lines = [
        f"The twin is {python.target} and {c.name}() in {relative(c.file.path, folder)}.",
        f"Wrote {words.listed(created)}.",
        *(f"Added the hook to {display_path(path)}." for path in files if os.path.lexists(path)),
        *notes,
        *_next_steps(layout),
    ]
    writing.write_together(files)
    return Result(notes=tuple(lines))


def _search_notes(found: Found, added: int, layout: Layout, scenes: Path) -> Iterator[str]:
    yield from found.notes
    if added:
        yield f"A search found {words.count(added, 'scene')} for this code, now in {scenes.name}."
    if found.failing:
        yield f"The two sides already disagree {words.in_scenes(found.failing)}."
    for difference in found.differences:
        yield f"The two sides already disagree on a new scene: {difference.catches}."
    if found.obstacle:
        yield f"The search for scenes stopped: {words.one_line(found.obstacle.message)}"
    if not found.is_complete:
        save = layout.command("prove", "--save", display_path(scenes))
        yield f"The search for missed mutants is left. Once `run` passes, run: {save}"


def _next_steps(layout: Layout) -> Iterator[str]:
    marks = list(todo_marks.marks(layout.config))
    if marks:
        yield "Left for you:"
        yield from (f"  {mark.file}:{mark.line}: {mark.message}" for mark in marks)
    yield "Then:" if marks else "Next:"
    yield from (f"  {layout.command(command)}" for command in ("update", "run"))
    yield "  pre-commit install -t pre-commit -t pre-merge-commit -t pre-push"


def _config_path(python: PythonFunction, configs: Sequence[Path], folder: Path) -> Path:
    for config in configs:
        with suppress(FindingsError):
            if not _declares(Layout.read(config).config.get("reference"), python):
                continue
        fact = f"this may declare {python.target} already."
        raise _config_exists(config, fact, "Edit it, or remove it to start afresh.")
    name = re.sub(r"\W", "_", python.name)
    return _unused(folder, name, ".golden-guard.yaml") if configs else folder / "golden-guard.yaml"


def _declares(reference: object, python: PythonFunction) -> bool:
    if not isinstance(reference, dict):
        return reference == python.target
    module, _, name = python.target.rpartition(":")
    called = re.findall(r"(\w+)\(", str(reference.get("call")))
    return reference.get("module") == module and set(name.split(".")) - {"__call__"} <= set(called)


def _config_exists(config: Path, fact: str, hint: str) -> FindingsError:
    place = Place(display_path(config))
    return FindingsError(place.finding(fact, f"Nothing was written. {hint}", code="config-exists"))


def _unused(folder: Path, stem: str, suffix: str) -> Path:
    stems = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
    paths = (folder / f"{each}{suffix}" for each in stems)
    return next(path for path in paths if not os.path.lexists(path))


def _own_names(survey: Survey, prefix: str) -> Iterator[tuple[str, str]]:
    """Rename each generated file that would replace one of the project's, or be included for it."""
    for key, suffix in (("json", ".json"), ("header", ".h")):
        usual = f"{prefix}golden_vectors{suffix}"
        if os.path.lexists(survey.folder / usual) or (
            key == "header" and any(usual in file.includes for file in survey.c_files)
        ):
            yield key, _unused(survey.folder, f"{prefix}guard_vectors", suffix).name


def _hook(path: Path, repository: str | None, notes: list[str]) -> dict[Path, str | bytes]:
    """Return pre-commit's config with our hook added, or add a note on how to do that by hand."""
    entry = hook_entry.entry(repository)
    content = path.read_bytes() if os.path.lexists(path) else b""
    if hook_entry.is_in(content):
        return {}
    if new := hook_entry.added(path, content, entry):
        return {path: new}
    notes.append(f"{display_path(path)} was left as it is. Add this to its `repos`:")
    notes += (f"  {line}" for line in entry.splitlines())
    return {}


def _workflow(
    root: Path, repository: str | None, python: PythonFunction, notes: list[str]
) -> dict[Path, str | bytes]:
    """Return a new workflow file, unless one uses golden-guard already."""
    folder = root / ".github" / "workflows"
    using = re.compile(rb"^[^#\n]*golden-guard", re.MULTILINE)
    if any(using.search(path.read_bytes()) for path in folder.glob("*.y*ml") if path.is_file()):
        return {}
    path = _unused(folder, "golden", ".yml")
    starts = [python.path.resolve().parent, working_folder()] if python.path else [working_folder()]
    if not repository:
        notes.append(
            f"In {display_path(path)}, replace OWNER with whoever hosts your copy of golden-guard."
        )
    return {path: workflow.render(repository, libraries_of(python), root, starts)}
