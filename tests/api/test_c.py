import os
import time

import numpy as np
import pytest

from golden_guard import CError, Error
from tests.helpers import builds as firmware
from tests.helpers.tools import AVR, M0, M4F, SANITIZERS, needs
from tests.helpers.twins import (
    keep_only_the_c,
    set_c,
    write_copier,
    write_peaks,
    write_twice,
)

_FAULTS = {
    "abort();": ("c-crashed", "SIGABRT"),
    "exit(0);": ("c-crashed", "exit"),
    "y[4] = 1;": ("write-out-of-bounds", r"y\[4\], past the end"),
    "x[1] = 9;": ("input-overwritten", r"x\[1\]"),
    "y[0] = x[4] > 1;": ("read-out-of-bounds", "past the end of its input x"),
    "y[2] = was;": ("output-unwritten", r"y\[2\] was never written"),
    "y[3] = last;": ("output-unwritten", r"y\[3\] was never written"),
    "y[2] = was > 1 ? was : 1;": ("output-read-first", r"y\[2\]"),
    "z[0] = whole;": ("output-unwritten", r"z\[0\] was never written"),
    "z[0] = whole + 1;": ("output-read-first", r"z\[0\]"),
    "struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); z[0] = t.tv_nsec;": (
        "state-leaks",
        "different results",
    ),
    "return 1;": ("c-refused", "refused"),
}


def write_faulty(project, faults):
    """x[0] chooses a fault by its number, from 1."""
    project.write(
        "golden-guard.yaml",
        """
        reference: twin.py:f
        inputs: {x: {dtype: float32, shape: [4]}}
        outputs:
          y: {dtype: float32, shape: [4], tolerance: exact}
          z: {dtype: int32, shape: [1]}
        c:
          headers: [twin.h]
          call: refused = f(x, y, z);
        scenes: [scenes.yaml]
        """,
    )
    project.write("scenes.yaml", "- {name: s, catches: it, inputs: {x: [0, 1, 2, 3]}}")
    project.write("twin.py", "def f(x):\n    return x, [0]\n")
    cases = "".join(f"case {n}: {{ {fault} }} break;\n" for n, fault in enumerate(faults, 1))
    project.write(
        "twin.h",
        "#include <stdint.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n"
        "static int f(float *x, float *y, int32_t *z) {\n"
        "static int calls; float was = y[2], last = y[3]; int32_t whole = z[0];\n"
        "for (int i = 0; i < 4; i++) y[i] = x[i];\nz[0] = 0;\n"
        f"switch ((int)x[0]) {{\n{cases}}}\nreturn 0;\n}}\n",
    )


def test_each_fault_of_the_c_is_an_exception_and_leaves_the_twin_usable(project, load, builds):
    sound = ["z[0] = calls++;", "z[0] = (int32_t)0xA5A5A5A5;", "y[0] = x[1] / x[1];"]
    write_faulty(project, [*_FAULTS, *sound])
    twin = load()
    for number, (fault, (code, fact)) in enumerate(_FAULTS.items(), 1):
        with pytest.raises(CError, match=fact) as caught:
            twin.c([number, 0, 0, 0])
        assert caught.value.code == code, fault
    state, poison, nan = range(len(_FAULTS) + 1, len(_FAULTS) + 4)
    assert [twin.c([state, 0, 0, 0])["z"][0] for _ in range(2)] == [0, 0]
    assert twin.c([poison, 0, 0, 0])["z"].view("u4")[0] == 0xA5A5A5A5
    assert np.isnan(twin.c([nan, 0, 0, 0])["y"][0])
    assert len(builds) == 1


def test_a_hang_is_an_exception(project, load):
    write_faulty(project, ["for (;;) pause();"])
    set_c(project, "timeout: 0.2")
    with pytest.raises(CError) as caught:
        load().c([1, 0, 0, 0])
    assert caught.value.code == "c-timed-out"


