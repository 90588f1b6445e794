"""Runs the fork server: a build of the user's C that takes its cases from a file."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from threading import Event

import numpy as np

from golden_guard.config.c_side import CSide
from golden_guard.git.command import environment_for_user_code
from golden_guard.model.dtypes import Array
from golden_guard.native.forkserver.case_files import CaseFile
from golden_guard.native.harness.protocol import KEPT_TEXT, Ending, Reading
from golden_guard.native.toolchain import Toolchain
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.support.processes import Process
from golden_guard.vectors.header import length_names

SKIPPED, DONE, DIED, HUNG = range(4)
POISON, HIGHEST, LOWEST = range(3)
NO_CASE = -1
ENDLESS = 2**62
BEYOND_ALL = sys.float_info.max  # the excess of what is no matter of degree

_FIELDS = (
    "site",
    "mutant",
    "case",
    "is_fresh",
    "filling",
    "with_properties",
    "enough",
    "loop_limit",
    "kept",
)
_REQUEST = np.dtype([(name, np.int64) for name in _FIELDS])
_RESULT = np.dtype(
    [
        *((name, np.uint64) for name in ("state", "status")),
        *((name, np.float64) for name in ("excess", "seconds")),
        *(
            (name, np.uint64)
            for name in ("digest", "turns", "refused", "noticed", "stray", "buffer", "place")
        ),
    ]
)
_STRAYS = {ord(word[0]): word for word in ("before", "after", "changed")}


def requests(cases: Sequence[int] | Array, **fields: int | Array) -> Array:
    """These cases in turn, starting in a new process."""
    made = np.zeros(len(cases), _REQUEST)
    made["case"], made["loop_limit"], made["with_properties"] = cases, ENDLESS, True
    for name, value in fields.items():
        made[name] = value
    made["is_fresh"][:1] = True
    return made


@dataclass(frozen=True)
class BatchResult:
    case_file: CaseFile
    requests: Array
    results: Array
    data: bytes
    printed: str

    @property
    def excess(self) -> Array:
        """The worst error as a multiple of what is allowed. A crash or a hang is infinite."""
        return np.where(self.results["state"] > DONE, np.inf, self.results["excess"])

    def split(self, counts: Sequence[int]) -> Iterator[BatchResult]:
        for end, count in zip(accumulate(counts), counts, strict=True):
            part = slice(end - count, end)
            yield BatchResult(
                self.case_file, self.requests[part], self.results[part], self.data, self.printed
            )

    def reached(self, number: int) -> Array:
        start = int(self.requests["kept"][number])
        return np.frombuffer(self.data, bool, self.case_file.table.sites, start)

    def outputs(self, number: int) -> tuple[list[int], list[Array]]:
        """The counts, and all the room of each output."""
        table, case = self.case_file.table, self.case_file.cases[self.requests["case"][number]]
        start, counted = (
            int(self.requests["kept"][number]) + _whole(table.sites),
            table.interface.counts,
        )
        counts, outputs = np.frombuffer(self.data, np.uint64, len(counted), start), []
        start += counts.nbytes
        for output in table.interface.outputs:
            size = table.values_in(output, case.lengths)
            outputs.append(np.frombuffer(self.data, output.dtype, size, start))
            start += _whole(outputs[-1].nbytes)
        return counts.tolist(), outputs

    def reading(self, number: int) -> Reading:
        """As the harness of `test` would have reported it."""
        result, interface = self.results[number], self.case_file.table.interface
        if result["state"] != DONE:
            how = words.ending(os.waitstatus_to_exitcode(int(result["status"])))
            ending = Ending(None if result["state"] == HUNG else how, self.printed)
            return Reading(number, cut_short=ending)
        reading = Reading(number, bool(result["refused"]))
        if result["stray"]:
            word, buffer = _STRAYS[int(result["stray"])], int(result["buffer"])
            width = np.dtype(interface.ports[buffer].dtype).itemsize if word == "changed" else 1
            reading.strays.append((word, buffer, int(result["place"]) // width))
        expected = self.case_file.cases[self.requests["case"][number]].expected
        counts, outputs = self.outputs(number)
        reading.counts = dict(enumerate(counts, len(length_names(interface)) - len(counts)))
        for place, (values, like) in enumerate(zip(outputs, expected.values(), strict=False)):
            big_endian = values[: like.size].astype(like.dtype.newbyteorder(">"))
            reading.outputs[place] = bytearray(big_endian.tobytes())
        return reading


@dataclass(frozen=True)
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
        """`keep` asks for the outputs and the sites reached, and `listen` for what is printed."""
        size, wanted, table = len(wanted) * _RESULT.itemsize, wanted.copy(), case_file.table
        if keep and size:
            sizes = np.array(
                [*(_kept(case_file, n) for n in range(len(case_file))), _whole(table.sites)]
            )
            ends = size + np.cumsum(sizes[wanted["case"]])
            wanted["kept"], size = ends - sizes[wanted["case"]], int(ends[-1])
        sent = wanted.copy()
        sent["case"] = case_file.starts[wanted["case"]]
        files = [table.new_file(data) for data in (sent.tobytes(), b"", b"")]
        os.truncate(files[1], size)
        seconds = min(cpu_seconds, timeout := min(self.c.spec.timeout, 10**6)), timeout
        limits = (str(math.ceil(1000 * limit)) for limit in seconds)
        if size:
            self._run(
                [case_file.path, *files[:2], *limits], files[2] if listen else Path(os.devnull)
            )
        data, printed = files[1].read_bytes(), files[2].read_bytes()[-KEPT_TEXT:]
        for file in files:
            file.unlink()
        results = np.frombuffer(data, _RESULT, len(wanted))
        return BatchResult(case_file, wanted, results, data, printed.decode(errors="replace"))

    def _run(self, arguments: Sequence[Path | str], log: Path) -> None:
        # Else each fork would look up every library function anew.
        variables = {
            **environment_for_user_code(),
            **self.toolchain.environment,
            "LD_BIND_NOW": "1",
        }
        with (
            log.open("wb") as out,
            Process(
                [self.path, *arguments],
                folder=self.c.folder,
                environment=variables,
                cancelled=self.cancelled,
                stdout=out,
            ) as process,
        ):
            status = process.wait()
        if status:
            fact = f"the program that plays the inputs {words.ending(status)}."
            raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact))


def patience(watched: BatchResult) -> float:
    """The processor's seconds after which a play of cases like these is taken to hang."""
    return 0.2 + 30 * float(watched.results["seconds"].max(initial=0))


def _kept(case_file: CaseFile, number: int) -> int:
    table, sizes = case_file.table, case_file.cases[number].lengths
    outputs = table.interface.outputs
    rooms = (table.values_in(o, sizes) * np.dtype(o.dtype).itemsize for o in outputs)
    return sum(map(_whole, [table.sites, 8 * len(table.interface.counts), *rooms]))


def _whole(size: int) -> int:
    return size + -size % 8
