"""Collects each step of a project's derivations as a test.

It is loaded by every pytest run in its environment, so it imports the rest only on need.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .collector import collecting_seldom
from .errors import InputError

if TYPE_CHECKING:
    from .derivation import Derivation
    from .results import Result
    from .settings import Settings

_SETTINGS: pytest.StashKey[Settings] = pytest.StashKey()
REST = "document"  # the test of all that is not a step


def _settings(config: pytest.Config) -> Settings:
    from .settings import read_settings

    if _SETTINGS not in config.stash:
        try:
            config.stash[_SETTINGS] = read_settings(config.rootpath)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
    return config.stash[_SETTINGS]


@cache
def _holds_derivations(folder: Path) -> bool:
    """Another project's folder of the same name is none of our business."""
    return any(b"Derivation" in path.read_bytes() for path in folder.glob("*.py") if path.is_file())


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".py" or file_path.name[0] in "_." or file_path.name == "conftest.py":
        return None
    folder = file_path.parent
    if (
        not _holds_derivations(folder)
        or folder.resolve() != _settings(parent.config).derivations.resolve()
    ):
        return None
    if re.search(rb"^(def test|class Test)", file_path.read_bytes(), re.MULTILINE):
        return None
    return DerivationFile.from_parent(parent, path=file_path)


class DerivationFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from .loader import load

        try:
            with collecting_seldom():
                derivations = load(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for name, derivation in derivations.items():
            checked = _Checked(name, derivation, _settings(self.config))
            prefix = f"{name.partition('.')[2]}." * (len(derivations) > 1)
            for item in (item for item in derivation.outline.items if not item.given):
                yield Step.from_parent(
                    self, name=prefix + item.name, checked=checked, step=item.name, line=item.line
                )
            yield Step.from_parent(
                self, name=f"{prefix}({REST})", checked=checked, step=None, line=None
            )


class _Checked:
    """One run serves all the steps of a derivation that this process is given."""

    def __init__(self, name: str, derivation: Derivation, settings: Settings) -> None:
        self.name, self.derivation, self.settings = name, derivation, settings
        self.steps = {item.name for item in derivation.outline.items if not item.given}

    @cached_property
    @collecting_seldom()
    def outcome(self) -> dict[str | None, list[Result]] | InputError:
        """The results by step; under None, those of no step."""
        from .allowance import timed_session

        try:
            if not self.steps:
                raise InputError(f"nothing to check: {self.name} has no step")
            run = timed_session(self.name, self.derivation, self.settings).gated()
        except InputError as error:
            return error
        by_step = defaultdict[str | None, list["Result"]](list)
        for result in run.results:
            by_step[result.step if result.step in self.steps else None].append(result)
        return by_step


class Step(pytest.Item):
    def __init__(
        self, *, checked: _Checked, step: str | None, line: int | None, **rest: Any
    ) -> None:
        super().__init__(**rest)
        self.checked, self.step, self.line = checked, step, line

    def runtest(self) -> None:
        outcome = self.checked.outcome
        if isinstance(outcome, InputError):
            pytest.fail(str(outcome), pytrace=False)
        own = outcome[self.step]
        if failed := [str(result) for result in own if not result.ok]:
            pytest.fail("\n\n".join(failed), pytrace=False)
        for result in (result for result in own if result.item.written):
            pytest.xfail(f"erratum: {result.item.note or result.reason}")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self.line or 1) - 1, self.name
