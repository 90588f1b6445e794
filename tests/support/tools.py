import shutil

import pytest


def needs(*programs):
    missing = ", ".join(program for program in programs if not shutil.which(program))
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {missing}")


COMPILERS = [pytest.param(name, marks=needs(name)) for name in ("gcc", "clang")]

ARM = needs("arm-none-eabi-gcc", "qemu-system-arm")
M4F, M0 = (pytest.param(name, marks=ARM) for name in ("cortex-m4f", "cortex-m0"))
SANITIZERS = [pytest.param(f"{name}+sanitize", marks=needs(name)) for name in ("gcc", "clang")]


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)
