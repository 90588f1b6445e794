"""Which legs of a matrix left no result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from golden_guard.results.result import Result


def among(results: Sequence[Result], expected: Sequence[str]) -> list[str]:
    """By name where that can be told, and else by number."""
    names = [result.name for result in results]
    named = [name for name in expected if not any(f"/{n}".endswith(f"/{name}") for n in names)]
    arrived: dict[tuple[str, int], Counter[str]] = {}
    for place in filter(None, (result.matrix for result in results)):
        arrived.setdefault((place.job, place.legs), Counter())[place.leg] += 1
    # A leg may use the Action in several steps, and then it must have got through them all.
    whole = {job: [*steps.values()].count(max(steps.values())) for job, steps in arrived.items()}
    short = {(job, legs): legs - n for (job, legs), n in whole.items() if n < legs}
    # A guess at the names stands unless the runner's count is against it.
    guessed = named + _gaps(names, [name for name in expected if name not in (*named, *names)])
    if any(not legs for _, legs in arrived) or len(guessed) == sum(short.values()):
        named = guessed
    return named or [f"{n} of the {legs} legs of {job}" for (job, legs), n in short.items()]


def _gaps(names: Sequence[str], endings: Sequence[str]) -> list[str]:
    """In a matrix of os by cc, each expected cc is looked for on each os that was heard from."""
    starts = {n.removesuffix(end): None for n in names for end in endings if n.endswith(f"/{end}")}
    return [start + end for start in starts for end in endings if start + end not in names]
