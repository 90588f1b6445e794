import os
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest


def needs(*programs):
    path = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    missing = ", ".join(program for program in programs if not shutil.which(program, path=path))
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {missing}")


COMPILERS = [pytest.param(name, marks=needs(name)) for name in ("gcc", "clang")]

ARM = needs("arm-none-eabi-gcc", "qemu-system-arm")
M4F, M0 = (pytest.param(name, marks=ARM) for name in ("cortex-m4f", "cortex-m0"))
AVR = needs("avr-gcc", "simavr")
SANITIZERS = [pytest.param(f"{name}+sanitize", marks=needs(name)) for name in ("gcc", "clang")]


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def virtual_environment(folder, *packages):
    """One that holds only these packages of ours. Returns its site-packages."""
    venv.create(folder, symlinks=True)
    site = next(folder.glob("lib/*/site-packages"))
    for package in packages:
        for path in Path(sysconfig.get_path("platlib")).glob(f"{package}*"):
            (site / path.name).symlink_to(path)
    return site
