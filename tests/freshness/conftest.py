import pytest

from tests.helpers.twins import write_with_every_source


@pytest.fixture
def frozen(project):
    """A twin with a source of each kind, frozen and not yet in git."""
    write_with_every_source(project)
    project.freeze()
    return project


@pytest.fixture
def repo(frozen):
    frozen.commit()
    return frozen
