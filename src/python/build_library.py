"""Teaches setuptools to put the C library into the package. pyproject.toml names these commands.

The library is built by its own Makefile, and cffi reads its declarations from its own headers, so
neither flags nor structures are written twice.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from cffi import FFI
from setuptools import Extension
from setuptools.command.build import build
from setuptools.command.build_ext import build_ext

SOURCES = ("configure.ac", "Makefile.am", "src/**/*", "lp/**/*", "verify/**/*")


def source_files() -> list[Path]:
    found = (path for pattern in SOURCES for path in sorted(Path().glob(pattern)))
    return [path for path in found if path.is_file() and "python" not in path.parts]


def run(folder: Path, *command: str) -> None:
    if not shutil.which(command[0]) and "/" not in command[0]:
        raise SystemExit(f"{command[0]} is missing; ./bootstrap installs what lpmap needs")
    subprocess.run(command, cwd=folder, check=True)


def make_library(folder: Path, package: Path) -> None:
    """In a copy, so that a checkout's own build and its options play no part."""
    shutil.rmtree(folder, ignore_errors=True)
    for path in source_files():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / path)
    (folder / ".autotools").mkdir()
    run(folder, "autoreconf", "--install")
    flags = f"CFLAGS={os.environ.get('CFLAGS', '-O2')}"
    run(
        folder, "./configure", "--quiet", "--disable-static", "--disable-dependency-tracking", flags
    )
    run(folder, "make", f"-j{len(os.sched_getaffinity(0))}", "library")
    shutil.copy(folder / ".libs/liblpmap.so", package)
    for helper in folder.glob("lpmap-hdf5"):
        shutil.copy(helper, package)


def write_declarations(folder: Path, package: Path) -> None:
    """cffi knows the types of the standard headers, and could not parse those."""
    blanks = folder / "blank-headers"
    blanks.mkdir(exist_ok=True)
    for name in ("stdbool.h", "stddef.h", "stdint.h"):
        (blanks / name).touch()
    compiler = shlex.split(os.environ.get("CC", "cc"))
    command = [*compiler, "-E", "-P", "-nostdinc", f"-I{blanks}", "-Isrc", "src/lpmap/lpmap.h"]
    declarations = subprocess.check_output(command, text=True)
    ffi = FFI()
    ffi.cdef(re.sub(r"(?m)^\s*#pragma.*", "", declarations) + "int prctl(int option, ...);")
    ffi.set_source("lpmap._declarations", None)
    ffi.emit_python_code(str(package / "_declarations.py"))


class Build(build):  # type: ignore[misc]
    """Makes the wheel one for this platform, and keeps out of the way of the C build."""

    def initialize_options(self) -> None:
        super().initialize_options()
        self.build_base = "build-python"
        self.distribution.ext_modules = [Extension("lpmap.liblpmap", [])]


class BuildLibrary(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        is_editable = self.inplace or self.editable_mode
        package = Path("src/python" if is_editable else self.build_lib, "lpmap")
        package.mkdir(parents=True, exist_ok=True)
        make_library(Path(self.build_temp), package)
        write_declarations(Path(self.build_temp), package)

    def get_source_files(self) -> list[str]:
        return [*map(str, source_files()), "src/python/build_library.py"]

    def get_output_mapping(self) -> dict[str, str]:
        return {}