@pytest.mark.sample("gcc-")
@pytest.mark.parametrize(
    "toolchain",
    [
        pytest.param("gcc", marks=needs("gcc"), id="gcc-"),
        *(M4F, M0, pytest.param("avr", marks=AVR), *SANITIZERS),
    ],
)
def test_sizes_counts_defaults_and_refusals_work_on_each_toolchain(project, load, toolchain):
    write_peaks(project)
    project.configure("float64, tolerance: {rel: 1e-12}", "float32, tolerance: exact")
    for name in ("peaks.c", "peaks.h"):
        project.edit(name, "double *m", "float *m")
    twin = load().on(toolchain)
    for side in (twin.python, twin.c):
        got = side([0, 5, -2, 9])
        assert (got["found"].tolist(), got["mean"], got["mean"].shape) == ([5, 9], 3, ())
        assert side([4, 8], level=8)["found"].shape == (0,)
    with pytest.raises(CError, match="refused"):
        twin.c([])


def test_an_edit_to_a_source_or_a_header_is_seen_and_nothing_else_compiles(doubler, load, builds):
    doubler.write("gain.h", "#define GAIN 2\n")
    doubler.edit("twin.c", "2 * x", "GAIN * x")
    doubler.edit("twin.c", "#include", '#include "gain.h"\n#include')
    twin, x = load(), [1, 2, 3, 4]
    assert [twin.c(x)["y"][0] for _ in range(3)] == [2, 2, 2]
    assert len(builds) == 1
    doubler.edit("gain.h", "2", "3")
    assert twin.c(x)["y"][0] == 3
    doubler.edit("twin.c", "GAIN * x[i]", "GAIN *")
    with pytest.raises(Error, match=r"twin\.c") as caught:
        twin.c(x)
    assert not isinstance(caught.value, CError)
    write_twice(doubler, "y[0] = 7;")
    assert twin.c(x)["y"][0] == 7


@pytest.mark.thorough
def test_inputs_and_counts_may_outgrow_every_scene_with_few_builds(project, load, builds):
    project.write(
        "golden-guard.yaml",
        """
        reference: twin.py:f
        sizes: {n: {typical: 30}}
        inputs: {x: {dtype: uint8, shape: [n]}}
        outputs: {y: {dtype: uint8, shape: [k]}}
        c: {headers: [twin.h], call: "k = f(x, n, y);"}
        scenes: [scenes.yaml]
        """,
    )
    project.write(
        "scenes.yaml", "- {name: s, catches: it, inputs: {x: {ramp: {from: 0, step: 1}}}}"
    )
    project.write("twin.py", "def f(x):\n    return x.repeat(5)\n")
    body = "for (size_t i = 0; i < 5 * n; i++) y[i] = x[i / 5]; return 5 * n;"
    project.write("twin.h", f"static size_t f(uint8_t *x, size_t n, uint8_t *y) {{ {body} }}")
    project.freeze()
    twin = load()
    for n in (1000, 1001, 1999, 3, 70_000):
        x = np.arange(n) % 256
        assert np.array_equal(twin.c(x)["y"], x.repeat(5))
    assert len(builds) == 2


def test_bool_and_complex_ports_are_as_numpy_has_them(project, load):
    given = {"in_bool": [True, False], "in_complex64": [1 + 2j, 3], "in_uint64": [0, 2**64 - 1]}
    scene = "{'in_bool': [True, False], 'in_complex64': [1j, 2], 'in_uint64': [1, 2]}"
    dtypes = [name.removeprefix("in_") for name in given]
    write_copier(project, dtypes, [2], f'def scene_s():\n    """it"""\n    return {scene}\n')
    twin = load()
    for got in (twin.python(**given), twin.c(**given)):
        assert [array.dtype.name for array in got.values()] == dtypes
        assert [array.tolist() for array in got.values()] == list(given.values())
    assert twin.scenes["s"].expected["out_complex64"].tolist() == [1j, 2]


def test_a_bool_that_is_neither_0_nor_1_is_an_exception(doubler, load):
    doubler.write(
        "golden-guard.yaml",
        """
        reference: twin.py:double
        inputs: {x: {dtype: uint8}}
        outputs: {y: {dtype: bool, shape: [1]}}
        c: {headers: [twin.h], call: "put(x, y);"}
        scenes: [scenes.yaml]
        """,
    )
    doubler.write("scenes.yaml", "- {name: s, catches: it, inputs: {x: 1}}")
    doubler.write("twin.h", "static void put(int x, void *y) { *(unsigned char *)y = x; }")
    twin = load()
    assert twin.c(1)["y"].tolist() == [True]
    with pytest.raises(CError, match="neither 0 nor 1"):
        twin.c(2)


