import pytest

from golden_guard.cli.outcome import attempt
from golden_guard.support.findings import Exit, Finding, Kind, verdict


@pytest.mark.parametrize(
    ("kinds", "code"),
    [
        ([], 0),
        ([Kind.COULD_NOT_CHECK], 3),
        ([Kind.COULD_NOT_CHECK, Kind.MISMATCH], 1),
        ([Kind.STALE, Kind.CONFIG, Kind.COULD_NOT_CHECK], 2),
    ],
)
def test_usage_outranks_wrong_and_wrong_outranks_unchecked(kinds, code):
    assert verdict(Finding(kind, "") for kind in kinds) == code


def test_a_fault_of_our_own_is_a_result_that_could_not_check():
    result = attempt(lambda: {}["absent"], "gcc")
    assert (result.exit, result.name) == (Exit.UNCHECKED, "gcc")
    assert result.findings[0].code == "internal-error"
    assert "KeyError" in result.findings[0].detail
