"""Loads a whole twin. A broken part stops only what depends on it, so all errors come at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from golden_guard.config import (
    contract,
    contract_files,
    ports,
    properties,
    property_resolver,
    todo_marks,
    whole_config,
)
from golden_guard.config.c_side import CSide, headers_found
from golden_guard.config.contract import Constants
from golden_guard.config.layout import Layout, is_by_product
from golden_guard.config.schema import Config, ReferenceSpec
from golden_guard.config.validation import validate
from golden_guard.model.interface import Interface
from golden_guard.model.scene import Scene
from golden_guard.reference.function import Reference
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.session import Session, Target
from golden_guard.reference.used_files import UsedFiles
from golden_guard.scenes import data_spec, scene_list
from golden_guard.scenes.data_spec import DataEntry
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.templates import SceneContext
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import Version, join_path
from golden_guard.support.findings import Finding
from golden_guard.support.frozen import frozen


@frozen
class Twin:
    layout: Layout
    constants: Constants
    interface: Interface
    scenes: tuple[Scene, ...]
    reference: Reference | None
    session: Session
    named_sources: frozenset[Path]
    recordings: Mapping[Path, Version]  # when they were opened, for a scene or for `data`
    files: frozenset[str]  # that the config names, and that must exist for it to be valid
    defaults: Mapping[str, InputSource]
    config: Config
    data: tuple[DataEntry, ...]
    globs: frozenset[str]  # in the scenes
    left_out: tuple[str, ...]  # a note on each scene that its cap has cut short

    def used_files(self) -> UsedFiles:
        """Return every file that the vectors are made from. Ask once the reference has run."""
        layout, root = self.layout, self.layout.root
        # The config is among them if it holds the call, and it has a digest of its own.
        imported = self.session.imported().keys() - {layout.config.path.resolve()}
        sources = layout.dependencies(imported) | self.named_sources
        opened = [
            path
            for path in self.session.opened()
            if path.is_relative_to(root) and not is_by_product(path, root)
        ]
        present = [path for path in opened if path.is_file()]
        # A file that was looked for in vain, or a folder that was listed, may yet gain a file.
        awaits_files = len(present) < len(opened)
        return UsedFiles(
            sources=sources,
            opened=layout.dependencies(present) - sources,
            ignored=layout.ignored_among([*imported, *self.named_sources]),
            ignored_data=layout.ignored_among(present),
            unseen_reads=self.session.unseen_reads() or ("data" if awaits_files else None),
            globs=self.globs,
        )

    @property
    def remarks(self) -> tuple[str, ...]:
        """The notes on what the scenes leave out, and on what the reference has printed."""
        return (*self.left_out, *(self.reference.notes() if self.reference else ()))

    def notes(self) -> tuple[str, ...]:
        return (*self.remarks, *self.session.interpreter.undo_writes())


@contextmanager
def open_twin(layout: Layout) -> Iterator[Twin]:
    with closing(Interpreter(layout.folder, layout.root, layout.python)) as interpreter:
        yield load_twin(layout, interpreter)


def load_twin(layout: Layout, interpreter: Interpreter) -> Twin:
    return _Loader(layout, Session(interpreter, layout.reference_seconds)).twin()


def _load_constants(layout: Layout, session: Session) -> Constants | None:
    """Return the contract's constants, or None if its file is missing, which validation reports."""
    path = layout.contract
    if path is None:
        return {} if layout.config.get("contract") is None else None
    if not path.is_file():
        return None
    if path.suffix == ".py":
        found = session.constants(Target(path, "", layout.config.place("contract")))
        document = contract.from_module(path, found)
    else:
        document = contract.read_data(path)
    constants = contract.constants_of(document)
    if layout.contract_header:
        contract_files.refuse_clashes(document)
    return constants


