"""Starts and watches processes so that a test that fails leaves none behind."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

# Seconds after which something that should happen at once is taken not to happen at all.
PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def descendants(pid):
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(FileNotFoundError, ProcessLookupError):
            children += map(int, listing.read_text().split())
    return children + [each for child in children for each in descendants(child)]


@contextmanager
def killed_afterwards():
    """Yield a list for the ids of processes, and kill those that still run at the end."""
    pids = []
    try:
        yield pids
    finally:
        for pid in pids:
            if not is_gone(pid):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


def _heed_signals():
    """The suite may run in the background or under nohup, where these start out ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def running(command, **options):
    """Yield the started command. If it still runs at the end, kill it and all that it started."""
    with (
        subprocess.Popen(command, preexec_fn=_heed_signals, **options) as process,
        killed_afterwards() as pids,
    ):
        try:
            yield process
        finally:
            if process.poll() is None:
                pids += [process.pid, *descendants(process.pid)]
