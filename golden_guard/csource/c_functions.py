"""The functions of a C file, with their types resolved as far as the project's headers allow."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from golden_guard.csource import c_syntax
from golden_guard.csource.c_constants import Evaluator, Number
from golden_guard.csource.c_syntax import CFile, Definition, declarators, name_in, text_of, walk
from golden_guard.csource.c_types import CType, TypeResolver
from golden_guard.support.frozen import frozen

Axis = int | str | None  # a length, another parameter's name, or not stated

RECORDS = ("struct_specifier", "class_specifier")

_CONTAINER = re.compile(r"(?:std::)?(vector|array|span)\s*<\s*([^,<>]+?)\s*(?:,\s*(.+?)\s*)?>")
_COMPLEX = re.compile(r"\b(?:_Complex|complex)\b")
_LENGTH_OF = re.compile(r"sizeof *\(? *(\w+) *\)? */ *sizeof *(\([^()]*\)|\*?\w+(\[0\])?)")


@frozen
class Parameter:
    """A function's parameter, or its return value, which has no name."""

    name: str
    type: str  # as it is written, less qualifiers, pointers and lengths
    dtype: str | None  # None: not a number, or an array of them
    axes: tuple[Axis, ...]
    is_const: bool
    text: str
    is_reference: bool = False
    base: str = ""  # the type behind its typedefs, without namespaces
    built_in: str = ""  # the same as it is written, such as "unsigned long"
    default: str = ""  # as C++ has them, for a parameter or a field
    stars: int = 0  # as they are written, and not those within a typedef
    container: str = ""  # "vector", "array" or "span", where that holds the numbers

    @property
    def is_array(self) -> bool:
        return bool(self.dtype and self.axes)


@frozen
class CFunction:
    name: str  # with its namespaces
    file: CFile
    node: Node

    @property
    def short_name(self) -> str:
        return self.name.rpartition("::")[2]

    @property
    def scope(self) -> str:
        """The namespaces and the class before its name."""
        return self.name.rpartition("::")[0]

    @property
    def body(self) -> Node | None:
        return self.node.child_by_field_name("body")

    @property
    def is_static(self) -> bool:
        """Whether only its own file can call it. A static method is not so."""
        is_member = self.node.parent and self.node.parent.type == "field_declaration_list"
        return not is_member and c_syntax.has_specifier(self.node, "static")

    @cached_property
    def mentions(self) -> frozenset[str]:
        nodes = walk(self.body) if self.body else ()
        return frozenset(text_of(node) for node in nodes if node.type == "identifier")


def functions_in(file: CFile) -> Iterator[CFunction]:
    """Yield the functions and public methods that the file has outside templates."""
    for node in walk(file.plain_root, past=("compound_statement", "template_declaration")):
        is_declared = node.type in ("function_definition", "declaration", "field_declaration")
        if is_declared and (head := _head(node)) and is_public(node) and "~" not in text_of(head):
            yield CFunction(qualified(name_in(head), node), file, node)


def qualified(name: str, node: Node) -> str:
    """Return a name with the namespaces and classes around its node."""
    for outer in c_syntax.ancestors(node):
        if outer.type in ("namespace_definition", *RECORDS) and text_of(outer, "name"):
            name = f"{text_of(outer, 'name')}::{name}"
    return name


def is_public(member: Node) -> bool:
    """Tell whether code outside a class may name this. What is in no class is public."""
    body = member.parent
    if not body or not body.parent or body.type != "field_declaration_list":
        return True
    earlier = (node for node in body.named_children if node.start_byte < member.start_byte)
    labels = [text_of(node) for node in earlier if node.type == "access_specifier"]
    return labels[-1] == "public" if labels else body.parent.type != "class_specifier"


def line_defining(name: str, file: CFile) -> int | None:
    """Return the line on which the file defines a function, method or template of this name."""
    for node in c_syntax.outside_functions(file.root):
        if node.type == "function_declarator" and name_in(node).rpartition("::")[2] == name:
            owners = (n for n in c_syntax.ancestors(node) if not n.type.endswith("declarator"))
            if next(owners).type == "function_definition":
                return node.start_point[0] + 1
    return None


def _head(node: Node) -> Node | None:
    """Return the declarator with a function's name and parameters. A pointer to one has none."""
    chain = declarators(node.child_by_field_name("declarator"))
    head = next((part for part in chain if part.type == "function_declarator"), None)
    inner = head and head.child_by_field_name("declarator")
    names = ("identifier", "qualified_identifier", "field_identifier")
    return head if inner and inner.type in names else None


