"""What the compiler is told, for `test` and for an exported Makefile alike.

Every command runs in the config's folder, so that paths in the user's flags hold.
"""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from golden_guard.config import real_build
from golden_guard.config.c_side import CSide
from golden_guard.config.real_build import FORCING_FLAGS, Machine
from golden_guard.csource.c_text import CXX_SUFFIXES, is_cxx
from golden_guard.native.harness import adapter, harness_files, mirror_code
from golden_guard.native.toolchain import Toolchain
from golden_guard.support.files import relative
from golden_guard.support.frozen import frozen
from golden_guard.support.tool_files import with_slashes

_SOURCE_SUFFIXES = (".c", ".s", ".S", *CXX_SUFFIXES)
_CXX_FLAG = re.compile(r"-std=\w+\+\+|-f(no-)?(rtti|threadsafe-statics|use-cxa-atexit|permissive)")
_LIBRARY = re.compile(r"-l.+|[^-].*\.(a|o|so|dylib|tbd|lib|obj|dll)")
_FOR_THE_LINKER = re.compile(rf"-(Wl,|L).+|[^-].*\.lds?|{_LIBRARY.pattern}")
_FOR_A_MAKEFILE = ("-MD", "-MMD", "-MP")  # the cache asks for the dependencies in its own way
_CHANGES_THE_LAYOUT = re.compile(r"-f(no-)?(short-enums|short-wchar|pack-struct)")
_TAKES_A_FILE = (*FORCING_FLAGS, "-T", "-Xlinker")

# Older compilers only warn of these, and the call would then run on misread memory.
_STRICT_CALL = (
    "-Werror=implicit-function-declaration",
    "-Werror=incompatible-pointer-types",
    "-Werror=int-conversion",
)
# With these the linker leaves out what the call never reaches, such as the user's main() and the
# drivers that it calls.
_SECTIONS = ("-ffunction-sections", "-fdata-sections")


