import os
import signal
import threading

import pytest

from golden_guard.support.errors import FindingsError
from golden_guard.support.files import normalised
from golden_guard.support.writing import write_together


@pytest.fixture
def texts(project):
    project.write("a", "old a")
    project.write("c", "old c")
    return {project / name: f"new {name}" for name in "abc"}


def before_replacing(monkeypatch, name, act):
    replace = os.replace

    def spy(source, target):
        if (source.name, target.name) == ("new", name):
            act()
        replace(source, target)

    monkeypatch.setattr(os, "replace", spy)


@pytest.mark.parametrize("name", "abc")
def test_a_failure_at_any_file_puts_the_earlier_ones_back(project, texts, monkeypatch, name):
    before = project.snapshot()
    before_replacing(monkeypatch, name, lambda: os.mkdir(project / "a"))
    with pytest.raises(FindingsError) as raised:
        write_together(texts)
    assert [finding.code for finding in raised.value.findings] == ["file-unwritable"]
    assert project.snapshot() == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_between_two_files_waits_for_the_last(project, texts, monkeypatch, number):
    before_replacing(monkeypatch, "b", lambda: signal.raise_signal(number))
    inherited = signal.signal(number, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        write_together(texts)
    signal.signal(number, inherited)
    for thread in threading.enumerate():  # as Python does before it exits
        if thread.name.startswith("ThreadPoolExecutor"):
            thread.join()
    assert project.snapshot() == {name: f"new {name}".encode() for name in "abc"}


def test_a_link_stays_a_link_and_a_mode_is_kept(project, texts):
    (project / "a").chmod(0o640)
    (project / "link").symlink_to("a")
    write_together({project / "link": "through"})
    assert (project / "link").is_symlink()
    assert (project.read("a"), (project / "a").stat().st_mode & 0o777) == ("through", 0o640)


def test_line_ends_are_normalised_in_text_alone():
    assert normalised(b"a\r\nb") == b"a\nb"
    assert normalised(b"\0\r\n") == b"\0\r\n"
