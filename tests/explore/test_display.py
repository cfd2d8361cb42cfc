import re
from html.parser import HTMLParser
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest

import proofs
from proofs.reports.graph_layout import EDGE_ROOM, NODE_ROOM, arrange, components, reduced

HOSTILE = '<script>alert(1)</script><img src=x onerror="alert(2)">$x$ \\(y\\)'


def words(claim, *given, **options):
    text = proofs.prove(claim, given, **options)._repr_mimebundle_()["text/plain"]
    return text.rpartition("\nproof")[2].strip()


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_a_proof_is_told_in_the_authors_letters(report):
    text = report["logarithm"]._repr_mimebundle_()["text/plain"]
    assert re.search(r"Use log\(x\) <=? x - 1 at x = (L \+ q/d|q/d \+ L)\.", text)
    assert "the hypotheses" in text


def test_proofs_name_their_ideas():
    assert "derivative" in words("atan(x) >= x - x**3/3", "x >= 0")
    assert "Induct on n" in words("factorial(n) >= 2**(n - 1)", "n >= 1", integers="n")
    assert words("(x + 1)**2 == x**2 + 2*x + 1") == "This is algebra."
    assert words("log(2) < 1") == "Evaluate, with exact bounds."


def test_a_counterexample_shows_both_sides(report):
    bundle = report["false"]._repr_mimebundle_()
    for form in bundle.values():
        assert "refuted" in form and "1.098612289" in form and " = 1" in form
    assert "<mfrac>" in bundle["text/html"] and "proof  " not in bundle["text/plain"]


def test_every_display_has_text_and_needs_no_script_or_network(derivation, report):
    step = report["odds.2"]
    shown = [derivation, report, report.graph(), *report]
    shown += [step.at(x="1/3"), step.uses(), step.needs(), step.best_constant("8/3")]
    for value in shown:
        bundle = value._repr_mimebundle_()
        assert bundle["text/plain"].strip() and "<code>" not in bundle["text/html"]
        for tag, attributes in tags(bundle["text/html"]):
            assert tag not in ("script", "link", "iframe")
            assert attributes.get("src", "data:").startswith("data:")


def test_a_notebook_that_is_not_trusted_still_has_each_formula(report):
    html = report["odds.2"]._repr_mimebundle_()["text/html"]
    assert html.count('class="formula" style="display:none"') == html.count('class="latex">$') > 0
    assert r"\frac{8 x}{3}$" in html


def test_what_a_user_wrote_stays_text():
    doc = proofs.Derivation(HOSTILE)
    with doc.section(HOSTILE):
        doc.assume("x > 0", name=HOSTILE + "1")
        doc.step(HOSTILE, "x + 1 > 0")
        doc.cite(HOSTILE + "2", "x + 2 > 0", source=HOSTILE)
        doc.erratum(HOSTILE + "3", written="x < 0", corrected="x >= 0", note=HOSTILE)
    report = proofs.check(doc, log=None, documents=False)
    shown = [doc, report, *report, report[HOSTILE].uses()]
    cells = [value._repr_mimebundle_()["text/html"] for value in shown]
    for html in [*cells, report.html(), report.graph().svg()]:
        assert not {"script", "img"} & {tag for tag, _ in tags(html)}
    assert not [html for html in cells if "$x$" in html or "\\(y" in html]
    assert report[HOSTILE].plot().png()


def test_the_graph_runs_from_hypotheses_and_citations_to_the_theorem(report):
    edges = report.graph().edges
    assert {("large", "oracle"), ("oracle", "middle"), ("middle", "theorem")} <= set(edges)
    assert ("small", "odds.2") in edges and ("small", "logarithm") not in edges
    part = report.graph("theorem")
    assert "odds.2" not in [node.name for node in part.nodes]
    labels = [text.text for text in ElementTree.fromstring(part.svg()).findall(".//{*}text")]
    assert {"large", "oracle", "middle", "theorem"} <= set(labels)


@pytest.mark.parametrize("seed", range(10))
def test_a_layout_has_no_overlap_and_every_edge_goes_right(seed):
    random = Random(seed)
    parents = {n: random.sample(range(n), min(n, random.randrange(4))) for n in range(30)}
    for part in components(reduced(parents)):
        places, paths = arrange(part)
        for (c, y), (other_c, other_y) in combinations(places.values(), 2):
            assert c != other_c or abs(y - other_y) > NODE_ROOM - 1e-6
        assert len(paths) == sum(map(len, part.values()))
        for path in paths:
            assert [c for c, _ in path] == list(range(path[0][0], path[-1][0] + 1))
            for c, y in path[1:-1]:
                clear = (NODE_ROOM + EDGE_ROOM) / 2 - 1e-6
                assert all(abs(y - at) > clear for column, at in places.values() if column == c)
