import numpy as np
import pytest

from golden_guard.model.dtypes import DTYPES, InvalidValueError, fit


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if "int" in dtype])
def test_an_integer_type_takes_its_limits_and_nothing_past_them(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    assert fit([low, high], dtype, rounding=False).tolist() == [low, high]
    for value in (low - 1, high + 1, np.nan):
        with pytest.raises(InvalidValueError, match="does not fit"):
            fit([value], dtype, rounding=True)


def test_float32_refuses_what_would_become_infinity():
    assert np.isfinite(fit(3.4028235e38, "float32", rounding=True))
    with pytest.raises(InvalidValueError, match="does not fit float32"):
        fit(3.4028236e38, "float32", rounding=True)


def test_a_fraction_is_rounded_only_where_that_is_allowed():
    assert fit([0.5, 1.5, -2.6], "int8", rounding=True).tolist() == [0, 2, -3]
    with pytest.raises(InvalidValueError, match=r"1\.5 at \[1\] is not a whole number"):
        fit([1.0, 1.5], "int8", rounding=False)
