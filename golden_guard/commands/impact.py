"""`impact`: runs two sides on every window of `data`, and counts the decisions that differ."""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event

from golden_guard.analysis import per_twin
from golden_guard.analysis.impact import earlier, running
from golden_guard.analysis.impact.failures import Failures
from golden_guard.analysis.impact.lanes import Sides
from golden_guard.analysis.impact.sides import CompiledSide
from golden_guard.analysis.saving import Destination
from golden_guard.commands import diff, report, test
from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness.frozen_twin import FrozenTwin
from golden_guard.git import snapshot, work_tree
from golden_guard.git.commit_folder import checked_out
from golden_guard.native.forkserver.server_builder import ServerBuilder
from golden_guard.reference.function import Reference
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.originals import Originals
from golden_guard.reference.predictor import Predictor
from golden_guard.results.impacts import Impact
from golden_guard.results.result import Result, merge
from golden_guard.scenes.data import DataFile, data_files
from golden_guard.support import progress, scratch, words
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import display_path, normalised, relative, user_path
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.workers import Workers
from golden_guard.twin import Twin, load_twin
from golden_guard.vectors.model import Vectors


def impact(
    configs: Sequence[Path],
    compilers: Sequence[str] = (),
    base: str | None = None,
    save: Path | None = None,
    shard: tuple[int, int] | None = None,
) -> Result:
    """Compare the C with the Python, or with `base` today's Python with that commit's."""
    problems, with_data, notes, share = Problems(), [], [], shard or (1, 1)
    if share[1] > report.MAX_FILES:
        fact = f"there may be up to {report.MAX_FILES:,} shards, since `report` joins no more."
        raise FindingsError(Finding(Kind.CONFIG, fact, code="too-many-shards"))
    for config in configs:
        with problems.about(name := twin_name(config)):
            if Layout.read(config).config.get("data") not in (None, []):
                with_data.append(config)
            else:
                notes.append(f"{name} declares no `data`.")
    if not (with_data or problems):
        hint = f"List the recordings under `data`. {words.see('impact')}"
        return Result(findings=tuple(Finding(Kind.CONFIG, n, hint, code="no-data") for n in notes))
    parts = [Result(notes=tuple(notes))]
    if base is not None:
        for config in with_data:
            with problems.about(name := twin_name(config)):
                part = _against_a_commit(config, base, share)
                parts.append(
                    replace(part, findings=tuple(replace(f, twin=name) for f in part.findings))
                )
    elif with_data:
        destination = Destination.of(save, with_data) if save else None
        parts.append(
            per_twin.each(with_data, lambda t: _of_the_c(t, compilers, destination, share))
        )
    return merge([Result(findings=tuple(problems)), *parts], parts[-1].name or "impact")


def _of_the_c(
    frozen: FrozenTwin,
    compilers: Sequence[str],
    destination: Destination | None,
    shard: tuple[int, int],
) -> Result:
    chosen = per_twin.asked_for(frozen, compilers)
    with _interpreters(frozen.layout) as start, ExitStack() as cleanup:
        interpreter = start(frozen.layout)
        # The fork server's own build is lenient, since it is also the one that compiles mutants.
        if (built := test.built(frozen, chosen)).findings:
            return replace(built, name=chosen.name)
        twin = load_twin(frozen.layout, interpreter)
        reference, files = _reference(twin), data_files(twin)
        folder = cleanup.enter_context(scratch.folder())
        workers = cleanup.enter_context(Workers(cancelled=interpreter.cancelled))

        def build(vectors: Vectors) -> ServerBuilder:
            with progress.working(f"compiling with {chosen.name}"):
                own = Path(tempfile.mkdtemp(dir=folder))
                builder = ServerBuilder(frozen.c, vectors, chosen, own, workers)
                builder.unedited  # noqa: B018 (it is linked before several threads ask for it)
            return builder

        c = CompiledSide(frozen.vectors, build)
        both = Sides(reference, c, _predictor(twin))
        run = cleanup.enter_context(running.compared(both, files, shard))
        sources = [frozen.vectors_id.encode(), *c.builder.files.values()]
        result = _result(run, twin, _fingerprint(twin, files, sources), shard, chosen.name)
        failures = Failures(run, c, frozen.vectors)
        found = [*failures.findings(), *result.findings]
        notes = [*result.notes, *interpreter.undo_writes()]
        if destination:
            notes += destination.add(failures.scenes(frozen.layout), frozen)
    return replace(
        result,
        name=chosen.name,
        findings=tuple(per_twin.to_repeat(f, frozen, "impact", chosen.name) for f in found),
        notes=tuple(notes),
        exhibits=failures.exhibits(frozen.name, chosen.name),
    )


