"""The JSON Schema that editors are given."""

import json
import runpy

import pytest
from jsonschema import Draft202012Validator

from golden_guard.support.files import SCHEMA
from golden_guard.support.yaml_document import read_yaml
from tests.helpers.project import ROOT

SHIPPED = json.loads((ROOT / SCHEMA).read_text())


def faults(path, text=None):
    data = read_yaml(path, text and text.encode()).data
    return [error.message for error in Draft202012Validator(SHIPPED).iter_errors(data)]


def test_it_has_the_keys_of_the_validator_with_the_words_of_the_docs():
    def described(schema):
        models = {"": schema, **schema["$defs"]}.items()
        return {(n, k): f.get("description") for n, m in models for k, f in m["properties"].items()}

    fresh = described(runpy.run_path(str(ROOT / "scripts/schema.py"))["schema"]())
    assert described(SHIPPED) == fresh, "run scripts/schema.py"
    assert [model for (model, _), text in fresh.items() if not text] == ["VectorsSpec"] * 2


def test_every_config_of_ours_fits_it():
    Draft202012Validator.check_schema(SHIPPED)
    configs = [*ROOT.glob("examples/*/golden-guard.yaml"), *ROOT.glob("tests/**/twin.yaml")]
    assert len(configs) > 12
    assert {path: faults(path) for path in configs} == {path: [] for path in configs}


@pytest.mark.parametrize(
    ("old", "new"),
    [("int16", "short"), ("rel:", "rell:"), ("builtin:imu", "builtin:emu"), ("  call:", "  cal:")],
)
def test_a_misspelt_config_does_not(old, new):
    path = ROOT / "examples/imu/golden-guard.yaml"
    assert faults(path, path.read_text().replace(old, new))
