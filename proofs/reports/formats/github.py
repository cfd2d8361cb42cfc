"""Workflow commands, which GitHub Actions shows beside the lines of a pull request."""

import os

from ...results import Report, Result
from ..summaries import coverage_line
from ..terminal import printable
from .text import ending, explanation


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _escaped(printable(text)).replace(":", "%3A").replace(",", "%2C")


def _relative(file: str) -> str:
    """An annotation's path counts from the root of the repository."""
    root = os.path.abspath(os.environ.get("GITHUB_WORKSPACE", ""))
    return os.path.abspath(file).removeprefix(root + os.sep).replace(os.sep, "/")


def annotation(kind: str, file: str | None, line: int | None, title: str, message: str) -> str:
    fields = {"file": file and _relative(file), "line": line, "title": title}
    properties = ",".join(
        f"{key}={_property(str(value))}" for key, value in fields.items() if value
    )
    return f"::{kind} {properties}::{_escaped(message)}"


def plain_line(text: str) -> str:
    """With a prefix and no `##[`, a name cannot be taken for a command."""
    return f"proofs: {printable(text)}".replace("##[", "## [")


def _annotation(result: Result) -> str:
    kind, title = "notice" if result.ok else "error", f"{result.step}: {result.verdict}"
    return annotation(kind, result.file, result.line, title, explanation(result))


def render(report: Report) -> str:
    """Errors come first, as GitHub shows only ten of each kind."""
    noted = [result for result in report if not result.ok or result.item.written]
    lines = [_annotation(result) for result in sorted(noted, key=lambda result: result.ok)]
    for run in report.runs:
        texts = [f"assumed: {citation.name}" for citation in run.citations]
        texts += [coverage_line(run.coverage)] if run.coverage else []
        lines += map(plain_line, [*texts, ending(run)])
    return "\n".join(lines)
