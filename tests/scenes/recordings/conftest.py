import pytest

from golden_guard.config.validation import ValidationContext
from golden_guard.scenes.input_source import InputSource
from golden_guard.support.errors import FindingsError
from golden_guard.support.yaml_document import Document
from tests.helpers.recordings import PAIRS, Refusal


@pytest.fixture
def read(project):
    """Give a function that returns the values of a recording, or its Refusal."""

    def read(content, port=PAIRS, name="r.csv", sizes=(), **options):
        (project / name).write_bytes(content.encode() if isinstance(content, str) else content)
        written = Document(project / "scenes.yaml", {"x": {"file": name, **options}})
        context = ValidationContext(project.folder, {"CHANNELS": ["ax", "ay"], "PER_G": 4})
        try:
            source = InputSource.read(written, ("x",), context, port)
            return source.build(port, source.pins(port, dict(sizes)), in_range=True).tolist()
        except FindingsError as error:
            (found,) = error.findings
            place = f"{found.file}:{found.line}"
            return Refusal(found.code, place, f"{found.message} {found.hint}")

    return read
