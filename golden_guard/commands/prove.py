"""`prove`: breaks a copy of the C on purpose, and shows what the scenes miss."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from golden_guard.analysis import per_twin
from golden_guard.analysis.interpreters import Interpreters
from golden_guard.analysis.proof import proving
from golden_guard.analysis.proof.proving import Shard
from golden_guard.analysis.saving import Destination
from golden_guard.commands import test
from golden_guard.freshness.frozen_twin import FrozenTwin
from golden_guard.results.result import Result
from golden_guard.support.workers import result_of

_FIRST = "The unmutated C must pass before any mutant can say something about the scenes."


def prove(
    configs: Sequence[Path],
    compilers: Sequence[str],
    shard: tuple[int, int] = (1, 1),
    inputs: int | None = None,
    save: Path | None = None,
    early: Interpreters | None = None,
) -> Result:
    destination = Destination.of(save, configs) if save else None

    def work(twin: FrozenTwin) -> Result:
        chosen = per_twin.asked_for(twin, compilers)
        number, shards = shard
        name = f"{chosen.name}/{number}of{shards}" if shards > 1 else chosen.name
        with per_twin.opened(twin, chosen, early) as context:
            listing = context.builder.workers.beside(lambda: context.listing)
            ((tested, _),) = test.run_all_scenes(twin, [chosen])
            if tested.findings:
                return replace(tested, name=name, notes=(_FIRST,))
            result_of(listing)
            proved = proving.prove(context, Shard(number, shards), inputs, bool(save))
            notes = context.interpreter.undo_writes()
        findings = (per_twin.to_repeat(f, twin, "prove", chosen.name) for f in proved.findings)
        if destination:
            notes += destination.add(proved.scenes, twin)
        return Result(name, tuple(findings), notes=tuple(notes), proofs=(proved.proof,))

    return per_twin.each(configs, work)
