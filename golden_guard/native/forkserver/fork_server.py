"""Runs the fork server: a build of the user's C that takes its cases from a file."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from threading import Event

import numpy as np

from golden_guard.config.c_side import CSide
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.harness.execute import environment_for
from golden_guard.native.harness.protocol import KEPT_TEXT
from golden_guard.native.reading import PASSES, POISON, Ending, Reading, StrayAccess
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import scratch, words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import normalised
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.frozen import frozen
from golden_guard.support.processes import Process

SKIPPED, DONE, DIED, HUNG = range(4)
NO_CASE = -1
ENDLESS = 2**62
BEYOND_ALL = sys.float_info.max  # the excess of what is no matter of degree

# A run hangs once it takes so many times as long as the slowest that was seen, and a little more.
# That leaves room for a busy machine, and for the clock's coarse ticks.
_SLOWNESS_FACTOR, _SPARE_SECONDS = 30, 0.2

# The structs of c/forkserver/gg_fork_server.h.
_REQUEST_FIELDS = (
    "site mutant case is_fresh filling zone_filling zone_count with_properties enough loop_limit"
    " kept"
)
_REQUEST = np.dtype([(name, np.int64) for name in _REQUEST_FIELDS.split()])
_RESULT_FIELDS = "state status excess seconds digest turns refused noticed stray buffer place"
_RESULT_TYPES = {"status": "i8", "excess": "f8", "seconds": "f8"}
_RESULT = np.dtype([(n, _RESULT_TYPES.get(n, "u8")) for n in _RESULT_FIELDS.split()])
_STRAYS = {ord(word[0]): word for word in ("before", "after", "changed")}


def requests(cases: Sequence[int] | Array, **fields: int | Array) -> Array:
    """Return the requests that run these cases in turn, starting in a new process."""
    made = np.zeros(len(cases), _REQUEST)
    made["case"], made["loop_limit"], made["with_properties"] = cases, ENDLESS, True
    for name, value in fields.items():
        made[name] = value
    made["is_fresh"][:1] = True
    return made


def later_passes(case_file: CaseFile, is_stateful: bool) -> Array:
    """Return the requests in which `test` demands the same bits as in each case's first run."""
    forwards = np.arange(len(case_file))
    fillings = np.repeat(PASSES, len(forwards))
    return requests(
        np.concatenate([forwards, forwards[::-1], forwards]),
        is_fresh=is_stateful,
        filling=POISON if is_stateful else fillings,
        zone_filling=fillings,
        zone_count=2 * len(case_file.case_layout.interface.inputs),
        enough=1,
        with_properties=False,
    )


