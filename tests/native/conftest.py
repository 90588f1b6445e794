import pytest


@pytest.fixture
def frozen(doubler):
    doubler.freeze()
    return doubler
