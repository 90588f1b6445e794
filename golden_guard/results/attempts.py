"""Which results still count once jobs of a workflow run have been run again."""

from __future__ import annotations

from collections.abc import Sequence

from golden_guard.results.result import ActionStep, Result


def latest(results: Sequence[Result]) -> list[Result]:
    """Return the results, in their order, less those that a later attempt replaces."""
    by_step: dict[ActionStep, list[Result]] = {}
    for result in results:
        if result.step:
            by_step.setdefault(result.step, []).append(result)
    standing: dict[str, list[Result]] = {}
    for step in sorted(by_step, key=lambda step: step.attempt):
        # Jobs that cannot be told apart share an id. Where only some of them ran again, a failure
        # is the last to go, since its job may not be among them.
        earlier = sorted(standing.get(step.id, []), key=lambda result: result.needs_review)
        standing[step.id] = earlier[len(by_step[step]) :] + by_step[step]
    kept = {id(result) for of_one_step in standing.values() for result in of_one_step}
    return [result for result in results if result.step is None or id(result) in kept]
