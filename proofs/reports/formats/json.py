"""The report for programs."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from ...notation.printer import show
from ...results import Coverage, Report, Result
from . import PLAIN, Options

if TYPE_CHECKING:
    from ...scanning.findings import Scan, Step


def _result(result: Result) -> dict[str, object]:
    item = result.item
    return {
        "derivation": result.derivation,
        "step": result.step,
        "statement": result.statement,
        "verdict": result.verdict,
        "reason": result.reason,
        "counterexample": result.counterexample,
        "rests_on": result.rests_on,
        "file": result.file,
        "line": result.line,
        "kind": item.kind,
        "section": item.section,
        "hypotheses": None if item.given else [show(h.term) for h in result.context.hypotheses],
        "values": result.values or None,
        "subterm": result.subterm,
        "left_open": result.left_open,
        "written": item.written and show(item.written),
        "note": item.note,
        "place": result.place and result.place._asdict(),
        "details": result.details or None,
    }


def _coverage(name: str | None, coverage: Coverage) -> dict[str, object]:
    return {
        "derivation": name,
        "document": coverage.files[0],
        "tied": coverage.tied,
        "proved": coverage.proved,
        "quoted": coverage.quoted,
        "unchecked": [at._asdict() | {"formula": text} for at, text in coverage.unchecked],
        "unstated": [item.name for item in coverage.unstated],
        "locked": coverage.locked,
    }


def render(report: Report, options: Options = PLAIN) -> str:
    assumed = [
        {
            "derivation": run.log.name,
            "name": citation.name,
            "source": citation.source,
            "formula": citation.formula,
        }
        for run in report.runs
        for citation in run.citations
    ]
    not_shown = [
        {"derivation": run.log.name, "step": item.name, "statement": show(item.term)}
        for run in report.runs
        for item in run.not_shown_consistent
    ]
    content: dict[str, object] = {
        "ok": report.ok,
        "results": [_result(result) for result in report],
    }
    content["coverage"] = [_coverage(r.log.name, r.coverage) for r in report.runs if r.coverage]
    return json.dumps(content | {"assumed": assumed, "not_shown_consistent": not_shown}, indent=2)


def _step(step: Step) -> dict[str, object]:
    return {
        "derivation": None,
        "step": step.text,
        "statement": step.statement,
        "verdict": step.verdict,
        "reason": step.reason,
        "counterexample": step.counterexample,
        "rests_on": [],
        "file": step.place.file,
        "line": step.place.line,
        "cell": step.place.cell,
        "section": step.section,
        "hypotheses": step.hypotheses,
        "definitions": step.definitions,
        "values": step.values or None,
        "right_value": step.right_value,
        "nearby": step.nearby,
    }


def render_scan(scan: Scan, options: Options) -> str:
    content = {
        "ok": scan.ok,
        "results": list(map(_step, scan)),
        "skipped": dict(scan.skipped),
        "notes": [place._asdict() | {"note": text} for place, text in scan.notes],
        "errors": scan.errors,
    }
    return json.dumps(content, indent=2)
