"""Wraps the expressions of one C or C++ file in the macros of c/trace/gg_trace.h.

No line break is added, so a compiler's error names a line of the user's file.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from tree_sitter import Node

from golden_guard.analysis.mutation.scope import FunctionScope, is_static, unbracketed
from golden_guard.analysis.mutation.source import SourceFile
from golden_guard.analysis.mutation.symbols import Symbols, is_const
from golden_guard.csource.c_syntax import declarators, fields, has_specifier, name_in, text_of, walk

RETURNED = -1  # in place of an outer site: the value goes to the caller

_MOST_NESTING = 60
_COMPUTED = ("binary_expression", "unary_expression", "cast_expression", "conditional_expression")
_PLACES = ("subscript_expression", "field_expression", "pointer_expression")
_BRANCHES = ("if_statement", "for_statement", "while_statement", "do_statement", "switch_statement")
_UNTOUCHED = (
    *("sizeof_expression", "alignof_expression", "offsetof_expression", "type_descriptor"),
    *("gnu_asm_expression", "template_argument_list", "concatenated_string", "ERROR"),
    *("qualified_identifier", "subscript_designator", "static_assert_declaration"),
    *("type_definition", "alias_declaration", "struct_specifier", "class_specifier"),
    *("enum_specifier", "lambda_capture_specifier", "abstract_function_declarator"),
    *("generic_expression", "preproc_def", "preproc_function_def", "preproc_call"),
    *("function_definition", "parameter_list", "attribute_specifier", "template_function"),
)
_MACRO_NAME = re.compile(r"[A-Z_][A-Z0-9_]*|\w*assert\w*|va_\w+")


class Role(Enum):
    OPERATION = auto()
    CALL = auto()
    LOAD = auto()
    STORE = auto()
    PARAMETER = auto()
    CONDITION = auto()


@dataclass
class Site:
    source: SourceFile
    node: Node
    role: Role
    function: int  # where it starts in the source
    outer: int  # the site of which this one is an operand, or 0
    conditions: tuple[int, ...]  # of the loops and branches around it
    position: int | None = None  # among the arguments, or the parameters
    value: int = 0  # the site that gives this variable its value, if that is no operand

    @property
    def line(self) -> int:
        return self.node.start_point[0] + 1


def functions(source: SourceFile) -> Iterator[Node]:
    for node in walk(source.root, past=("compound_statement",)):
        body = node.child_by_field_name("body")
        has_block = body is not None and body.type == "compound_statement"
        is_early = has_specifier(node, "constexpr", "consteval") if has_block else True
        if node.type == "function_definition" and not is_early:
            yield node


class Instrumenter:
    """Rewrites one function, and adds its sites to `sites`, which are numbered from 1."""

    def __init__(
        self,
        function: Node,
        source: SourceFile,
        symbols: Symbols,
        sites: dict[int, Site],
        spared_lines: Collection[int],
    ) -> None:
        self._function, self._source, self._symbols = function, source, symbols
        self._sites, self._spared = sites, spared_lines
        self._scope = FunctionScope(function, source, symbols)
        self._conditions: tuple[int, ...] = ()
        self._depth = 0

    def body(self) -> str:
        (body,) = fields(self._function, "body")
        entry = "".join(self._named_at_entry())
        # The address of a register variable cannot be taken.
        return re.sub(r"\bregister\b", "", "{" + entry + self._parts(body, 0)[1:])

    def _named_at_entry(self) -> Iterator[str]:
        (head,) = fields(self._function, "declarator")
        lists = [found for part in declarators(head) for found in fields(part, "parameters")]
        for position, parameter in enumerate(lists[-1].named_children if lists else ()):
            name = name_in(parameter.child_by_field_name("declarator"))
            is_plain = not re.search(r"&|\.\.\.|\bregister\b", text_of(parameter))
            if name and is_plain and not self._is_spared(self._function):
                site = self._site(parameter, Role.PARAMETER, 0)
                self._sites[site].position = position
                yield f"GG_NAMED({site}, {name});"
        for part in self._function.named_children:
            for member in part.named_children if part.type == "field_initializer_list" else ():
                name = text_of(member.named_children[0])
                if name in self._symbols.members and not self._is_spared(self._function):
                    yield f"GG_NAMED({self._site(member, Role.STORE, 0)}, this->{name});"

    def _text(self, node: Node, outer: int) -> str:
        """Return the node's text, with all in it wrapped that can be."""
        if node.type in _UNTOUCHED or self._depth > _MOST_NESTING:
            return self._source.text(node)
        self._depth += 1
        try:
            if node.type in _BRANCHES:
                return self._branch(node, outer)
            if node.type == "declaration":
                return self._declaration(node, outer)
            if node.type == "case_statement" or node.type.startswith("preproc_"):
                return self._parts(node, outer, kept=fields(node, "value", "condition", "name"))
            if node.type == "return_statement" and node.named_children:
                return self._return(node)
            return self._parts(node, outer) if self._is_spared(node) else self._wrap(node, outer)
        finally:
            self._depth -= 1

    def _wrap(self, node: Node, outer: int) -> str:
        if node.type == "assignment_expression":
            return self._store(node, *fields(node, "left"), outer)
        if node.type == "update_expression":
            (target,) = fields(node, "argument")
            return self._store(node, target, outer) if _is_unused(node) else self._source.text(node)
        if node.type == "call_expression":
            return self._call(node, outer)
        if node.type == "pointer_expression" and text_of(node, "operator") == "&":
            return self._spliced(node, {a: self._place(a, outer) for a in fields(node, "argument")})
        if self._is_place(node):
            site = self._site(node, Role.LOAD, outer)
            return f"GG_LOAD({site}, {self._place(node, site)})"
        if node.type in _COMPUTED and not _is_unused(node) and not self._is_constant(node):
            site = self._site(node, Role.OPERATION, outer)
            return f"GG_VALUE({site}, {self._parts(node, site)})"
        return self._source.text(node) if self._is_constant(node) else self._parts(node, outer)

    def _place(self, node: Node, outer: int) -> str:
        """Return an lvalue with its indices and pointers wrapped, but not the whole."""
        inner = node.child_by_field_name("argument")
        if inner and node.type != "pointer_expression" and not self._is_pointer(inner):
            kept = {inner: self._place(inner, outer)} if inner.type in _PLACES else {}
            return self._parts(node, outer, [inner] if inner.type == "identifier" else (), kept)
        return self._parts(node, outer) if node.type in _PLACES else self._source.text(node)

    def _is_pointer(self, node: Node) -> bool:
        """Return whether this is a local pointer, whose arithmetic chooses what is read."""
        variable = self._scope.variable(node) if node.type == "identifier" else None
        return bool(variable and variable.type.axes and variable.value)

    def _store(self, node: Node, target: Node, outer: int) -> str:
        site, operator = self._site(node, Role.STORE, outer), text_of(node, "operator")
        place = self._place(unbracketed(target), site)
        right = "".join(self._text(value, site) for value in fields(node, "right"))
        text = f"GG_STORE({site}, {int(operator != '=')}, ({place}), {operator} {right})"
        return text + "\n" * (self._source.text(node).count("\n") - text.count("\n"))

    def _call(self, node: Node, outer: int) -> str:
        callee, arguments = fields(node, "function", "arguments")
        name, is_unused = text_of(callee), _is_unused(node)
        is_macro = name in self._symbols.macros or _MACRO_NAME.fullmatch(name)
        if is_macro and is_unused:  # It may stand for statements.
            return self._source.text(node)
        site, texts = self._site(node, Role.CALL, outer), {}
        for position, argument in enumerate(arguments.named_children):
            first = len(self._sites) + 1
            texts[argument] = self._text(argument, site)
            for number in range(first, len(self._sites) + 1):
                if self._sites[number].outer == site:
                    self._sites[number].position = position
        text = self._spliced(node, {arguments: self._spliced(arguments, texts)})
        return f"GG_{'EFFECT' if is_unused else 'VALUE'}({site}, {text})"

    def _return(self, node: Node) -> str:
        first = len(self._sites) + 1
        text = self._parts(node, 0)
        for site in (self._sites[number] for number in range(first, len(self._sites) + 1)):
            site.outer = site.outer or RETURNED
        return text

    def _branch(self, node: Node, outer: int) -> str:
        if has_specifier(node, "constexpr"):
            return self._parts(node, outer, kept=fields(node, "condition"))
        before, texts = self._conditions, {}
        for part in fields(node, "initializer"):
            texts[part] = self._text(part, outer)
        for part in fields(node, "condition"):
            first = len(self._sites) + 1
            texts[part] = self._text(part, outer)
            if first in self._sites:
                self._sites[first].role = Role.CONDITION
                self._conditions = (*before, first)
        text = self._parts(node, outer, done=texts)
        self._conditions = before
        return text

    def _declaration(self, node: Node, outer: int) -> str:
        if is_static(node) or node.has_error or self._is_spared(node):
            return self._source.text(node)
        texts, after = {}, ""
        is_in_a_block = node.parent is not None and node.parent.type == "compound_statement"
        for declarator in fields(node, "declarator"):
            value, name = declarator.child_by_field_name("value"), name_in(declarator)
            if value is None or declarator.type != "init_declarator":
                continue
            kinds = {part.type for part in declarators(declarator)}
            is_scalar = not kinds & {"array_declarator", "reference_declarator"} and bool(name)
            # C++ may use such a constant as an array's length.
            is_fixed = is_const(node) and self._is_constant(value)
            is_inferred = re.search(r"\bauto\b|__auto_type", text_of(node, "type"))
            is_list = value.type in ("initializer_list", "argument_list")
            if is_scalar and not (is_fixed or is_inferred or is_list):
                site = self._site(declarator, Role.STORE, outer)
                text = f"GG_INITIAL({site}, {name}, {self._text(value, site)})"
            else:
                first = len(self._sites) + 1
                text = self._source.text(value) if is_fixed else self._text(value, outer)
                if is_scalar and is_in_a_block:
                    site = self._site(declarator, Role.STORE, outer)
                    self._sites[site].value = first if first < site else 0
                    after += f" GG_NAMED({site}, {name});"
            texts[declarator] = self._spliced(declarator, {value: text})
        return self._spliced(node, texts) + after

    def _is_place(self, node: Node) -> bool:
        if node.type == "identifier":
            name, symbols = text_of(node), self._symbols
            if variable := self._scope.variable(node):
                return not (variable.is_static and variable.is_const and variable.type.is_integer)
            known = symbols.globals.get(name) or symbols.members.get(name)
            is_fixed = symbols.constant(name) is not None and not (known and known.is_float)
            return known is not None and known.is_number and not is_fixed
        inner = node.child_by_field_name("argument")
        is_temporary = inner is not None and inner.type == "call_expression"
        return node.type in _PLACES and not (is_temporary and text_of(node, "operator") == ".")

    def _is_constant(self, node: Node) -> bool:
        """Return whether the compiler could work this out, as far as its text shows."""
        for part in walk(node, past=_UNTOUCHED):
            if part.type in (*_PLACES, "call_expression") or part.type.endswith("_statement"):
                return False
            if part.type == "identifier" and self._is_place(part):
                variable = self._scope.variable(part)
                value = variable.value if variable and variable.is_const else None
                is_earlier = value is not None and value.end_byte <= part.start_byte
                if not (value and is_earlier and self._is_constant(value)):
                    return False
        return node.type.endswith(("_expression", "_literal", "identifier"))

    def _is_spared(self, node: Node) -> bool:
        first, last = node.start_point[0] + 1, node.end_point[0] + 1
        if node.type == "function_definition":
            last = fields(node, "body")[0].start_point[0] + 1
        return any(first <= line <= last for line in self._spared)

    def _site(self, node: Node, role: Role, outer: int) -> int:
        function = self._function.start_byte
        site = Site(self._source, node, role, function, outer, self._conditions)
        self._sites[len(self._sites) + 1] = site
        return len(self._sites)

    def _parts(
        self,
        node: Node,
        outer: int,
        kept: Collection[Node] = (),
        done: dict[Node, str] | None = None,
    ) -> str:
        done = done or {}
        if node.type == "call_expression":
            kept = fields(node, "function")
        parts = (part for part in node.named_children if part not in kept and part not in done)
        return self._spliced(node, {**done, **{part: self._text(part, outer) for part in parts}})

    def _spliced(self, node: Node, texts: dict[Node, str]) -> str:
        code, end, pieces = self._source.code, node.start_byte, []
        for part in sorted(texts, key=lambda part: part.start_byte):
            # The space keeps return(x) apart from a macro's name.
            space = " " if texts[part].startswith("GG_") else ""
            pieces += [code[end : part.start_byte], space, texts[part]]
            end = part.end_byte
        return "".join([*pieces, code[end : node.end_byte]])


def _is_unused(node: Node) -> bool:
    parent = node.parent
    if parent is None or parent.type == "expression_statement":
        return True
    if parent.type == "for_statement":
        return node not in fields(parent, "condition")
    if parent.type == "comma_expression" and node in fields(parent, "left"):
        return True
    if parent.type == "cast_expression":
        return text_of(parent, "type") == "void"
    return parent.type in ("comma_expression", "parenthesized_expression") and _is_unused(parent)
