"""How each function that the reference calls is treated: by a rule, from within, or not at all."""

from __future__ import annotations

import functools
import re
from enum import Enum, auto
from pathlib import Path
from types import FunctionType
from typing import Any, Callable, Union

import numpy as np

from .. import importing
from . import opaque, signals, sums


class Way(Enum):
    UNCHANGED = auto()  # it computes no float, or it is the project's own and so rewritten already
    FROM_WITHIN = auto()  # it is a library's Python, of which a rewritten copy can run
    OPERATOR = auto()
    COMPARISON = auto()
    DECISION = auto()  # it makes whole numbers of floats
    HIGHER_ORDER = auto()  # it calls a function that it is given


Treatment = Union[Way, Callable[..., Any]]

# The functions that stand for operators, by the names of the module `operator`.
OPERATORS = {
    **{"add": "add", "subtract": "sub", "multiply": "mul", "divide": "truediv"},
    **{"true_divide": "truediv", "power": "pow", "floor_divide": "floordiv"},
    **{"less": "lt", "less_equal": "le", "greater": "gt", "greater_equal": "ge"},
}

_NAMES: dict[Treatment, str] = {
    Way.OPERATOR: "add subtract multiply divide true_divide power floor_divide",
    Way.COMPARISON: "less less_equal greater greater_equal",
    Way.DECISION: "int round around rint floor ceil trunc fix astype array asarray arange linspace"
    " searchsorted digitize argmin argmax isclose allclose int8 int16 int32 int64 uint8 uint16"
    " uint32 uint64",
    Way.UNCHANGED: "fabs negative positive sign signbit copysign maximum minimum fmax fmin"
    " conj conjugate isnan isinf isfinite equal not_equal mod remainder fmod modf frexp nextafter",
    Way.HIGHER_ORDER: "map apply_along_axis apply_over_axes vectorize apply",
    sums.windowed: "agg aggregate describe",
    opaque.many_steps: "reduceat bincount",
    sums.total: "sum nansum fsum",
    sums.mean: "mean nanmean fmean",
    sums.deviation: "std nanstd var nanvar stdev pstdev variance pvariance sem",
    sums.standardised: "skew kurtosis kurt",
    sums.weighted: "dot vdot inner matmul tensordot einsum average polyval trapz trapezoid cumsum"
    " nancumsum cumulative_sum vecdot norm prod cumprod trace",
    sums.sliding: "convolve correlate fftconvolve oaconvolve convolve1d correlate1d convolve2d"
    " correlate2d upfirdn uniform_filter uniform_filter1d gaussian_filter gaussian_filter1d",
    signals.transform: "fft ifft rfft irfft fft2 ifft2 rfft2 irfft2 fftn rfftn dct idct dst idst",
    signals.window: "hanning hamming blackman bartlett kaiser get_window",
    signals.direct_filter: "lfilter",
    signals.cascade: "sosfilt",
    opaque.elementwise: "pow angle fftfreq rfftfreq logspace geomspace outer sinc",
    opaque.few_steps: "diff ediff1d gradient ptp median nanmedian percentile nanpercentile quantile"
    " nanquantile unwrap pct_change",
    opaque.covariance: "cov",
    opaque.histogram: "histogram",
    opaque.fitted: "interp polyfit corrcoef corr autocorr cross lstsq solve inv pinv det eig"
    " eigh eigvals eigvalsh svd interpolate",
}
_BY_NAME = {name: way for way, names in _NAMES.items() for name in names.split()}

# The names above mean the same in all of these. What they do not name moves values at most.
_KNOWN = ("builtins", "math", "statistics", "numpy", "pandas")
# These only check, copy or compare values, or design a filter that the C holds as a table.
_UNCHANGED = re.compile(r"joblib|scipy\._lib|sklearn\.(utils|base)|.*filter_design|.*\.random")
# A tree compares its operands as they are, and only adds up its leaves.
_TREES = re.compile(r"sklearn\.(tree|ensemble)|xgboost|lightgbm")
# Python that only drives native code, or that other arrays than NumPy's pass through.
_NATIVE = ("torch", "torchaudio", "tensorflow", "keras", "jax", "numba", "xarray", "polars")


def treatment(function: Any) -> Treatment:
    """Return how to treat a call of this function, which is no bound method."""
    if isinstance(function, FunctionType) and _is_own(function.__code__.co_filename):
        return Way.UNCHANGED
    name = getattr(function, "__name__", "")
    if isinstance(function, np.ufunc):
        return _BY_NAME.get(name, opaque.many_steps if function.signature else opaque.elementwise)
    if isinstance(function, type):
        is_known = function.__module__ in _KNOWN
        return _BY_NAME.get(name, Way.UNCHANGED) if is_known else Way.UNCHANGED
    owner = getattr(function, "__objclass__", function)
    module = getattr(owner, "__module__", None) or type(function).__module__
    is_compiled = type(function).__module__.startswith("numba")
    if is_compiled:
        return opaque.elementwise if type(function).__name__ == "DUFunc" else opaque.many_steps
    return _by_module(str(module), str(name), isinstance(function, FunctionType))


@functools.lru_cache(maxsize=None)
def _by_module(module: str, name: str, is_python: bool) -> Treatment:
    package = module.partition(".")[0]
    if name in _BY_NAME and (package in _KNOWN or package == "scipy"):
        return _BY_NAME[name]
    if package == "math" or _TREES.match(module):
        return opaque.elementwise
    if module.startswith("scipy.signal.windows"):
        return signals.window
    if package in _KNOWN or _UNCHANGED.match(module) or name.startswith("fit"):
        return Way.UNCHANGED
    if not importing.is_third_party(package):
        return Way.UNCHANGED
    return Way.FROM_WITHIN if is_python and package not in _NATIVE else opaque.many_steps


@functools.lru_cache(maxsize=None)
def _is_own(file: str) -> bool:
    return str(Path(file).resolve()) in importing.imported
