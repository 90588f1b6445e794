"""Finds each #if that an SDK's header may decide, and that bears on reached code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from golden_guard.csource import c_syntax
from golden_guard.csource.c_text import IDENTIFIER
from golden_guard.native.without import declarations, preprocessed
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
    r"\b(Serial\d?\.print\w*|print[fk]|puts|ESP_LOG[EWIDV]|LOG_(ERR|WRN|INF|DBG))"
    r"""\s*\((?:"(?:\\.|[^"\\])*"|F\("[^"]*"\)|(?!\+\+|--)[^()=;"])*\);?"""
)


class Doubt(NamedTuple):
    file: str
    line: int
    name: str
    is_header: bool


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
    def is_a_guard(self) -> bool:
        _, word, rest = self.directives[0]
        tested = re.fullmatch(r"ifndef (\w+)|if !\s*defined\W*(\w+)\W*", f"{word} {rest}")
        first = _SETS.match(self.code[0].lstrip())
        if not (tested and first and len(self.code) == 1 and first[1] in tested.groups()):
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

    def doubts(self) -> Iterator[Doubt]:
        groups = [
            (inclusion, group)
            for inclusion, group in self._groups
            if self._is_evaluated(group, inclusion) and not group.is_a_guard
        ]
        if not any(any(self._unknown(group, inclusion)) for inclusion, group in groups):
            return
        self._use(self._reached_code())
        while bearing := [pair for pair in groups if self._bears(pair[1], pair[0])]:
            groups = [pair for pair in groups if not any(pair is each for each in bearing)]
            for inclusion, group in bearing:
                yield from self._unknown(group, inclusion)
                self._use(" ".join(rest for _, _, rest in group.directives))

    def _reached_code(self) -> str:
        """Return the reached code as it is written, where its macros still have their names."""
        lines = {(file, n) for file, first, last in self._spans for n in range(first, last + 1)}
        lines |= self._lines
        texts = {file: self._stand_ins.code_of(file).split("\n") for file in {f for f, _ in lines}}
        written = ("".join(texts[file][n - 1 : n]) for file, n in lines)
        return "\n".join([self._stand_ins.c.calls, *written])

    def _use(self, code: str) -> None:
        waiting, seen = set(IDENTIFIER.findall(code)), set()
        while waiting:
            seen.add(name := waiting.pop())
            bodies = filter(None, self._source.history(name, len(self._source.text)))
            waiting |= set(IDENTIFIER.findall(" ".join(bodies))) - seen
        self._names = self._names | seen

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
                    yield Doubt(inclusion.file, line, name, is_header=True)
            if "if" in word and word != "endif":
                test = f"defined {rest}" if word.endswith("def") else rest
                for name in self._undefined(test, inclusion.offset_of(line), set()):
                    yield Doubt(inclusion.file, line, name, is_header=False)

    def _undefined(self, test: str, offset: int, seen: set[str]) -> Iterator[str]:
        follows_the_sdk = any(each.start < offset for each in self._source.stand_ins)
        for is_only_asked_for, name in _NAME.findall(_QUESTION.sub("", test)):
            if name in seen or _COMPILERS.fullmatch(name):
                continue
            if not (history := self._source.history(name, offset)):
                may_be_set = self._stand_ins.may_define(name, follows_the_sdk=follows_the_sdk)
                if may_be_set and name not in self._switches:
                    yield name
            elif (body := history[-1]) and not is_only_asked_for:
                parameters = IDENTIFIER.findall(body.partition(")")[0]) if body[0] == "(" else ()
                yield from self._undefined(body, offset, {*seen, name, *parameters})

    def _bears(self, group: _Group, inclusion: Inclusion) -> bool:
        file, first, last = inclusion.file, group.directives[0][0], group.directives[-1][0]
        code = _LOGS.sub("", "\n".join(group.code))
        code = self._with_includes(code, set())
        macros = (name for name, body in _SETS.findall(code) if not _does_nothing(body))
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
