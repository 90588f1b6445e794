"""Outside the checkout, with only what the package ships."""

import sys
from pathlib import Path

import pytest


@pytest.mark.sample("wheel")
@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_an_installed_copy_does_the_main_job(imu, release, offline_pip, tmp_path, source):
    pip = (sys.executable, "-m", "pip")
    requirement = f"git+{release.as_uri()}@v1.0.0"
    if source == "wheel":
        imu.must(*pip, "wheel", "--no-deps", "-w", str(tmp_path), str(release), env=offline_pip)
        (requirement,) = map(str, tmp_path.glob("*.whl"))
    imu.must(sys.executable, "-m", "venv", "--without-pip", str(tmp_path / "env"))
    python = str(tmp_path / "env" / "bin" / "python")
    imu.must(*pip, "--python", python, "install", requirement, env=offline_pip)

    out = imu.must(str(tmp_path / "env" / "bin" / "golden-guard"), "run")

    assert "10 scenes, 240 comparisons, 0 failures" in out
    shipped = imu.must(
        python, "-c", "from golden_guard.support.files import SHIPPED; print(SHIPPED)"
    )
    assert shipped.startswith(str(tmp_path / "env"))
    assert Path(shipped.strip(), "golden-guard.schema.json").is_file()
