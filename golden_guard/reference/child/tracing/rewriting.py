"""Rewrites Python source so that the recorder hears of each expression, variable and store."""

from __future__ import annotations

import ast
import copy
from types import CodeType
from typing import Any, Iterator, NamedTuple

from ..rounding.rewriting import COMPILES

RECORDER = "_golden_guard_recorder"  # the built-in name by which rewritten code finds it

_COMPUTED = (
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.Call, ast.IfExp, ast.Subscript),
    *(ast.ListComp, ast.List),
)
# These describe an array, and do not depend on its values.
_DESCRIPTIONS = ("shape", "size", "ndim", "dtype")
_DESCRIBERS = ("len", "zeros_like", "ones_like", "empty_like", "isinstance")


class Site(NamedTuple):
    file: str
    line: int
    kind: str  # expression, statement, returned, parameter, variable, or item (of a loop)
    name: str  # of a variable; otherwise the expression
    is_selection: bool  # it is a subscript, which has only some of its operand's values


class Rewriter(ast.NodeTransformer):
    def __init__(self, source: str, path: str, sites: list[Site]) -> None:
        self._source, self._path, self._sites = source, path, sites
        self._lines = source.encode().splitlines()
        self._scopes: list[tuple[int, set[str]]] = []  # each function's number and variables

    def code(self) -> CodeType:
        tree = ast.fix_missing_locations(self.visit(ast.parse(self._source, self._path)))
        code: CodeType = compile(tree, self._path, "exec", dont_inherit=True)
        return code

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.expr):
            return node if type(node).__name__.startswith("MatchValue") else super().visit(node)
        is_literal = isinstance(getattr(node, "operand", None), ast.Constant)  # such as -1
        if is_literal or _is_description(node) or isinstance(node, ast.JoinedStr):
            return node
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return self.generic_visit(node)
        if isinstance(node, (ast.Name, ast.Attribute)):
            return self._call("use", node, self._key(node), self.generic_visit(node))
        if isinstance(node, _COMPUTED) and not _pauses(node):
            return self._recorded(node, "expression")[1]
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if any(COMPILES.search(ast.dump(decorator)) for decorator in node.decorator_list):
            return node
        parameters = [a for a in ast.walk(node.args) if isinstance(a, ast.arg)]
        own = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        names = (n for n in ast.walk(node) if isinstance(n, ast.Name))
        stored = {n.id for n in names if isinstance(n.ctx, ast.Store)}
        stored -= {x for n in ast.walk(node) if isinstance(n, ast.Global) for x in n.names}
        self._scopes.append(
            (self._site(node, "statement", ""), stored | {a.arg for a in parameters})
        )
        entry = [
            self._statement("receive", a, self._site(a, "parameter", a.arg), self._key(n), n)
            for a, n in ((a, ast.Name(a.arg, ast.Load())) for a in own)
        ]
        start = int(ast.get_docstring(node) is not None)
        body = ast.Module(node.body[start:], [])
        self.generic_visit(body)
        node.body[start:] = [*entry, *body.body]
        self._scopes.pop()
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        body = ast.Module(node.body, [])
        self.generic_visit(body)
        node.body = body.body
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if node.value and not _pauses(node.value):
            node.value = self._recorded(node.value, "returned")[1]
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        return self._assignment(node, node.targets)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self._assignment(node, [node.target]) if node.value else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        return self._assignment(node, [node.target], adds=True)

    def visit_Expr(self, node: ast.Expr) -> Any:
        """A call whose value is not used may change its object and its arguments in place."""
        call = node.value
        if not isinstance(call, ast.Call) or _pauses(call):
            return self.generic_visit(node)
        outs = [keyword.value for keyword in call.keywords if keyword.arg == "out"]
        owner = getattr(call.func, "value", None)
        is_append = getattr(call.func, "attr", "") in ("append", "extend", "insert")
        given = outs or ([owner] if is_append else [owner, *call.args])
        changed = [copy.deepcopy(n) for n in given if n and _is_variable(n)]
        site, node.value = self._recorded(call, "statement")
        return [node, *(self._statement("change", node, site, self._key(n)) for n in changed)]

    def visit_For(self, node: ast.For) -> ast.AST:
        iterable, node.iter = node.iter, ast.Constant(None)
        self.generic_visit(node)
        site, node.iter = self._recorded(iterable, "statement")
        node.body[:0] = self._stores(node.target, site, "item", adds=False)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        site, node.iter = self._recorded(node.iter, "expression")
        stores = [store.value for store in self._stores(node.target, site, "item", adds=False)]
        node.ifs = [*stores, *map(self.visit, node.ifs)]
        return node

    def _assignment(self, node: Any, targets: list[Any], adds: bool = False) -> Any:
        if _pauses(node.value):
            return node
        pairs = [(target, 0) for target in targets]
        parts = [node.value]
        if len(targets) == 1 and _are_parallel(targets[0], node.value):
            parts = node.value.elts
            pairs = [(target, n) for n, target in enumerate(targets[0].elts)]
        sites, parts[:] = zip(*[self._recorded(part, "statement") for part in parts])
        if len(parts) == 1:
            node.value = parts[0]
        stores = (self._stores(target, sites[n], "variable", adds) for target, n in pairs)
        return [node, *(store for each in stores for store in each)]

    def _stores(self, target: ast.expr, source: int, kind: str, adds: bool) -> Iterator[ast.Expr]:
        """Yield the statements that tell the recorder what has just been assigned."""
        if isinstance(target, (ast.Tuple, ast.List)):
            for element in target.elts:
                yield from self._stores(element, source, kind, adds)
            return
        base = target
        while isinstance(base, ast.Subscript):
            base = base.value
        if _is_variable(base):
            site = self._site(target, kind, self._text(base))
            is_part = base is not target
            if is_part and (not adds or any(isinstance(n, ast.Call) for n in ast.walk(target))):
                yield self._statement("store_part", target, site, source, self._key(base))
            else:
                value: Any = copy.deepcopy(target)
                value.ctx = ast.Load()
                key = self._key(base)
                yield self._statement("store", target, site, source, key, adds, is_part, value)

    def _recorded(self, node: ast.expr, kind: str) -> tuple[int, ast.expr]:
        site = self._site(node, kind, self._text(node))
        is_whole = isinstance(node, _COMPUTED) and not _is_description(node)
        inner = self.generic_visit(node) if is_whole else self.visit(node)
        return site, self._call("close", node, self._call("open", node, site), inner)

    def _key(self, node: Any) -> str:
        """Name a variable. Globals and attributes share their names, so that imports are followed."""
        if isinstance(node, ast.Attribute):
            return node.attr
        owners = (number for number, names in reversed(self._scopes) if node.id in names)
        return next((f"{number}:{node.id}" for number in owners), str(node.id))

    def _text(self, node: Any) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        return " ".join(b" ".join(lines)[node.col_offset :][:200].decode(errors="ignore").split())

    def _site(self, node: Any, kind: str, name: str) -> int:
        is_selection = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)
        self._sites.append(Site(self._path, node.lineno, kind, name, is_selection))
        return len(self._sites) - 1

    def _call(self, name: str, node: ast.AST, *arguments: Any) -> ast.expr:
        method = ast.Attribute(ast.Name(RECORDER, ast.Load()), name, ast.Load())
        given = [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments]
        return ast.copy_location(ast.Call(method, given, []), node)

    def _statement(self, name: str, node: ast.AST, *arguments: Any) -> ast.Expr:
        return ast.copy_location(ast.Expr(self._call(name, node, *arguments)), node)


def _is_variable(node: ast.expr) -> bool:
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name)


def _is_description(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", getattr(node.func, "attr", "")) in _DESCRIBERS
    return isinstance(node, ast.Attribute) and node.attr in _DESCRIPTIONS


def _pauses(node: ast.AST) -> bool:
    return any(isinstance(part, (ast.Yield, ast.YieldFrom, ast.Await)) for part in ast.walk(node))


def _are_parallel(target: ast.expr, value: ast.expr) -> bool:
    if not (isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)):
        return False
    has_star = any(isinstance(part, ast.Starred) for part in (*target.elts, *value.elts))
    return len(target.elts) == len(value.elts) > 1 and not has_star
