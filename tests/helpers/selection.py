"""Chooses the cases that `make test` leaves to `make test-all`.

A test that is marked `thorough` is left whole. One that is marked `sample("a", "b")` keeps the
cases whose ids hold one of those texts. A test's compilers take turns at its cases, and so do the
values of a parameter that `takes_turns("name")` names. Every other case runs.
"""

from golden_guard.support.groups import grouped


def spared(items):
    """Return those of pytest's items that need not run each time."""
    quick = [item for item in items if not item.get_closest_marker("thorough")]
    tests = grouped(quick, lambda item: item.function).values()
    return set(items).difference(*(_in_turns(_sampled(cases)) for cases in tests))


def _sampled(items):
    """If no id fits, as when one case is asked for by name, every case runs."""
    marker = items[0].get_closest_marker("sample")
    fitting = [i for i in items if marker and any(text in i.callspec.id for text in marker.args)]
    return fitting or items


def _in_turns(items):
    """Keep the fewest items in which each case, and each value that takes turns, occurs."""
    marker = items[0].get_closest_marker("takes_turns")
    name = marker.args[0] if marker else "cc"
    if not hasattr(items[0], "callspec") or name not in items[0].callspec.params:
        return items

    def case(item):
        return repr({key: value for key, value in item.callspec.params.items() if key != name})

    cases = list(grouped(items, case).values())
    turns = range(max(len(cases), *map(len, cases)))
    return [(own := cases[turn % len(cases)])[turn % len(own)] for turn in turns]
