"""The docs' examples are run, and their tables are held to the code."""

import json
import re
import shutil
from dataclasses import fields, is_dataclass

import click
import pytest
import yaml

from golden_guard import __version__
from golden_guard.analysis.explanation import fresh_check, python_like
from golden_guard.cli.main import cli
from golden_guard.config import c_schema, schema
from golden_guard.config.property_schema import AlongSpec, GradientSpec, PropertySpec
from golden_guard.config.tolerance_schema import ToleranceSpec
from golden_guard.native.presets import PRESETS
from golden_guard.results import measures
from golden_guard.results.result import PropertyOutcome, Result, Run, Step, TwinDiff
from golden_guard.scenes.input_source import Generated
from golden_guard.scenes.recordings.spec import RecordingSpec
from golden_guard.scenes.yaml_scenes import SceneSpec
from golden_guard.support.findings import Difference, Finding, Kind, Pattern, Plot
from tests.helpers import docs
from tests.helpers.project import ROOT
from tests.helpers.tools import ARM, needs
from tests.helpers.twins import write_peaks

MEASURES = [kind for kind in vars(measures).values() if is_dataclass(kind)]
PAGES = ["README.md", "ARCHITECTURE.md", *(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]
SAMPLE_DEVIATION = ("features.c", "n - STD_DDOF", "n - 1")


def undocumented(page, names):
    text = (ROOT / page).read_text(encoding="utf-8")
    return [name for name in names if not re.search(rf"[`\[{{ ]{name}[`:\] ]", text)]


def keys(*models):
    return [spec.alias or name for model in models for name, spec in model.model_fields.items()]


def write_named_blocks(project, page):
    for block in (*docs.blocks(page, "python"), *docs.blocks(page, "c")):
        project.write(re.match(r"(?:#|/\*) (\S+\.\w+)", block)[1], block)


def unprinted(project, block):
    """Run the command on the block's first line, and return the lines that it did not print."""
    prompt, *lines = block.splitlines()
    printed = project.run(*prompt.split()[2:]).out.splitlines()
    return [line for line in lines if line != "..." and line not in printed]


def with_ample_time(block):
    """On a busy machine, the default time would cut the search of `init` short."""
    return block.replace("golden-guard init", "golden-guard init --seconds 3600", 1)


def is_excerpt(part, whole):
    """Tell whether `part` is the JSON value `whole`, less some keys and the ends of lists."""
    if isinstance(part, dict):
        return all(key in whole and is_excerpt(part[key], whole[key]) for key in part)
    if isinstance(part, list):
        return len(part) <= len(whole) and all(map(is_excerpt, part, whole))
    return part == whole


@needs("gcc")
def test_the_readmes_first_failure_is_real(project, monkeypatch):
    monkeypatch.setattr("golden_guard.analysis.explanation.SECONDS", 600)
    monkeypatch.setattr(fresh_check, "MOST_INPUTS", fresh_check.LEAST_INPUTS)
    monkeypatch.setattr(python_like, "MOST_INPUTS", fresh_check.LEAST_INPUTS)
    shutil.copytree(ROOT / "examples/logmel", project.folder, dirs_exist_ok=True)
    project.edit("logmel.c", "TWO_PI * i / WINDOW)", "TWO_PI * i / (WINDOW - 1))")
    assert unprinted(project, docs.block_with("README.md", "text", "FAIL")) == []


def test_the_readmes_own_code_walkthrough_works(project):
    write_named_blocks(project, "README.md")
    for line in docs.block_with("README.md", "sh", "golden-guard update").splitlines():
        out = project.ok(*line.partition("#")[0].split()[1:]).out
    assert "50 scenes, 50 comparisons, 0 failures" in out
    project.edit("level.h", "i = 0", "i = 1")
    assert "edges/first_impulse" in project.result("test")["failed_scenes"]


def test_the_tutorial_leads_to_a_guarded_commit(project, tmp_path):
    page, env = "docs/tutorial.md", {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
    (start, commit), (names, scene) = docs.blocks(page, "sh"), docs.blocks(page, "yaml")
    project.git("init", "-q")
    write_named_blocks(project, page)
    out = project.must("sh", "-ec", with_ample_time(start))
    assert set(docs.blocks(page, "text")[0].splitlines()) <= set(out.splitlines())
    prompt, *on_the_init_page = docs.blocks("docs/init.md", "text")[0].splitlines()
    assert prompt.removeprefix("$ ") in start.splitlines()
    assert set(on_the_init_page) - {"..."} <= set(out.splitlines())
    assert (
        out.count("a wrong gain at 0 Hz") == 1 + 4
    )  # `update` names it once, `run` at each length
    assert "(also at n=1, n=2 and n=263)" in out
    project.configure("    shape: [3]\n", f"    shape: [3]\n{names}")
    project.append("scenes.yaml", scene)
    project.write("walk.csv", "t,ax\n" + "".join(f"{n},{n % 7 / 3}\n" for n in range(99)))
    project.ok("update")
    project.must("sh", "-ec", commit, env=env)
    project.edit("features.c", "squares / n", "squares / (n - 1)")
    assert "sample against population deviation" in project.run("test").out
    project.edit("features.py", "4096", "4095")
    assert "features.py" in project.spawn("git", "commit", "-am", "Drift", env=env).out
    assert project.git("rev-list", "--count", "HEAD") == "1\n"


def test_the_examples_of_tolerances_and_of_a_built_in_set_load(imu):
    words = ("per_name:", "because:")
    per_name, scene = (docs.block_with("docs/tolerances.md", "yaml", key) for key in words)
    imu.configure("    tolerance: {rel: GOLDEN_REL_TOL, abs: GOLDEN_ABS_TOL}\n", per_name)
    imu.configure(
        "scenes: [builtin:imu, scenes.yaml]",
        docs.block_with("docs/scenes.md", "yaml", "skip:") + "  - scenes.yaml",
    )
    imu.write("scenes.yaml", scene)
    imu.ok("update", "--reason", "as documented")
    assert "12 scenes, 288 comparisons, 0 failures" in imu.ok("test").out


@needs("gcc")
@pytest.mark.parametrize(
    ("page", "text", "edit"),
    [
        ("docs/explain.md", "Probable cause", SAMPLE_DEVIATION),
        ("docs/checks.md", "past the end", ("features.c", "s < N_STATS", "s <= N_STATS")),
        ("docs/config.md", "rell", ("golden-guard.yaml", "rel:", "rell:")),
        ("docs/commands.md", "Values moved", ("contract.yaml", "STD_DDOF: 0", "STD_DDOF: 1")),
        ("docs/commands.md", "are fresh", None),
        ("docs/commands.md", "was not found", None),
        pytest.param("docs/toolchains.md", "cortex-m4f", None, marks=ARM),
    ],
)
def test_a_pages_output_for_the_imu_example_is_real(imu, page, text, edit):
    if edit:
        imu.edit(*edit)
    assert unprinted(imu, docs.block_with(page, "text", text)) == []


def test_the_scenes_pages_output_is_real(imu):
    imu.write("scenes.yaml", docs.blocks("docs/scenes.md", "yaml")[0])
    assert unprinted(imu, docs.block_with("docs/scenes.md", "text", "Scenes added")) == []


def test_the_hooks_pages_refusal_is_real(imu):
    imu.commit()
    imu.ok("install-hooks")
    imu.append("features.py", "# A comment")
    refusal = imu.spawn("git", "commit", "-am", "Add a comment").out
    assert docs.blocks("docs/hooks.md", "text")[0] in refusal


@needs("gcc")
def test_the_excerpts_of_json_are_real(imu):
    assert imu.read("golden_vectors.json").startswith(docs.blocks("docs/vectors.md", "json")[0])
    imu.edit(*SAMPLE_DEVIATION)
    result = imu.result("test", "--cc", "gcc", "--scene", "alternating")
    assert is_excerpt(json.loads(docs.blocks("docs/results.md", "json")[0]), result)


@needs("gcc")
@pytest.mark.thorough
def test_the_prove_pages_output_and_waiver_are_real(imu):
    output = docs.blocks("docs/prove.md", "text")[0]
    assert unprinted(imu, output) == []
    mutants = output.splitlines()[-1].split()[0]
    assert f"makes {mutants} mistakes" in (ROOT / "README.md").read_text()
    imu.append("golden-guard.yaml", docs.blocks("docs/prove.md", "yaml")[0])
    imu.ok("update", "--reason", "The board has no double")
    assert imu.result("prove", "--inputs", "1")["mutants"]["waived"] == 1


def test_the_config_pages_first_example_and_the_scenes_pages_run(imu):
    assert docs.blocks("docs/config.md", "yaml")[0] == imu.read("golden-guard.yaml")
    imu.write("scenes.yaml", docs.blocks("docs/scenes.md", "yaml")[0])
    imu.write("scenes.py", docs.blocks("docs/scenes.md", "python")[0])
    imu.configure("scenes.yaml", "scenes.yaml, scenes.py")
    imu.ok("update")
    assert "13 scenes, 312 comparisons, 0 failures" in imu.ok("run").out


def test_the_config_pages_second_example_is_the_twin_that_the_tests_run(project):
    write_peaks(project)
    assert docs.blocks("docs/config.md", "yaml")[1] == project.read("golden-guard.yaml")


@ARM
def test_the_readmes_toolchains_and_export_run(imu):
    out = imu.must("sh", "-ec", docs.block_with("README.md", "sh", "cortex-m4f"))
    assert out.count("240 comparisons, 0 failures") == 2


def test_the_export_pages_commands_and_firmware_work(imu):
    assert "0 failures" in imu.must("sh", "-ec", docs.blocks("docs/export.md", "sh")[0])
    assert docs.blocks("docs/export.md", "text")[0] in imu.read("run.log")
    board = """
    #include <assert.h>
    #include <stdio.h>
    #define uart_send(text) fputs(text, stdout)
    #define TEST_ASSERT_EQUAL(a, b) assert(a == b)
    """
    code = docs.blocks("docs/export.md", "c")[0]
    imu.write("board.c", f"{board}{code}int main(void) {{ test_golden_vectors(); }}")
    build = "rm gg_main.c gg_stdout.c; cc -I. -iquote ../.. *.c ../../board.c ../../features.c -lm"
    assert "0 failures" in imu.must("sh", "-ec", f"cd golden_test/harness; {build}; ./a.out")


@pytest.mark.parametrize("name", ["imu", "edges", "gaps", "audio"])
def test_the_built_in_scenes_are_described_as_they_are(name):
    section = (ROOT / "docs/scenes.md").read_text().partition(f"### `builtin:{name}`")[2]
    rows = re.findall(r"^\| `(\w+)` \| .* \| (.*) \|$", section.partition("###")[0], re.MULTILINE)
    scenes = yaml.safe_load((ROOT / "scenes" / f"{name}.yaml").read_text())["scenes"]
    assert rows == [(scene["name"].format(channel="K"), scene["catches"]) for scene in scenes]


def test_every_key_flag_and_field_is_documented():
    config = (schema.Config, schema.ContractSpec, schema.SizeSpec, schema.InputSpec)
    config += (schema.OutputSpec, c_schema.CSpec, schema.VectorsSpec)
    context = click.Context(cli)
    commands = [cli.get_command(context, name) for name in cli.list_commands(context)]
    parameters = [p for c in commands if not c.hidden for p in c.params]
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    result = [
        field.name
        for kind in (
            Finding,
            Difference,
            Plot,
            Result,
            Run,
            TwinDiff,
            PropertyOutcome,
            Step,
            *MEASURES,
        )
        for field in fields(kind)
        if field.name != "exhibits"  # which --json leaves out
    ]
    read = keys(RecordingSpec)
    names = {
        "config": keys(*config),
        "tolerances": keys(ToleranceSpec),
        "toolchains": [*keys(c_schema.ToolchainSpec), *map(re.escape, PRESETS)],
        "properties": keys(PropertySpec, AlongSpec, GradientSpec),
        "prove": keys(c_schema.WaiverSpec),
        "scenes": [
            key for key in keys(SceneSpec, Generated, schema.BuiltinSpec) if key not in read
        ],
        "recordings": read,
        "commands": [p.opts[0] for p in parameters if isinstance(p, click.Option)],
        "results": [*result, *(kind.value for kind in Kind)],
        "explain": [pattern.value for pattern in Pattern],
        "action": [*action["inputs"], *action["outputs"]],
    }
    assert [name for page in names for name in undocumented(f"docs/{page}.md", names[page])] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert set(PAGES) - set(listed) == {"README.md"}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_versions_are_current(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = (ROOT / page).parent / file if file else ROOT / page
        there = "" if target.is_dir() else target.read_text("utf-8", "replace")
        headings = re.findall(r"^#+ (.*)", there, re.MULTILINE)
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
        ]
    assert set(re.findall(r"\bv(1\.\d+\.\d+)", text)) <= {__version__}
