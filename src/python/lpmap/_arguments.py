"""From whatever a user passes to what C can take, or an Error that says what is wrong with it."""

import math
import numbers
import operator
import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._library import CData, Error, ffi, lib

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
PathName: TypeAlias = str | os.PathLike[str]

MOST_ENTRIES = 500_000_000  # of a model, so that no larger view is ever copied
EXACT_INTEGERS = 2**53


def as_array(values: object, what: str) -> NDArray[Any]:
    """Of real numbers, in its own dtype unless it holds Python's objects."""
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise Error(f"{what} has masked entries; fill them, with inf to forbid them")
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" and all(isinstance(it, numbers.Number) for it in array.flat):
            array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as cause:
        raise Error(f"{what} is no array of real numbers: {cause}") from None
    if array.dtype.kind == "c" and not np.any(array.imag):
        array = array.real
    if array.dtype.kind not in "biuf":
        raise Error(f"{what} must hold real numbers, but its dtype is {array.dtype}")
    if array.size > MOST_ENTRIES:
        raise Error(f"{what} has {array.size} entries, past the limit of {MOST_ENTRIES}")
    return array


def as_floats(values: object, what: str) -> Floats:
    """Doubles in C's order."""
    array = as_array(values, what)
    if array.dtype.itemsize > 8 and np.any(abs(array[np.isfinite(array)]) > np.finfo(float).max):
        raise Error(f"{what} has a number that is too large for a double")
    floats: Floats = np.require(array, np.float64, ("C", "A", "E"))
    if array.dtype.kind in "iu" and array.dtype.itemsize == 8:
        large = array[abs(floats) >= EXACT_INTEGERS].tolist()
        if lost := [number for number in large if float(number) != number]:
            raise Error(
                f"{what} has {lost[0]}, which no double holds; use floats, and inf to forbid"
            )
    return floats


def as_indices(values: object, what: str) -> Indices:
    """Whole numbers from 0, in C's order."""
    array = as_array(values, what)
    is_wrong = (array < 0) | (array.astype(np.float64) >= EXACT_INTEGERS)
    if array.dtype.kind == "f":
        is_wrong |= array != np.floor(array)
    if is_wrong.any():
        raise Error(f"{what} must hold whole numbers from 0, but has {array[is_wrong].flat[0]}")
    indices: Indices = np.require(array, np.intp, ("C", "A", "E"))
    return indices


def as_scope(variables: Any, count: int) -> tuple[int, ...]:
    """One variable, or several, of a model that has `count`."""
    if isinstance(variables, set | frozenset):
        raise Error("a scope must be a tuple, since its order is that of the table's axes")
    try:
        is_many = isinstance(variables, Sequence) or getattr(variables, "ndim", 0) > 0
        scope = tuple(map(operator.index, variables)) if is_many else (operator.index(variables),)
    except TypeError:
        raise Error(
            f"a scope is a variable's number, or a tuple of them, not {variables!r}"
        ) from None
    for variable in scope:
        if not 0 <= variable < count:
            raise Error(
                f"variable {variable} is out of range: the model has {count}, counted from 0"
            )
    if len(set(scope)) < len(scope):
        raise Error(f"a variable is twice in the scope {scope}")
    return scope


def as_number(value: object, what: str) -> float:
    if isinstance(value, float):
        return float(value)
    array = as_array(value, what)
    if array.size != 1:
        raise Error(f"{what} must be one number, but has the shape {array.shape}")
    return float(array.flat[0])


def as_count(value: Any, what: str, least: int = 1, most: int = 10**15) -> int:
    """0, which is the library's default, for None."""
    if value is None:
        return 0
    if not isinstance(value, numbers.Real) or not least <= float(value) <= most or value % 1:
        raise Error(f"{what} must be a whole number from {least} to {most}, not {value!r}")
    return math.floor(value)


def as_seconds(value: object, what: str) -> float:
    """0, which is the library's default, for None."""
    seconds = 0.0 if value is None else as_number(value, what)
    if value is not None and not seconds > 0:
        raise Error(f"{what} must be over 0 seconds, not {value!r}")
    return min(seconds, 1e9)


def as_choice(word: object, kind: str, prefix: str, what: str) -> int:
    """The constant of a C enum: "spin-glass" for LPMAP_COSTS_SPIN_GLASS."""
    constants = [name for _, name in sorted(ffi.typeof(kind).elements.items())]
    names = {name.removeprefix(prefix).lower().replace("_", "-"): name for name in constants}
    name = names.get(str(word).lower().replace("_", "-"))
    if name is None:
        raise Error(f"{what} must be one of {', '.join(names)}, not {word!r}")
    return int(getattr(lib, name))


def c_text(value: Any, what: str) -> CData:
    """A text or a path. C may use it for as long as the result is kept. NULL for None."""
    if value is None:
        return ffi.NULL
    try:
        encoded = os.fsencode(value)
    except (TypeError, ValueError):
        raise Error(f"{what} must be a text or a path, not {value!r}") from None
    if b"\0" in encoded:
        raise Error(f"{what} has a null character")
    return ffi.new("char[]", encoded)


def c_array(array: NDArray[Any]) -> CData:
    """From as_floats or as_indices. It keeps the array alive."""
    return ffi.from_buffer("double[]" if array.dtype == np.float64 else "size_t[]", array)


def copy_labeling(labels: CData, count: int) -> Indices | None:
    if not labels:
        return None
    return np.frombuffer(ffi.buffer(labels, count * ffi.sizeof("size_t")), np.intp).copy()


def copy_floats(values: CData, count: int) -> Floats:
    return np.frombuffer(ffi.buffer(values, count * ffi.sizeof("double")), np.float64).copy()


def known(number: float) -> float | None:
    return None if math.isnan(number) else number
