"""`init` drafts calls of both sides for classes, handles, frames, records, images and the like."""

import pytest

from golden_guard.support.findings import Exit
from golden_guard.support.yaml_document import read_yaml
from tests.init.shapes import SHAPES, write_shape


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_goes_green_with_no_edit_and_red_with_a_mistake(project, name):
    file, named = write_shape(project, name)
    out = project.ok("init", "--seconds", "0", *named).out
    print(out, project.read("golden-guard.yaml"))
    assert "TODO" not in out
    project.ok("update")
    project.ok("test")
    right = project.read(file)
    for mistake in SHAPES[name][2]:
        project.edit(file, *mistake)
        assert project.run("test").code == Exit.WRONG, mistake
        project.write(file, right)
