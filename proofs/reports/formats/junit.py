"""JUnit XML: a suite a derivation, a case a step. An erratum is skipped, as an expected failure."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...results import Report, Result, Run
from .. import scan_wording
from ..summaries import coverage_line, is_listed
from ..terminal import printable
from . import PLAIN, Options
from .text import explanation, step_explanation

if TYPE_CHECKING:
    from ...scanning.findings import Scan, Scanned


class _Case(NamedTuple):
    name: str
    outcome: str = ""  # failure, error or skipped; empty if it passes
    verdict: str = ""
    text: str = ""


def _suite(name: str, cases: Iterable[_Case], notes: Iterable[str]) -> Element:
    element = Element("testsuite", name=printable(name))
    for case in cases:
        entry = SubElement(
            element, "testcase", classname=printable(name), name=printable(case.name)
        )
        if case.outcome:
            message = case.text.partition("\n")[0]
            SubElement(entry, case.outcome, type=case.verdict, message=message).text = case.text
    counted = {
        "tests": "testcase",
        "failures": "*/failure",
        "errors": "*/error",
        "skipped": "*/skipped",
    }
    element.attrib |= {key: str(len(element.findall(path))) for key, path in counted.items()}
    SubElement(element, "system-out").text = "\n".join(map(printable, notes))
    return element


def _document(suites: Iterable[Element]) -> str:
    root = Element("testsuites", name="proofs")
    root.extend(suites)
    indent(root)
    return tostring(root, encoding="us-ascii", xml_declaration=True).decode()  # type: ignore[no-any-return]


def _case(result: Result) -> _Case:
    if result.ok and not result.item.written:
        return _Case(result.step)
    outcome = "skipped" if result.ok else "failure"
    return _Case(result.step, outcome, result.verdict, explanation(result))


def _run_suite(run: Run) -> Element:
    notes = [f"assumed: {citation.label}" for citation in run.citations]
    notes += [coverage_line(run.coverage)] if run.coverage else []
    return _suite(run.log.name or "claim", map(_case, filter(is_listed, run.results)), notes)


def render(report: Report, options: Options = PLAIN) -> str:
    return _document(map(_run_suite, report.runs))


def _scanned_cases(scanned: Scanned) -> Iterator[_Case]:
    if scanned.error:
        yield _Case("(document)", "error", "error", printable(scanned.error))
    for number, step in enumerate(scanned.steps, 1):
        outcome = "skipped" if step.skip else "" if step.ok else "failure"
        name = f"step {number}, line {step.place.line}"
        yield _Case(name, outcome, step.verdict, step_explanation(step))


def _scanned_suite(scanned: Scanned) -> Element:
    notes = [f"{scan_wording.place_of(at)}: {text}" for at, text in scanned.notes]
    return _suite(scanned.files[0], _scanned_cases(scanned), notes)


def render_scan(scan: Scan, options: Options) -> str:
    return _document(map(_scanned_suite, scan.documents))
