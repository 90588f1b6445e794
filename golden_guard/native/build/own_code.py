"""Whether c.call uses any of the user's code. A call that does the sum itself tests none of it.

The compiler is asked, since it alone knows what a template, an overload or an `#if` comes to. It
turns the adapter into assembly, with nothing inlined and with the source file of each instruction.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from golden_guard.config.c_side import CSide
from golden_guard.csource import c_text
from golden_guard.native.build import user_files
from golden_guard.native.objects import mach_o
from golden_guard.support import tool_files
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import display_path
from golden_guard.support.findings import Finding, Kind

_WITH_SOURCE_FILES = ("-fno-lto", "-gdwarf-4", "-g1", "-w")
# The second is for headers that compile only when optimised, as inline assembly often does.
PLAIN_BUILDS = (("-O0", *_WITH_SOURCE_FILES), ("-fno-inline", *_WITH_SOURCE_FILES))

_LABEL = re.compile(r"([A-Za-z_][\w.$]*):")
_FILE = re.compile(r'\s*\.file\s+(\d+)\s+(?:"(.*?)"\s+)?"(.*?)"')
_LOCATION = re.compile(r"\s*\.loc\s+(\d+)")
_SIZE = re.compile(r"\s*\.size\s+([\w.$]+),\s*(\d+)")
_NUMBER = re.compile(r"\s*\.(byte|short|value|word|long|quad|xword)\s")
_WIDTHS = {"byte": 1, "short": 2, "value": 2, "word": 2, "long": 4, "quad": 8, "xword": 8}
_MANY_BYTES = re.compile(r"\s*\.(ascii|asciz|string|space|zero|fill)\s")
_THROUGH_A_POINTER = re.compile(r"\.refptr\.|\b__imp_")  # as Windows reaches what may be in a DLL
_ALIAS = re.compile(r"\s*\.(?:thumb_)?set\s+([A-Za-z_][\w.$]*),\s*([\w.$]+)")  # as of a constructor
_OPERANDS = re.compile(r"\s+(?:[a-z][\w.]*|\.word|\.long|\.quad|\.xword)\s(.*)")
_SYMBOL = re.compile(r"(?<![\w.%])[A-Za-z_][\w.$]*")
_NOT_THE_USERS = re.compile(
    r"(^|/)gg_(adapter\.c|harness\.h)$|/stubs/(Arduino|esp_\w+)\.h$|/c\+\+/|/lib/(gcc|clang|llvm)"
    r"|/gg_without/"
    # The C libraries of Windows and macOS have inline functions.
    r"|(?i:(mingw\w*|ucrt\w*|clang\w*|sdk/usr)/include|/ucrt)/(\w+/)?_?(math|std\w+|string|ctype)\.h$"
)
_THE_COMPILERS = re.compile(r"__(?!Z)|_?_Z(T|\D*(St|\d+__))")  # reserved names, also mangled
_SECTION = re.compile(rb"\.(?:text|rodata|rdata|data|bss)[.$]([\w$]+)\0")
_UNDEFINED = re.compile(r'undefined (?:reference to|symbol:) (.*)|"(.*)", referenced from')
_LARGEST_NUMBER = 8  # bytes. Anything larger is a table, and not a lone constant.


@dataclass
class _Symbol:
    """A function or a variable that the adapter or one of its headers defines."""

    refers_to: set[str] = field(default_factory=set)
    source_files: set[str] = field(default_factory=set)  # a variable has none
    size: int | None = None
    listed_bytes: int = 0  # of its numbers. Only the assembly for ELF states a size.


def require_use(
    c: CSide, assembly: Path, objects: Iterable[Path], link_alone: Callable[[], str]
) -> None:
    """Raise unless the call reaches code in the user's headers, sources or libraries.

    `objects` were compiled from the sources. `link_alone` tries the link without those and
    without the libraries, and returns its errors.
    """
    symbols = _symbols(tool_files.decoded(assembly.read_bytes()))
    reached = _reached_from_the_call(symbols)
    elsewhere = reached - symbols.keys()
    if (
        any(_is_the_users(name, symbols[name], c) for name in reached & symbols.keys())
        or _defines_any(objects, elsewhere)
        or _tests_macros_or_the_system(c)
        or _lacks_any(link_alone(), elsewhere)
    ):
        return
    fact = (
        "none of your code was tested:"
        " `c.call` uses nothing of `c.sources`, `c.headers` or `c.libs`."
    )
    hint = (
        "Call the function that the firmware calls, and list its files under `c`."
        " To test a macro alone, list no sources."
    )
    file = display_path(c.folder / c.config_name)
    raise FindingsError(
        Finding(Kind.COULD_NOT_CHECK, fact, hint, file=file, line=c.call.line, code="no-own-code")
    )


def functions(assembly: str, c: CSide) -> list[str]:
    """Return the symbols of the user's functions that this assembly defines."""
    defined = ((name, s) for name, s in _symbols(assembly).items() if s.source_files)
    return [name for name, symbol in defined if _is_the_users(name, symbol, c)]


