"""Whether c.call uses any of the user's code. A call that does the sum itself tests none of it.

The adapter is read as the compiler preprocessed it, so comments, `#if` and macros count as they do
in the build, and each line is known to come from the user's files or from the system's.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Node

from golden_guard.config.c_side import CSide
from golden_guard.csource import c_syntax, c_text
from golden_guard.csource.c_syntax import text_of, walk
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path, join_path
from golden_guard.support.findings import Finding, Kind

# The compiler's note on where the next lines come from. The flag 3 marks a system header.
_LINE_MARKER = re.compile(r'^# \d+ "((?:\\.|[^"\\])*)"([ \d]*)$', re.MULTILINE)
_MACRO_WITH_ARGUMENTS = re.compile(r"^#define (\w+)\(", re.MULTILINE)
_CALL = re.compile(r"void gg_call\(void\)\s*\{.*?gg_prepare\(\);(.*?)const size_t gg_counts", re.S)
_TYPE_NAME = re.compile(r"\b(?:typedef\b[^;{(]*?|using\s+)\b(\w+)\s*[;=]")
_FALSE = ("(0)", "(false)")
_CLASSES = ("class_specifier", "struct_specifier")


@dataclass
class _Adapter:
    call: str = ""
    users: list[str] = field(default_factory=list)  # the text of the user's headers
    systems: list[str] = field(default_factory=list)
    includes_code: bool = False  # the call itself has an #include of the user's


def require_use(c: CSide, preprocessed: Path) -> None:
    """Raise Stop if the call in this preprocessed adapter uses none of the user's code."""
    if _uses_code(c, _split(preprocessed.read_bytes().decode(errors="replace"), c)):
        return
    fact = "none of your code was tested: c.call uses nothing of c.sources, c.headers or c.libs."
    hint = "Call the function that the firmware calls, and list its files under `c`."
    file = display_path(c.folder / c.config_name)
    raise FindingsError(
        Finding(Kind.COULD_NOT_CHECK, fact, hint, file=file, line=c.call.line, code="no-own-code")
    )


def _uses_code(c: CSide, adapter: _Adapter) -> bool:
    is_cxx = c.spec.language == "c++"
    call = c_syntax.parse(f"void gg_call(void) {{{adapter.call}}}".encode(), is_cxx)
    live = list(_live(call))
    called = {_callee(node) for node in live if node.type == "call_expression"}
    called -= set(_lambdas(live))
    users = "\n".join(adapter.users)
    called -= set(_TYPE_NAME.findall(users))  # a cast may look like a call
    macros = _MACRO_WITH_ARGUMENTS.findall(users)
    if adapter.includes_code or any(c.names(macro) for macro in macros):
        return True

    # The program links, so a function that the system does not declare is the user's.
    systems = set(c_text.IDENTIFIER.findall("\n".join(adapter.systems)))
    if any(name and name not in systems and not name.startswith("__") for name in called):
        return True
    if c.spec.headers and (_tests_a_library(c) or not (c.spec.sources or users.strip())):
        return bool(called)

    # What is left is a table, a class, or a function that shares its name with the system's.
    named = {text_of(node) for node in live if node.type.endswith("identifier")}
    code = c_syntax.DIRECTIVE.sub("", users).encode()
    sources = (c_syntax.CFile(join_path(c.folder, name)).root for name in c.spec.sources)
    if not named.isdisjoint(_code_names(c_syntax.parse(code, is_cxx))):
        return True
    return any(not called.isdisjoint(_defined_functions(root)) for root in sources)


def _tests_a_library(c: CSide) -> bool:
    return any(name.removeprefix("-l") != "m" for name in c.spec.libs)


def _split(preprocessed: str, c: CSide) -> _Adapter:
    adapter, ours = _Adapter(), []
    pieces = _LINE_MARKER.split(preprocessed)
    for file, flags, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if file == c.config_name or Path(file).name.startswith(("gg_", "golden_guard.h")):
            ours.append(text)
        elif "3" in flags.split() or file.startswith("<"):
            adapter.systems.append(text)
        elif "gg_prepare();" in "".join(ours) and "gg_judge(refused" not in "".join(ours):
            adapter.includes_code |= bool(c_syntax.DIRECTIVE.sub("", text).strip())
        else:
            adapter.users.append(text)
    call = _CALL.search(c_syntax.DIRECTIVE.sub("", "".join(ours)))
    adapter.call = call[1].rstrip().removesuffix("{") if call else ""
    return adapter


def _live(node: Node) -> Iterator[Node]:
    """Walk the tree, past what plainly never runs: `sizeof`, `(void)name` and `if (0)`."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        value = node.child_by_field_name("value")
        is_discarded = text_of(node, "type") == "void" and value and value.type == "identifier"
        if node.type == "sizeof_expression" or (node.type == "cast_expression" and is_discarded):
            continue
        yield node
        condition = "".join(text_of(node, "condition").split())
        if node.type in ("if_statement", "while_statement") and condition in _FALSE:
            waiting += filter(None, [node.child_by_field_name("alternative")])
        else:
            waiting += node.named_children


def _callee(call: Node) -> str:
    """Return the last name before the arguments, as in `dsp::run<4>(x)` or `filter.run(x)`."""
    function = call.child_by_field_name("function")
    nodes = walk(function, past=("template_argument_list", "argument_list")) if function else ()
    names = [text_of(node) for node in nodes if node.type in ("identifier", "field_identifier")]
    return names[-1] if names else ""


def _lambdas(live: list[Node]) -> Iterator[str]:
    """Yield the names of the functions that the call defines for itself."""
    for node in live:
        value = node.child_by_field_name("value")
        if node.type == "function_definition" or (value and value.type == "lambda_expression"):
            yield c_syntax.name_in(node.child_by_field_name("declarator"))


def _code_names(root: Node) -> Iterator[str]:
    """Yield the functions, tables and classes of a header, but not its types or lone numbers."""
    for node in walk(root, past=("compound_statement",)):
        if node.type == "function_declarator":
            yield c_syntax.name_in(node).rpartition("::")[2]
        elif node.type == "declaration":
            for declarator in node.children_by_field_name("declarator"):
                kinds = {part.type for part in c_syntax.declarators(declarator)}
                if kinds & {"array_declarator", "pointer_declarator"} or "{" in text_of(declarator):
                    yield c_syntax.name_in(declarator)
        elif node.type in _CLASSES and any(n.type == "function_declarator" for n in walk(node)):
            yield text_of(node, "name")


def _defined_functions(root: Node) -> Iterator[str]:
    for node in walk(root, past=("compound_statement",)):
        if node.type == "function_definition":
            yield c_syntax.name_in(node.child_by_field_name("declarator")).rpartition("::")[2]
