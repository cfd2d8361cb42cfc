"""Lets a derivation's file import the author's other files, which are read afresh for each run.

Python's own caches would hide an edit: a module is loaded once, and its bytecode is trusted while
the file keeps its size and its second.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from .notation.source_files import compile_file


class _FromSource(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return compile_file(Path(self.path))


def _lies_in(roots: tuple[str, ...], name: str, file: str) -> bool:
    """Directly, and not as a part of an environment that one of these folders holds."""
    package = name.partition(".")[0]
    if package == __package__ or not (file.startswith(roots) and file.endswith(".py")):
        return False
    return any(file.startswith(root + package + end) for root in roots for end in (".py", os.sep))


class _Helpers:
    """Those in the folder, in the working folder, or wherever the file adds to `sys.path`."""

    def __init__(self, folder: Path, installed: Sequence[str]) -> None:
        self._folder, self._installed = str(folder), installed

    def _roots(self) -> tuple[str, ...]:
        added = [entry for entry in sys.path if entry not in self._installed]
        return tuple(os.path.join(os.path.abspath(root), "") for root in (self._folder, *added))

    def loaded(self) -> dict[str, ModuleType]:
        roots = self._roots()
        return {
            name: module
            for name, module in list(sys.modules.items())
            if _lies_in(roots, name, str(getattr(module, "__dict__", {}).get("__file__")))
        }

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package = sys.modules.get(name.partition(".")[0])
        if type(getattr(package, "__loader__", None)) is SourceFileLoader:  # an installed one
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and _lies_in(self._roots(), name, spec.origin):
            spec.loader = _FromSource(name, spec.origin)
        return spec


@contextmanager
def helpers_in(folder: Path) -> Iterator[None]:
    """Modules that the caller had loaded from there are put back afterwards."""
    search_path = sys.path[:]
    here = [entry for entry in search_path if entry in ("", os.getcwd())]
    installed = [entry for entry in search_path if entry not in here]
    helpers = _Helpers(folder, installed)
    sys.path[:] = [*installed, str(folder), *here]
    hidden = helpers.loaded()
    for name in hidden:
        del sys.modules[name]
    sys.meta_path.insert(sys.meta_path.index(PathFinder), helpers)
    try:
        yield
    finally:
        sys.meta_path.remove(helpers)
        for name in helpers.loaded():
            del sys.modules[name]
        sys.path[:] = search_path
        sys.modules.update(hidden)
