"""What `golden-guard --help` lists, and the options that commands share."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from golden_guard.cli.main import cli


def test_help_lists_each_command_once_on_one_line_under_when_it_is_needed():
    text = CliRunner().invoke(cli, ["--help"], terminal_width=78).output  # click's, of 80 columns
    sections = [part.splitlines() for part in text.split("\n\n")]
    listed = {
        heading: [row.split()[0] for row in rows]
        for heading, *rows in sections
        if heading.endswith(":") and heading[0].isalpha() and heading != "Options:"
    }
    context = click.Context(cli)
    public = [n for n in cli.list_commands(context) if not cli.get_command(context, n).hidden]

    assert [name for names in listed.values() for name in names] == public
    assert listed["After a failure:"] == ["explain", "debug", "impact"]
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("command", ["debug", "hunt", "impact", "prove"])
def test_a_command_for_one_toolchain_drops_no_second_one(project, command):
    run = project.run(command, "--cc", "gcc", "--cc", "clang")
    assert (run.code, "takes one toolchain" in run.out) == (2, True)


def test_only_the_command_that_is_run_is_imported():
    script = """
import sys
from golden_guard.cli.main import cli

for arguments in ["--help"], ["install-hooks", "--help"]:
    cli.main(arguments, standalone_mode=False)
    modules = {name: name.replace("-", "_") for name in cli.list_commands(None)}
    print([n for n in modules if f"golden_guard.cli.{modules[n]}" in sys.modules], file=sys.stderr)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)

    assert run.stderr.splitlines() == ["[]", "['install-hooks']"]


def test_the_usage_of_export_offers_one_path_since_it_holds_one_twin():
    usage = CliRunner().invoke(cli, ["export", "--help"]).output.splitlines()[0]
    assert usage.endswith(" DIR [PATH]")