@frozen
class CommandLines:
    c: CSide
    toolchain: Toolchain
    harness_folder: str
    parts: Sequence[str] = ()  # the harness's own sources
    part_flags: Sequence[str] = ()
    optimisation: str = "-O2"  # unless the user's flags say otherwise
    parts_optimisation: str = "-O2"

    @property
    def has_cxx(self) -> bool:
        return self.c.spec.language == "c++" or any(map(is_cxx, self.c.spec.sources))

    @property
    def compiler(self) -> list[str]:
        """The toolchain's command, less what the build overrules: gcc picks libraries by both."""
        overruled = tuple(flag.partition("=")[0] + "=" for flag in self._machine_flags)
        return [word for word in self.toolchain.command if not word.startswith(overruled)]

    @property
    def code_flags(self) -> list[str]:
        """The flags with which to ask the compiler how it treats the call."""
        built = self._in_this_compilers_words(_without_headers(self._call_flags))
        return [
            *(f for f in built if not _CXX_FLAG.match(f)),
            *self._machine_flags,
            *self.c.spec.flags,
        ]

    def units(self) -> Iterator[list[str]]:
        """Yield the arguments for each object file, the source last."""
        spec, build = self.c.spec, self.c.build
        for number, name in enumerate(spec.sources):
            *flags, source = self.source_unit(name, build.sources[number] if build else ())
            if any(mirror.source == number for mirror in self.c.mirrors):
                # Only from its own end can a source's macros and statics be read.
                flags += ["-include", source]
                source = self._path(mirror_code.wrapper(number))
            yield [*flags, source]
        yield self.adapter_unit()
        for name in self._flags_and_sources()[1]:  # a board's start-up, which calls the real main()
            yield self._user_unit(
                name, is_cxx(name), self._call_flags, ["-iquote", self.harness_folder]
            )
        # The user's flags may choose the ABI, so the harness needs them too. Not so their warnings.
        layout = [flag for flag in self._call_flags if _CHANGES_THE_LAYOUT.match(flag)]
        own = _without_headers(self._flags(False, self.parts_optimisation, layout))
        flags = [*own, *self.part_flags]
        for name in self.parts:
            yield [*flags, "-std=c99", "-w", "-xc", self._path(name)]

    def source_unit(self, name: str, built: Sequence[str]) -> list[str]:
        """Return the arguments for one of the user's sources. `built` are its flags by c.build."""
        cxx = is_cxx(name) or "c++" in real_build.values(built, "-x")
        # The name depends on this file alone, so the cache knows the file in any company.
        main = (
            f"-Dmain=gg_users_main_{zlib.crc32(os.fsencode(with_slashes(os.path.normpath(name))))}"
        )
        renaming = [main, *self._allowed_only_to_main(cxx)]
        return self._user_unit(with_slashes(os.path.join(".", name)), cxx, built, renaming)

    def adapter_unit(self) -> list[str]:
        cxx = self.c.spec.language == "c++"
        strict = () if cxx else _STRICT_CALL
        more = ["-Dmain=gg_users_main", *strict]
        return self._user_unit(self._path(adapter.FILE), cxx, self._call_flags, more)

    def link(self, objects: Sequence[str]) -> list[str]:
        flags, sources = self._all_flags, self._flags_and_sources()[1]
        return [
            *self._defaults(self.optimisation),
            *objects,
            *self.toolchain.link,
            *(self.c.build.link if self.c.build else ()),
            *(flag for flag in flags if flag not in sources),
            *map(library, self.c.spec.libs),
            "-lm",
        ]

    def without_libraries(self) -> CommandLines:
        """Return the same commands without the user's libraries and ready-made objects."""
        flags = [flag for flag in self.c.spec.flags if not _LIBRARY.fullmatch(flag)]
        spec = replace(self.c.spec, libs=[], flags=flags)
        return replace(self, c=replace(self.c, spec=spec))

    def _path(self, name: str) -> str:
        return with_slashes(os.path.join(self.harness_folder, name))

    @property
    def _call_flags(self) -> Sequence[str]:
        return self.c.build.call if self.c.build else ()

    @property
    def _machine_flags(self) -> Sequence[str]:
        """The build's flags for its processor, if this toolchain is for the same kind."""
        machine = self.c.build.machine if self.c.build else Machine()
        if machine.name:
            return machine.flags if machine.toolchain == self.toolchain.preset else ()
        return () if self.toolchain.run else machine.flags

    @property
    def _all_flags(self) -> list[str]:
        flags = (*self._machine_flags, *self.c.spec.flags, *self.toolchain.flags)
        return [flag for flag in flags if flag not in _FOR_A_MAKEFILE]

    def _defaults(self, level: str) -> list[str]:
        optimised = any(word.startswith("-O") for word in self.toolchain.command)
        # clang would warn of each linker flag while compiling, and -Werror would stop it.
        quiet = ["-Qunused-arguments"] if "clang" in self.toolchain.compiler else []
        return quiet if optimised else [level, *quiet]

    def _flags_and_sources(self) -> tuple[list[str], list[str]]:
        """Return the flags for compiling, and the sources that stand among them."""
        flags, sources = [], []
        for before, flag in zip(["", *self._all_flags], self._all_flags, strict=False):
            if before in _TAKES_A_FILE:
                flags.append(flag)
            elif flag.endswith(_SOURCE_SUFFIXES) and not flag.startswith("-"):
                sources.append(flag)
            elif not _FOR_THE_LINKER.fullmatch(flag):
                flags.append(flag)
        return flags, sources

    def _flags(self, cxx: bool, level: str, built: Sequence[str]) -> list[str]:
        def suits(flag: str) -> bool:
            return cxx if _CXX_FLAG.match(flag) else not (cxx and flag.startswith("-std="))

        bare = ["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"]
        if self.toolchain.is_the_emulated_avr:
            bare.append("-std=gnu++11")  # as in Arduino's builds. avr-gcc 5 starts from C++98.
        return [
            *self._defaults(level),
            *_SECTIONS,
            *(bare if cxx and self.toolchain.board else ()),
            *filter(suits, self._in_this_compilers_words(built)),
            *filter(suits, self._flags_and_sources()[0]),
        ]

    def _in_this_compilers_words(self, built: Sequence[str]) -> Iterator[str]:
        for flag in built:
            if flag == "-fsingle-precision-constant" and "clang" in self.toolchain.compiler:
                yield from ("-Xclang", "-cl-single-precision-constant")  # It would ignore gcc's.
            elif not (flag.startswith("-m") and self.toolchain.run):
                yield flag

    def _allowed_only_to_main(self, cxx: bool) -> list[str]:
        """Under another name, main() would need a prototype and a return."""
        warnings = ["return-type", "missing-declarations"]
        if not cxx or "clang" in self.toolchain.compiler:
            warnings.append("missing-prototypes")
        fatal = any(flag.startswith("-Werror") for flag in self._all_flags)
        return [f"-Wno-error={warning}" for warning in warnings if fatal]

    def _without(self) -> list[str]:
        """The empty headers come first, so that they hide an SDK that is here but cannot build."""
        if not self.c.spec.without:
            return []
        folder = self._path(harness_files.WITHOUT)
        return [
            *("-iquote", folder, f"-I{folder}", "-DGG_WITHOUT"),
            *(() if self.c.spec.stubs else ("-DGG_NO_CLOCK",)),
            *("-include", f"{folder}/{harness_files.FORCED}"),
        ]

    def _user_unit(
        self, source: str, cxx: bool, built: Sequence[str], more: Sequence[str]
    ) -> list[str]:
        c, hides = self.c, harness_files.hides_the_c_library(self.c)
        # With a build, a folder of ours could hide the header that the firmware gets.
        quoted = [] if c.build else [relative(path, c.folder) for path in c.quote_folders]
        if hides:
            quoted += [*real_build.values(built, "-iquote"), *real_build.values(built, "-I")]
            quoted += c.spec.include
        include = [f"-I{name}" for name in c.spec.include]
        has_stubs = c.spec.stubs or c.spec.without
        return [
            *self._without(),
            *(part for name in quoted for part in ("-iquote", name)),
            *([f"-I{self._path(harness_files.LIBC_FIRST)}"] if hides else ()),
            *(() if c.build else include),
            *(["-idirafter", self._path(harness_files.STUBS)] if has_stubs else ()),
            *(f"-D{define}" for define in c.spec.defines),
            *self._flags(cxx, self.optimisation, built),
            *(include if c.build else ()),
            *more,
            *(["-include", "Arduino.h"] if source.endswith(".ino") else ()),
            *_language(source, cxx),
            source,
        ]


def _language(name: str, cxx: bool) -> list[str]:
    if cxx:
        return ["-xc++"]
    return ["-xc"] if name.endswith(".c") else []


def _without_headers(flags: Sequence[str]) -> list[str]:
    return [
        flag
        for before, flag in zip(["", *flags], flags, strict=False)
        if before not in FORCING_FLAGS and not flag.startswith(FORCING_FLAGS)
    ]


def library(name: str) -> str:
    return name if re.search(r"^-|[/\\]", name) or _LIBRARY.fullmatch(name) else f"-l{name}"