def _symbols(assembly: str) -> dict[str, _Symbol]:
    symbols: dict[str, _Symbol] = {}
    files: dict[str, str] = {}
    sizes: dict[str, int] = {}
    current = _Symbol()
    # Where every symbol starts with an underscore, as on macOS, other labels are the compiler's.
    prefix = "_" if re.search(r"^L(FB|func_begin)\d+:", assembly, re.M) else ""
    for line in assembly.splitlines():
        if number := _NUMBER.match(line):
            current.listed_bytes += _WIDTHS[number[1]]
        elif _MANY_BYTES.match(line):
            current.listed_bytes += _LARGEST_NUMBER + 1
        if (label := _LABEL.match(line)) and line.startswith(prefix):
            current = symbols.setdefault(label[1], _Symbol())
        elif file := _FILE.match(line):
            files[file[1]] = f"{file[2] or ''}/{file[3]}".replace("\\\\", "/")
        elif location := _LOCATION.match(line):
            current.source_files.add(files.get(location[1], ""))
        elif alias := _ALIAS.match(line):
            symbols[alias[1]] = _Symbol(refers_to={alias[2]}, size=0)
        elif size := _SIZE.match(line):
            sizes[size[1]] = int(size[2])
        elif re.match(r"\s*\.section\s+(\W*debug|__DWARF|\S*\.refptr\.)", line):
            current = _Symbol()  # which names other symbols, and belongs to none
        elif operands := _OPERANDS.match(line):
            current.refers_to.update(_SYMBOL.findall(_THROUGH_A_POINTER.sub("", operands[1])))
    for name, symbol in symbols.items():
        if name in sizes or symbol.size is None:
            symbol.size = sizes.get(name, symbol.listed_bytes or None)
    return symbols


def _reached_from_the_call(symbols: dict[str, _Symbol]) -> set[str]:
    waiting = [name for name in symbols if name in ("gg_call", "_gg_call")]
    reached = set(waiting)
    while waiting:
        symbol = symbols.get(waiting.pop(), _Symbol())
        waiting += symbol.refers_to - reached
        reached |= symbol.refers_to
    return reached


def _is_the_users(name: str, symbol: _Symbol, c: CSide) -> bool:
    if symbol.source_files:
        in_headers = (f for f in symbol.source_files if not f.endswith(f"/{c.config_name}"))
        return not all(map(_NOT_THE_USERS.search, in_headers))
    # A compiler gives a static variable of the call's own a dot, or the name of the function.
    is_ours = "gg_" in name or "." in name
    is_a_table = symbol.size is None or symbol.size > _LARGEST_NUMBER
    return is_a_table and not is_ours and not _THE_COMPILERS.match(name)


def _defines_any(objects: Iterable[Path], names: set[str]) -> bool:
    """Return whether the user's objects define one of these, which spares most runs a link."""
    for data in map(Path.read_bytes, objects):
        if data.startswith(mach_o.MAGIC):
            defined = {f"_{name}" for name in mach_o.read(data).defined}
        else:  # Each function and variable has a section that is named after it.
            defined = set(map(tool_files.decoded, _SECTION.findall(data)))
        if not names.isdisjoint(defined):
            return True
    return False


def _lacks_any(errors: str, names: set[str]) -> bool:
    """Return whether a link failed for want of one of these, and not only of a mirror's reader."""
    lacking = " ".join(map("".join, _UNDEFINED.findall(errors)))
    if not lacking:
        return bool(errors)  # in words that we do not know
    # The linker spells a C++ name out. Mangled, each of its words follows that word's length.
    return any(
        name in (word, f"_{word}") or ("_Z" in name and f"{len(word)}{word}" in name)
        for word in set(c_text.IDENTIFIER.findall(lacking))
        for name in names
    )


def _tests_macros_or_the_system(c: CSide) -> bool:
    """Return whether a twin with no sources calls one of its macros, or has only system headers."""
    if c.spec.sources or not c.spec.headers:
        return False
    tokens = c_text.tokens(re.sub(r"\(([^()]+)\)", _unless_only_numbers, c.call.text))
    called = {name for name, following in pairwise(tokens) if following == "("}
    if all(name.startswith("<") for name in c.spec.headers):
        return any(map(c_text.is_name, called))
    files, _ = user_files.gather(c)
    macros = re.findall(rb"#\s*define\s+(\w+)\(", b"\n".join(files.values()))
    return not called.isdisjoint(map(tool_files.decoded, macros))


def _unless_only_numbers(arguments: re.Match[str]) -> str:
    """A macro of numbers alone is a constant, so its brackets are dropped."""
    has_a_name = re.search(r"(?<![\w.])[A-Za-z_]", arguments[1])
    return " " if re.search(r"\d", arguments[1]) and not has_a_name else arguments[0]
