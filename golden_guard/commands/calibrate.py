"""`calibrate`: rounding noise, the tolerance and the smallest real mistake, side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.analysis import per_twin
from golden_guard.analysis.calibration import measuring
from golden_guard.analysis.calibration.measuring import Outputs
from golden_guard.analysis.interpreters import Interpreters
from golden_guard.commands import test
from golden_guard.freshness.frozen_twin import FrozenTwin
from golden_guard.model.dtypes import Array
from golden_guard.native import toolchain
from golden_guard.native.harness.protocol import SceneRecords, Transcript
from golden_guard.results.result import Result, merge
from golden_guard.support.findings import Kind
from golden_guard.vectors.model import FrozenScene, Vectors


def calibrate(
    configs: Sequence[Path], compilers: Sequence[str], early: Interpreters | None
) -> Result:
    def work(twin: FrozenTwin) -> Result:
        c = twin.c
        names = toolchain.chosen(compilers, c.toolchains)
        toolchains = [toolchain.find(name, c.toolchains, c.folder) for name in names]
        outcomes = test.run_all_scenes(twin, toolchains)
        tested = merge((result for result, _ in outcomes), toolchain.leg_name(names))
        # A tolerance that is too tight is just what the user may have come about.
        if any(f.kind is not Kind.MISMATCH for f in tested.findings):
            return tested
        builds = {result.runs[0].label: _outputs(runs, twin.vectors) for result, runs in outcomes}
        with per_twin.opened(twin, per_twin.on_this_computer(twin, names), early) as context:
            calibration = measuring.calibrate(context, builds, with_mutants=not tested.findings)
            notes = tuple(context.interpreter.undo_writes())
        return replace(
            tested,
            runs=tested.runs if tested.findings else (),
            notes=notes,
            calibrations=(calibration,),
        )

    return per_twin.each_with_a_reference(configs, work, "so it has no tolerance to measure")


def _outputs(transcripts: Sequence[Transcript], vectors: Vectors) -> Outputs:
    """Return each measured scene's outputs from its first run, which had a process to itself."""
    readings = {r.scene: r for run in reversed(transcripts) for r in run.scenes}
    numbers = (n for n, scene in enumerate(vectors.scenes) if measuring.measured(scene))
    return [_of_scene(readings[number], vectors.scenes[number], vectors) for number in numbers]


def _of_scene(records: SceneRecords, scene: FrozenScene, vectors: Vectors) -> dict[str, Array]:
    reading, outputs = records.decoded(vectors.interface), {}
    for output in vectors.interface.outputs:
        got = reading.output_like(output.name, scene.expected[output.name])
        assert got is not None  # else the run would have had more than a mismatch
        outputs[output.name] = got
    return outputs
