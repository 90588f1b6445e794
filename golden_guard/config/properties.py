"""Relations that the C must keep with itself."""

from __future__ import annotations

from golden_guard.csource import c_text
from golden_guard.model.interface import Size
from golden_guard.model.tolerance import Tolerance
from golden_guard.support import words
from golden_guard.support.findings import Place
from golden_guard.support.frozen import frozen
from golden_guard.support.yaml_document import Document


@frozen
class CallSnippet:
    text: str
    line: int  # in the config


@frozen
class Property:
    kind: str
    name: str
    place: Place
    call: CallSnippet
    tolerance: Tolerance
    outputs: tuple[str, ...] = ()  # those compared. For a gradient: `of`, and then `is`
    along: Size | None = None
    other: CallSnippet | None = None
    wrt: str = ""

    @property
    def catches(self) -> str:
        outputs = words.listed(self.outputs, most=3)
        size = self.along.name if self.along else None
        return {
            "prefix": f"{outputs} depending on what comes later along {size}",
            "batch": f"{outputs} depending on the other items along {size}",
            "same_as": f"a second path that differs in {outputs}",
            "gradient": f"{self.outputs[-1]} off the slope of {self.outputs[0]} in {self.wrt}",
        }[self.kind]

    @property
    def has_identical_paths(self) -> bool:
        """Whether the second path is the same code as the first, however it is laid out."""
        return bool(self.other and c_text.tokens(self.other.text) == c_text.tokens(self.call.text))

    @property
    def shorter_lengths(self) -> list[int]:
        """The lengths that a prefix tries. An undeclared one is negated: the C may refuse it."""
        size = self.along
        if not size:
            return []
        declared = {size.typical, *size.values}
        guessed = set() if size.values else {1, 2, size.typical // 2, size.typical - 1}
        lengths = sorted(declared | guessed.difference(size.refuses))
        return [length if length in declared else -length for length in lengths if length > 0]


def call_at(config: Document, *at: str | int) -> CallSnippet:
    return CallSnippet(config.get(*at), config.text_lines.get(at) or config.place(*at).line or 1)
