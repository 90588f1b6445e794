import pytest


@pytest.fixture
def frozen(doubler):
    doubler.ok("update")
    return doubler
