import json
import runpy

import pytest

from golden_guard.config import contract_files
from golden_guard.config.contract import contract_hash
from golden_guard.support.findings import Exit
from golden_guard.support.yaml_document import read_yaml
from tests.helpers.tools import COMPILERS

AWKWARD = {
    "TEXT": 'a "quote", a \\, ??/, */, é and a\nnew line',
    "NEGATIVE": -3,
    "LOWEST": -(2**63),
    "HIGHEST": 2**64 - 1,
    "TENTH": 0.1,
    "SMALL": 1e-7,
    "ENDLESS": float("-inf"),
    "ON": True,
    "BANDS": ["low-pass", "mid"],
    "TAPS": [[0.5, 1], [2, 3]],
    "OPEN": None,
}


def test_the_hash_ignores_order_and_tells_an_integer_from_a_float():
    assert contract_hash({"A": 1, "B": 2}) == contract_hash({"B": 2, "A": 1})
    assert contract_hash({"A": 1}) != contract_hash({"A": 1.0})


@pytest.mark.parametrize("name", ["contract.json", "constants.py"])
def test_json_and_python_give_the_published_hash_too(imu, name):
    constants = read_yaml(imu / "contract.yaml").data
    module = "".join(f"{key} = {value!r}\n" for key, value in constants.items())
    module += "import os as OS\nlower = 1\nCONTRACT_HASH = 'stale'\nTABLE = {}\n"
    imu.write(name, module if name.endswith(".py") else json.dumps(constants))
    imu.configure("source: contract.yaml", f"source: {name}")
    assert "contract d5a07fe0a05f, 10 scenes" in imu.ok("update").out
    imu.ok("run")


def test_a_python_contract_that_the_reference_imports_moves_the_values(doubler):
    doubler.write("constants.py", "import numpy as np\nGAIN = np.float64(2)\nSHAPE = (4,)\n")
    doubler.write("twin.py", "from constants import GAIN\ndouble = lambda x: GAIN * x\n")
    doubler.append("golden-guard.yaml", "contract: constants.py")
    doubler.ok("update")
    assert doubler.vectors()["constants"] == {"GAIN": 2.0, "SHAPE": [4]}
    doubler.edit("constants.py", "(2)", "(3)")
    stale = doubler.run("test")
    assert "contract-changed" in stale.codes
    assert f"is {contract_hash({'GAIN': 3.0, 'SHAPE': [4]})}," in stale.out
    doubler.ok("update", "--reason", "More gain")
    assert doubler.scenes()["small"]["expected"]["y"] == [3, 6, 9, 12]


def test_the_generated_module_holds_the_constants(project):
    project.write("generated.py", contract_files.python_module(AWKWARD))
    found = runpy.run_path("generated.py")
    assert {name: found[name] for name in AWKWARD} == AWKWARD
    assert found["CONTRACT_HASH"] == contract_hash(AWKWARD)


@pytest.mark.parametrize("cc", COMPILERS)
def test_the_generated_header_holds_the_constants(project, cc):
    project.write("contract.h", contract_files.c_header(AWKWARD))
    project.write(
        "main.c",
        """
        #include <assert.h>
        #include <stdint.h>
        #include <stdio.h>
        #include "contract.h"
        int main(void) {
            const float taps[2][2] = TAPS;
            assert(1-NEGATIVE == 4 && LOWEST == INT64_MIN && HIGHEST == UINT64_MAX && ON == 1);
            assert(sizeof TENTH == 4 && TENTH == 0.1f && TENTH_F64 == 0.1 && SMALL == 1e-7f);
            assert(ENDLESS < -1e38f && BANDS_LOW_PASS == 0 && BANDS_MID == 1 && taps[1][0] == 2);
            return printf("%s|%s", TEXT, CONTRACT_HASH) < 0;
        }
        """,
    )
    project.must(cc, "-std=c99", "-Wall", "-Wpedantic", "-Werror", "main.c", "-o", "main")
    assert project.must("./main") == f"{AWKWARD['TEXT']}|{contract_hash(AWKWARD)}"


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize("use", ["int x = OPEN;", "#if OPEN > 1\n#endif", "int x = OPEN - 1;"])
def test_c_that_uses_an_undecided_constant_does_not_compile(project, cc, use):
    project.write("use.c", f'#include "contract.h"\n{use}\n')
    project.write("contract.h", contract_files.c_header({"OPEN": 2}))
    project.must(cc, "-fsyntax-only", "use.c")
    project.write("contract.h", contract_files.c_header({"OPEN": None}))
    assert project.spawn(cc, "-fsyntax-only", "use.c").code != 0


@pytest.mark.parametrize(
    ("name", "text", "code", "start"),
    [
        ("c.yaml", "A: 1\nB: {x: 1}", "constant-invalid", "2: B: a constant is a number"),
        ("c.yaml", "sample rate: 1", "constant-invalid", "1: sample rate: a constant needs a name"),
        ("c.yaml", "CONTRACT_HASH: abc", "constant-invalid", "1: CONTRACT_HASH: this is computed"),
        ("c.yaml", f"A: {2**64 - 1}\nB: {2**64}", "constant-invalid", "2: B: this integer"),
        ("c.yaml", "A: [x]\nA_X: 1", "name-taken", "2: A_X: the C header would define A_X"),
        ("c.yaml", "# nothing", "contract-empty", "1: "),
        ("c.json", '{"A": 1,\n"B": 2,,}', "json-invalid", "2: "),
        ("c.json", '{"A": 1,\n"A": 2}', "key-repeated", "2: A: "),
    ],
)
def test_a_bad_contract_gets_one_error_with_its_place(doubler, name, text, code, start):
    doubler.write(name, text)
    doubler.append("golden-guard.yaml", f"contract: {{source: {name}, c_header: c.h}}")
    doubler.configure("shape: [4]}", "shape: [N]}")
    run = doubler.fails(code, "update")
    assert run.code == Exit.USAGE
    (error,) = (line for line in run.out.splitlines() if line[0] != " ")
    assert error.startswith(f"{name}:{start}")


@pytest.mark.parametrize("name", ["deep.json", "deep.yaml"])
@pytest.mark.parametrize(("depth", "is_refused"), [(31, False), (32, True), (5000, True)])
def test_a_constant_nests_as_deep_as_yaml_may(doubler, name, depth, is_refused):
    doubler.write(name, f'{{"A": {"[" * depth}1{"]" * depth}}}')
    doubler.append("golden-guard.yaml", f"contract: {name}")
    if is_refused:
        run = doubler.fails("nesting-too-deep", "update")
        assert run.code == Exit.USAGE
        assert " 32 " in run.out
    else:
        doubler.ok("update")
