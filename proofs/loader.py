"""Finds derivation files, and runs them."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from os import PathLike
from pathlib import Path
from types import ModuleType, TracebackType

from .derivation import RECORDINGS, Derivation, Made
from .errors import InputError
from .helpers import helpers_in
from .notation.python_text import limit_met
from .notation.source_files import compile_file
from .settings import FOLDER, Settings
from .suggestions import nearest

_PACKAGE = Path(__file__).parent


def _files(folder: Path) -> dict[str, Path]:
    """A file whose name starts with `_` is a helper, and no derivation."""
    return {path.stem: path for path in sorted(folder.glob("*.py")) if path.name[0] not in "_."}


def shipped() -> dict[str, Path]:
    """A wheel has them inside the package, and a checkout beside it."""
    inside = _PACKAGE / FOLDER
    return _files(inside if inside.is_dir() else _PACKAGE.parent / FOLDER)


def find(targets: Sequence[str | PathLike[str]], settings: Settings) -> list[Path]:
    """The files of these names or paths; with none, all of the project's.

    Without a project, a folder of documents stands for the shipped derivations that it has.
    """
    project, folder = _files(settings.derivations), settings.documents
    if folder and not targets and not project:
        project = {
            name: path for name, path in shipped().items() if (folder / f"{name}.md").exists()
        }
    if not targets and not project:
        hint = f"name a file, or one of {', '.join(shipped())}"
        raise InputError(f"nothing to check: there is no {settings.derivations}/*.py here; {hint}")
    known = shipped() | project
    paths = [_path(target, known) for target in targets] or project.values()
    return list({path.resolve(): path for path in paths}.values())


def _path(target: str | PathLike[str], known: dict[str, Path]) -> Path:
    if isinstance(target, str) and target in known:
        return known[target]
    path = Path(target)
    if path.suffix == ".py":
        if os.path.exists(path):
            return path
        beside = [str(other) for other in _files(path.parent).values()]
        raise InputError(f"there is no such file{nearest(str(path), beside)}", str(path))
    hint = nearest(path.stem, known, f"; name a .py file, or one of {', '.join(known)}")
    raise InputError(f"there is no derivation named {os.fspath(target)!r}{hint}")


@contextmanager
def _importable(path: Path) -> Iterator[ModuleType]:
    module = ModuleType(f"_derivation_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        with helpers_in(path.parent.resolve()):
            yield module
    finally:
        sys.modules.pop(module.__name__, None)


def _last_line(trace: TracebackType | None, file: str) -> int | None:
    line = None
    while trace:
        line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == file else line
        trace = trace.tb_next
    return line


def _explained(error: BaseException, file: str) -> InputError:
    line = _last_line(error.__traceback__, file)
    if isinstance(error, InputError):
        return error if error.file else type(error)(error.reason, file, line)
    if isinstance(error, SyntaxError):
        reason = limit_met(error) or f"SyntaxError: {error.msg}"
        return InputError(reason, error.filename or file, error.lineno)
    if line is None and (limit := limit_met(error)):  # the file did not begin to run
        return InputError(limit, file)
    if isinstance(error, OSError) and line is None:
        return InputError(f"cannot be read: {error.strerror}", file)
    if isinstance(error, UnicodeDecodeError) and line is None:
        return InputError(
            "the file is not UTF-8", file, error.object[: error.start].count(b"\n") + 1
        )
    reason = f"{type(error).__name__}: {error}"
    if isinstance(error, TypeError) and "truth value of Relational" in reason:
        reason += "; write the statement as `lambda: ...`"
    return InputError(reason, file, line)


def load(path: Path) -> dict[str, Derivation]:
    """The file's derivation under the file's name; several are named `FILE.VARIABLE`."""
    made: Made = []
    with _importable(path) as module, redirect_stdout(sys.stderr):  # stdout is the report's
        RECORDINGS.append(made)
        try:
            exec(compile_file(path), vars(module))
        except (Exception, SystemExit) as error:
            raise _explained(error, str(path)) from None
        finally:
            RECORDINGS.pop()
    names = {value: name for name, value in vars(module).items() if isinstance(value, Derivation)}
    if not names:
        raise InputError("nothing to check: the file makes no Derivation", str(path))
    for derivation, namespace, line in made:
        kept = derivation in names or any(value is derivation for value in namespace.values())
        if not kept and derivation.outline.items:
            reason = "this Derivation would go unchecked; keep it in a variable of its own"
            raise InputError(reason, derivation.file, line)
    if len(names) == 1:
        return {path.stem: next(iter(names))}
    return {f"{path.stem}.{name}": derivation for derivation, name in names.items()}
