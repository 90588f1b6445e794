"""A twin whose C is built by CMake, or described by a database, for tests to vary."""

import json
import os

from golden_guard.freshness.frozen_twin import open_frozen_twins
from golden_guard.support.errors import Problems
from tests.helpers.twins import write_doubler

LISTS = "fw/CMakeLists.txt"
CMAKE = "{cmake: fw}"
DATABASE = "{compile_commands: out/compile_commands.json}"
WEAK_GAIN = "__attribute__((weak)) float gain(void) { return 1; }\n"


def write_firmware(project, build=CMAKE, lists=""):
    """The doubler, whose factor comes from a second file, and there from the macro GAIN."""
    write_doubler(project)
    for name in ("twin.c", "twin.h"):
        (project / name).unlink()
    project.configure("sources: [twin.c]", f"build: {build}")
    project.write("fw/include/twin.h", "void twice(const float *x, float *y);\nfloat gain(void);\n")
    project.write(
        "fw/twin.c",
        """
        #include "twin.h"
        void twice(const float *x, float *y) {
            for (int i = 0; i < 4; i++) y[i] = gain() * x[i];
        }
        """,
    )
    project.write("fw/gain.c", "float gain(void) { return GAIN; }\n")
    project.write("fw/main.c", "int main(void) { return 0; }\n")
    if "cmake:" in build:
        opening = "cmake_minimum_required(VERSION 3.16)\nproject(fw C)\n"
        library = "add_library(dsp twin.c gain.c)\ntarget_include_directories(dsp PUBLIC include)\n"
        project.write(LISTS, f"{opening}{library}{lists}\n")


def entry(project, name, flags="", target="fw", compiler="cc"):
    command = f"{compiler} -I../fw/include {flags} -o {target}.p/{name}.o -c ../fw/{name}"
    return {"directory": str(project / "out"), "file": f"../fw/{name}", "command": command}


def write_database(project, *entries, flags="-DGAIN=2", compiler="cc"):
    """Write these entries, and one for each of the two sources that has none among them."""
    given = {os.path.basename(each["file"]) for each in entries}
    usual = (entry(project, n, flags, compiler=compiler) for n in {"twin.c", "gain.c"} - given)
    listed = sorted([*usual, *entries], key=lambda each: each["file"])
    project.write("out/compile_commands.json", json.dumps(listed))


def date(project, name, seconds):
    """Date a file this many seconds after a moment long ago."""
    os.utime(project / name, (10**9 + seconds, 10**9 + seconds))


def sources(project):
    """The names of the files that the test would compile."""
    problems = Problems()
    twins = open_frozen_twins([project / "golden-guard.yaml"], (), problems)
    problems.raise_if_any()
    return sorted(os.path.basename(name) for name in twins[0].c.spec.sources)
