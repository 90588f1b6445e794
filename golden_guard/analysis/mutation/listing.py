"""Goes through the user's functions, tables and macros, and lists every mutant with its site."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Protocol

from tree_sitter import Node

from golden_guard.analysis.mutation import (
    floors,
    macros,
    operands,
    operators,
    seeds,
    sentinels,
    statements,
    widths,
    wording,
)
from golden_guard.analysis.mutation.mutant import Form, Mutant, MutatedFunction, Site, Swap
from golden_guard.analysis.mutation.ranges import Ranges
from golden_guard.analysis.mutation.scope import LOOPS, FunctionScope, is_static
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols, is_const
from golden_guard.csource.c_syntax import (
    ancestors,
    declarators,
    fields,
    has_specifier,
    name_in,
    text_of,
    walk,
)

MOST_NESTING = 100  # of an expression that is mutated

_MUTATORS = {**operators.MUTATORS, **operands.MUTATORS}
_SIMPLE = ("expression_statement", "return_statement", "break_statement", "continue_statement")
_UNEVALUATED = (
    *("sizeof_expression", "alignof_expression", "offsetof_expression", "type_descriptor"),
    *("lambda_expression", "gnu_asm_expression", "compound_statement", "template_argument_list"),
    *("concatenated_string", "qualified_identifier", "subscript_designator"),
)
# Logging, assertions and the like, whose effect shows in no output.
_NO_EFFECT = re.compile(
    r"\(void\) *\w+;|(\w*(printf|assert|ASSERT|Assert)\w*|f?puts|free|Serial\.\w+"
    r"|(\w+_)?(LOG[EWIDV]|LOG_[A-Z]+|LOG|TRACE|DEBUG(_\w+)?)) *\("
)


class ExtraEdits(Protocol):
    """More changes to list than the mistakes that `prove` makes."""

    def of_expression(self, node: Node, scope: FunctionScope) -> Iterable[str]: ...

    def of_declaration(self, node: Node, scope: FunctionScope) -> Iterable[Swap]: ...


class Listing:
    def __init__(
        self,
        sources: Sequence[SourceFile],
        symbols: Symbols,
        spared: Collection[str],
        extra: ExtraEdits | None = None,
    ) -> None:
        """Names in `spared` keep their definitions, which are checked in another way."""
        self.mutants: list[Mutant] = []
        self._extra = extra
        self.functions: list[MutatedFunction] = []
        self.sites = 1  # 0 stands for none
        self._seen: set[tuple[SourceFile, int, int, str]] = set()
        self._repeats = Counter[tuple[SourceFile, int, str]]()
        self._called: set[str] = set()
        for source in sources:
            for node in walk(source.root, past=("compound_statement", "declaration")):
                body = node.child_by_field_name("body")
                has_block = body is not None and body.type == "compound_statement"
                if node.type == "function_definition" and body and has_block:
                    self._scope = FunctionScope(node, source, symbols)
                    self._of_function(node, body)
                elif node.type == "declaration" and not node.has_error:
                    self._scope = FunctionScope(node, source, symbols)
                    self._of_global(node, spared)
        for macro in macros.used(sources, self._called):
            if macro.name not in spared and not _NO_EFFECT.match(f"{macro.name}("):
                unevaluated = [kind for kind in _UNEVALUATED if kind != "compound_statement"]
                self._record(macro.source, macros.swaps(macro, unevaluated), None)

    def _of_global(self, node: Node, spared: Collection[str]) -> None:
        """Mutate the entries of a table. A single constant is mutated where it is used."""
        for declarator in node.children_by_field_name("declarator"):
            value, name = declarator.child_by_field_name("value"), name_in(declarator)
            if value and name not in spared and self._scope.symbols.constant(name) is None:
                for number in (n for n in self._parts(value) if n.type == "number_literal"):
                    texts = list(operands.of_number(number, self._scope))
                    self._add([Swap(number, text) for text in texts[:1]], None)

    def _of_function(self, node: Node, body: Node) -> None:
        name = name_in(node.child_by_field_name("declarator"))
        is_constexpr = has_specifier(node, "constexpr", "consteval")
        self.functions.append(
            MutatedFunction(name, self._scope.source, body.start_byte, body.end_byte, is_constexpr)
        )
        self._ranges = Ranges(self._scope)
        self._sites: dict[Node, Site] = {}
        self._site(body, Form.STATEMENT)
        inner = ("ERROR", "lambda_expression", "declaration", "function_definition", *_SIMPLE)
        for part in walk(body, past=inner):
            if part.type in _SIMPLE and not part.has_error:
                self._of_simple(part)
            elif part.type == "declaration" and not part.has_error:
                self._of_declaration(part)
            elif part.type in (*LOOPS, "if_statement"):
                self._of_control(part)

    def _of_simple(self, node: Node) -> None:
        if not _NO_EFFECT.match(text_of(node)) and text_of(node) != ";":
            swaps = [*statements.of_statement(node), *self._within(node)]
            for part in node.named_children:
                if node.type == "expression_statement" and text_of(part, "operator") == "=":
                    target, value = fields(part, "left", "right")
                    swaps += seeds.of_start(target, value, self._scope)
            self._add(swaps, self._site(node, Form.STATEMENT))

    def _of_control(self, node: Node) -> None:
        scope, part = self._scope, node.child_by_field_name
        test = part("condition")
        if test and test.type in ("parenthesized_expression", "condition_clause"):
            test = test.child_by_field_name("value") or next(iter(test.named_children), None)
        if test and test.type != "declaration" and scope.constant(test) is None:
            fixed = [Swap(test, "1"), Swap(test, "0")] if node.type == "if_statement" else []
            self._add([*fixed, *self._within(test)], self._site(test, Form.TEST))
        for effect in filter(None, [part("initializer"), part("update")]):
            if effect.type.endswith("_expression"):
                self._add(self._within(effect), self._site(effect, Form.EFFECT))
        if node.type == "if_statement":
            self._add_to_block(statements.of_if(node, scope), node)
            self._add_to_block(floors.of_if(node, scope), node)
        elif (body := part("body")) and not body.has_error:
            self.functions[-1].loops.append((body.start_byte, body.end_byte))

    def _of_declaration(self, node: Node) -> None:
        scope = self._scope
        block = next(outer for outer in ancestors(node) if outer.type == "compound_statement")
        self._add_to_block(statements.of_declaration(node, scope), block)
        self._add_to_block(widths.of_declaration(node, scope, self._ranges), block)
        if self._extra:
            self._add_to_block(self._extra.of_declaration(node, scope), block)
        for declarator in node.children_by_field_name("declarator"):
            if not (value := declarator.child_by_field_name("value")):
                continue
            declared, constant = scope.symbols.declared(node, declarator), scope.constant(value)
            swaps = list(self._within(value))
            if declared.is_number and constant is None and value.type != "initializer_list":
                swaps.append(Swap(value, "0"))
            if value.type not in ("initializer_list", "argument_list"):
                swaps += seeds.of_start(declarator.named_children[0], value, scope)
            is_fixed = is_static(node) or (is_const(node) and constant is not None)
            shapes = {part.type for part in declarators(declarator)} | {value.type}
            is_plain = shapes.isdisjoint(
                ("array_declarator", "reference_declarator", "initializer_list", "argument_list")
            )
            is_known = declared.is_number or (declared.axes and declared.base != "auto")
            if is_plain and is_known and not is_fixed:
                self._add(swaps, self._site(value, Form.VALUE, name_in(declarator)))
            else:
                self._add_to_block(swaps, block)

    def _within(self, root: Node) -> Iterator[Swap]:
        if root.has_error or _depth(root) > MOST_NESTING:
            return
        scope = self._scope
        for node in self._parts(root):
            if node.type == "call_expression":
                self._called.add(text_of(node, "function"))
            if node.type in _MUTATORS:
                texts = [
                    *_MUTATORS[node.type](node, scope),
                    *widths.of_expression(node, scope, self._ranges),
                    *sentinels.of_expression(node, scope, self._ranges),
                    *floors.of_expression(node, scope),
                ]
                yield from (Swap(node, text) for text in texts)
            if self._extra:
                yield from (Swap(node, text) for text in self._extra.of_expression(node, scope))

    def _parts(self, root: Node) -> Iterator[Node]:
        """Yield the nodes that are evaluated: of a table, the first, middle and last entry."""
        waiting = [root]
        while waiting:
            node = waiting.pop()
            if node.type in _UNEVALUATED:
                continue
            yield node
            parts = node.named_children
            if node.type == "initializer_list" and len(parts) > 3:
                parts = [parts[0], parts[len(parts) // 2], parts[-1]]
            elif node.type == "call_expression":
                parts = [] if _NO_EFFECT.match(text_of(node)) else parts[-1:]
            waiting += reversed(parts)

    def _site(self, node: Node, form: Form, variable: str = "") -> Site:
        if node not in self._sites:
            self._sites[node] = Site(self.sites, form, node.start_byte, node.end_byte, variable)
            self.functions[-1].sites.append(self._sites[node])
            self.sites += 1
        return self._sites[node]

    def _add_to_block(self, swaps: Iterable[Swap], block: Node) -> None:
        if (listed := list(swaps)) and not block.has_error:
            self._add(listed, self._site(block, Form.STATEMENT))

    def _add(self, swaps: Iterable[Swap], site: Site | None) -> None:
        self._record(self._scope.source, swaps, site)

    def _record(self, source: SourceFile, swaps: Iterable[Swap], site: Site | None) -> None:
        function = self.functions[-1] if site else None
        for node, text in swaps:
            start, end = (site.start, site.end) if site else (node.start_byte, node.end_byte)
            mutated = source.code[start : node.start_byte] + text + source.code[node.end_byte : end]
            mutated, original = (re.sub(r"\s", "", c) for c in (mutated, source.code[start:end]))
            if mutated == original or (source, start, end, mutated) in self._seen:
                continue
            self._seen.add((source, start, end, mutated))
            mutant = Mutant(
                number=len(self.mutants) + 1,
                source=source,
                start=node.start_byte,
                end=node.end_byte,
                text=text,
                change=self._change(source, node, text),
                function=function,
                site=site,
            )
            self.mutants.append(mutant)
            if site:
                site.mutants.append(mutant)

    def _change(self, source: SourceFile, node: Node, text: str) -> str:
        """Describe the change, with a number if another on its line reads the same."""
        change = wording.change(node, text, source)
        key = source, node.start_point[0], change
        self._repeats[key] += 1
        return change if self._repeats[key] == 1 else f"{change} (#{self._repeats[key]})"


def _depth(root: Node) -> int:
    level, depth = [root], 0
    while level and depth <= MOST_NESTING:
        level, depth = [part for node in level for part in node.named_children], depth + 1
    return depth
