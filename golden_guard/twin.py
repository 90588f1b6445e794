"""Loads a whole twin. A broken part stops only what depends on it, so all errors come at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from golden_guard.config import contract, contract_files, mirrors, ports, properties, todo_marks
from golden_guard.config.c_side import CSide
from golden_guard.config.contract import Constants
from golden_guard.config.layout import Layout, is_by_product
from golden_guard.config.properties import Property
from golden_guard.config.schema import Config, OutputSpec
from golden_guard.config.validation import ValidationContext, validate
from golden_guard.model.interface import Interface, Output
from golden_guard.model.scene import Scene
from golden_guard.reference.function import Reference
from golden_guard.reference.launch import Interpreter
from golden_guard.reference.session import Session, Target
from golden_guard.reference.used_files import UsedFiles
from golden_guard.scenes import scene_list
from golden_guard.scenes.input_source import InputSource
from golden_guard.scenes.templates import SceneContext
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.files import join_path
from golden_guard.support.findings import Finding
from golden_guard.support.yaml_document import Document


@dataclass(frozen=True)
class Twin:
    layout: Layout
    constants: Constants
    interface: Interface
    scenes: tuple[Scene, ...]
    reference: Reference | None
    session: Session
    named_sources: frozenset[Path]
    recordings: Mapping[Path, bytes]  # as they were read
    defaults: Mapping[str, InputSource]

    def used_files(self) -> UsedFiles:
        """Return every file that the vectors are made from. Ask once the reference has run."""
        layout, root = self.layout, self.layout.root
        imported = self.session.imported()
        sources = layout.dependencies(imported) | self.named_sources
        opened = [
            path
            for path in self.session.opened()
            if root in path.parents and not is_by_product(path, root)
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
        )

    def notes(self) -> tuple[str, ...]:
        printed = self.reference.notes() if self.reference else ()
        return (*printed, *self.session.interpreter.undo_writes())


@contextmanager
def open_twin(layout: Layout) -> Iterator[Twin]:
    with closing(Interpreter(layout.folder, layout.root, layout.python)) as interpreter:
        yield load_twin(layout, interpreter)


def load_twin(layout: Layout, interpreter: Interpreter) -> Twin:
    return _Loader(layout, Session(interpreter, layout.reference_seconds)).twin()


def load_constants(layout: Layout, session: Session) -> Constants | None:
    """None where the contract is named but is not there: the config's validation says so."""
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


def load_c_side(layout: Layout, constants: Constants) -> CSide:
    """Runs none of the user's Python."""
    if lacking := list(_lacking_a_reference(layout.config)):
        raise FindingsError(*lacking)
    config = validate(Config, layout.config, (), _scope(layout, constants))
    c = CSide.of(config.c, layout, config.toolchains)
    pairs = config.contract.mirrors if config.contract else {}
    located = mirrors.located(pairs, constants, c.spec, layout.config, c.quote_folders)
    relations = _properties(config, layout.config)
    skipped = scene_list.skipped(config.scenes, first_input=next(iter(config.inputs)))
    return replace(
        c, mirrors=located, waivers=tuple(config.waivers), properties=relations, skipped=skipped
    )


def _properties(config: Config, document: Document) -> tuple[Property, ...]:
    if config.properties and config.c.stateful:
        fact = "a property makes many calls in one process, which `stateful` C cannot take."
        raise FindingsError(
            document.place("properties").finding(fact, "Reset the state in c.call instead.")
        )
    interface = Interface(
        ports.sizes_of(config.sizes),
        tuple(ports.input_of(name, spec) for name, spec in config.inputs.items()),
        tuple(ports.output_of(name, spec, None) for name, spec in config.outputs.items()),
    )
    call = properties.call_at(document, "c", "call")
    return properties.resolved(config.properties, call, interface, document)


def _scope(layout: Layout, constants: Constants | None) -> ValidationContext:
    sizes = layout.config.get("sizes")
    names = frozenset(sizes if isinstance(sizes, dict) else ())
    return ValidationContext(layout.folder, constants, names, _has_reference(layout.config))


def _has_reference(config: Document) -> bool:
    """One that has neither is taken to lack its reference."""
    return config.get("reference") is not None or not config.get("properties")


def _lacking_a_reference(config: Document) -> Iterator[Finding]:
    if config.get("reference") is None and _has_reference(config):
        fact = 'the key "reference" is missing. Only a twin with `properties` may do without.'
        yield config.place().finding(fact)
    elif config.get("reference") is None:
        inputs = config.get("inputs")
        passed = [("inputs", name, "as") for name in inputs] if isinstance(inputs, dict) else []
        for at in (at for at in [("reference_refuses",), *passed] if config.get(*at)):
            yield config.place(*at).finding("this is about the reference, and there is none.")


