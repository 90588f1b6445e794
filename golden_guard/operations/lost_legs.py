"""Which legs of a matrix left no result."""

from __future__ import annotations

from collections.abc import Sequence

from golden_guard.result import Result


def among(results: Sequence[Result], expected: Sequence[str]) -> list[str]:
    """By name where that can be told, and else by number."""
    names = [result.name for result in results]
    named = [name for name in expected if not any(f"/{n}".endswith(f"/{name}") for n in names)]
    arrived: dict[tuple[str, int], set[str]] = {}
    for place in filter(None, (result.matrix for result in results)):
        arrived.setdefault((place.job, place.legs), set()).add(place.leg)
    short = {job: total - len(seen) for (job, total), seen in arrived.items() if len(seen) < total}
    totals = dict(arrived.keys())
    # Only the runner's count can vouch for a matrix that leaves some pairs out.
    if short or 0 in totals.values():
        named += _gaps(names, [name for name in expected if name not in (*named, *names)])
    return named or [f"{n} of the {totals[job]} legs of {job}" for job, n in short.items()]


def _gaps(names: Sequence[str], endings: Sequence[str]) -> list[str]:
    """In a matrix of os by cc, each expected cc is looked for on each os that was heard from."""
    starts = {n.removesuffix(end): None for n in names for end in endings if n.endswith(f"/{end}")}
    return [start + end for start in starts for end in endings if start + end not in names]
