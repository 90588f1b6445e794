"""Two implementations that were written elsewhere: numpy.fft.rfft and KISS FFT."""

from pathlib import Path

import pytest

from golden_guard.support.findings import Exit
from tests.helpers.tools import COMPILERS

pytestmark = pytest.mark.skipif(
    not Path("/usr/include/kissfft/kiss_fftr.h").exists(), reason="not installed: libkissfft-dev"
)


@pytest.fixture
def fft(project):
    project.write(
        "golden-guard.yaml",
        """
        reference: spectrum.py:rfft
        sizes:
          n: {typical: 256, values: [2, 30, 2048]}
        inputs:
          x: {dtype: float32, shape: [n], as: float64}
        outputs:
          spectrum: {dtype: float32, shape: [bins, 2], names: [re, im], tolerance: {abs: 1e-3}}
        c:
          headers: [<kissfft/kiss_fftr.h>]
          defines: {kiss_fft_scalar: float}
          libs: [kissfft-float]
          call: |
            kiss_fftr_cfg plan = kiss_fftr_alloc(n, 0, NULL, NULL);
            kiss_fftr(plan, x, (kiss_fft_cpx *)spectrum);
            kiss_fftr_free(plan);
            bins = n / 2 + 1;
        scenes: [scenes.yaml]
        """,
    )
    project.write(
        "spectrum.py",
        """
        import numpy as np

        def rfft(x):
            z = np.fft.rfft(x)
            return np.stack([z.real, z.imag], axis=-1)
        """,
    )
    project.write(
        "scenes.yaml",
        """
        - {name: silence, catches: an offset, inputs: {x: 0}}
        - {name: noise, catches: a wrong scale, inputs: {x: {noise: {amplitude: 1}}}}
        - {name: tone, catches: a wrong sign, inputs: {x: {sine: {amplitude: 1, cycles: 7.5}}}}
        """,
    )
    project.freeze()
    return project


@pytest.mark.parametrize("cc", COMPILERS)
def test_kissfft_agrees_with_numpy(fft, cc):
    values = sum(2 * (n // 2 + 1) + 1 for n in (256, 2, 30, 2048))
    assert f"12 scenes, {3 * values} comparisons, 0 failures" in fft.ok("run", "--cc", cc).out


@pytest.mark.parametrize("cc", COMPILERS)
def test_a_planted_division_by_the_length_is_caught(fft, cc):
    planted = "for (size_t i = 0; i < 2 * bins; i++) spectrum[i] /= n;"
    fft.configure("bins = n / 2 + 1;", f"bins = n / 2 + 1; {planted}")
    result = fft.result("run", "--no-explain", "--cc", cc)
    assert result["exit"] == Exit.WRONG
    assert "silence" not in result["failed_scenes"]
    worst = next(f for f in result["findings"] if f["scene"] == "noise")["values"][0]
    assert worst["expected"] / worst["got"] == pytest.approx(256, rel=1e-4)
