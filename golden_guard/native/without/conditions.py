"""Finds each macro that the device's build may set otherwise, and that bears on reached code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from golden_guard.csource import c_syntax
from golden_guard.csource.c_text import IDENTIFIER
from golden_guard.native.without import declarations, kconfig, platforms, preprocessed
from golden_guard.native.without.declarations import Declaration
from golden_guard.native.without.preprocessed import Inclusion
from golden_guard.native.without.reach import Reach, Unit
from golden_guard.native.without.stand_ins import StandIns

_COMPILERS = re.compile(
    r"__\w+__|__(cplusplus|ARM_\w+|AVR\w*|has_\w+|cpp_\w+|riscv\w*|STDC\w*|arm|linux|unix)"
    r"|_MSC_\w+|_WIN\d+|_M_\w+|_OPENMP|__CC_ARM|__ARMCC_VERSION|__CYGWIN\w*|NDEBUG"
    r"|defined|true|false|and|or|not"
)
_NAME = re.compile(r"(?<![\w.])(defined\s*\(?\s*)?([A-Za-z_]\w*)")
_QUESTION = re.compile(r"__has_\w+\s*\([^)]*\)")
_ASKS_FOR_A_HEADER = re.compile(r'__has_include\w*\s*\(\s*["<]?([^">)]*)')
_SETS = re.compile(r"^[ \t]*#[ \t]*(?:define|undef)[ \t]+(\w+)((?:\\\n|.)*)", re.MULTILINE)
_INCLUDES = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.MULTILINE)
_CHANGES_CODE = re.compile(r"pragma\s+(pack|STDC|GCC\s+optimize|clang\s+fp)|\(\(_*constructor")
# One line of a log, whose arguments change nothing and call nothing.
_LOGS = re.compile(
    r"\b(Serial\d?\.print\w*|(std::)?f?print[fk]|puts|ESP_LOG[EWIDV]|LOG_(ERR|WRN|INF|DBG)"
    r"|NRF_LOG_(ERROR|WARNING|INFO|DEBUG))"
    r"""\s*\((?:"(?:\\.|[^"\\])*"|F\("[^"]*"\)|(?!\+\+|--)[^()=;"])*\);?"""
)
# These say where code and data lie, and change no number.
_PLACES = re.compile(r"\w*(RAM|RTC_\w+|FLASH|BSS)_ATTR|PROGMEM|FASTRUN|FLASHMEM|DMAMEM|__RAM_FUNC")


class Source(Enum):
    """What may make a name mean something else on the device."""

    HEADER = auto()
    SDK = auto()
    BUILD = auto()
    COMPILER = auto()
    KCONFIG = auto()


class Doubt(NamedTuple):
    file: str
    line: int
    name: str
    source: Source


@dataclass
class _Group:
    """An #if with its other branches, up to its #endif."""

    directives: list[tuple[int, str, str]]  # the line, the word, and the rest
    inside: tuple[_Group, int] | None  # the group and the branch that hold it
    code: list[str] = field(default_factory=list)  # of each branch

    def lines(self, branch: int) -> range:
        return range(self.directives[branch][0] + 1, self.directives[branch + 1][0])

    @property
    def defaults(self) -> set[str]:
        """The macros that the group sets in case they are not set."""
        tested = IDENTIFIER.findall(" ".join(rest for _, _, rest in self.directives))
        return {name for name, _ in _SETS.findall("\n".join(self.code)) if name in tested}

    @property
    def switches(self) -> set[str]:
        """The macros that are the project's to set, unless they stand in for an #include."""
        code = "\n".join(self.code)
        is_for_a_header = self.is_a_guard or _INCLUDES.search(code)
        return set() if is_for_a_header else {name for name, _ in _SETS.findall(code)}

    @property
    def placements(self) -> set[str]:
        """The macros that the group sets to a placement or to nothing."""
        macros = [(name, body.strip()) for name, body in _SETS.findall("\n".join(self.code))]
        placing = {name for name, body in macros if _PLACES.fullmatch(body or name)}
        return placing - {name for name, body in macros if body and not _PLACES.fullmatch(body)}

    @property
    def is_a_guard(self) -> bool:
        _, word, rest = self.directives[0]
        tested = re.fullmatch(r"ifndef (\w+)|if !\s*defined\W*(\w+)\W*", f"{word} {rest}")
        first = _SETS.match(self.code[0].lstrip())
        if not (tested and first and len(self.code) == 1 and first[1] in tested.groups()):
            return False
        if first[2].strip() not in ("", "1"):
            return False
        is_named_so = re.search(r"(?i)_(h|hh|hpp|included)_*$", first[1])
        holds_more = self.code[0].lstrip()[first.end() :].strip()
        return bool(is_named_so or (holds_more and not self.inside and not first[2].strip()))