class _Loader:
    def __init__(self, layout: Layout, session: Session) -> None:
        self.layout, self.config, self.session = layout, layout.config, session
        self.problems = Problems()
        self.named = {layout.contract} if layout.contract else set()
        constants = None
        with self.problems.collect():
            constants = load_constants(layout, session)
        if constants is not None and layout.contract_module:
            session.overlay(layout.contract_module, contract_files.python_module(constants))
        self.scope = _scope(layout, constants)

    def twin(self) -> Twin:
        config = reference = None
        marks = list(todo_marks.marks(self.config))
        if marks and todo_marks.MARK not in (self.scope.constants or ()):
            raise FindingsError(*marks)
        with self.problems.collect():
            config = validate(Config, self.config, (), self.scope)
            _properties(config, self.config)
        self.problems.add(*_lacking_a_reference(self.config))
        if "c" in self.scope.valid:
            with self.problems.collect():
                CSide.of(self.scope.valid["c"], self.layout, {})
        # Code that imports a broken contract would only repeat the contract's errors.
        may_run = self.scope.constants is not None and self._passed("python")
        stage = self._stage() if may_run else None
        if stage and self.scope.valid.get("reference"):
            with self.problems.collect():
                reference = self._reference(self.scope.valid["reference"], stage.interface)
        scenes, files = scene_list.load(self.config, self.scope, stage, self.session, self.problems)
        self.named |= files | self.scope.recordings.keys()
        self.problems.add(*self._overlaps(), *self._idle_globs())
        if self.problems:
            raise FindingsError(*sorted(self.problems, key=self._reading_order))
        assert config
        assert stage
        constants = self.scope.constants or {}
        sources = frozenset(self.named), self.scope.recordings, stage.defaults
        about = self.layout, constants, stage.interface, tuple(scenes), reference, self.session
        return Twin(*about, *sources)

    def _reading_order(self, finding: Finding) -> tuple[bool, str, int]:
        return finding.file != self.config.place().file, finding.file or "", finding.line or 0

    def _passed(self, key: str) -> bool:
        return key in self.scope.valid or key not in self.config.data

    def _stage(self) -> SceneContext | None:
        valid = self.scope.valid
        if "inputs" not in valid or not self._passed("sizes"):
            return None
        interface = Interface(
            ports.sizes_of(valid.get("sizes", {})),
            tuple(ports.input_of(name, spec) for name, spec in valid["inputs"].items()),
            tuple(self._output(name, spec) for name, spec in valid.get("outputs", {}).items()),
            valid.get("reference_refuses"),
            self.scope.has_reference,
        )
        self.problems.add(*ports.disagreements(interface, self.config, self.scope.constants or {}))
        defaults = {}
        wanted = [
            port for port in interface.inputs if valid["inputs"][port.name].default is not None
        ]
        for port in wanted:
            with self.problems.collect():
                at = ("inputs", port.name, "default")
                recipe = InputSource.read(self.config, at, self.scope, port)
                recipe.build(port, {**interface.typical, **recipe.pins(port, {})}, in_range=True)
                defaults[port.name] = recipe
        return SceneContext(interface, defaults) if len(defaults) == len(wanted) else None

    def _output(self, name: str, spec: OutputSpec) -> Output:
        names = spec.names if isinstance(spec.names, list) else None
        if isinstance(spec.names, str):
            with self.problems.collect():
                names = self.session.names(self._target(spec.names, "outputs", name, "names"))
        return ports.output_of(name, spec, names)

    def _reference(self, text: str, interface: Interface) -> Reference:
        target = self._target(text, "reference")
        shown_by_inputs = {axis for port in interface.inputs for axis in port.shape}
        hidden = [name for name in interface.typical if name not in shown_by_inputs]
        keywords = self.session.sizes_taken(target, len(interface.inputs), hidden)
        return Reference(target, self.session, self.config, interface, tuple(keywords))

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
                yield self.config.place(*key).finding(fact, "Choose another name.")
            taken[path] = ".".join(key)

    def _idle_globs(self) -> Iterator[Finding]:
        for number, pattern in enumerate(self.scope.valid.get("watch", ())):
            if not pattern.startswith("!") and not self.layout.matching(pattern):
                yield self.config.place("watch", number).finding(
                    f"{pattern} matches no file.", "Mend it, or remove it."
                )
