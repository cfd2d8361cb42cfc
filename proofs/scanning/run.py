"""`scan`: finds the documents under some paths, and scans them, side by side if asked."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from ..api import Place, configured
from ..documents.passage import read_text
from ..documents.readers import FORMATS
from ..documents.readers.latex import BEGIN
from ..errors import InputError
from ..settings import Settings
from .findings import Scan, Scanned
from .scanner import Progress, scan_document

_NOT_THE_AUTHORS = ("node_modules", "site-packages", "_build", "_site", "__pycache__")


def scan(*paths: Place, jobs: int | None = None, progress: Progress = lambda place: None) -> Scan:
    """Checks the steps of documents, given as files or folders."""
    settings = configured(True, True, None, jobs)
    files = _documents(paths, settings)
    # A chapter is scanned as part of its book, which has its macros.
    books = [file for file in files if _is_book(file)]
    found = dict(zip(books, _scanned(books, settings, progress), strict=True))
    included = {os.path.realpath(file) for book in found.values() for file in book.files}
    rest = [file for file in files if os.path.realpath(file) not in included]
    found |= zip(rest, _scanned(rest, settings, progress), strict=True)
    return Scan(tuple(found[file] for file in files if file in found))


def _documents(paths: Iterable[Place], settings: Settings) -> list[str]:
    found: dict[str, str] = {}
    for path in map(str, paths):
        if not os.path.exists(path):
            raise InputError("there is no such file or folder", path)
        for file in _under(path, settings) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    if not found:
        raise InputError(f"nothing to scan: no file's name ends in {', '.join(FORMATS)}")
    return list(found.values())


def _under(top: str, settings: Settings) -> Iterator[str]:
    """Without hidden and built folders, virtual environments, proof logs and plain text files."""
    for folder, inner, names in os.walk(top):
        inner[:] = [
            name
            for name in sorted(inner)
            if not name.startswith(".") and name not in _NOT_THE_AUTHORS
            if not Path(folder, name, "pyvenv.cfg").exists()
            if Path(folder, name).resolve() != settings.log.resolve()
        ]
        for name in sorted(names):
            path = Path(folder, name)
            if path.suffix.lower() in FORMATS.keys() - {".txt"} and path.is_file():
                yield str(path)


def _is_book(file: str) -> bool:
    with suppress(InputError):  # its scan will say why
        if FORMATS.get(Path(file).suffix.lower()) == "latex":
            return BEGIN in read_text(Path(file))
    return False


def _scanned(files: list[str], settings: Settings, progress: Progress) -> list[Scanned]:
    """With fewer documents than jobs, each is read by several, which share out its steps."""
    jobs, macros = settings.jobs or 1, dict(settings.macros)
    if jobs == 1 or not files:
        return [scan_document(file, macros, progress=progress) for file in files]
    from ..jobs import workers

    shares, found = max(jobs // len(files), 1), []
    with workers(min(jobs, len(files) * shares)) as pool:
        futures = [
            [pool.submit(scan_document, file, macros, (k, shares)) for k in range(shares)]
            for file in files
        ]
        for file, parts in zip(files, futures, strict=True):
            progress(file)
            done = [future.result() for future in parts]
            steps = chain.from_iterable(zip_longest(*(part.steps for part in done)))
            found.append(replace(done[0], steps=tuple(filter(None, steps))))
    return found