class Conditions:
    def __init__(self, unit: Unit, reach: Reach, stand_ins: StandIns) -> None:
        self._source, self._stand_ins = unit.source, stand_ins
        self._names = reach.used[unit] | reach.linked
        kept = reach.kept_in(unit)
        self._spans = [_span(each) for each in kept if each.tokens == each.span]
        self._classes = [_span(each) for each in kept if each.tokens != each.span]
        self._left_out = [_span(each) for each in reach.left_out(unit) if each.has_body]
        self._lines = {(token.file, token.line) for each in kept for token in each.tokens}
        self._groups = [
            (inclusion, group)
            for inclusion in self._source.users_files
            for group in _groups(stand_ins.code_of(inclusion.file))
        ]
        self._switches = {name for _, group in self._groups for name in group.switches}
        self._switches -= {name for _, group in self._groups for name in group.defaults}
        self._choose_the_sdk: set[str] = set()  # the macros that keep a listed header out
        self._sdk_starts = [each.start for each in self._source.stand_ins]

    def doubts(self) -> Iterator[Doubt]:
        groups = [
            (inclusion, group)
            for inclusion, group in self._groups
            if self._is_evaluated(group, inclusion) and not group.is_a_guard
        ]
        for inclusion, group in groups:
            self._note_a_skipped_sdk(group, inclusion)
        yield from self._disputed_values()
        if not any(any(self._unknown(group, inclusion)) for inclusion, group in groups):
            return
        self._names |= self._expanded(self._reached_code())
        while bearing := [pair for pair in groups if self._bears(pair[1], pair[0])]:
            groups = [pair for pair in groups if not any(pair is each for each in bearing)]
            for inclusion, group in bearing:
                yield from self._unknown(group, inclusion)
                self._names |= self._expanded(" ".join(rest for _, _, rest in group.directives))

    def _note_a_skipped_sdk(self, group: _Group, inclusion: Inclusion) -> None:
        """A branch that includes a listed header may well be the one that the device takes."""
        taken = _taken(group, inclusion)
        skipped = "\n".join(code for branch, code in enumerate(group.code) if branch != taken)
        headers = _INCLUDES.findall(self._with_includes(skipped, set()))
        if any(map(self._stand_ins.is_listed, headers)):
            self._choose_the_sdk |= self._expanded(" ".join(test for *_, test in group.directives))
            if any(self._unknown(group, inclusion)):
                self._sdk_starts.append(inclusion.offset_of(group.directives[-1][0]) - 1)

    def _disputed_values(self) -> Iterator[Doubt]:
        """Yield the options in dispute that reached code uses outside an #if."""
        if not (self._stand_ins.kconfig and self._stand_ins.kconfig.disputes):
            return
        used = self._expanded(c_syntax.DIRECTIVE.sub("", self._reached_code()))
        for name in sorted(used):
            if self._source.history(kconfig.DISPUTED + name, len(self._source.text)):
                places = (
                    (each.file, number)
                    for each in self._source.users_files
                    for number, line in enumerate(self._stand_ins.code_of(each.file).split("\n"), 1)
                    if name in IDENTIFIER.findall(line)
                )
                c = self._stand_ins.c
                yield Doubt(*next(places, (c.config_name, c.call.line)), name, Source.KCONFIG)

    def _reached_code(self) -> str:
        """Return the reached code as it is written, where its macros still have their names."""
        lines = {(file, n) for file, first, last in self._spans for n in range(first, last + 1)}
        lines |= self._lines
        texts = {file: self._stand_ins.code_of(file).split("\n") for file in {f for f, _ in lines}}
        written = ("".join(texts[file][n - 1 : n]) for file, n in sorted(lines))
        return _LOGS.sub("", "\n".join([self._stand_ins.c.calls, *written]))

    def _expanded(self, code: str) -> set[str]:
        """Return the names in this code, and in the macros that it uses."""
        waiting, seen = set(IDENTIFIER.findall(code)), set()
        while waiting:
            seen.add(name := waiting.pop())
            bodies = filter(None, self._source.history(name, len(self._source.text)))
            waiting |= set(IDENTIFIER.findall(" ".join(bodies))) - seen
        return seen

    def _is_evaluated(self, group: _Group, inclusion: Inclusion) -> bool:
        """Return False only where the branch that holds the group is surely skipped."""
        if not group.inside:
            return True
        outer, branch = group.inside
        taken = _taken(outer, inclusion)
        if taken is not None:
            return taken == branch and self._is_evaluated(outer, inclusion)
        *earlier, own = (self._holds(*each, inclusion) for each in outer.directives[: branch + 1])
        opening = re.split(r"#\s*if", outer.code[branch])[0]
        would_show = ";" in opening or bool(_SETS.search(opening))
        is_skipped = any(earlier) or own is False or would_show
        return not is_skipped and self._is_evaluated(outer, inclusion)

    def _holds(self, line: int, word: str, rest: str, inclusion: Inclusion) -> bool | None:
        """Work out a condition on one macro. Return None for any other."""
        test = {"ifdef": f"defined {rest}", "ifndef": f"!defined {rest}"}.get(word, rest)
        if not (simple := re.fullmatch(r"(!?)\s*(defined\b)?[\s(]*(\w+)[\s)]*", test)):
            return None
        *_, body = None, *self._source.history(simple[3], inclusion.offset_of(line))
        value = str(int(body is not None)) if simple[2] else (body or simple[3]).strip(" ()")
        return bool(int(value)) != bool(simple[1]) if re.fullmatch(r"[0-9]+", value) else None

    def _unknown(self, group: _Group, inclusion: Inclusion) -> Iterator[Doubt]:
        taken = _taken(group, inclusion)
        for line, word, rest in group.directives[: None if taken is None else taken + 1]:
            for name in _ASKS_FOR_A_HEADER.findall(rest):
                if not self._stand_ins.knows_header(name):
                    yield Doubt(inclusion.file, line, name, Source.HEADER)
            if "if" in word and word != "endif":
                test = f"defined {rest}" if word.endswith("def") else rest
                for name, source in self._unsettled(test, inclusion.offset_of(line), set()):
                    yield Doubt(inclusion.file, line, name, source)

    def _unsettled(self, test: str, offset: int, seen: set[str]) -> Iterator[tuple[str, Source]]:
        for is_only_asked_for, name in _NAME.findall(_QUESTION.sub("", test)):
            if name in seen:
                continue
            *_, body = None, *self._source.history(name, offset)
            if source := self._who_may_set(name, offset):
                yield name, source
            elif body and not is_only_asked_for and not _COMPILERS.fullmatch(name):
                parameters = IDENTIFIER.findall(body.partition(")")[0]) if body[0] == "(" else ()
                yield from self._unsettled(body, offset, {*seen, name, *parameters})

    def _who_may_set(self, name: str, offset: int) -> Source | None:
        c, history = self._stand_ins.c, self._source.history(name, offset)
        chooses_the_sdk = name in self._choose_the_sdk
        if self._source.history(kconfig.DISPUTED + name, offset):
            return Source.KCONFIG
        if platforms.OF_A_COMPUTER.fullmatch(name):
            is_built_in = len(history) == 1 and history[0] is not None
            is_open = is_built_in and chooses_the_sdk and not platforms.is_tested(c)
            return Source.COMPILER if is_open else None
        if history or name in self._switches:
            return None
        if processor := platforms.processor_of(name):
            is_here = self._source.history(processor.always, offset)
            is_likely = chooses_the_sdk or platforms.has_an_sdk_for(c, processor)
            is_open = is_likely and not (is_here or platforms.is_tested(c, processor))
            return Source.COMPILER if is_open else None
        # With c.build, the command line is the firmware's own.
        if not c.spec.build and platforms.OF_A_BUILD.fullmatch(name):
            return Source.BUILD
        if _COMPILERS.fullmatch(name):
            return None
        follows_the_sdk = any(start < offset for start in self._sdk_starts)
        if self._stand_ins.may_define(name, follows_the_sdk=follows_the_sdk):
            return Source.SDK
        is_open = not c.spec.build and self._stand_ins.may_define(name, follows_the_sdk=True)
        return Source.BUILD if chooses_the_sdk and is_open else None

    def _bears(self, group: _Group, inclusion: Inclusion) -> bool:
        file, first, last = inclusion.file, group.directives[0][0], group.directives[-1][0]
        code = _LOGS.sub("", "\n".join(group.code))
        code = self._with_includes(code, set())
        macros = {name for name, body in _SETS.findall(code) if not _does_nothing(body)}
        macros -= group.placements
        if _CHANGES_CODE.search(code) or not self._names.isdisjoint(macros):
            return True
        if not (tokens := preprocessed.tokens_of(c_syntax.DIRECTIVE.sub("", code))):
            return False
        holds_reached_code = any((file, line) in self._lines for line in range(first, last))
        if holds_reached_code or _within(self._spans, file, first):
            return True
        if _within(self._left_out, file, first):
            return False
        declared = declarations.split(tokens)
        if _within(self._classes, file, first) and not all(d.is_function for d in declared):
            return True  # a data member moves the others
        names = (name for each in declared if not each.parent for name in each.names | each.tags)
        return any({name, f".{name}"} & self._names for name in names)

    def _with_includes(self, code: str, seen: set[str]) -> str:
        names = set(_INCLUDES.findall(code)) - seen
        seen |= names
        texts = (text for name in sorted(names) for text in self._stand_ins.users_headers(name))
        return "\n".join([code, *(self._with_includes(text, seen) for text in texts)])


