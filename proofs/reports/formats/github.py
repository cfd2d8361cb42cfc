"""Workflow commands, which GitHub Actions shows beside the lines of a pull request."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ...results import Report, Result
from .. import scan_wording
from ..summaries import coverage_line
from ..terminal import printable
from . import PLAIN, Options
from .text import ending, explanation, step_explanation

if TYPE_CHECKING:
    from ...scanning.findings import Scan


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _escaped(printable(text)).replace(":", "%3A").replace(",", "%2C")


def _relative(file: str) -> str:
    """An annotation's path counts from the root of the repository."""
    root = os.path.abspath(os.environ.get("GITHUB_WORKSPACE", ""))
    return os.path.abspath(file).removeprefix(root + os.sep).replace(os.sep, "/")


def _command(kind: str, file: str | None, line: int | None, title: str, message: str) -> str:
    fields = {"file": file and _relative(file), "line": line, "title": title}
    properties = ",".join(
        f"{key}={_property(str(value))}" for key, value in fields.items() if value
    )
    return f"::{kind} {properties}::{_escaped(message)}"


def _plain_line(text: str) -> str:
    """With a prefix and no `##[`, a name cannot be taken for a command."""
    return f"proofs: {printable(text)}".replace("##[", "## [")


def _annotation(result: Result) -> str:
    kind, title = "notice" if result.ok else "error", f"{result.step}: {result.verdict}"
    return _command(kind, result.file, result.line, title, explanation(result))


def render(report: Report, options: Options = PLAIN) -> str:
    """Errors come first, as GitHub shows only ten of each kind."""
    noted = [result for result in report if not result.ok or result.item.written]
    lines = [_annotation(result) for result in sorted(noted, key=lambda result: result.ok)]
    for run in report.runs:
        texts = [f"assumed: {citation.label}" for citation in run.citations]
        texts += [coverage_line(run.coverage)] if run.coverage else []
        lines += map(_plain_line, [*texts, ending(run)])
    return "\n".join(lines)


def render_scan(scan: Scan, options: Options) -> str:
    lines = [
        _command("error", *step.place[:2], step.verdict, step_explanation(step))
        for step in scan.failures
    ]
    lines += [
        _command("error", document.files[0], None, "not read", printable(document.error))
        for document in scan.documents
        if document.error
    ]
    lines += [_command("notice", *at[:2], "note", printable(text)) for at, text in scan.notes]
    totals = [*scan_wording.reasons(scan), scan_wording.summary(scan)]
    return "\n".join([*lines, *map(_plain_line, totals)])
