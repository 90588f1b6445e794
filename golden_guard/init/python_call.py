"""The ways in which the reference may take the inputs, as Python code."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from golden_guard.init.draft import Entry
from golden_guard.init.naming import paired
from golden_guard.init.python_signature import Argument, PythonSignature
from golden_guard.init.settings import Settings
from golden_guard.init.wiring import DraftInputs, DraftOutputs, holds_times

INSTANCE = "instance"

_RESULT = "returned"
_BATCHES = ("X", "batch", "windows", "frames", "clips", "images")
_ONE_SAMPLE = re.compile(r"(\w+_)?(sample|value|reading|measurement)|v|z")
_IMPORTS = {
    "pd.DataFrame(": "import pandas as pd",
    "SimpleNamespace(": "from types import SimpleNamespace",
}


def calls(
    found: DraftInputs, python: PythonSignature, settings: Settings, lengths: Mapping[Argument, str]
) -> Iterator[DraftInputs]:
    """Yield the inputs with each call that might take them. `lengths` are further arguments."""
    ports = {
        argument: [entry for slot in slots if (entry := found.entry(slot))]
        for argument, slots in settings.matched.items()
    }
    ports = {argument: entries for argument, entries in ports.items() if entries}
    codes = {**settings.codes, **lengths}
    for is_looped in _loops(found, python):
        looped = [e.name for e in found.signals] + found.rising if is_looped else []
        forms = {a: list(_forms(a, entries, python, looped)) for a, entries in ports.items()}
        for number in range(max(map(len, forms.values()), default=1)):
            chosen = {a: own[min(number, len(own) - 1)] for a, own in forms.items()}
            yield _with_call(found, python, settings.arguments, codes | chosen, is_looped)


def _loops(found: DraftInputs, python: PythonSignature) -> list[bool]:
    """Tell whether to call the reference for each sample. NumPy may well accept either way."""
    if not python.owner:
        return [False, True] if found.per_sample else [False]
    first = python.arguments[0]
    takes_one = first.annotation in ("float", "int") or _ONE_SAMPLE.fullmatch(first.name)
    return [True, False] if found.per_sample or takes_one else [False, True]


def statements(inputs: DraftInputs, outputs: DraftOutputs) -> list[str]:
    """Return `reference.call`, or nothing where the function's name will do."""
    if inputs.is_plain and outputs.is_plain:
        return []
    codes = outputs.codes
    if "".join(codes.values()).count("@") == 1:
        ((name, code),) = codes.items()
        return [*inputs.setup, f"{name} = {code.replace('@', inputs.expression)}"]
    assigned = (f"{name} = {code.replace('@', _RESULT)}" for name, code in codes.items())
    return [*inputs.setup, f"{_RESULT} = {inputs.expression}", *assigned]


def _with_call(
    found: DraftInputs,
    python: PythonSignature,
    arguments: Sequence[Argument],
    codes: Mapping[Argument, str],
    is_looped: bool,
) -> DraftInputs:
    listed = _listed([a for a in arguments if not a.is_for_setup], codes)
    callee, setup = python.name, []
    if python.owner:
        made = _listed([a for a in arguments if a.is_for_setup], codes, by_name=True)
        setup = [f"{INSTANCE} = {python.owner}({', '.join(made)})"]
        callee = INSTANCE if python.short_name == "__call__" else f"{INSTANCE}.{python.short_name}"
    expression = f"{callee}({', '.join(listed)})"
    if is_looped:
        expression = f"[{expression} for i in range(len({found.signal.name}))]"
    has_pandas = python.module.alias_of("pandas") == "pd"
    imports = [line for use, line in _IMPORTS.items() if use in expression]
    imports = [line for line in imports if not (has_pandas and "pandas" in line)]
    is_plain = not (setup or is_looped) and listed == [entry.name for entry in found.entries]
    return replace(found.copy(), setup=[*imports, *setup], expression=expression, is_plain=is_plain)


def _listed(
    arguments: Sequence[Argument], codes: Mapping[Argument, str], by_name: bool = False
) -> list[str]:
    """Pass inputs by their place as long as that is possible, and settings by their name."""
    listed = []
    for argument in arguments:
        by_name |= argument.is_keyword or argument not in codes or bool(argument.code)
        if argument in codes:
            listed.append(f"{argument.name}={codes[argument]}" if by_name else codes[argument])
    return listed


def _forms(
    argument: Argument, entries: Sequence[Entry], python: PythonSignature, looped: Sequence[str]
) -> Iterator[str]:
    """Yield the code for one argument in each form that it may have."""
    codes = [f"{e.name}[i]" if e.name in looped else e.name for e in entries]
    axes = len(entries[0].shape) - (entries[0].name in looped)
    if len(entries) == 1:
        yield codes[0]
        yield from _of_a_matrix(codes[0], entries[0], python) if axes > 1 else ()
        if axes and argument.name in _BATCHES:
            yield f"{codes[0]}[None]"
        return
    texts = python.module.texts
    pairs = paired([entry.name.rstrip("_") for entry in entries], texts)
    keys = [texts[pairs[n]] if n in pairs else entry.name for n, entry in enumerate(entries)]
    if not axes:
        yield from _records(keys, codes, python)
        yield f"np.array([{', '.join(codes)}])"
        return
    columns = ", ".join(f"{json.dumps(key)}: {code}" for key, code in zip(keys, codes, strict=True))
    table = f"pd.DataFrame({{{columns}}})"
    uses_pandas = "DataFrame" in argument.annotation or argument.name == "df" or python.has_pandas
    yield from [table] * uses_pandas
    for record in _records(keys, [f"{code}[i]" for code in codes], python):
        yield f"[{record} for i in range(len({codes[0]}))]"
    yield f"{{{columns}}}"
    yield f"np.rec.fromarrays([{', '.join(codes)}], names={json.dumps(keys)})"
    yield from [table] * (not uses_pandas)
    readings = [entry.name for entry in entries if not holds_times(entry)]
    for names in dict.fromkeys([", ".join(codes), ", ".join(readings)]):
        yield from (f"np.column_stack([{names}])", f"np.stack([{names}])")


def _records(keys: Sequence[str], codes: Sequence[str], python: PythonSignature) -> Iterator[str]:
    """Yield one record as an instance of the module's own class, as a dict and as any object."""
    for name in python.record_names:
        fields = python.fields_of(name)
        pairs = paired(fields, list(keys))
        if len(pairs) > 1 and 2 * len(pairs) > len(fields):
            yield f"{name}({', '.join(f'{fields[n]}={codes[pairs[n]]}' for n in sorted(pairs))})"
    both = list(zip(keys, codes, strict=True))
    yield "{" + ", ".join(f"{json.dumps(key)}: {code}" for key, code in both) + "}"
    yield f"SimpleNamespace({', '.join(f'{key}={code}' for key, code in both)})"


def _of_a_matrix(code: str, entry: Entry, python: PythonSignature) -> Iterator[str]:
    for name, value in python.module.constants.items() if python.has_pandas else ():
        is_names = isinstance(value, list) and all(isinstance(each, str) for each in value)
        if is_names and entry.shape[1:] == [len(value)]:
            yield f"pd.DataFrame({code}, columns={name})"
    yield from [f"{code}.ravel()"] if any(isinstance(axis, str) for axis in entry.shape) else []