@frozen
class BatchResult:
    case_file: CaseFile
    requests: Array
    results: Array
    data: bytes
    printed: str
    stray_reads: Mapping[int, StrayAccess] = field(default_factory=dict)  # by request

    @property
    def excess(self) -> Array:
        """The worst error as a multiple of what is allowed. A crash or a hang is infinite."""
        return np.where(self.results["state"] > DONE, np.inf, self.results["excess"])

    @property
    def cpu_limit(self) -> float:
        """The processor's seconds after which a run of cases like these is taken to hang."""
        return _SPARE_SECONDS + _SLOWNESS_FACTOR * float(self.results["seconds"].max(initial=0))

    def split(self, counts: Sequence[int]) -> Iterator[BatchResult]:
        for end, count in zip(accumulate(counts), counts, strict=True):
            part = slice(end - count, end)
            yield replace(self, requests=self.requests[part], results=self.results[part])

    def reached(self, number: int) -> Array:
        """Return which sites a request reached."""
        start = int(self.requests["kept"][number])
        return np.frombuffer(self.data, bool, self.case_file.case_layout.sites, start)

    def outputs(self, number: int) -> tuple[list[int], list[Array]]:
        """Return the counts that a request gave, and the whole buffer of each output."""
        case_layout, case = (
            self.case_file.case_layout,
            self.case_file.cases[self.requests["case"][number]],
        )
        start = int(self.requests["kept"][number]) + _padded(case_layout.sites)
        counts = np.frombuffer(self.data, np.uint64, len(case_layout.interface.counts), start)
        outputs = []
        start += counts.nbytes
        for output in case_layout.interface.outputs:
            size = case_layout.values_in(output, case.lengths)
            outputs.append(np.frombuffer(self.data, output.dtype, size, start))
            start += _padded(outputs[-1].nbytes)
        return counts.tolist(), outputs

    def reading(self, number: int) -> Reading:
        result, interface = self.results[number], self.case_file.case_layout.interface
        if result["state"] != DONE:
            how = words.ending(int(result["status"]))
            return Reading(cut_short=Ending(None if result["state"] == HUNG else how, self.printed))
        strays = [self.stray_reads[number]] if number in self.stray_reads else []
        if result["stray"]:
            word, buffer = _STRAYS[int(result["stray"])], int(result["buffer"])
            width = np.dtype(interface.ports[buffer].dtype).itemsize if word == "changed" else 1
            strays.append(StrayAccess(word, buffer, int(result["place"]) // width))
        expected = self.case_file.cases[self.requests["case"][number]].expected
        counts, buffers = self.outputs(number)
        by_name = dict(zip((output.name for output in interface.outputs), buffers, strict=True))
        return Reading(
            refused=bool(result["refused"]),
            counts=dict(zip(interface.counts, counts, strict=True)),
            outputs={name: by_name[name][: values.size] for name, values in expected.items()},
            strays=strays,
        )


def joined(parts: Sequence[BatchResult]) -> BatchResult:
    """Return runs that kept their outputs as one, in which those of all requests are in a row."""
    sizes, kept = np.array(parts[0].case_file.kept_bytes(), np.int64), []
    for part in parts:
        start = int(part.requests["kept"][0])
        kept.append(part.data[start : start + sizes[part.requests["case"]].sum()])
    wanted = np.concatenate([part.requests for part in parts])
    wanted["kept"] = np.cumsum(sizes[wanted["case"]]) - sizes[wanted["case"]]
    results = np.concatenate([part.results for part in parts])
    return replace(parts[0], requests=wanted, results=results, data=b"".join(kept))


@frozen
class ForkServer:
    path: Path
    c: CSide
    toolchain: Toolchain
    cancelled: Event

    def run_cases(
        self,
        case_file: CaseFile,
        wanted: Array,
        *,
        keep: bool = False,
        listen: bool = False,
        cpu_seconds: float = math.inf,
    ) -> BatchResult:
        """Run the requests. `keep` asks for outputs and sites reached, and `listen` for text."""
        size, wanted, case_layout = (
            len(wanted) * _RESULT.itemsize,
            wanted.copy(),
            case_file.case_layout,
        )
        if keep and size:
            by_case = [*case_file.kept_bytes(), _padded(case_layout.sites)]  # the last: NO_CASE
            sizes = np.array(by_case, np.int64)[wanted["case"]]
            ends = size + np.cumsum(sizes)
            wanted["kept"], size = ends - sizes, int(ends[-1])
        sent = wanted.copy()
        sent["case"] = case_file.starts[wanted["case"]]
        request_file = case_layout.new_file(sent.tobytes())
        result_file, log = case_layout.new_file(), case_layout.new_file() if listen else None
        os.truncate(result_file, size)
        timeout = min(self.c.spec.timeout, 10**6)
        limits = [str(math.ceil(1000 * limit)) for limit in (min(cpu_seconds, timeout), timeout)]
        if size:
            files = {
                "GG_CASES": case_file.path,
                "GG_REQUESTS": request_file,
                "GG_RESULTS": result_file,
            }
            self._run(files, limits, log or Path(os.devnull))
        data = result_file.read_bytes()
        printed = normalised(log.read_bytes())[-KEPT_TEXT:] if log else b""
        for file in filter(None, (request_file, result_file, log)):
            scratch.unlink(file)
        results = np.frombuffer(data, _RESULT, len(wanted))
        return BatchResult(case_file, wanted, results, data, printed.decode(errors="replace"))

    @cached_property
    def _environment(self) -> dict[str, str]:
        # Without LD_BIND_NOW, each fork would look up every library function anew.
        return environment_for(self.path, self.toolchain) | {"LD_BIND_NOW": "1"}

    def _run(self, files: Mapping[str, Path], limits: Sequence[str], log: Path) -> None:
        variables = self._environment | {name: str(path) for name, path in files.items()}
        with (
            log.open("wb") as out,
            Process(
                [self.path, *limits],
                folder=self.c.folder,
                environment=variables,
                cancelled=self.cancelled,
                stdout=out,
            ) as process,
        ):
            status = process.wait()
        if status:
            fact = f"the program that plays the inputs {words.ending(status)}."
            raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, code="fork-server-failed"))


def _padded(size: int) -> int:
    return size + -size % 8
