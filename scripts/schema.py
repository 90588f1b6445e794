"""Writes the config's JSON Schema, from the validator's models and the tables in docs/."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic.json_schema import models_json_schema

from golden_guard.config.schema import BUILTIN_SCENES, BuiltinSpec, Config
from golden_guard.scenes.data_spec import DataSpec
from golden_guard.support.files import SCHEMA

ROOT = Path(__file__).parents[1]
# The page and the heading under which a model's keys are described.
SECTIONS = {
    "Config": ("config", "The config"),
    "ContractSpec": ("config", "The contract"),
    "ReferenceSpec": ("config", "A call of your own"),
    "InputSpec": ("config", "Inputs and outputs"),
    "OutputSpec": ("config", "Inputs and outputs"),
    "SizeSpec": ("config", "Sizes, counts and refusals"),
    "CSpec": ("config", "The C"),
    "BuildSpec": ("build", "The keys"),
    "BoundsSpec": ("tolerances", "The bounds"),
    "DriftSpec": ("tolerances", "The bounds"),
    "NamedToleranceSpec": ("tolerances", "The bounds"),
    "ToleranceSpec": ("tolerances", "The bounds"),
    "ModelSpec": ("impact", "The keys of `model`"),
    "DataSpec": ("recordings", "Data"),
    "BuiltinSpec": ("scenes", "Built-in sets"),
    **dict.fromkeys(("AlongSpec", "SameAsSpec", "GradientSpec"), ("properties", "The properties")),
    "PropertySpec": ("properties", "The properties"),
    "VectorsSpec": ("vectors", "Vectors made elsewhere"),
    "WaiverSpec": ("prove", "Waivers"),
    "ToolchainSpec": ("toolchains", "Your own"),
}


def descriptions(page: str, heading: str) -> dict[str, str]:
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    section = re.split(r"\n#+ ", text.partition(f"# {heading}\n")[2])[0]
    found = {}
    for keys, meaning in re.findall(r"^\| (`[^|]+`) \|(?: \w+ \|)? (.*) \|$", section, re.M):
        meaning = meaning.partition(" | ")[0].removesuffix(" |")  # the first of further columns
        plain = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", meaning).replace("\\|", "|")
        found |= dict.fromkeys(re.findall(r"`(\w+)`", keys), plain)
    return found


def schema() -> dict[str, Any]:
    models = models_json_schema(
        [(Config, "validation"), (BuiltinSpec, "validation"), (DataSpec, "validation")]
    )[1]["$defs"]
    for name, model in models.items():
        del model["title"]
        meanings = descriptions(*SECTIONS[name]) if name in SECTIONS else {}
        if name == "DataSpec":
            meanings = descriptions("recordings", "One scene") | meanings
        for key, field in model["properties"].items():
            field.pop("title", None)
            if key in meanings:
                field["description"] = meanings[key]
    sets = sorted(path.stem for path in BUILTIN_SCENES.glob("*.yaml"))
    models["BuiltinSpec"]["properties"]["builtin"]["enum"] = sets
    config = models.pop("Config")
    config["properties"]["scenes"]["items"] = {
        "anyOf": [
            {"enum": [f"builtin:{name}" for name in sets]},
            {"type": "string", "pattern": r"\.(ya?ml|py)$"},
            {"$ref": "#/$defs/BuiltinSpec"},
        ]
    }
    config["properties"]["data"]["items"] = {"$ref": "#/$defs/DataSpec"}
    imports = {"required": ["vectors"], "properties": {"vectors": {"required": ["from"]}}}
    config |= {"if": imports, "else": {"required": config["required"]}, "required": ["c"]}
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "golden-guard.yaml", **config, "$defs": models}


if __name__ == "__main__":
    (ROOT / SCHEMA).write_text(json.dumps(schema(), indent=2) + "\n", encoding="utf-8")
