"""`new`: drafts the derivation of a document, into a file that did not exist."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from ..api import Place, configured
from ..documents.readers import read_document
from ..errors import InputError
from ..reports.summaries import count, coverage_line
from ..reports.terminal import printable
from ..results import Run
from ..scanning.scanner import Progress
from ..scanning.text.reader import read_statements
from .deciding.steps import StepDecider
from .dry_run import DryRun
from .entries import Link, State
from .writing.quoting import plain
from .writing.source import Origin

_EXISTS = "this file exists, and is left alone; name another with --output"
_LONGEST_FORMULA = 200


@dataclass(frozen=True)
class Draft:
    """`run` is what `check` makes of the file."""

    file: Path
    links: list[Link]
    run: Run

    def having(self, *states: State) -> list[Link]:
        return [link for link in self.links if link.state in states]

    @property
    def ok(self) -> bool:
        return self.run.ok and not self.having(State.WRONG)

    def __str__(self) -> str:
        lines = []
        for link in self.having(State.FALSE) + self.having(State.WRONG):
            found = link.statement.occurrence
            at, formula = found.location, plain(found.text, _LONGEST_FORMULA)
            lines.append(f"{at.file}:{at.line}: `{formula}` {link.note}")
        counts = [f"{len(self.having(state))} {state}" for state in State if self.having(state)]
        lines.append(f"wrote {self.file}: {count(len(self.links), 'step')}")
        lines[-1] += f": {', '.join(counts)}" * bool(counts)
        lines += [coverage_line(self.run.coverage)] if self.run.coverage else []
        return "\n".join(map(printable, [*lines, self._advice()]))

    def _advice(self) -> str:
        file = shlex.quote(str(self.file))
        if not self.having(State.PROVED):
            return f"no step is proved yet, so `proofs check {file}` has nothing to check"
        if failure := next((result for result in self.run.results if not result.ok), None):
            return f"`proofs check {file}` fails at line {failure.line}: {failure.reason}"
        return f"read it, then run `proofs check {file}` and `proofs accept {file}`"


def new(
    document: Place, output: Place | None = None, progress: Progress = lambda at: None
) -> Draft:
    """Without `output`, the file takes the document's name in the project's derivations."""
    settings, source = configured(True, True, None, None), Path(document)
    stem = source.stem.lstrip("_.") or "document"  # `check` takes the others for helpers
    file = settings.derivations / f"{stem}.py" if output is None else Path(output)
    if file.suffix != ".py":
        raise InputError("the name of a derivation's file must end in .py", str(file))
    if os.path.lexists(file):
        raise InputError(_EXISTS, str(file))
    read = read_document(source, macros=settings.macros)
    # `..` leads out of where a folder really is, not out of a link to it.
    name = os.path.relpath(source.parent.resolve() / source.name, file.parent.resolve())
    # A linter takes `proofs` for the project's own code if it has a folder of that name.
    origin = Origin(Path(name).as_posix(), read.files[0], (settings.root / "proofs").is_dir())
    dry_run = DryRun(StepDecider(read_statements(read)), origin, settings, progress)
    text, run = dry_run.run()
    _create(file, text)
    return Draft(file, [*dry_run.links, *dry_run.held.values()], run)


def _create(file: Path, text: str) -> None:
    """The system refuses a name that is taken, however late that happened."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        stream = file.open("xb")
        try:
            with stream:
                stream.write(text.encode())
        except BaseException:
            file.unlink()
            raise
    except OSError as error:
        reason = _EXISTS if os.path.lexists(file) else f"cannot be written: {error.strerror}"
        raise InputError(reason, str(file)) from None
