"""The Python of an earlier commit, with that commit's config, contract and modules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.config.discovery import twin_name
from golden_guard.config.layout import Layout
from golden_guard.freshness import stamps
from golden_guard.git.commit_folder import CommitFolder
from golden_guard.model.interface import Interface, Output, Port
from golden_guard.model.tolerance import Tolerance
from golden_guard.reference.function import Reference
from golden_guard.reference.used_files import may_be_read
from golden_guard.results.result import Fresh
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import join_path, user_path
from golden_guard.support.findings import Finding, Kind


def untouched(layout: Layout, changed: set[Path]) -> Fresh | None:
    """Return the twin's fresh vectors, if no file that its Python may depend on has changed."""
    try:
        sealed = stamps.read_fresh_vectors(layout)
    except FindingsError:
        return None
    stamp = sealed.stamp
    used = {join_path(layout.folder, name) for name in (*stamp.sources, *stamp.opened)}
    used |= {layout.config.path, *layout.generated.values()}
    used |= {path.resolve() for path in used}
    # A module may be imported only for inputs that no scene has.
    folders = {path.parent for path in used if path.suffix == ".py"}
    for path in changed:
        is_module = path.suffix == ".py" and path.parent in folders
        if is_module or may_be_read(path, stamp.unseen_reads):
            return None
        if any(file.is_relative_to(path) for file in used):  # a submodule is one file to git
            return None
    return Fresh(twin_name(layout.config.path), sealed.contract_hash, sealed.scenes, None)


def layout_in(folder: CommitFolder, config: Path) -> Layout:
    """Put the twin's own files in place in the commit's folder, and return its layout there."""
    folder.pin([config])
    layout = Layout.read(folder.path(config))
    files = {config, *layout.generated.values(), *layout.declared_sources()}
    named = layout.config.get("reference")
    module = named.get("module") if isinstance(named, dict) else str(named).rpartition(":")[0]
    if isinstance(module, str) and module.endswith(".py"):
        files.add(join_path(layout.folder, module))
    folder.pin(files)
    with suppress(FindingsError):  # Its Python may run though it has no vectors.
        stamp = stamps.read_vectors(layout).stamp
        files |= {join_path(layout.folder, name) for name in (*stamp.sources, *stamp.opened)}
    folder.pin(files)
    folder.prepare_to_run(map(user_path, files))
    return layout


def under_todays_tolerances(old: Reference, today: Interface, commit: str) -> Reference:
    """Raise FindingsError unless the old reference takes today's inputs, and shares an output."""
    if misfits := list(_misfits(old.interface, today)):
        fact = f"the Python of {commit[:7]} cannot be compared with today's: {'; '.join(misfits)}."
        raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, code="base-does-not-fit"))
    now = {output.name: output for output in today.outputs}
    outputs = (_judged_as(output, now.get(output.name)) for output in old.interface.outputs)
    return replace(old, interface=replace(old.interface, outputs=tuple(outputs)))


def _judged_as(old: Output, today: Output | None) -> Output:
    if today is None:
        return replace(old, tolerance=Tolerance(), classes=None)
    classes = _renamed(old, today) if old.shape == today.shape else None
    return replace(old, tolerance=today.tolerance, classes=classes)


def unshared(old: Interface, today: Interface) -> list[str]:
    """Say in a clause each which outputs and features only one of the two has."""
    was, now = ({output.name: output for output in side.outputs} for side in (old, today))
    clauses = list(_new_and_gone("output", list(was), list(now)))
    for name in (name for name in was if name in now and was[name].shape != now[name].shape):
        clauses += _new_and_gone("feature", was[name].names or (), now[name].names or ())
    return clauses


def _new_and_gone(noun: str, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    for state, own, others in (("new", new, old), ("gone", old, new)):
        if names := [name for name in own if name not in others]:
            plural, verb = ("s", "are") if names[1:] else ("", "is")
            yield f"the {noun}{plural} {words.listed(names, most=8)} {verb} {state}"


def on_the_classes(old: Interface, today: Interface) -> Iterator[str]:
    was = {output.name: output.classes for output in old.outputs}
    for output in today.outputs:
        if (classes := was.get(output.name)) and output.classes and classes != output.classes:
            then, now = (words.listed(each, most=8) for each in (classes, output.classes))
            yield (
                f"the classes of {output.name} were {then}, and are {now}. Decisions are compared"
                " by name, and a new name in the place of one that is gone is the same class."
            )


def _renamed(old: Output, today: Output) -> tuple[str, ...] | None:
    """Return the old classes, with today's name for each that has only been renamed."""
    was, now = old.classes, today.classes
    if not (was and now):
        return now
    renames = {a: b for a, b in zip(was, now, strict=False) if a not in now and b not in was}
    return tuple(renames.get(name, name) for name in was)


def _misfits(old: Interface, new: Interface) -> Iterator[str]:
    yield from _new_and_gone("input", *([port.name for port in side.inputs] for side in (old, new)))
    if {output.name for output in old.outputs}.isdisjoint(output.name for output in new.outputs):
        yield from unshared(old, new)
    for noun, *sides in (("input", old.inputs, new.inputs), ("output", old.outputs, new.outputs)):
        was, now = ({port.name: port for port in ports} for ports in sides)
        for name in (name for name in was if name in now):
            if _type(was[name]) != _type(now[name]) and not _share_features(was[name], now[name]):
                yield f"the {noun} {name} was {_type(was[name])}, and is {_type(now[name])}"
    if sizes := sorted(old.typical.keys() ^ new.typical.keys()):
        yield f"only one of them has the size {words.listed(sizes)}"


def _share_features(old: Port, new: Port) -> bool:
    """Tell whether two outputs differ only in which `names` they have, and have one in common."""
    if not (isinstance(old, Output) and isinstance(new, Output)):
        return False
    is_alike = (old.declared_dtype, old.shape[:-1]) == (new.declared_dtype, new.shape[:-1])
    return is_alike and not set(old.names or ()).isdisjoint(new.names or ())


def _type(port: Port) -> str:
    return port.declared_dtype + "".join(f"[{axis}]" for axis in port.declared_shape)
