"""What rewritten code calls in place of each operator, comparison and function."""

from __future__ import annotations

import builtins
import functools
import math
import operator
from types import BuiltinMethodType, MethodType
from typing import Any, Callable

import numpy as np

from . import callees, opaque, operators, rewriting, signals, sums
from .callees import Way
from .decisions import Player, Recorder
from .noise import Noise, floats, is_pandas, numbers, wide

_ERROR_RULES = {
    "add": operators.of_sum,
    "sub": operators.of_sum,
    "mul": operators.of_product,
    "truediv": operators.of_quotient,
    "pow": operators.of_power,
}
_NEVER_FLOATS = (int, bool, str, list, tuple)


class TooLong(BaseException):
    """The run has used up its operations. No `except Exception` of the user's may catch this."""


class _Key:
    def __getitem__(self, key: Any) -> Any:
        return key


class Hooks:
    key = _Key()

    def start(self, noise: Noise, judge: Recorder | Player, most_operations: int) -> None:
        """Begin a run, in which `judge` has the last word on each decision."""
        setattr(builtins, rewriting.HOOKS, self)
        self._noise, self._judge = noise, judge
        self.operations, self._most_operations = 0, most_operations
        self.seen: set[str] = set()  # the dtypes of the floats that were computed, and "spectrum"

    def operate(self, site: int, name: str, left: Any, right: Any) -> Any:
        self._count()
        if name == "matmul":
            return self._by_rule(sums.weighted, operator.matmul, left, right)
        result = getattr(operator, name)(left, right)
        if name == "floordiv":
            return self._decided(site, (left, right), result)
        if type(result) in _NEVER_FLOATS:
            return result
        self._note(result)
        return operators.with_error(self._noise, _ERROR_RULES[name], left, right, result)

    def update(self, site: int, name: str, old: Any, operand: Any) -> Any:
        """Return the new value of `old op= operand`, having changed an array in place."""
        if isinstance(old, np.ndarray) and floats(old) is not None:
            old[...] = self.operate(site, name, old, operand)
            return old
        if isinstance(old, (int, float, complex, np.generic)) or is_pandas(old):
            return self.operate(site, name, old, operand)
        return getattr(operator, f"i{name}")(old, operand)

    def update_item(self, site: int, name: str, container: Any, key: Any, operand: Any) -> None:
        container[key] = self.update(site, name, container[key], operand)

    def update_attribute(self, site: int, name: str, owner: Any, field: str, operand: Any) -> None:
        setattr(owner, field, self.update(site, name, getattr(owner, field), operand))

    def compare(self, site: int, name: str, left: Any, right: Any) -> Any:
        self._count()
        result = getattr(operator, name)(left, right)
        if not (self._is_heard((left, right)) and _is_real(left) and _is_real(right)):
            return result
        if self._noise.gain < 0:  # In half of the draws, a limit such as 0.3 is written 0.3f.
            result = self._compared_as_floats(name, left, right, result)
        return self._judge.decide(site, (left, right), result, rewriting.sites[site].is_own)

    def callee(self, site: int, function: Any) -> Any:
        """Return what to call in place of the function."""
        if type(function) is functools.partial:
            inner = self.callee(site, function.func)
            return functools.partial(inner, *function.args, **function.keywords)
        unbound, owner = _unbound(function)
        return self._stand_in(site, function, unbound, owner)

    def _stand_in(self, site: int, function: Any, unbound: Any, owner: tuple[Any, ...]) -> Any:
        way = callees.treatment(unbound)
        if way is Way.UNCHANGED:
            return self._absolute if function is abs else function
        return functools.partial(self._call, site, way, unbound, *owner)

    def _call(self, site: int, way: Any, function: Any, /, *arguments: Any, **options: Any) -> Any:
        self._count()
        if way is Way.FROM_WITHIN:
            return self._from_within(function, arguments, options)
        if way is Way.HIGHER_ORDER:
            given = (self.callee(site, each) if callable(each) else each for each in arguments)
            return function(*given, **options)
        has_out = options.get("out") is not None or len(arguments) > getattr(function, "nin", 99)
        if has_out and way is not opaque.many_steps:
            return self._into_an_array(function, arguments, options)
        if way in (Way.OPERATOR, Way.COMPARISON):
            if options or not isinstance(function, np.ufunc):
                return self._by_rule(opaque.elementwise, function, *arguments, **options)
            hook = self.operate if way is Way.OPERATOR else self.compare
            return hook(site, callees.OPERATORS[function.__name__], *map(np.asanyarray, arguments))
        if way is Way.DECISION:
            return self._whole(site, function, arguments, options)
        if function is np.absolute:
            return self._absolute(arguments[0], function)
        if way in (sums.deviation, sums.standardised, opaque.covariance):
            way = functools.partial(way, functools.partial(self._rehearsed, site))
        return self._by_rule(way, function, *arguments, **options)

    def _rehearsed(self, site: int, values: Any) -> Any:
        """Return the array that this call had in the rehearsal, if that was of the same size."""
        return self._judge.decide(site, (values.size, "rehearsed"), values, False)

    def _by_rule(self, rule: Any, function: Any, /, *arguments: Any, **options: Any) -> Any:
        with np.errstate(all="ignore"):
            result = rule(self._noise, function, *arguments, **options)
        self._note(result)
        if rule is signals.transform:
            self.seen.add("spectrum")
        return result

    def _absolute(self, value: Any, function: Callable[[Any], Any] = abs) -> Any:
        return self._noise.rounded(function(value)) if np.iscomplexobj(value) else function(value)

    def _into_an_array(self, function: Any, arguments: Any, options: Any) -> Any:
        result = function(*arguments, **options)
        if isinstance(result, np.ndarray) and floats(result) is not None:
            result[...] = self._noise.rounded(result)
        return result

    def _from_within(self, function: Any, arguments: Any, options: Any) -> Any:
        """Run a rewritten copy. A library may refuse noisy values, and is then run as it is."""
        rewritten = rewriting.library_function(function)
        if rewritten is not None:
            try:
                return rewritten(*arguments, **options)
            except Exception:
                return self._by_rule(opaque.elementwise, function, *arguments, **options)
        return self._by_rule(opaque.many_steps, function, *arguments, **options)

    def _whole(self, site: int, function: Any, arguments: Any, options: Any) -> Any:
        result = function(*arguments, **options)
        name = function.__name__
        if name in ("array", "asarray", "astype") and not _is_integer(result):
            return result
        operands = (*arguments, *options.values())
        if self._noise.gain and _is_integer(result) and name in ("array", "asarray", "astype"):
            result = self._with_undefined_casts(result, floats(arguments[0]))
        return self._noise.rounded(self._decided(site, operands, result, name))

    def _with_undefined_casts(self, result: Any, source: Any) -> Any:
        """Make a NaN that was cast to an integer any integer, as it is in C."""
        if source is None or not isinstance(result, np.ndarray) or np.all(np.isfinite(source)):
            return result
        anything = (63 * self._noise.by_place(source) + 64).astype(result.dtype)
        return np.where(np.isfinite(source), result, anything)

    def _decided(self, site: int, operands: Any, result: Any, name: str = "floordiv") -> Any:
        if not self._is_heard(operands):
            return result
        return self._judge.decide(site, (*operands, name), result, False)

    def _compared_as_floats(self, name: str, left: Any, right: Any, result: Any) -> Any:
        if isinstance(left, float) and isinstance(right, float):
            first, second = self._noise.narrowed(left), self._noise.narrowed(right)
            return (
                getattr(operator, name)(first, second) if math.isfinite(first - second) else result
            )
        if isinstance(result, np.ndarray):
            with np.errstate(all="ignore"):
                first, second = (self._noise.narrowed(wide(each)) for each in (left, right))
                narrow = getattr(operator, name)(first, second)
                return np.where(np.isfinite(first - second), narrow, result)
        return result

    def _is_heard(self, operands: Any) -> bool:
        return any(type(each) not in (int, str) and _has_floats(each) for each in operands)

    def _note(self, result: Any) -> None:
        if type(result) is float:
            self.seen.add("d")
        elif isinstance(result, (np.ndarray, np.generic)) or is_pandas(result):
            self.seen.add(np.asarray(result).dtype.char.lower())

    def _count(self) -> None:
        self.operations += 1
        if self.operations > self._most_operations:
            raise TooLong


def _unbound(function: Any) -> tuple[Any, tuple[Any, ...]]:
    """Return a method as its class has it, and its object. A function has no object."""
    if type(function) is MethodType:
        return function.__func__, (function.__self__,)
    owner = function.__self__ if type(function) is BuiltinMethodType else None
    if isinstance(owner, (np.ndarray, np.generic)):
        return getattr(type(owner), function.__name__, function), (owner,)
    return function, ()


def _has_floats(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return bool(value) and _has_floats(value[-1])
    return isinstance(value, float) or floats(value) is not None


def _is_real(value: Any) -> bool:
    if isinstance(value, (int, float)):
        return True
    array = numbers(value)
    return array is not None and array.dtype.kind != "c"


def _is_integer(value: Any) -> bool:
    array = numbers(value)
    return array is not None and array.dtype.kind in "iu"
