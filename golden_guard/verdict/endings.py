"""A program that crashed, hung, exited, or was stopped by a sanitizer."""

from __future__ import annotations

import re

from golden_guard.native.reading import SILENT, Ending
from golden_guard.support import words
from golden_guard.support.findings import Finding, Kind

_ADDRESS = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)")
_ACCESS = re.compile(r"^(READ|WRITE) of size", re.M)
_FRAME = re.compile(r"^ +#\d+ 0x\w+ +(?:in )?(.*?)(?: \(BuildId.*)?$", re.M)
_HARNESS_FRAMES = ("gg_try_scene", "gg_run_request")
_UNDEFINED = re.compile(r"^(.*): runtime error: (.*)", re.M)
_FAULT_HINT = "Look for a null or wild pointer, a stack overflow, or on an M0 an unaligned access."
_SILENT_HINT = "The board crashed, hung or was reset there, or else the capture stops too early."


def judge(ending: Ending, timeout: float, where: str) -> Finding:
    printed = words.last_lines(ending.printed)
    if ending.how is None:
        hint = "Look for an endless loop. If it is only slow, raise `c.timeout`."
        fact = f"the C did not finish in {timeout:g} s."
        return Finding(Kind.TIMEOUT, fact, hint, detail=printed, code="c-timed-out")
    if error := _ADDRESS.search(ending.printed):
        return _address_error(error[1], ending.printed[error.start() :])
    if error := _UNDEFINED.search(ending.printed):
        fact = f"the sanitizer found undefined behaviour: {error[2][:200]}."
        return Finding(
            Kind.CRASH, fact, detail=words.last_lines(error[1]), code="undefined-behaviour"
        )
    fact = f"the C {ending.how} {where}."
    if ending.how == SILENT:
        return Finding(Kind.CRASH, fact, _SILENT_HINT, detail=printed, code="c-fell-silent")
    hint = _FAULT_HINT if ending.how.startswith("took") else ""
    return Finding(Kind.CRASH, fact, hint, detail=printed, code="c-crashed")


def _address_error(name: str, report: str) -> Finding:
    """Leave out the addresses, which differ from run to run, and the harness's frames."""
    access = _ACCESS.search(report)
    if access and name == "use-after-poison":  # the guard zones
        what = f"a {access[1].lower()} outside an input or an output"
    else:
        what = f"{name} on a {access[1].lower()}" if access else name
    frames = _FRAME.findall(report.partition("\n\n")[0])
    ours = (n for n, frame in enumerate(frames) if frame.startswith(_HARNESS_FRAMES))
    detail = words.last_lines("\n".join(frames[: min(next(ours, 5), 5)]))
    return Finding(Kind.MEMORY, f"the sanitizer found {what}.", detail=detail, code="bad-address")