def test_a_twin_with_vectors_from_elsewhere_has_scenes_and_c_but_no_python(frozen, load):
    keep_only_the_c(frozen)
    twin = load()
    assert twin.c(**twin.scenes["small"].inputs)["y"].tolist() == [2, 4, 6, 8]
    with pytest.raises(Error, match="made elsewhere") as caught:
        twin.python([1, 2, 3, 4])
    assert caught.value.code == "reference-absent"


@pytest.mark.thorough
def test_a_twin_with_properties_alone_has_c_but_no_python(doubler, load):
    doubler.configure("reference: twin.py:double", 'properties: [same_as: {call: "twice(x, y);"}]')
    doubler.configure(", tolerance: {abs: 0.25}", "")
    twin = load()
    assert twin.c([1, 2, 3, 4])["y"].tolist() == [2, 4, 6, 8]
    with pytest.raises(Error, match="properties"):
        twin.python([1, 2, 3, 4])


@pytest.mark.thorough
def test_a_header_from_an_older_contract_is_refused(imu, load):
    imu.append("contract.yaml", "ANOTHER: 1")
    twin = load()
    with pytest.raises(Error, match="golden-guard update") as caught:
        twin.c(**twin.scenes["imu/realistic"].inputs)
    assert caught.value.code == "old-contract-included"


@needs("ar")
def test_an_edit_to_the_source_of_a_library_is_seen_between_calls(doubler, load):
    doubler.must("sh", "-c", "mkdir lib && mv twin.c lib && cc -I. -c lib/twin.c")
    doubler.must("ar", "rc", "libtwin.a", "twin.o")
    doubler.configure("sources: [twin.c]", "libs: [libtwin.a]")
    twin = load()
    assert twin.c([1, 2, 3, 4])["y"][0] == 2
    doubler.edit("lib/twin.c", "2 * x", "3 * x")
    os.utime(doubler / "lib/twin.c", (later := time.time() + 3600, later))
    with pytest.raises(Error) as caught:
        twin.c([1, 2, 3, 4])
    assert caught.value.code == "library-stale"


def test_a_missing_compiler_is_an_error(doubler, load):
    with pytest.raises(Error) as caught:
        load().on("no-such-cc").c([1, 2, 3, 4])
    assert caught.value.code == "tool-missing"
    assert "choose another with `twin.on(NAME)`" in str(caught.value)


def test_an_unknown_scene_gets_a_suggestion(doubler, load):
    doubler.freeze()
    with pytest.raises(KeyError, match='Did you mean "small"'):
        load().scenes["smal"]


@pytest.mark.thorough
@needs("cmake")
def test_an_edit_to_the_firmwares_build_is_seen(project, load):
    firmware.write_firmware(project, lists="target_compile_definitions(dsp PRIVATE GAIN=2)")
    twin = load()
    assert twin.c([1, 2, 3, 4])["y"][0] == 2
    project.edit(firmware.LISTS, "GAIN=2", "GAIN=3")
    assert twin.c([1, 2, 3, 4])["y"][0] == 3


@pytest.mark.thorough
@needs("cmake")
def test_an_edit_to_a_file_that_cmake_reads_is_seen_whatever_its_name(project, load):
    lists = "include(../gain.txt)\ntarget_compile_definitions(dsp PRIVATE GAIN=${GAIN})"
    firmware.write_firmware(project, lists=lists)
    project.write("gain.txt", "set(GAIN 2)\n")
    twin = load()
    # The first call writes CMake's cache, after which the second may build once more.
    assert [twin.c([1, 2, 3, 4])["y"][0] for _ in range(2)] == [2, 2]
    (project / "gain.txt").write_text("set(GAIN 3)\n")
    assert twin.c([1, 2, 3, 4])["y"][0] == 3
