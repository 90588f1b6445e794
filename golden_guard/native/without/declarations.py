"""Splits preprocessed C or C++ into declarations, and tells the names that each declares.

It goes by brackets and punctuation. A grammar would need the SDK's types and attributes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from golden_guard.csource.c_text import is_name
from golden_guard.native.without import usage
from golden_guard.native.without.preprocessed import Token

TAGS = ("struct", "class", "union", "enum")

_ATTRIBUTE = re.compile(r"_*(attribute|[aA]lignas|declspec|decltype|typeof|asm|noexcept|throw)_*")
_AFTER_A_NAME = ("(", "[", "=", ",", ";", "{", ":", "final")


@dataclass(eq=False)
class Declaration:
    span: Sequence[Token]
    tokens: Sequence[Token]  # the span, less any methods, which are declarations of their own
    outline: list[str]  # what stands outside all brackets, with the opening ones
    parent: Declaration | None = None
    names: set[str] = field(default_factory=set)  # of functions, variables and typedefs
    tags: set[str] = field(default_factory=set)  # and enumerators
    owner: str = ""  # the class or namespace before ::
    has_body: bool = False

    @cached_property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]

    @cached_property
    def uses(self) -> usage.Uses:
        return usage.of(self.words)

    @property
    def head(self) -> list[str]:
        """The outline, up to the first initial value."""
        return self.outline[: [*self.outline, "="].index("=")]

    @property
    def is_function(self) -> bool:
        return "(" in self.head and "typedef" not in self.outline

    @property
    def is_static(self) -> bool:
        return "static" in self.outline and not self.parent

    @property
    def is_linked(self) -> bool:
        return not (self.is_static or self.parent or {"typedef", "using"} & set(self.outline))

    @cached_property
    def parameters(self) -> list[list[str]]:
        """The words of each parameter, or of each argument if this constructs an object."""
        words = self.words
        starts = (n + 1 for n, word in enumerate(words[:-1]) if word in self.names)
        start = next((n for n in starts if words[n] == "("), None)
        listed = [] if start is None else usage.arguments(words, start, self.uses.partners)
        return [words[span] for span in listed if words[span] not in ([], ["void"])]

    @property
    def label(self) -> str:
        return re.sub(r"gg_users_main\w*", "main", min(self.names or self.tags or {"operator"}))


def split(tokens: Sequence[Token]) -> list[Declaration]:
    """Return all declarations. A namespace holds its own in the open, and a class its methods."""
    return list(_Splitter(tokens).between(0, len(tokens), None))


class _Splitter:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._words = [*(token.text for token in tokens), "", "", ""]
        self._partners = usage.partners(self._words)

    def between(self, at: int, end: int, parent: Declaration | None) -> Iterator[Declaration]:
        while at < end:
            if (after := self._past_punctuation(at, end)) > at:
                at = after
                continue
            places, after, has_body = self._outline(at, end)
            span, outline = self._tokens[at:after], [self._words[n] for n in places]
            found = Declaration(span, span, outline, parent, has_body=has_body)
            self._name(found, places)
            if not has_body:
                found.tags |= self._tags_within(at, after)
            yield found
            if not has_body and not parent:
                yield from self._methods(found, places)
            at = after

    def _past_punctuation(self, at: int, end: int) -> int:
        first, second, third = self._words[at : at + 3]
        if first in (";", "}"):
            return at + 1
        if first in ("public", "private", "protected") and second == ":":
            return at + 2
        if first == "extern" and second.startswith('"') and third == "{":
            return at + 3
        if first == "namespace" or (first, second) == ("inline", "namespace"):
            ends = (n for n in range(at, end) if self._words[n] in ("{", "=", ";"))
            if self._words[opening := next(ends, at)] == "{":
                return opening + 1
        return at

    def _outline(self, at: int, end: int) -> tuple[list[int], int, bool]:
        """Return the places of the outline, the end, and whether a function's body ends it."""
        words, places = self._words, []
        is_called = is_assigned = initialises_members = False
        while at < end:
            word, after = words[at], self._partners.get(at, at) + 1
            if _ATTRIBUTE.fullmatch(word) and words[after] == "(":
                at = self._partners[after] + 1
                continue
            if (word == "<" and not is_assigned) or (word, words[at + 1]) == ("[", "["):
                at = usage.past_angles(words, at, self._partners) if word == "<" else after
                continue
            places.append(at)
            if word == "operator":
                after = next((n for n in range(at + 2, end) if words[n] == "("), after)
            is_assigned |= word == "="
            is_called = word == "(" or (is_called and word not in TAGS)
            initialises_members |= is_called and word == ":"
            is_a_members = initialises_members and words[after] in (",", "{")
            if word == ";" or (word == "{" and is_called and not is_assigned and not is_a_members):
                return places, after, word == "{"
            at = after
        return places, end, False

    def _name(self, found: Declaration, places: list[int]) -> None:
        words, outline = self._words, ["", "", "", *found.outline, ""]
        until = ""  # the word that ends an initial value, or a list of bases
        for number, place in enumerate(places, 3):
            before, word, after = outline[number - 1 : number + 2]
            if until:
                until = "" if word == until else until
            elif word in ("=", ":", "->"):
                until = "," if word == "=" else "{"
            elif word == "(" and before != "operator" and self._wraps_a_name(place):
                inside = words[place : self._partners[place]]
                found.names.update([*filter(is_name, inside)][:1])
                found.outline[number - 3] = "*"
            elif word == "operator" or (is_name(word) and after in _AFTER_A_NAME):
                if after == "(" and word != "operator" and self._wraps_a_name(places[number - 2]):
                    continue
                if word not in ("operator", "final", "override", "noexcept"):
                    (found.tags if before in TAGS else found.names).add(word)
                qualifier = [each for each in outline[number - 3 : number] if each != "~"]
                found.owner = qualifier[-2] if qualifier[-1] == "::" else found.owner

    def _wraps_a_name(self, opening: int) -> bool:
        """Tell the brackets of `float (*name)(int)` from those of a list of parameters."""
        following = self._words[self._partners[opening] + 1]
        return self._words[opening + 1] in ("*", "&") and following in ("(", "[")

    def _tags_within(self, start: int, end: int) -> set[str]:
        words, tags = self._words, set()
        for at in (n for n in range(start, end) if words[n] in TAGS):
            if words[at + 2] == "{":
                tags.add(words[at + 1])
            if words[at] == "enum" and words[at + 1] not in TAGS:
                opening = next((n for n in range(at, end) if words[n] in ("{", ";", "=")), at)
                if words[opening] == "{":
                    items = usage.arguments(words, opening, self._partners)
                    tags.update(words[item.start] for item in items)
        return set(filter(is_name, tags))

    def _methods(self, found: Declaration, places: list[int]) -> Iterator[Declaration]:
        if "{" not in found.head or "enum" in found.head or not set(TAGS) & set(found.head):
            return
        opening = places[found.outline.index("{")]
        members = self.between(opening + 1, self._partners[opening], found)
        methods = [member for member in members if member.is_function]
        taken = {token.start for method in methods for token in method.span}
        found.tokens = [token for token in found.span if token.start not in taken]
        yield from methods
