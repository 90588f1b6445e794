"""Whether Python does more than compute, judged without running it."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from golden_guard.init.python_functions import parsed

_EFFECT = re.compile(
    r"open|input|exit|system|popen|fit\w*|train\w*|backward|show|plot|imread|imwrite|read\w*"
    r"|write\w*|load\w*|save\w*|dump|to_?(csv|file|pickle)|fromfile|genfromtxt|memmap|parse_args"
    r"|sleep|connect|send\w*|recv\w*|urlopen|download\w*|unlink|rmtree|mkdir|makedirs|Serial"
)
_OUTWARD = {"subprocess", "socket", "serial", "shutil", "requests", "urllib", "os", "plt", "sd"}
# Libraries whose import touches nothing. Any other may open a device, as sounddevice does.
_QUIET = re.compile(
    r"numpy|scipy|pandas|librosa|numba|pywt|sklearn|skimage|matplotlib|soundfile|PIL|cv2|joblib"
    r"|yaml|tqdm|pytest|python_speech_features|typing_extensions"
)
_COMPUTING = re.compile(
    r"(numpy|math|cmath|scipy\.(signal|fft|fftpack|special|linalg)|librosa\.filters|os\.path|re"
    r"|collections|typing|dataclasses|enum|functools|itertools|fractions|numba)\..+"
    r"|pathlib\.Path|logging\.getLogger|sys\.path\.\w+|warnings\.\w+|matplotlib\.use"
    r"|abs|all|any|bool|bytes|complex|dict|divmod|enumerate|float|frozenset|int|isinstance|len"
    r"|list|map|max|min|pow|print|range|reversed|round|set|sorted|str|sum|tuple|zip"
)
_METHODS = {name for kind in (np.ndarray, list, dict, str) for name in dir(kind)} | {"resolve"}


def has_any(function: ast.AST) -> bool:
    """Tell whether a function plainly reads, writes, plots or trains."""
    names = (ast.unparse(node.func) for node in ast.walk(function) if isinstance(node, ast.Call))
    return any(
        _EFFECT.fullmatch(name.rpartition(".")[2])
        or (name.partition(".")[0] in _OUTWARD and not name.startswith("os.path."))
        for name in names
    )


def is_safe_to_import(path: Path, project: Sequence[Path]) -> bool:
    """Tell whether all that runs when the file is imported is known to only compute."""
    files = [path]
    for file in files:
        module = parsed(file)
        running = list(_run_at_import(module))
        for name in (name for node in running for name in _imported(node)):
            own = _files_of(name, project)
            if not (own or name.endswith("?") or _is_quiet(name.partition(".")[0])):
                return False
            files += [each for each in own if each not in files]
        files += [p for p in project if p == file.with_name("__init__.py") and p not in files]
        if not _only_computes(running, module):
            return False
    return True


def _is_quiet(library: str) -> bool:
    return library in sys.stdlib_module_names or bool(_QUIET.fullmatch(library))


def _run_at_import(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        children = [node.args, *node.decorator_list]
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
        children = list(node.orelse)
    for child in children:
        yield from _run_at_import(child)


def _imported(node: ast.AST) -> Iterator[str]:
    """Yield the modules that a statement imports. One that ends in ? may be a name in a module."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from filter(None, [node.module])
        yield from (f"{node.module or ''}.{alias.name}?".lstrip(".") for alias in node.names)


def _files_of(module: str, project: Sequence[Path]) -> list[Path]:
    name = module.removesuffix("?").replace(".", "/")
    return [p for p in project if p.as_posix().endswith((f"/{name}.py", f"/{name}/__init__.py"))]


def _only_computes(running: list[ast.AST], module: ast.Module) -> bool:
    own = {n.name: n for n in module.body if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    aliases = _aliases(module)
    if any(isinstance(node, ast.While) for node in running):
        return False
    nodes, followed = list(running), set[str]()
    for name in (ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)):
        first, dot, rest = name.partition(".")
        last = name.rpartition(".")[2]
        if name in own:
            nodes += ast.walk(own[name]) if name not in followed else ()
            followed.add(name)
            continue
        is_of_a_value = dot and first not in aliases and last in _METHODS
        is_known = is_of_a_value or _COMPUTING.fullmatch(aliases.get(first, first) + dot + rest)
        if _EFFECT.fullmatch(last) or not is_known:
            return False
    return True


def _aliases(module: ast.Module) -> dict[str, str]:
    """Return the full name of each name that the module imports."""
    found: dict[str, str] = {}
    for node in ast.walk(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            found |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
    return found
