"""The C library, its errors, and what it takes to hold its memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from ._declarations import ffi as _ffi

CData: TypeAlias = Any

ffi: Any = _ffi
# Never unloaded, since objects may be freed through it while the interpreter ends.
lib: Any = ffi.dlopen(str(Path(__file__).with_name("liblpmap.so")), ffi.RTLD_NODELETE)

NONE = int(ffi.cast("size_t", -1))


class Error(ValueError):
    """Bad input, or input past a limit. A failed check is a result, and raises nothing."""

    __module__ = "lpmap"


def text(characters: CData) -> str:
    return str(ffi.string(characters).decode(errors="replace")) if characters else ""


def call(function: Callable[..., int], *arguments: object) -> None:
    """For a function whose last parameter is its error."""
    error = ffi.new("lpmap_error *")
    status = function(*arguments, error)
    if status == lib.LPMAP_ERROR_MEMORY:
        raise MemoryError(text(error.message))
    if status != lib.LPMAP_OK:
        raise Error(text(error.message))


def make(kind: str, function: Callable[..., int], *arguments: object) -> CData:
    """The new object from a function whose last two parameters are its place and the error."""
    place = ffi.new(f"{kind} **")
    call(function, *arguments, place)
    return place[0]


@contextmanager
def filled(kind: str, function: Callable[..., int], *arguments: object) -> Iterator[CData]:
    """The same for a structure, which KIND_free empties after the block."""
    result = ffi.new(f"{kind} *")
    call(function, *arguments, result)
    try:
        yield result
    finally:
        getattr(lib, f"{kind}_free")(result)


def library_version() -> str:
    return text(lib.lpmap_version())