def _span(declaration: Declaration) -> tuple[str, int, int]:
    first, last = declaration.span[0], declaration.span[-1]
    return first.file, first.line, last.line


def _within(spans: list[tuple[str, int, int]], file: str, line: int) -> bool:
    return any(name == file and first <= line <= last for name, first, last in spans)


def _does_nothing(macro: str) -> bool:
    """Return whether a macro with parameters is empty, once its logging is taken out."""
    return bool(re.fullmatch(r"\([^)]*\)(\s|do|while|void|[\\{}()0;])*", macro))


def _taken(group: _Group, inclusion: Inclusion) -> int | None:
    """Return the branch that gave any output."""
    spans = enumerate(map(group.lines, range(len(group.code))))
    return next((n for n, lines in spans if not inclusion.output.keys().isdisjoint(lines)), None)


def _groups(code: str) -> list[_Group]:
    groups = []
    opened: list[tuple[_Group, int]] = []  # each with where its last branch starts
    line, counted = 1, 0
    for found in c_syntax.DIRECTIVE.finditer(code):
        line, counted = line + code.count("\n", counted, found.start()), found.start()
        word, rest = found[1], code[found.end(1) : found.end()].replace("\\\n", " ").strip()
        if word.startswith("if"):
            inside = (opened[-1][0], len(opened[-1][0].code)) if opened else None
            opened.append((_Group([(line, word, rest)], inside), found.end()))
        elif opened and (word.startswith("el") or word == "endif"):
            group, start = opened.pop()
            group.directives.append((line, word, rest))
            group.code.append(code[start : found.start()])
            if word != "endif":
                opened.append((group, found.end()))
            else:
                groups.append(group)
    return groups
