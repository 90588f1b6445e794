"""Validates a config as a whole."""

from __future__ import annotations

from collections.abc import Iterator

from golden_guard.config import property_resolver
from golden_guard.config.c_settings import ToolchainSettings, WaivedMutant
from golden_guard.config.c_side import Declared
from golden_guard.config.contract import Constants
from golden_guard.config.layout import Layout
from golden_guard.config.schema import BuiltinSpec, Config, ImportingConfig
from golden_guard.config.validation import ValidationContext, validate
from golden_guard.model.interface import Interface
from golden_guard.results.result import Exemption
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding
from golden_guard.support.yaml_document import Document


def declared(layout: Layout, constants: Constants) -> Declared:
    """Return what the config says about the C, or raise with every fault in it."""
    if faults := list(reference_faults(layout.config)):
        raise FindingsError(*faults)
    context = context_for(layout, constants)
    config = validate(Config, layout.config, (), context)
    return Declared(
        c=config.c.settings(),
        toolchains=_toolchains(config),
        properties=property_resolver.resolved(config, layout.config),
        files=frozenset(context.files),
        waivers=tuple(WaivedMutant(**dict(waiver)) for waiver in config.waivers),
        skipped=tuple(_skipped(config)),
        mirrors=config.contract.mirrors if config.contract else {},
    )


def declared_for_import(layout: Layout, constants: Constants, interface: Interface) -> Declared:
    """Do the same for a twin with `vectors.from`, whose interface is that of its vectors."""
    context = ValidationContext(layout.folder, constants, frozenset(interface.typical))
    config = validate(ImportingConfig, layout.config, (), context)
    if not (interface.has_reference or config.properties):
        fact = "these vectors hold only inputs, so without `properties` nothing would be checked."
        place = layout.config.place("vectors", "from")
        raise FindingsError(place.finding(fact, code="key-missing"))
    relations = property_resolver.resolved_against(interface, config, layout.config)
    return Declared(config.c.settings(), _toolchains(config), relations, frozenset(context.files))


def _toolchains(config: Config | ImportingConfig) -> dict[str, ToolchainSettings]:
    return {name: ToolchainSettings(**dict(spec)) for name, spec in config.toolchains.items()}


def _skipped(config: Config) -> Iterator[Exemption]:
    """Yield the built-in scenes that the config skips, under the ids that they would have."""
    first_driven: dict[str, str] = {}
    for source in config.scenes:
        if isinstance(source, BuiltinSpec):
            prefix = source.prefix(source.input or next(iter(config.inputs)), first_driven)
            yield from (Exemption(f"{prefix}/{name}", why) for name, why in source.skip.items())


def context_for(layout: Layout, constants: Constants | None) -> ValidationContext:
    sizes = layout.config.get("sizes")
    names = frozenset(sizes if isinstance(sizes, dict) else ())
    return ValidationContext(layout.folder, constants, names, _has_reference(layout.config))


def _has_reference(config: Document) -> bool:
    """Return False only for a twin with `properties` alone. One with neither lacks a reference."""
    return config.get("reference") is not None or not config.get("properties")


def reference_faults(config: Document) -> Iterator[Finding]:
    if config.get("reference") is not None:
        return
    if _has_reference(config):
        fact = 'the key "reference" is missing. Only a twin with `properties` may do without.'
        yield config.place().finding(fact, code="key-missing")
        return
    inputs = config.get("inputs")
    passed = [("inputs", name, "as") for name in inputs] if isinstance(inputs, dict) else []
    for at in [("reference_refuses",), *passed]:
        if config.get(*at):
            fact = "this is about the reference, and there is none."
            yield config.place(*at).finding(fact, code="key-unused")