class TranslationUnit:
    """A file and all that it includes. Where several define a name, the first file wins."""

    def __init__(self, files: Sequence[CFile]) -> None:
        self.files = files
        self.definitions = {n: d for file in reversed(files) for n, d in file.definitions.items()}
        self._types = TypeResolver(file.root for file in reversed(files))
        self._expressions = {name: self._expression(d) for name, d in self.definitions.items()}

    @cached_property
    def functions(self) -> list[CFunction]:
        return [function for file in self.files for function in functions_in(file)]

    def value(self, expression: str, variables: Mapping[str, Number | None] = {}) -> Number | None:
        """Return an expression's value. A variable that is None hides a constant of its name."""
        local = {name: "" if value is None else str(value) for name, value in variables.items()}
        evaluator = Evaluator(ChainMap(local, self._expressions), self._types)
        return evaluator.value(self._with_lengths(expression))

    def parameters(self, function: CFunction) -> list[Parameter]:
        head = _head(function.node)
        listed = head.child_by_field_name("parameters") if head else None
        nodes = [node for node in listed.named_children if node.type != "comment"] if listed else []
        kept = (node for node in nodes if text_of(node) != "void")
        return [self._declared(node, node.child_by_field_name("declarator")) for node in kept]

    def returned(self, function: CFunction) -> Parameter:
        found = self._declared(function.node, function.node.child_by_field_name("declarator"))
        dtype = found.dtype if found.container or not found.axes else None
        return replace(found, name="", dtype=dtype, text=found.type, default="")

    @cached_property
    def records(self) -> dict[str, Node]:
        """Return each struct and class that has a body, by its own name and by its typedefs."""
        found: dict[str, Node] = {}
        for file in reversed(self.files):
            for node in c_syntax.outside_functions(file.plain_root):
                if node.type in RECORDS and node.child_by_field_name("body") and node.parent:
                    is_aliased = node.parent.type == "type_definition"
                    aliases = c_syntax.fields(node.parent, "declarator") if is_aliased else []
                    names = [text_of(node, "name"), *map(name_in, aliases)]
                    found |= dict.fromkeys(filter(None, names), node)
        return found

    def fields(self, parameter: Parameter) -> list[Parameter]:
        """Return the public fields of a parameter's struct, or none if it is not one."""
        record = self.records.get(parameter.base)
        body = record.child_by_field_name("body") if record else None
        members = [n for n in body.named_children if n.type == "field_declaration"] if body else []
        return [
            self._declared(member, declarator)
            for member in members
            if is_public(member) and not _head(member)
            if not c_syntax.has_specifier(member, "static")
            for declarator in c_syntax.fields(member, "declarator")
        ]

    def _declared(self, node: Node, declarator: Node | None) -> Parameter:
        spelling, text = text_of(node, "type"), " ".join(text_of(node).split())
        declared = self._types.declared(node, declarator)
        if container := _CONTAINER.fullmatch(declared.spelling):
            inner = self._types.named(container[2])
            declared = replace(inner, axes=(container[3], *inner.axes))
        kinds = " ".join(part.type for part in declarators(declarator))
        # A pointer to pointers, or to a function, leads to no block of numbers.
        is_indirect = None in declared.axes[1:] or "function_declarator paren" in kinds
        dtype, name = None if is_indirect else declared.dtype, name_in(declarator)
        if declared.base in ("bool", "_Bool") and not is_indirect:
            dtype = "bool"
        if "function" not in kinds and _COMPLEX.search(f"{text} {declared.spelling}"):
            words = f"{text} {declared.spelling}"
            dtype = "complex128" if "double" in words else "complex64"
            spelling = re.sub(r"\bconst\b", "", re.split(r"[*&]|\b\w+ *(?:\[|$)", text)[0]).strip()
            name = re.findall(r"\w+", text.partition("[")[0])[-1]
        return Parameter(
            name=name,
            type=spelling,
            dtype=dtype,
            axes=tuple(map(self._axis, declared.axes)),
            is_const=c_syntax.has_specifier(node, "const") or "<const " in spelling,
            text=text,
            is_reference="reference" in kinds,
            base=self._base(spelling, declared),
            built_in=" ".join(re.sub(r"\b(const|volatile)\b", "", declared.spelling).split()),
            default=text_of(node, "default_value"),
            stars=kinds.count("pointer_declarator"),
            container=container[1] if container else "",
        )

    def _base(self, spelling: str, declared: CType) -> str:
        """A typedef of a struct with its body leads to no name, so there the typedef's is kept."""
        names = [declared.base, *re.findall(r"\w+", declared.base.partition("{")[0])[-1:]]
        own = re.findall(r"\w+", spelling)[-1:]
        return next((name for name in (*names, *own) if name in self.records), declared.base)

    def _axis(self, length: str | None) -> Axis:
        value = self.value(length) if length else None
        return value if isinstance(value, int) and value > 0 else length

    def _expression(self, definition: Definition) -> str:
        value = self._with_lengths(definition.value)
        is_typed = not definition.is_list and self._types.named(definition.type).is_number
        return f"({definition.type})({value})" if is_typed else value

    def _with_lengths(self, expression: str) -> str:
        """Replace each `sizeof(table) / sizeof(table[0])` with the table's length."""

        def length(match: re.Match[str]) -> str:
            table = self.definitions.get(match[1])
            return str(table.value.strip("{}, \n").count(",") + 1) if table else match[0]

        return _LENGTH_OF.sub(length, expression)
