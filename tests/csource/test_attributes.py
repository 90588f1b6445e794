"""Macros and attributes around a prototype are no part of its types."""

import pytest

from golden_guard.csource.c_attributes import without_attributes
from golden_guard.csource.c_functions import TranslationUnit, functions_in
from golden_guard.csource.c_syntax import CFile


@pytest.mark.parametrize(
    ("head", "returned"),
    [
        ("FAST_CODE void f(const short *x)", "void"),
        ("void IRAM_ATTR f(const short *x)", "void"),
        ("DSP_API REAL f(const short *RESTRICT x)", "REAL"),
        ("static REAL RAM_FUNC f(const short *x)", "REAL"),
        ('__attribute__((section(".ram"))) float f(const short *x)', "float"),
        ("float __not_in_flash_func(f)(const short *x)", "float"),
        ('SECTION(".fast") int f(const short *x) NO_THROW', "int"),
    ],
)
def test_the_types_are_read_and_every_offset_stays(tmp_path, head, returned):
    text = f"{head}\n{{ return; }}\n"
    assert len(without_attributes(text)) == len(text)
    (tmp_path / "f.c").write_text(text)
    unit = TranslationUnit([CFile(tmp_path / "f.c")])
    (function,) = functions_in(unit.files[0])
    assert (function.name, unit.returned(function).type) == ("f", returned)
    assert [(p.name, p.dtype) for p in unit.parameters(function)] == [("x", "int16")]
