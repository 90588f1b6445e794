import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from golden_guard.scenes import signals


def test_the_random_stream_is_splitmix64():
    known = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert signals.splitmix64(0, 3).tolist() == known


@given(st.integers(0, 2**64 - 1))
def test_noise_stays_within_one_and_a_longer_run_continues_it(seed):
    long = signals.uniform(seed, (50, 2))
    assert np.abs(long).max() <= 1
    assert (long[:10] == signals.uniform(seed, (10, 2))).all()


@given(st.floats(-2, 2))
def test_the_sine_is_a_sine(cycles):
    assert abs(signals.sine(np.array(cycles)) - math.sin(math.tau * cycles)) < 2e-15