def _against_a_commit(config: Path, revision: str, shard: tuple[int, int]) -> Result:
    layout, name = Layout.read(config), twin_name(config)
    root = work_tree.required("--base", [config])
    commit = snapshot.commit_id(root, revision)
    files_then = snapshot.Snapshot(root, commit)
    was_here = files_then.holds(relative(config, root))
    if not (former := config if was_here else _before_its_rename(config, root, commit)):
        fact = f"{name} is new since {commit[:7]}, so there is no Python to compare with."
        # `report` refuses a result in which nothing passed.
        fresh = earlier.untouched(layout, changed=set())
        return Result(fresh=(fresh,) if fresh else (), notes=(fact,))
    changed = work_tree.changed_since(root, commit)
    notes = list(_on_the_model(layout, changed, commit))
    if fresh := earlier.untouched(layout, changed):
        fact = f"{name}: nothing that its Python depends on has changed since {commit[:7]}."
        return Result(fresh=(fresh,), notes=(f"{fact} So no window was run.", *notes))
    with checked_out(files_then) as folder, _interpreters(layout) as start:
        interpreter = start(layout)
        twin = load_twin(layout, interpreter)
        today, files = _reference(twin), data_files(twin)
        sources = [commit.encode(), *twin.session.imported().values()]
        with _blaming(commit):
            then = earlier.layout_in(folder, former)
            old = _reference(load_twin(then, start(then)))
        if unshared := earlier.unshared(old.interface, twin.interface):
            notes = [_on_what_is_shared(layout, unshared)]
        notes += (f"{name}: {n}" for n in earlier.on_the_classes(old.interface, twin.interface))
        old = earlier.under_todays_tolerances(old, twin.interface, commit)
        predictor = None if unshared else _predictor(twin)
        with running.compared(Sides(old, today, predictor), files, shard) as run:
            result = _result(run, twin, _fingerprint(twin, files, sources), shard, base=commit)
            notes += [*interpreter.undo_writes(), *old.session.interpreter.undo_writes()]
    return replace(result, notes=(*result.notes, *notes))


def _before_its_rename(config: Path, root: Path, commit: str) -> Path | None:
    formers = (each.former for each in diff.diff([config], commit).diffs)
    return next((root / former for former in formers if former), None)


def _result(
    run: running.Run,
    twin: Twin,
    fingerprint: str,
    shard: tuple[int, int],
    toolchain: str | None = None,
    base: str | None = None,
) -> Result:
    empty = Impact(
        twin_name(twin.layout.config.path), toolchain, base, 0, 0, 0, None, 0, (), None, ()
    )
    found = run.tally.impact(
        replace(empty, fingerprint=fingerprint, shards=shard[:1], shard_count=shard[1])
    )
    notes = (f"{found.twin}: {note}" for note in run.notes)
    return Result(findings=tuple(run.findings), notes=tuple(notes), impacts=(found,))


@contextmanager
def _interpreters(today: Layout) -> Iterator[Callable[[Layout], Interpreter]]:
    """Yield a function that starts an interpreter. All of them end together."""
    with closing(Originals(user_path(today.root))) as originals, ExitStack() as cleanup:
        cancelled = Event()

        def start(layout: Layout) -> Interpreter:
            made = Interpreter(layout.folder, layout.root, layout.python, cancelled, originals)
            cleanup.enter_context(closing(made)).start_early()
            return made

        yield start


@contextmanager
def _blaming(commit: str) -> Iterator[None]:
    """Say that the block's findings are about that commit, and not about today's files."""
    try:
        yield
    except FindingsError as error:
        first = error.findings[0]
        place = f"{first.file}{f':{first.line}' if first.line else ''}: " if first.file else ""
        fact = f"the twin cannot be loaded as it was in {commit[:7]}: {place}{first.message}"
        finding = Finding(Kind.COULD_NOT_CHECK, fact, detail=first.detail, code="base-unusable")
        raise FindingsError(finding) from None


def _reference(twin: Twin) -> Reference:
    if twin.reference is None:
        fact = "there is no reference, so there is nothing to compare with."
        raise FindingsError(twin.layout.config.place().finding(fact, code="no-reference"))
    return twin.reference


def _predictor(twin: Twin) -> Predictor | None:
    model = twin.config.model
    return model.predictor(twin.layout, twin.session, twin.interface) if model else None


def _model_files(layout: Layout) -> list[Path]:
    return sorted({path for pattern in layout.model_patterns for path in layout.matching(pattern)})


def _on_the_model(layout: Layout, changed: set[Path], commit: str) -> Iterator[str]:
    if names := [display_path(path) for path in _model_files(layout) if path in changed]:
        fact = f"the model has changed since {commit[:7]}, in {words.listed(names, most=3)}."
        if layout.config.get("model", "predict"):
            fact += ' "Before" is the old features under the new model, and not under the old one.'
        yield f"{twin_name(layout.config.path)}: {fact}"


def _on_what_is_shared(layout: Layout, unshared: Sequence[str]) -> str:
    fact = f"only the values that both sides have are compared: {'; '.join(unshared)}."
    if layout.config.get("model", "predict"):
        fact += " Today's model cannot take the old outputs, so it decides nothing."
    return f"{twin_name(layout.config.path)}: {fact}"


def _fingerprint(twin: Twin, files: Sequence[DataFile], sources: Iterable[bytes]) -> str:
    """Return a digest of what shards must share."""
    layout = twin.layout
    listed = repr([(relative(file.path, layout.folder), file.size) for file in files]).encode()
    own = (path.read_bytes() for path in (layout.config.path, *_model_files(layout)))
    digests = sorted(hashlib.sha256(normalised(part)).digest() for part in (listed, *own, *sources))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]
