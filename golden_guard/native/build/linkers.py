"""What each system's linker must be told. The objects say which it is, as cc may cross-compile."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from pathlib import Path

from golden_guard.native.objects import coff, mach_o
from golden_guard.native.objects.model import Object, Strength
from golden_guard.native.toolchain import Toolchain
from golden_guard.support.frozen import frozen

STACK_BYTES = 2**23  # as on Linux and macOS. Windows would give an eighth of that.

_BITCODE, _APPLES_BITCODE = b"BC\xc0\xde", b"\xde\xc0\x17\x0b"  # of clang -flto
_NOWHERE = "__image_base__ + 0x40000000"  # near enough for a call, and far past the program's end


@frozen
class Linker:
    drop_unused: str
    flags: tuple[str, ...] = ()  # before the user's, which may overrule them
    suffix: str = ""
    built_in: tuple[str, ...] = ()  # libraries that it would not find, and does not need


GNU = Linker("-Wl,--gc-sections")
APPLE = Linker("-Wl,-dead_strip")
MINGW = Linker("-Wl,--gc-sections", (f"-Wl,--stack,{STACK_BYTES}",), ".exe")
MICROSOFT = Linker("-Wl,-opt:ref", (f"-Wl,-stack:{STACK_BYTES}",), ".exe", ("-lm", "-lstdc++"))


def for_object(path: Path, toolchain: Toolchain) -> Linker:
    with path.open("rb") as file:
        magic = file.read(4)
    if magic in (mach_o.MAGIC, _APPLES_BITCODE):
        return APPLE
    if magic.startswith(coff.MAGIC) or (magic == _BITCODE and "-windows-" in toolchain.banner):
        return MICROSOFT if "-windows-msvc" in toolchain.banner else MINGW
    return GNU


def script_for_mingw(paths: Sequence[Path]) -> str:
    """Return a script with which GNU ld for Windows links all that it would on Linux.

    It demands a symbol even for code that it drops, such as the drivers that the user's main()
    calls. It also overlooks a weak definition in another object. PROVIDE defines a symbol only if
    nothing else does.
    """
    contents = [data for data in map(Path.read_bytes, paths) if data.startswith(coff.MAGIC)]
    objects = [coff.read(data) for data in contents]
    used = {name for each in objects for names in each.references.values() for name in names}
    optional = {name for each in objects for name in each.optional}
    unreached = used - _reached(objects) - optional
    values = {name: _NOWHERE for name in unreached if isinstance(name, str)}
    values |= {name: f'"{own}"' for each in objects[::-1] for name, own in each.fallbacks.items()}
    prefix = coff.prefix(contents[0]) if contents else ""
    return "".join(f'PROVIDE("{prefix}{name}" = {values[name]});\n' for name in sorted(values))


def _reached(objects: Sequence[Object]) -> set[Hashable]:
    """Return the symbols that main() or a constructor leads to."""
    homes: dict[Hashable, tuple[int, int]] = {}
    for wanted in (Strength.STRONG, Strength.SHARED, Strength.WEAK):
        for number, each in enumerate(objects):
            for name, (strength, section) in each.defined.items():
                if strength is wanted:
                    homes.setdefault(name, (number, section))
    waiting: list[Hashable] = ["main"]
    waiting += [(n, section) for n, each in enumerate(objects) for section in each.at_start]
    reached: set[Hashable] = set()
    while waiting:
        if (place := waiting.pop()) in reached:
            continue
        reached.add(place)
        if isinstance(place, tuple):
            number, section = place
            used = objects[number].references.get(section, ())
            waiting += [each if isinstance(each, str) else (number, each) for each in used]
        elif place in homes:
            waiting.append(homes[place])
    return reached
