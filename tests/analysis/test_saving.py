"""Made-up inputs as scenes: they keep to the declaration, and read back to the bit."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from golden_guard.analysis.saving import Destination
from golden_guard.analysis.search import generate, shrinking
from golden_guard.analysis.search.aims import NewScene
from golden_guard.analysis.search.domain import Domain
from golden_guard.config.layout import Layout
from golden_guard.freshness.frozen_twin import open_frozen_twins
from golden_guard.support.errors import Problems
from golden_guard.support.findings import Exit
from golden_guard.twin import open_twin

PORTS = [
    "dtype: int16, shape: [n, 3], missing: -32768",
    "dtype: uint8, shape: [2, n], range: [10, 200], missing: 0",
    "dtype: int64, shape: [n]",
    "dtype: uint64",
    "dtype: float32, shape: [n, 2, 2], missing: .nan",
    "dtype: float64, shape: [5], range: [1.0e-9, 3.0e-7]",
    "dtype: float32, shape: [n], range: [-3.0e38, 3.0e38]",
]


def opened(project, port, size="{typical: 6, values: [0, 1, 20], refuses: [7]}"):
    project.write(
        "golden-guard.yaml",
        f"""
        reference: twin.py:f
        sizes: {{n: {size}}}
        inputs:
          "null": {{{port}}}
          taps: {{dtype: float32, shape: [n], default: 1}}
          gain: {{dtype: float32, default: 0.5}}
        outputs: {{y: {{dtype: int8}}}}
        c: {{call: refused = 0;}}
        scenes: [first.yaml]
        """,
    )
    project.write("twin.py", "def f(*inputs):\n    return 1\n")
    level = 1e-8 if "e-9" in port else 11
    project.write("first.yaml", f'- {{name: first, catches: it, inputs: {{"null": {level}}}}}')
    project.ok("update")
    (twin,) = open_frozen_twins([project / "golden-guard.yaml"], (), Problems())
    with open_twin(twin.layout) as loaded:
        domain = Domain(twin.vectors, loaded.defaults, [3, 1e30, -0.5])
    # With no scenes, none of what is saved counts as one that is there already.
    return replace(twin, vectors=replace(twin.vectors, scenes=())), domain


@pytest.mark.parametrize("port", PORTS)
def test_every_input_and_every_step_of_its_shrinking_reads_back_as_it_was(project, port):
    twin, domain = opened(project, port)
    made = list(islice(generate.candidates(domain, {}), 60))
    offered = []

    def choose(offers):
        offered.extend(candidate for some in offers.values() for candidate in some[::5])
        return {key: some[-1] for key, some in offers.items() if some and len(offered) < 60}

    shrinking.shrunk(dict(enumerate(made[:4])), domain, choose)
    candidates = list({candidate.body: candidate for candidate in (*made, *offered)}.values())
    assert len(candidates) > 30
    assert {candidate.sizes["n"] for candidate in candidates} <= set(range(21)) - {7}
    assert all("taps" not in candidate.waves for candidate in candidates)
    Destination(project / "more.yaml").add([NewScene(s, 'a "b": #c\x7f') for s in candidates], twin)
    with open_twin(Layout.read(project / "golden-guard.yaml")) as loaded:
        saved = [scene for scene in loaded.scenes if scene.place.file == "more.yaml"]
    for candidate, scene in zip(candidates, saved, strict=True):
        for name, values in candidate.inputs.items():
            np.testing.assert_array_equal(scene.inputs[name], values, candidate.body, strict=True)


@pytest.mark.parametrize(
    ("size", "lengths"),
    [
        ("{typical: 16, values: [4, 64]}", [4, 8, 16, 32, 64]),
        ("{typical: 30, values: [10, 50]}", [10, 20, 30, 40, 50]),
        ("{typical: 9}", [9]),
    ],
)
def test_lengths_lie_between_the_declared_ones_and_are_like_them(project, size, lengths):
    assert list(opened(project, PORTS[0], size)[1].lengths["n"]) == lengths


@pytest.mark.parametrize(
    ("old", "listed"),
    [
        (b"", "[first.yaml,]  # [sic]"),
        (b"# none yet", "\n- first.yaml\n# the end"),
        (b"[]\n", "[\n  first.yaml,  # mine\n]"),
        (
            b"\xef\xbb\xbf# mine\r\n- {name: noise, catches: it, inputs: {'null': 1}}\r\n",
            "[first.yaml]",
        ),
        (b"---\n  - name: noise\n    catches: it\n    inputs: {'null': 1}\n...\n", "[first.yaml]"),
    ],
)
def test_a_file_and_the_config_keep_all_that_they_held(project, old, listed):
    twin, domain = opened(project, PORTS[0])
    project.configure("[first.yaml]", listed)
    twin = replace(twin, layout=Layout.read(project / "golden-guard.yaml"))
    (path := project / "my scenes.yaml").write_bytes(old)
    scenes = [NewScene(candidate, "it") for candidate in islice(generate.candidates(domain, {}), 9)]
    Destination.of(path, []).add(scenes, twin)
    assert set(old.replace(b"[]", b"").split()) <= set(path.read_bytes().split())
    assert (b"\r\n" in old) == (path.read_bytes().count(b"\r\n") == path.read_bytes().count(b"\n"))
    assert listed.rpartition("#")[2][:5] in project.read("golden-guard.yaml")
    project.ok("update")
    assert len(project.scenes()) == 5 + 9 + (4 if b"noise" in old else 0)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("twin.c", None, "takes a YAML file of scenes"),
        ("golden-guard.yaml", None, "takes a YAML file of scenes"),
        ("contract.yaml", "RATE: 50\n", "this is not a list of scenes"),
        ("flow.yaml", "[{name: a}]\n", "written in brackets"),
    ],
)
@pytest.mark.parametrize("command", ["prove", "hunt"])
def test_a_file_that_cannot_take_scenes_is_refused_before_any_work(
    doubler, command, name, text, message
):
    doubler.write(name, text or doubler.read(name))
    before = doubler.snapshot()
    run = doubler.fails("save-file-unusable", command, "--save", name)
    assert (run.code, message in run.out, doubler.snapshot()) == (Exit.USAGE, True, before)


@pytest.mark.parametrize(("length", "is_a_start"), [(64, True), (65, False)])
def test_the_search_starts_from_a_scene_only_if_it_is_short(project, length, is_a_start):
    domain = opened(project, f"dtype: int16, shape: [{length}]", "{typical: 2}")[1]
    waves = (candidate.waves["null"] for candidate in islice(generate.candidates(domain, {}), 8))
    assert any(wave.numbers.count(11) == length - 1 for wave in waves) == is_a_start
