"""The table `[tool.proofs]` of a project's `pyproject.toml`."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from .errors import InputError
from .suggestions import nearest

DEFAULT_TIMEOUT = 10.0
LOG_FOLDER = "proof-logs"
FOLDER = "derivations"
FILE = "pyproject.toml"
_KINDS = {
    "derivations": (str, "a folder's name"),
    "documents": (str, "a folder's name"),
    "log": (str, "a folder's name"),
    "timeout": (int | float, "a positive number of seconds"),
    "jobs": (int, "a positive whole number"),
    "macros": (dict, "a table of macros and their bodies"),
}


class Settings(NamedTuple):
    root: Path = Path()
    derivations: Path = Path(FOLDER)
    documents: Path | None = None
    log: Path = Path(LOG_FOLDER)
    timeout: float = DEFAULT_TIMEOUT
    jobs: int | None = None
    macros: Mapping[str, str] = MappingProxyType({})


def read_settings(root: Path = Path()) -> Settings:
    """Folders are relative to `root`."""
    path = root / FILE
    table = _table(path) if path.is_file() else {}
    for key, value in table.items():
        if key not in _KINDS:
            raise InputError(
                f"[tool.proofs] has no setting {key!r}{nearest(key, _KINDS)}", str(path)
            )
        kind, wanted = _KINDS[key]
        bodies = value.values() if isinstance(value, dict) else ()
        if (
            isinstance(value, bool)
            or not isinstance(value, kind)
            or (isinstance(value, int | float) and not 0 < value < inf)
            or not all(isinstance(b, str) for b in bodies)
        ):
            raise InputError(f"{key} in [tool.proofs] must be {wanted}, not {value!r}", str(path))
    table = {"derivations": FOLDER, "log": LOG_FOLDER} | table
    return Settings(root, **{k: root / v if isinstance(v, str) else v for k, v in table.items()})  # type: ignore[arg-type]


def _table(path: Path) -> dict[str, object]:
    import tomllib

    from .documents.passage import read_text

    try:
        table = tomllib.loads(read_text(path)).get("tool", {}).get("proofs", {})
    except (tomllib.TOMLDecodeError, AttributeError) as error:
        raise InputError(f"this is not valid TOML: {error}", str(path)) from None
    if not isinstance(table, dict):
        raise InputError("tool.proofs must be a table", str(path))
    return table
