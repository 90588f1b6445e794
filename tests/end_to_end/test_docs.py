"""The docs' examples are run, and their tables are held to the code."""

import re
from dataclasses import fields

import click
import pytest
import yaml

from golden_guard import __version__
from golden_guard.cli.main import cli
from golden_guard.findings import Difference, Finding, Kind, Pattern, Plot
from golden_guard.native.presets import PRESETS
from golden_guard.result import Result, Run, TwinDiff
from golden_guard.twin import c_schema, schema
from golden_guard.twin.recipe import Generated
from golden_guard.twin.yaml_scenes import SceneSpec
from tests.support import docs
from tests.support.project import ROOT
from tests.support.tools import ARM, needs
from tests.support.twins import write_peaks

PAGES = ["README.md", "ARCHITECTURE.md", *(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]


def undocumented(page, names):
    text = (ROOT / page).read_text(encoding="utf-8")
    return [name for name in names if not re.search(rf"[`\[{{ ]{name}[`:\] ]", text)]


def keys(*models):
    return [spec.alias or name for model in models for name, spec in model.model_fields.items()]


def test_the_readmes_own_code_walkthrough_works(project):
    for language in ("python", "c", "yaml"):
        for block in docs.blocks("README.md", language):
            if named := re.match(r"(?:#|/\*) (\S+\.\w+)", block):
                project.write(named[1], block)
    out = project.must("sh", "-ec", docs.block_with("README.md", "sh", "golden-guard update"))
    assert "2 scenes, 2 comparisons, 0 failures" in out
    project.edit("level.h", "32768.0f", "32767.0f")
    assert "full_scale" in project.result("test")["failed_scenes"]


@needs("gcc")
def test_the_readmes_failure_is_real_output(imu):
    prompt, *shown = docs.block_with("README.md", "text", "FAIL").splitlines()
    imu.edit("features.c", "n - STD_DDOF", "n - 1")
    real = imu.run(*prompt.split()[2:]).out.splitlines()
    assert [line for line in shown if line not in real] == ["..."]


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


def test_the_built_in_scenes_are_described_as_they_are(imu):
    page = (ROOT / "docs/scenes.md").read_text()
    for name, scene in imu.scenes().items():
        assert re.search(rf"\| `{name[4:]}` \| .* \| {re.escape(scene['catches'])} \|", page)


def test_every_key_flag_and_field_is_documented():
    config = (schema.Config, schema.ContractSpec, schema.SizeSpec, schema.InputSpec)
    config += (schema.OutputSpec, schema.ToleranceSpec, c_schema.CSpec, schema.VectorsSpec)
    context = click.Context(cli)
    commands = [cli.get_command(context, name) for name in cli.list_commands(context)]
    parameters = [p for c in commands if not c.hidden for p in c.params]
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    result = [
        field.name
        for kind in (Finding, Difference, Plot, Result, Run, TwinDiff)
        for field in fields(kind)
    ]
    names = {
        "config": keys(*config),
        "toolchains": [*keys(c_schema.ToolchainSpec), *map(re.escape, PRESETS)],
        "scenes": keys(SceneSpec, Generated, schema.BuiltinSpec),
        "commands": [p.opts[0] for p in parameters if isinstance(p, click.Option)],
        "results": [*result, *(kind.value for kind in Kind)],
        "diagnosis": [pattern.value for pattern in Pattern],
        "action": [*action["inputs"], *action["outputs"]],
    }
    assert [name for page in names for name in undocumented(f"docs/{page}.md", names[page])] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_versions_are_current(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = (ROOT / page).parent / file if file else ROOT / page
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8", "replace"), re.MULTILINE)
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
        ]
    assert set(re.findall(r"\bv(1\.\d+\.\d+)", text)) <= {__version__}
