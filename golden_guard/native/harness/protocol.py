"""Reads the harness's records. c/gg_report.c describes them."""

from __future__ import annotations

import binascii
import re
import struct
import zlib
from dataclasses import dataclass, field

from golden_guard.native.harness import property_records
from golden_guard.support import words

VERSION = 1
UNASSIGNED = 2**64 - 1
SILENT = "fell silent"

# The payload is hex, but a search for its end is several times faster than a test of each digit.
_RECORD = re.compile(
    rb"(gg ([a-z]{1,8}) ([0-9a-f]{8})(?: ([^ ]{2,4000}))?) \*([0-9a-f]{8})(?:\r*\n)?"
)
_LONGEST_RECORD = 4096
KEPT_TEXT = 2**16  # only the end: an endless loop that prints would fill any memory
_HEAD = ("compiler", "contract", "probes")
_MIRROR_FORMATS = {"mirror": "d", "mirrorf": "f"}
_FAULTS = {2: "an NMI", 3: "a HardFault", 4: "a MemManage fault", 5: "a BusFault"}


@dataclass(frozen=True)
class Ending:
    """How a program stopped before its time, and the last of what the user's code printed."""

    how: str | None  # to follow "the C"; None: it was stopped for taking too long
    printed: str = ""


@dataclass
class Reading:
    """What the C did in one scene. Buffers, counts and outputs go by their number in the header."""

    scene: int
    refused: bool | None = None
    counts: dict[int, int] = field(default_factory=dict)
    outputs: dict[int, bytearray] = field(default_factory=dict)
    strays: list[tuple[str, int, int]] = field(default_factory=list)  # word, buffer, place
    failures: int = 0  # the C's own verdict
    cut_short: Ending | None = None
    property: int | None = None  # where it is a trial of one, and not the scene itself
    facts: dict[str, bytearray] = field(default_factory=dict)  # a trial's records, by their word


@dataclass
class Transcript:
    """What a program reported from one `begin` on."""

    version: int
    vectors_id: str
    head: dict[str, bytes] = field(default_factory=dict)
    mirrors: dict[int, list[float]] = field(default_factory=dict)
    readings: list[Reading] = field(default_factory=list)
    announced: int | None = None  # by `end`: how many readings there should be
    damaged: bool = False
    bad_exit: Ending | None = None  # it went wrong outside any scene

    def text(self, word: str) -> str:
        return self.head.get(word, b"").decode(errors="replace")

    @property
    def has_head(self) -> bool:
        return all(word in self.head for word in _HEAD)


class RecordReader:
    """Sorts a stream of bytes into transcripts, and the text that the user's code printed."""

    def __init__(self, key: int) -> None:
        self.transcripts: list[Transcript] = []
        self.records = 0
        self._key = key
        self._unread = b""
        self._printed = b""
        self._open: Reading | None = None
        self._digest = 0

    @property
    def printed(self) -> str:
        return (self._printed + self._unread).decode(errors="replace")

    @property
    def has_ended(self) -> bool:
        return bool(self.transcripts) and self.transcripts[-1].announced is not None

    def feed(self, data: bytes) -> None:
        data, start = self._unread + data, 0
        for record in _RECORD.finditer(data):
            checksum, payload = int(record[5], 16), _from_hex(record[4] or b"")
            if zlib.crc32(record[1], self._key) == checksum and payload is not None:
                self._keep(data[start : record.start()])
                start = record.end()
                self._take(record[2].decode(), int(record[3], 16), payload)
                self._digest = (self._digest * 16777619 + checksum) % 2**32
                self.records += 1
        settled = max(start, len(data) - _LONGEST_RECORD)
        self._keep(data[start:settled])
        self._unread = data[settled:]

    def stop(self, how: str | None) -> None:
        """The program stopped, in a scene or outside any. The first word of it counts."""
        ending = Ending(how, self.printed)
        if self._open:
            self._open.cut_short = ending
            self.transcripts[-1].readings.append(self._open)
            self._open = None
        elif self.transcripts and not self._already_stopped:
            self.transcripts[-1].bad_exit = ending

    def fall_silent(self) -> None:
        """Nothing more comes of the current run."""
        if self._open:
            self.stop(SILENT)

    @property
    def _already_stopped(self) -> bool:
        last = self.transcripts[-1]
        return bool(last.bad_exit or (last.readings and last.readings[-1].cut_short))

    def _keep(self, text: bytes) -> None:
        if text:
            self._printed = (self._printed + text)[-KEPT_TEXT:]

    def _take(self, word: str, number: int, payload: bytes) -> None:
        if word == "begin":
            self.fall_silent()
            self.transcripts.append(Transcript(number, payload.decode(errors="replace")))
        elif not self.transcripts:
            return
        elif word in _HEAD:
            head = self.transcripts[-1].head
            head[word] = head.get(word, b"") + payload
        elif word in _MIRROR_FORMATS:
            kind = _MIRROR_FORMATS[word]
            values = struct.unpack_from(f">{len(payload) // struct.calcsize(kind)}{kind}", payload)
            self.transcripts[-1].mirrors.setdefault(number, []).extend(values)
        elif word in ("scene", "end"):
            self._turn(word, number)
        elif word in ("signal", "exit", "hung", "fault"):
            self.stop(_how(word, number, int.from_bytes(payload, "big")))
        elif self._open:
            self._take_in_scene(self._open, word, number, payload)
        else:
            self.transcripts[-1].damaged = True

    def _turn(self, word: str, number: int) -> None:
        transcript = self.transcripts[-1]
        transcript.damaged |= self._open is not None or transcript.announced is not None
        if word == "scene":
            self._open, self._digest, self._printed = Reading(number), 0, b""
        else:
            self._open, transcript.announced = None, number

    def _take_in_scene(self, reading: Reading, word: str, number: int, payload: bytes) -> None:
        value = int.from_bytes(payload, "big")
        if word == "output":
            reading.outputs.setdefault(number, bytearray()).extend(payload)
        elif word == "refused":
            reading.refused = bool(number)
        elif word == "count":
            reading.counts[number] = value
        elif word == "property":
            reading.property = number
        elif word in property_records.WORDS:
            reading.facts.setdefault(word, bytearray()).extend(payload)
        elif word != "done":
            reading.strays.append((word, number, value))
        elif value == self._digest:
            reading.failures, self._open = number, None
            self.transcripts[-1].readings.append(reading)
        else:
            self.transcripts[-1].damaged, self._open = True, None


def _from_hex(digits: bytes) -> bytes | None:
    try:
        return binascii.unhexlify(digits)
    except binascii.Error:
        return None


def _how(word: str, number: int, address: int) -> str | None:
    if word == "fault":
        fault = _FAULTS.get(number, f"exception {number}")
        return f"took {fault} at {address:#010x}" if address else f"took {fault}"
    return None if word == "hung" else words.ending(-number if word == "signal" else number)