class _Loader:
    def __init__(self, layout: Layout, session: Session) -> None:
        self.layout, self.config, self.session = layout, layout.config, session
        self.problems = Problems()
        self.named = {layout.contract} if layout.contract else set()
        constants = None
        with self.problems.collect():
            constants = _load_constants(layout, session)
        if constants is not None and layout.contract_module:
            session.overlay(layout.contract_module, contract_files.python_module(constants))
        self.context = whole_config.context_for(layout, constants)

    def twin(self) -> Twin:
        config = reference = None
        marks = list(todo_marks.marks(self.config))
        if marks and todo_marks.MARK not in (self.context.constants or ()):
            raise FindingsError(*marks)
        with self.problems.collect():
            config = validate(Config, self.config, (), self.context)
            property_resolver.resolved(config, self.config)
        self.problems.add(*whole_config.reference_faults(self.config))
        if "c" in self.context.valid:
            with self.problems.collect():
                CSide.of(self.context.valid["c"].settings(), self.layout, {})
        # Code that imports a broken contract would only repeat the contract's errors.
        may_run = self.context.constants is not None and self._is_valid("python")
        scene_context = self._scene_context() if may_run else None
        if scene_context and self.context.valid.get("reference"):
            with self.problems.collect():
                reference = self._reference(
                    self.context.valid["reference"], scene_context.interface
                )
        scenes, files = scene_list.load(
            self.config, self.context, scene_context, self.session, self.problems
        )
        self.named |= files | self.context.recordings.keys()
        # What `data` reads is no source of the vectors, so it is not among the named files.
        with self.problems.collect():
            data = data_spec.entries(self.config, self.context, scene_context)
        self.problems.add(*self._overlaps(), *self._unused_globs())
        if self.problems:
            raise FindingsError(*sorted(self.problems, key=self._reading_order))
        assert config
        assert scene_context
        return Twin(
            layout=self.layout,
            constants=self.context.constants or {},
            interface=scene_context.interface,
            scenes=tuple(scenes),
            reference=reference,
            session=self.session,
            named_sources=frozenset(self.named),
            recordings=self.context.recordings,
            files=frozenset(
                [*self.context.files, *headers_found(config.c.settings(), self.layout)]
            ),
            defaults=scene_context.defaults,
            config=config,
            data=tuple(data),
            globs=frozenset(scene_context.globs),
            left_out=tuple(scene_context.notes),
        )

    def _reading_order(self, finding: Finding) -> tuple[bool, str, int]:
        return finding.file != self.config.place().file, finding.file or "", finding.line or 0

    def _is_valid(self, key: str) -> bool:
        return key in self.context.valid or key not in self.config.data

    def _scene_context(self) -> SceneContext | None:
        valid = self.context.valid
        if "inputs" not in valid or not self._is_valid("sizes"):
            return None
        names, classes = self._output_lists("names"), self._output_lists("classes")
        interface = ports.interface_of(valid, names, self.context.has_reference, classes)
        constants = self.context.constants or {}
        self.problems.add(*ports.disagreements(interface, self.config, constants))
        defaults = {}
        specs = valid["inputs"]
        wanted = [port for port in interface.inputs if specs[port.name].default is not None]
        for port in wanted:
            with self.problems.collect():
                at = ("inputs", port.name, "default")
                source = InputSource.read(self.config, at, self.context, port)
                source.build(port, {**interface.typical, **source.pins(port, {})}, in_range=True)
                defaults[port.name] = source
        generated = frozenset(self.layout.generated.values())
        return (
            SceneContext(interface, defaults, generated) if len(defaults) == len(wanted) else None
        )

    def _output_lists(self, key: str) -> dict[str, list[str]]:
        """Return each output's `names` or `classes`, asking the user's Python if need be."""
        names = {}
        for output, spec in self.context.valid.get("outputs", {}).items():
            if isinstance(given := getattr(spec, key), list):
                names[output] = given
            elif isinstance(given, str):
                with self.problems.collect():
                    target = self._target(given, "outputs", output, key)
                    names[output] = self.session.names(target)
        return names

    def _reference(self, spec: str | ReferenceSpec, interface: Interface) -> Reference:
        if isinstance(spec, str):
            target = self._target(spec, "reference")
            input_axes = {axis for port in interface.inputs for axis in port.shape}
            sizes = [name for name in interface.typical if name not in input_axes]
        else:
            target, sizes = self._call(spec, interface), list(interface.typical)
        keywords = self.session.sizes_taken(target, len(interface.inputs), sizes)
        return Reference(target, self.session, self.config, interface, tuple(keywords))

    def _call(self, spec: ReferenceSpec, interface: Interface) -> Target:
        at, constants = ("reference", "call"), self.context.constants or {}
        line = properties.call_at(self.config, *at).line
        call = {
            "path": str(self.config.path),
            "source": "\n" * (line - 1) + dedent(spec.call),
            "inputs": [port.name for port in interface.inputs],
            "outputs": [port.name for port in interface.outputs],
            "constants": {name: value for name, value in constants.items() if name in spec.call},
        }
        return replace(self._target(f"{spec.module}:reference.call", *at), call=call)

    def _target(self, text: str, *location: str) -> Target:
        module, _, name = text.rpartition(":")
        place = self.config.place(*location)
        if not module.endswith(".py"):
            return Target(module, name, place)
        path = join_path(self.layout.folder, module)
        if path != self.layout.contract_module:
            self.named.add(path)
        return Target(path, name, place)

    def _overlaps(self) -> Iterator[Finding]:
        taken = dict.fromkeys({*self.named, self.config.path}, "one of the twin's own sources")
        for key, path in self.layout.generated.items():
            if path in taken:
                fact = f"`update` would write {path.name}, which is also {taken[path]}."
                place = self.config.place(*key)
                yield place.finding(fact, "Choose another name.", code="file-overlaps")
            taken[path] = ".".join(key)

    def _unused_globs(self) -> Iterator[Finding]:
        for number, pattern in enumerate(self.context.valid.get("watch", ())):
            if not pattern.startswith("!") and not self.layout.matching(pattern):
                fact, hint = f"{pattern} matches no file.", "Fix it, or remove it."
                yield self.config.place("watch", number).finding(fact, hint, code="pattern-unused")
