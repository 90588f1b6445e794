"""Where NumPy, SciPy, pandas and librosa make a choice that a port to C may make otherwise."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from golden_guard.model.dtypes import Number

WINDOWS = ("hann", "hamming", "blackman", "boxcar")
SYMMETRIC_WINDOWS = ("hanning", "hamming", "blackman", "bartlett")  # as NumPy has them
NUMERIC = ("fmin", "fmax", "win_length", "hop_length", "lifter", "amin", "ref", "noverlap")

_MOST_NUMBERS = 8  # of the C, that are tried for a keyword which takes one
_SPECTRA = "stft melspectrogram mfcc spectral_centroid"
_FRAMED = f"{_SPECTRA} rms zero_crossing_rate"
_DENSITIES = "welch periodogram spectrogram"
_MELS = "mel melspectrogram mfcc hz_to_mel mel_to_hz mel_frequencies"
_DECIBELS = "power_to_db amplitude_to_db"
_SYMMETRY = ("a periodic window", "a symmetric window")
_PADDINGS = dict.fromkeys(("'constant'", "'reflect'", "'edge'", "'symmetric'"), "")


def _flag(if_false: str = "", if_true: str = "") -> Mapping[str, str]:
    return {"False": if_false, "True": if_true}


def _one_of(*values: object) -> Mapping[str, str]:
    return dict.fromkeys(map(repr, values), "")


# Each keyword, the functions that take it, and its values with what they mean.
_KEYWORDS: Sequence[tuple[str, str, Mapping[str, str]]] = (
    ("ddof", "std var nanstd nanvar cov zscore", {"0": "over n", "1": "over n - 1"}),
    ("fftbins", "get_window", _flag(*_SYMMETRY[::-1])),
    ("sym", "hann hamming blackman tukey kaiser", _flag(*_SYMMETRY)),
    ("endpoint", "linspace logspace geomspace", _flag()),
    ("fisher", "kurtosis", _flag("3 is not taken off", "3 is taken off")),
    ("bias", "skew kurtosis", _flag()),
    ("adjust", "ewm", _flag()),
    ("center", f"rolling {_FRAMED}", _flag("frames are not centred", "frames are centred")),
    ("norm", "fft rfft irfft ifft dct mfcc", _one_of(None, "ortho", "forward")),
    ("mode", "convolve correlate", _one_of("full", "same", "valid")),
    ("mode", "pad", _PADDINGS),
    ("mode", "uniform_filter1d convolve1d sobel", _one_of("constant", "nearest", "mirror")),
    ("method", "percentile quantile", _one_of("lower", "higher", "nearest")),
    ("side", "searchsorted", _one_of("left", "right")),
    ("right", "digitize", _flag()),
    ("detrend", _DENSITIES, _one_of(False, "constant")),
    ("type", "detrend", _one_of("constant", "linear")),
    ("scaling", _DENSITIES, _one_of("density", "spectrum")),
    ("window", f"{_DENSITIES} {_SPECTRA}", _one_of(*WINDOWS)),
    ("window", _SPECTRA, dict.fromkeys(("np.hanning", "np.hamming"), _SYMMETRY[1])),
    ("pad_mode", _FRAMED, _PADDINGS),
    ("htk", _MELS, _flag("Slaney's mel scale", "HTK's mel scale")),
    ("norm", "mel melspectrogram", {"None": "bands of equal height", "'slaney'": ""}),
    ("mel_norm", "mfcc", {"None": "bands of equal height"}),
    ("power", "melspectrogram mfcc", {"1.0": "magnitude", "2.0": "power"}),
    ("top_db", _DECIBELS, _one_of(None, 80.0)),
)
_TAKE_NUMBERS = (
    ("fmin fmax", _MELS),
    ("win_length hop_length", _SPECTRA),
    ("lifter", "mfcc"),
    ("amin ref", _DECIBELS),
    ("noverlap", _DENSITIES),
)
_SIBLINGS = (
    ("log", "log2", "log10", "log1p"),
    ("round", "rint", "floor", "trunc", "ceil"),
    ("hanning", "hamming", "blackman", "ones"),
    ("hann", "hamming", "blackman", "boxcar"),
    ("mean", "sum", "median", "max", "min"),
    ("std", "var"),
    ("argmax", "argmin"),
    ("maximum", "minimum", "add"),
    ("sin", "cos"),
    ("degrees", "radians"),
    ("convolve", "correlate"),
    ("filtfilt", "lfilter"),
    ("sosfiltfilt", "sosfilt"),
    ("power_to_db", "amplitude_to_db"),
)


def keywords(function: str, c_literals: Sequence[Number]) -> Iterator[tuple[str, str, str]]:
    """Yield each keyword to try on this function, with a value as source and its meaning."""
    for keyword, takers, values in _KEYWORDS:
        if function in takers.split():
            yield from ((keyword, value, meaning) for value, meaning in values.items())
    for names, takers in _TAKE_NUMBERS:
        for keyword in names.split() if function in takers.split() else ():
            is_small = keyword == "amin"
            fitting = [n for n in c_literals if (n < 1) == is_small and (is_small or n % 1 == 0)]
            for number in fitting[-_MOST_NUMBERS:]:
                yield keyword, f"{number:.7g}", ""


def siblings(function: str) -> list[str]:
    if function in ("abs", "absolute"):
        return ["square"]
    return [other for family in _SIBLINGS if function in family for other in family]
