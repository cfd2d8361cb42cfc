"""The report for a referee: one page that needs no script, no network and no other file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.terms import var
from ...outline import Item, Kind
from ...results import Coverage, Report, Run, Verdict
from .. import descriptions, scan_wording
from ..author_notation import presentable
from ..chains import chained
from ..dependencies import Dependencies
from ..graph import Graph
from ..phrases import Line, Name, Phrase, joined
from ..summaries import MEASURABILITY, coverage_line, summary, uses_probability
from ..tables import failing, finding_table, is_finding, item_table, result_table, style_sheet
from ..typeset import Typesetter
from . import PLAIN, Options

if TYPE_CHECKING:
    from ...scanning.findings import Scan, Step

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_CONVENTIONS = (
    "Each statement is claimed for all real values of its variables that satisfy the hypotheses "
    "above it, in its section and the enclosing ones. <i>Proved</i> means defined and true, by a "
    "certificate that the kernel has checked. The words under a step outline its certificate; "
    "<code>proofs replay</code> checks the whole of it from the proof log."
)
_FORMULA_ROWS = ("read as", "given", "nearby identity")  # of a scanned step
_NO_DOCUMENT = "the steps were not compared with a document"
_KEY = (
    "Grey: hypotheses. Amber: citations and errata. Green: proved. Red: not holding. "
    "An arrow that a longer path implies is left out."
)


def _part(title: str, content: str) -> str:
    return f"<h2>{title}</h2>\n{content}\n" if content else ""


def _citations(run: Run, setter: Typesetter) -> str:
    blocks = []
    for citation in run.citations:
        lines: list[Line] = [("source", [citation.source])] if citation.source else []
        formula, conditions = citation.schema.args[0], []
        while formula.op == "implies":
            conditions.append(presentable(formula.args[0]))
            formula = formula.args[1]
        if letters := citation.schema.value:
            lines.append(("for all", joined([[var(name)] for name in letters])))
        lines += [("if", joined([[term] for term in conditions], "; "))] * bool(conditions)
        lines.append(("then" if conditions else "it states", [presentable(formula)]))
        users = [r.step for r in run.results if citation in r.citations and r.step != citation.name]
        lines.append(("used by", joined([[Name(name)] for name in users]) or ["no step"]))
        blocks.append(f"<h3>{setter.escaped(citation.name)}</h3>{setter.table(lines)}")
    return "\n".join(blocks) or "<p>Nothing is cited: every step rests on the axioms alone.</p>"


def _errata(run: Run, setter: Typesetter) -> str:
    errata = {result.item: result for result in run.results if result.item.written}

    def describe(item: Item) -> tuple[Phrase, str]:
        lines = descriptions.evidence(errata[item])
        return [errata[item].verdict], setter.table(lines)

    note = "<p>Each is stated in its corrected form, above the form that the document has.</p>"
    return note + item_table(errata, describe, Typesetter()) if errata else ""


def _coverage(coverage: Coverage, setter: Typesetter) -> str:
    counts: list[Line] = [
        ("tied", [f"{coverage.tied}: the same in meaning as an item above"]),
        ("proved untied", [f"{coverage.proved}: no item states them, and the kernel proves them"]),
        ("quoted", [f"{coverage.quoted}: held in their meaning, but not checked"]),
        ("unchecked", [f"{len(coverage.unchecked)}"]),
    ]
    counts += [("warning", [f"{descriptions.place(at)}: {text}"]) for at, text in coverage.warnings]
    if coverage.unstated:
        names: list[Phrase] = [
            [item.term] if item.kind is Kind.HYPOTHESIS else [Name(item.name)]
            for item in coverage.unstated
        ]
        counts.append(("not in the document", joined(names)))
    rows = [
        setter.row(
            ("label", setter.escaped(descriptions.place(at))),
            ("wide", f"<code>{setter.escaped(text)}</code>"),
        )
        for at, text in coverage.unchecked
    ]
    listing = f'<h3>Unchecked formulas</h3><table class="details">{"".join(rows)}</table>'
    head = f"<p>The document's formulas, link by link.</p>{setter.table(counts)}"
    return head + listing if rows else head


def _consistency(run: Run, setter: Typesetter) -> str:
    lines: list[Line] = []
    for found in run.consistency:
        where = " \u203a ".join(found.section) or "At the start"
        what = f"{where}: the {'arithmetic ' * bool(found.not_shown)}hypotheses hold"
        at: Phrase = [" at ", *descriptions.assignments(found.point)] if found.point else []
        lines.append(("shown", [what, *at]))
    lines += [("not shown", [item.term]) for item in run.not_shown_consistent]
    return setter.table(lines)


def _overview(run: Run) -> list[Line]:
    failures = [[Name(result.step)] for result in run.results if not result.ok]
    outcome = "all holds" if run.ok else "does not hold"
    lines: list[Line] = [("document", [run.log.document])] if run.log.document else []
    lines.append(("outcome", [f"{outcome}: {summary(run)}"]))
    lines += [("failing", joined(failures))] if failures else []
    errata = [[Name(r.step)] for r in run.results if r.verdict is Verdict.ERRATUM]
    lines += [("errata", joined(errata))] if errata else []
    assumed = [[Name(citation.name)] for citation in run.citations]
    lines += [("assumed", joined(assumed))] if assumed else []
    lines.append(("coverage", [coverage_line(run.coverage) if run.coverage else _NO_DOCUMENT]))
    return lines


def _run(run: Run, number: int) -> str:
    anchors: dict[str, str] = {}
    items = [result.item for result in run.results if not is_finding(result, run)]
    for place, (links, _) in enumerate(chained(items, failing(run))):
        anchors |= dict.fromkeys([item.name for item in links], f"item-{number}-{place}")
    setter, dependencies = Typesetter(anchors=anchors), Dependencies(run)
    title = f"<h1>{setter.escaped(run.log.name or 'A claim')}</h1>"
    if run.log.name is None:
        results = [result for result in run.results if not result.item.given]
        tables = "".join(setter.table(descriptions.result_lines(result)) for result in results)
        return title + tables + _part("Assumed without proof", _citations(run, setter))
    notes = " ".join([_CONVENTIONS, *[MEASURABILITY] * uses_probability(run)])
    graph = f'<p>{_KEY}</p><div class="graph">{Graph(run, dependencies).svg(anchors)}</div>'
    return "\n".join(
        [
            f"{title}{setter.table(_overview(run))}<p>{notes}</p>",
            _part("Faults of the document", finding_table(run, setter)),
            _part("Errata", _errata(run, setter)),
            _part("Steps and proofs", result_table(run, dependencies, setter)),
            _part("Dependencies", graph),
            _part("Assumed without proof", _citations(run, setter)),
            _part("Coverage", _coverage(run.coverage, setter) if run.coverage else ""),
            _part("Consistency of the hypotheses", _consistency(run, setter)),
        ]
    )


def render(report: Report, options: Options = PLAIN) -> str:
    title = Typesetter().escaped(", ".join(run.log.name or "A claim" for run in report.runs))
    body = "\n<hr>\n".join(_run(run, number) for number, run in enumerate(report.runs))
    return _page(f"{title}: checked steps", body)


def _page(title: str, body: str) -> str:
    """In ASCII, so that no terminal's or shell's encoding can damage it."""
    page = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n"
        f"<style>\n{style_sheet('style.css')}{style_sheet('page.css')}</style></head>\n"
        f'<body class="proofs">\n{body}\n</body></html>'
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _scanned_step(step: Step, setter: Typesetter) -> str:
    lines: list[Line] = [("verdict", [step.verdict, f" {step.reason or ''}"])]
    for label, text in scan_wording.rows(step):
        lines.append((label, [descriptions.formula(text) if label in _FORMULA_ROWS else text]))
    return f"<h3>{setter.escaped(scan_wording.place_of(step.place))}</h3>{setter.table(lines)}"


def render_scan(scan: Scan, options: Options) -> str:
    setter, others = Typesetter(), [step for step in scan if options.full and step.ok]
    notes: list[Line] = [("error", [error]) for error in scan.errors]
    notes += [(scan_wording.place_of(place), [text]) for place, text in scan.notes]
    body = [
        f"<h1>Scan</h1><p>{setter.escaped(scan_wording.summary(scan))}.</p>\n",
        _part("Wrong", "\n".join(_scanned_step(step, setter) for step in scan.failures)),
        _part("Notes", setter.table(notes)),
        _part("Skipped", setter.table([(str(n), [str(reason)]) for reason, n in scan.skipped])),
        _part("Other steps", "\n".join(_scanned_step(step, setter) for step in others)),
    ]
    return _page("Scan", "".join(body))
