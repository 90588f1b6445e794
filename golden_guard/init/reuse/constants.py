"""A module of the project as the contract, and the C's copies of its constants as mirrors."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from golden_guard.config.contract import HASH_NAME
from golden_guard.init import python_functions
from golden_guard.init.draft import Contract, Draft
from golden_guard.init.reuse import copies, mirroring
from golden_guard.init.reuse.rehearsal import Rehearsal
from golden_guard.init.survey import Survey
from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.files import relative

# These give the same bits on every machine. A logarithm may not, and a path never does.
_EXACT = {"int", "float", "len", "round", "min", "max", "abs", "sum", "range", "list", "tuple"}
_EXACT |= {"ceil", "floor", "sqrt", "bit_length", "sorted", "enumerate", "zip", "index", "split"}


def reuse(draft: Draft, survey: Survey, rehearsal: Rehearsal, imported: Sequence[Path]) -> None:
    """Take the module that the reference imports of which the C copies most."""
    if draft.contract:
        return
    with suppress(FindingsError):
        offers, files = [], None
        for path in filter(_has_constants, imported):
            with suppress(FindingsError):
                contract = Contract(relative(path, survey.folder))
                twin = rehearsal.load(replace(draft, contract=contract))
                files = files or copies.files_of(rehearsal.c_side(twin))
                found = copies.found(twin.constants, files)
                if found or _is_only_data(path):
                    offers.append((contract, found, twin.constants.keys() - _portable(imported)))
        # A C that states the hash of another contract would fail under this one.
        if not (offers and files) or any(file.mentions(HASH_NAME) for file in files):
            return
        contract, found, varying = max(offers, key=lambda offer: (not offer[2], len(offer[1])))
        if varying:
            why = f"{words.listed(sorted(varying))} may differ from one machine to another"
            draft.notes.append(f"Left out {contract.source} as the contract: {why}.")
            return
        mirrors, notes = mirroring.verified(replace(draft, contract=contract), found, rehearsal)
        draft.contract = replace(contract, mirrors=mirrors)
        held = f", with mirrors of {words.listed(mirrors)}" if mirrors else ""
        draft.notes += [f"Reused {contract.source} as the contract{held}.", *notes]


def _has_constants(path: Path) -> bool:
    return any(map(str.isupper, python_functions.assignments(python_functions.parsed(path).body)))


def _is_only_data(path: Path) -> bool:
    body = python_functions.parsed(path).body
    return not any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in body)


def _portable(modules: Sequence[Path]) -> set[str]:
    """Return the constants that are the same in every clone, as the contract's hash must be."""
    values = [
        item
        for path in modules
        for item in python_functions.assignments(python_functions.parsed(path).body).items()
    ]
    doubtful = {"__file__", "os", "sys"} | {name for name, value in values if not _is_exact(value)}
    while more := {name for name, value in values if _names_in(value) & doubtful} - doubtful:
        doubtful |= more
    return {name for name, _ in values} - doubtful


def _is_exact(value: ast.expr) -> bool:
    calls = (ast.unparse(node.func) for node in ast.walk(value) if isinstance(node, ast.Call))
    return all(name.rpartition(".")[2] in _EXACT or name == "np.array" for name in calls)


def _names_in(value: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
