"""Rewrites Python source so that each operator, comparison and call goes through the hooks."""

from __future__ import annotations
import __future__

import ast
import copy
import functools
import linecache
import re
from types import CodeType, FunctionType
from typing import Any, Iterator, NamedTuple

HOOKS = "_golden_guard_hooks"  # the built-in name by which rewritten code finds them

_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.FloorDiv: "floordiv",
}
_COMPARISONS = {
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
    ast.NotEq: "ne",
}
# What such a decorator compiles cannot call the hooks.
COMPILES = re.compile(r"jit|vectorize|stencil|cfunc|attr='(script|function|compile)'")


class Site(NamedTuple):
    file: str
    line: int
    is_own: bool  # it is in the project, and not in a library


sites: list[Site] = []  # by the number that the rewritten code passes


@functools.lru_cache(maxsize=None)
def module_code(source: bytes, path: str) -> CodeType:
    """Return the code of one of the project's modules, rewritten."""
    return _compiled(ast.parse(source, path).body, path, is_own=True, flags=0)


def library_function(function: FunctionType) -> FunctionType | None:
    """Return a rewritten copy of a library's function, or None if it has no source."""
    code = _library_code(function.__code__, function.__code__.co_filename)
    if code is None:
        return None
    twin = FunctionType(
        code, function.__globals__, function.__name__, function.__defaults__, function.__closure__
    )
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


@functools.lru_cache(maxsize=None)
def _library_code(code: CodeType, path: str) -> CodeType | None:
    before = (s for s in _statements(path) if code.co_firstlineno <= (s.end_lineno or 0))
    statement = next(before, None)
    if statement is None:
        return None
    flags = code.co_flags & __future__.annotations.compiler_flag
    for found in _nested(_compiled_statement(statement, path, flags)):
        if _identity(found) == _identity(code):
            return found
    return None


@functools.lru_cache(maxsize=None)
def _statements(path: str) -> list[ast.stmt]:
    return ast.parse("".join(linecache.getlines(path)), path).body


@functools.lru_cache(maxsize=None)
def _compiled_statement(statement: ast.stmt, path: str, flags: int) -> CodeType:
    return _compiled([statement], path, is_own=False, flags=flags)


def _compiled(body: list[ast.stmt], path: str, is_own: bool, flags: int) -> CodeType:
    tree = _Rewriter(path, is_own).visit(ast.Module(body, []))
    code: CodeType = compile(ast.fix_missing_locations(tree), path, "exec", flags, True)
    return code


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _identity(code: CodeType) -> tuple[Any, ...]:
    return code.co_name, code.co_firstlineno, code.co_freevars, code.co_varnames[: code.co_argcount]


class _Rewriter(ast.NodeTransformer):
    def __init__(self, path: str, is_own: bool) -> None:
        self._path, self._is_own = path, is_own

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if any(COMPILES.search(ast.dump(decorator)) for decorator in node.decorator_list):
            return node
        node.body = [self.visit(statement) for statement in node.body]
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_MatchValue(self, node: ast.AST) -> ast.AST:
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if type(node.op) not in _OPERATORS:
            return node
        name = ast.Constant(_OPERATORS[type(node.op)])
        return self._hook("operate", node, name, node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        target = node.target
        if type(node.op) not in _OPERATORS or getattr(target, "attr", "").startswith("__"):
            return node
        name, rewritten = ast.Constant(_OPERATORS[type(node.op)]), ast.AST()
        if isinstance(target, ast.Name):
            old = ast.Name(target.id, ast.Load())
            rewritten = ast.Assign([target], self._hook("update", node, name, old, node.value))
        elif isinstance(target, ast.Attribute):
            place = target.value, ast.Constant(target.attr)
            rewritten = ast.Expr(self._hook("update_attribute", node, name, *place, node.value))
        else:
            key = ast.Subscript(self._member("key"), target.slice, ast.Load())
            call = self._hook("update_item", node, name, target.value, key, node.value)
            rewritten = ast.Expr(call)
        return ast.copy_location(rewritten, node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """A chain is taken apart only if its inner operands can safely be evaluated twice."""
        inner = (part for operand in node.comparators[:-1] for part in ast.walk(operand))
        has_effects = any(isinstance(part, (ast.Call, ast.NamedExpr)) for part in inner)
        if has_effects or any(type(op) not in _COMPARISONS for op in node.ops):
            return self.generic_visit(node)
        operands, tests = [node.left, *node.comparators], []
        for op, *pair in zip(node.ops, operands, operands[1:]):
            left, right = (self.visit(copy.deepcopy(operand)) for operand in pair)
            name = ast.Constant(_COMPARISONS[type(op)])
            tests.append(self._hook("compare", node, name, left, right))
        return (
            tests[0] if len(tests) == 1 else ast.copy_location(ast.BoolOp(ast.And(), tests), node)
        )

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """The call stays in its own frame, which super() and locals() depend on."""
        self.generic_visit(node)
        node.func = self._hook("callee", node, node.func)
        return node

    def _hook(self, name: str, node: Any, *arguments: ast.expr) -> ast.expr:
        sites.append(Site(self._path, node.lineno, self._is_own))
        call = ast.Call(self._member(name), [ast.Constant(len(sites) - 1), *arguments], [])
        return ast.copy_location(call, node)

    def _member(self, name: str) -> ast.expr:
        return ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())
