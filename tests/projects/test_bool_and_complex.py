"""Ports of bool, complex64 and complex128, from the scenes to the C and back."""

import numpy as np
import pytest

from tests.helpers.project import codes
from tests.helpers.tools import ARM

CONFIG = """
reference: twin.py:mix
sizes: {n: {typical: 8, values: [1]}}
inputs:
  iq: {dtype: complex64, shape: [n], range: [-4, 4]}
  turn: {dtype: complex128, default: [0.6, 0.8]}
  keep: {dtype: bool, shape: [n], default: {alternate: [true, true, false]}}
outputs:
  mixed: {dtype: complex64, shape: [n], tolerance: auto}
  loud: {dtype: bool, shape: [n]}
  any: {dtype: bool}
c:
  sources: [twin.c]
  headers: [twin.h]
  call: any = mix((const pair *)iq, n, turn[0], turn[1], keep, (float _Complex *)mixed, loud);
scenes: [scenes.yaml, scenes.py]
"""
PROTOTYPE = (
    "bool mix(const pair *iq, size_t n, float re, float im, const bool *keep,"
    " float _Complex *mixed, bool *loud)"
)


@pytest.fixture
def mixer(project):
    project.write("golden-guard.yaml", CONFIG)
    project.write(
        "twin.py",
        """
        import numpy as np

        def mix(iq, turn, keep):
            assert (iq.dtype, type(turn), keep.dtype) == (np.complex64, complex, bool)
            loud = iq.real > 1
            return np.where(keep, iq * turn, 0), loud, loud.any()
        """,
    )
    includes = "#include <stdbool.h>\n#include <stddef.h>\n"
    project.write("twin.h", f"{includes}typedef struct {{ float re, im; }} pair;\n{PROTOTYPE};\n")
    project.write(
        "twin.c",
        f"""
        #include "twin.h"
        {PROTOTYPE} {{
            bool any = false;
            for (size_t i = 0; i < n; i++) {{
                float *parts = (float *)&mixed[i];
                parts[0] = keep[i] ? iq[i].re * re - iq[i].im * im : 0;
                parts[1] = keep[i] ? iq[i].re * im + iq[i].im * re : 0;
                loud[i] = iq[i].re > 1;
                any = any || iq[i].re > 1;
            }}
            return any;
        }}
        """,
    )
    np.save(project / "iq.npy", np.array([1 + 2j, 3 - 1j, 0.5j]))
    project.write(
        "scenes.yaml",
        """
        - {name: noise, catches: a swap, inputs: {iq: {noise: {amplitude: 3}}, keep: true}}
        - {name: cancels, catches: a part near 0, inputs: {iq: [[2.4, -3.2], [0.3, -0.4]]}}
        - {name: recorded, catches: a stride, inputs: {iq: {file: iq.npy}}}
        """,
    )
    project.write(
        "scenes.py",
        '''
        import numpy as np

        def scene_tone(n):
            """a wrong sign"""
            return {"iq": 0.7 * np.exp(0.9j * np.arange(n)), "turn": 1j, "keep": True}
        ''',
    )
    return project


def test_a_correct_twin_passes_and_dumps_its_arrays_as_declared(mixer):
    mixer.freeze()
    assert mixer.vectors()["interface"]["outputs"][0]["shape"] == ["n"]
    assert mixer.scenes()["recorded"]["input"]["iq"] == [[1, 2], [3, -1], [0, 0.5]]
    mixer.ok("test", "--dump", "values.npz")
    with np.load(mixer / "values.npz") as file:
        dump = dict(file)
    assert dump["tone/turn/input"] == 1j
    assert dump["recorded/loud/c"].tolist() == [False, True, False]
    assert (dump["recorded/mixed/c"].dtype, dump["recorded/loud/c"].dtype) == (np.complex64, bool)
    np.testing.assert_allclose(dump["recorded/mixed/c"], [-1 + 2j, 2.6 + 1.8j, 0], rtol=1e-6)


def test_a_part_near_zero_has_the_bound_of_the_whole(mixer):
    mixer.freeze()
    scene = mixer.scenes()["cancels"]
    (re, im), (for_re, for_im) = scene["expected"]["mixed"][0], scene["bounds"]["mixed"][0]
    assert abs(im) < 1e-6 < re
    assert 1e-5 * re <= for_im == for_re < 1e-4 * re


