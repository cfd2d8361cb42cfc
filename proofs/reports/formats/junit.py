"""JUnit XML: a suite a derivation, a case a step. An erratum is skipped, as an expected failure."""

from collections.abc import Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...results import Report, Result, Run
from ..summaries import coverage_line, is_listed
from ..terminal import printable
from .text import explanation


class Case(NamedTuple):
    name: str
    outcome: str = ""  # failure, error or skipped; empty if it passes
    verdict: str = ""
    text: str = ""


def suite(name: str, cases: Iterable[Case], notes: Iterable[str]) -> Element:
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


def document(suites: Iterable[Element]) -> str:
    root = Element("testsuites", name="proofs")
    root.extend(suites)
    indent(root)
    return tostring(root, encoding="us-ascii", xml_declaration=True).decode()  # type: ignore[no-any-return]


def _case(result: Result) -> Case:
    if result.ok and not result.item.written:
        return Case(result.step)
    outcome = "skipped" if result.ok else "failure"
    return Case(result.step, outcome, result.verdict, explanation(result))


def _suite(run: Run) -> Element:
    notes = [f"assumed: {citation.name}" for citation in run.citations]
    notes += [coverage_line(run.coverage)] if run.coverage else []
    return suite(run.log.name or "claim", map(_case, filter(is_listed, run.results)), notes)


def render(report: Report) -> str:
    return document(map(_suite, report.runs))
