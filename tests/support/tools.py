import shutil

import pytest


def needs(*programs):
    missing = ", ".join(program for program in programs if not shutil.which(program))
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {missing}")


COMPILERS = [pytest.param(name, marks=needs(name)) for name in ("gcc", "clang")]
