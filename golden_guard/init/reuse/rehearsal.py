"""Does with a draft what `update` and `test` will do, on a few scenes and with nothing written."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.freshness import determinism, frozen_twin
from golden_guard.init.draft import Draft
from golden_guard.init.trial import Bench
from golden_guard.model.scene import Scene
from golden_guard.native import toolchain
from golden_guard.native.build.driver import build
from golden_guard.native.harness import harness_files
from golden_guard.native.harness.execute import Program, execute
from golden_guard.native.harness.protocol import Transcript
from golden_guard.native.project import resolving
from golden_guard.reference.rounding import RoundingMeter
from golden_guard.results.result import Run
from golden_guard.support import scratch
from golden_guard.support.findings import Finding
from golden_guard.support.frozen import frozen
from golden_guard.support.workers import Workers
from golden_guard.twin import Twin, load_twin
from golden_guard.vectors import bounds, diff, header
from golden_guard.vectors.freeze import regenerate
from golden_guard.vectors.model import Vectors
from golden_guard.verdict import runs


@frozen
class Tested:
    c: CSide
    findings: list[Finding]
    transcripts: list[Transcript]


class Rehearsal:
    """Each method raises FindingsError where `update` would fail, or `test` could not run."""

    def __init__(self, bench: Bench, folder: Path, scenes: Sequence[str]) -> None:
        """`scenes` has the text of each scene that the file of scenes will hold."""
        self.bench, self.scenes, self._file = bench, list(scenes), folder / "scenes.yaml"

    def load(self, draft: Draft, more_scenes: Sequence[str] = ()) -> Twin:
        self._file.write_bytes("\n".join([*self.scenes, *more_scenes]).encode())
        listed = replace(draft, other_scenes=[*draft.other_scenes, self._file.as_posix()])
        return load_twin(self.bench.layout(listed), self.bench.interpreter)

    def freeze(self, twin: Twin, wanted: Callable[[Scene], bool]) -> Vectors:
        """Return the vectors of the wanted scenes, with their bounds."""
        assert twin.reference
        vectors = regenerate(replace(twin, scenes=tuple(filter(wanted, twin.scenes))), None, False)
        meter = RoundingMeter(twin.reference, self.bench.measuring)
        return bounds.completed(vectors, meter, None)[0]

    def c_side(self, twin: Twin) -> CSide:
        first = regenerate(replace(twin, scenes=twin.scenes[:1]), None, unedited=False)
        return frozen_twin.c_side(twin.layout, first)

    def require_repeatable(self, twin: Twin, vectors: Vectors) -> None:
        determinism.require(twin, vectors, diff.changes(None, vectors), unedited=False)

    def test(self, twin: Twin, vectors: Vectors) -> Tested:
        c, every = frozen_twin.c_side(twin.layout, vectors), range(len(vectors.scenes))
        compiler = toolchain.find(toolchain.chosen(())[0], {}, c.folder)
        c = resolving.on(c, vectors, compiler)
        text = header.render(vectors).encode()
        identity = harness_files.vectors_id(text, vectors, c)
        files = harness_files.files(c, vectors, every, text, identity)
        with scratch.folder() as folder, Workers() as workers:
            path = build(c, compiler, files, folder, workers)
            program = Program(path, len(every), len(vectors.interface.inputs), c, compiler)
            transcripts = execute(program, every, (), workers.cancelled)
        run = Run("", compiler.name, compiler.compiler, ())
        return Tested(c, runs.judge(run, [transcripts], every, vectors, c)[1], transcripts)