@pytest.mark.parametrize(
    "total",
    [
        "z.sum()",
        "3 * z.mean()",
        "z[0] + z[1] + z[2]",
        pytest.param("signal.lfilter([1], [1, -1], z)[-1]", marks=pytest.mark.thorough),
    ],
)
def test_complex_terms_that_cancel_keep_the_rounding_of_their_size(doubler, total):
    imports = "from scipy import signal; " if "signal" in total else ""
    call = f"{imports}z = x[:3].astype(complex); y = {total}"
    doubler.configure("twin.py:double", f"{{module: twin.py, call: '{call}'}}")
    doubler.configure("float32, shape: [4]}", "complex64, shape: [3]}")
    doubler.configure("float32, shape: [4], tolerance: {abs: 0.25}", "complex64, tolerance: auto")
    terms = [[0, 0.0001], [0, 700.1], [0, -700.0]]
    doubler.write("scenes.yaml", f"- {{name: it, catches: a sum, inputs: {{x: {terms}}}}}")
    doubler.ok("update")
    in_float32 = np.float32(0.0001) + np.float32(700.1) + np.float32(-700)
    scene = doubler.scenes()["it"]
    assert 1e-5 < abs(in_float32 - scene["expected"]["y"][1]) < scene["bounds"]["y"][1] < 0.02


def test_a_wrong_part_is_named(mixer):
    mixer.freeze()
    mixer.edit("twin.c", "im + iq[i].im * re", "im - iq[i].im * re")
    result = mixer.result("test", "--scene", "recorded")
    names = {value["name"] for value in result["findings"][0]["values"]}
    assert names == {"mixed[0].im", "mixed[1].im"}
    assert result["runs"][0]["extents"][0]["wrong"] == ["mixed.im"]


@pytest.mark.parametrize("tolerance", ["exact", "auto"])
def test_a_bool_that_is_only_ever_set_fails(mixer, tolerance):
    mixer.configure("loud: {dtype: bool,", f"loud: {{tolerance: {tolerance}, dtype: bool,")
    mixer.freeze()
    mixer.edit("twin.c", "loud[i] = iq[i].re > 1;", "if (iq[i].re > 1) loud[i] = true;")
    assert set(codes(mixer.result("test"))) == {"output-unwritten"}


@pytest.mark.parametrize(
    ("file", "old", "new", "code"),
    [
        ("scenes.yaml", "keep: true}", "keep: 2}, refuses: true", "input-invalid"),
        ("scenes.yaml", "amplitude: 3", "amplitude: true", "type-wrong"),
        ("scenes.yaml", "[[2.4, -3.2], [0.3, -0.4]]", "[1, 2, 3]", "input-invalid"),
        ("scenes.py", '"keep": True', '"keep": 1j', "input-invalid"),
        ("twin.py", "loud.any()", "0.9", "result-outside-dtype"),
        ("golden-guard.yaml", "bool}", "bool, tolerance: {abs: 1}}", "value-invalid"),
        ("golden-guard.yaml", "bool, shape", "bool, missing: 2, shape", "value-invalid"),
        ("golden-guard.yaml", "range: [-4, 4]", "as: float64", "value-invalid"),
        ("golden-guard.yaml", "tolerance: auto", "tolerance: auto, names: [a, b]", "names-invalid"),
        ("golden-guard.yaml", ", tolerance: auto", "", "key-missing"),
    ],
)
def test_what_such_a_port_cannot_hold_is_refused(mixer, file, old, new, code):
    mixer.edit(file, old, new)
    mixer.fails(code, "update")


@ARM
@pytest.mark.thorough
def test_it_holds_with_built_in_scenes_in_a_hunt_an_export_and_on_an_emulator(mixer, hunt):
    mixer.configure("scenes.py]", "scenes.py, builtin:edges]\nproperties: [batch: {along: n}]")
    mixer.ok("update")
    mixer.ok("run", "--cc", "cc", "--cc", "gcc+sanitize", "--cc", "cortex-m0")
    assert hunt()["findings"] == []
    mixer.ok("export", "exported")
    mixer.must("make", "-C", "exported", "run")


@pytest.mark.thorough
def test_a_spectrum_as_std_complex(project):
    project.write(
        "golden-guard.yaml",
        """
        reference: {module: numpy.fft, call: "spectrum = fft(x * mask)"}
        inputs:
          x: {dtype: complex64, shape: [16], as: complex128}
          mask: {dtype: bool, shape: [16], default: true}
        outputs:
          spectrum: {dtype: complex64, shape: [16], tolerance: auto}
        c:
          language: c++
          headers: [dft.h]
          call: dft((std::complex<float> *)x, mask, (std::complex<float> *)spectrum);
        scenes: [builtin:edges, scenes.yaml, {builtin: audio}]
        """,
    )
    project.write(
        "dft.h",
        """
        #include <complex>
        inline void dft(const std::complex<float> *x, const bool *mask, std::complex<float> *y) {
            for (int k = 0; k < 16; k++) {
                y[k] = 0;
                for (int i = 0; i < 16; i++)
                    if (mask[i]) y[k] += x[i] * std::polar(1.0f, -0.39269908f * (k * i % 16));
            }
        }
        """,
    )
    mask = "{noise: {amplitude: 0.5, offset: 0.5}}"
    project.write(
        "scenes.yaml", f"- {{name: gaps, catches: a mask, inputs: {{x: 1, mask: {mask}}}}}"
    )
    project.ok("update")
    project.ok("run")
