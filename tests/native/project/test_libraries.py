"""A library in c.libs, and the project's own sources for it."""

import pytest

from tests.helpers.builds import date, sources
from tests.helpers.tools import needs

pytestmark = needs("ar")

INPUTS = ("twin.c", "twin.h", "Makefile")


@pytest.fixture
def built(frozen):
    frozen.edit("twin.c", "#include", '#include "twin.h"\n#include')
    frozen.write("Makefile", "libtwin.a: twin.o\n")
    frozen.must("sh", "-c", "cc -c twin.c && ar rc libtwin.a twin.o")
    frozen.configure("sources: [twin.c]", "libs: [libtwin.a]")
    for name in (*INPUTS, "libtwin.a"):
        date(frozen, name, 0)
    return frozen


@pytest.mark.parametrize("name", INPUTS)
def test_a_library_older_than_what_it_is_made_from_is_no_pass(built, name):
    assert sources(built) == []
    date(built, name, 1)
    outcome = built.fails("library-stale", "test")
    assert (outcome.code, name in outcome.out) == (3, True)


def test_a_stripped_library_that_is_linked_by_name_is_held_to_its_source_too(built):
    built.must("cc", "-shared", "-fPIC", "-s", "twin.c", "-o", "libtwin.so")
    (built / "libtwin.a").unlink()
    built.configure("libs: [libtwin.a]", "libs: [twin]\n  flags: [-L.]")
    assert sources(built) == []
    date(built, "libtwin.so", -1)
    built.fails("library-stale", "test")


@pytest.mark.parametrize("rule", ["CFLAGS = -Iinc", "CFLAGS = $(addprefix -I,$(FOLDERS))"])
def test_a_header_that_only_the_librarys_own_flags_lead_to_counts(built, rule):
    built.append("twin.c", '#include "gain.h"')
    built.append("Makefile", rule)
    built.write("inc/gain.h", "")
    built.write("inc/unused.h", "")
    for name in (*INPUTS, "inc/gain.h"):
        date(built, name, 0)
    assert sources(built) == []
    date(built, "inc/gain.h", 1)
    assert "inc/gain.h" in built.fails("library-stale", "test").out


def test_another_file_of_the_same_name_does_not_count(built):
    built.write("other/twin.c", "int unrelated(void) { return 1; }\n")
    assert sources(built) == []


def test_history_tells_the_age_of_a_committed_library(built):
    built.commit()
    built.append("twin.c", "/* A comment gives the same library. */")
    assert sources(built) == []
    built.edit("twin.c", "2 * x", "3 * x")
    built.commit()
    date(built, "twin.c", 0)  # as in a fresh clone
    built.fails("library-stale", "test")
