"""The proof log: replay, alterations, and its use as a cache."""

import gc
import json
import os
import random
from pathlib import Path

import pytest

import proofs
from proofs.citations import cited
from proofs.kernel.syntax import read
from proofs.kernel.verdicts import Claim
from proofs.logs.content import Answer, Question
from proofs.logs.storage import StoredLog, as_text, digest, encode
from proofs.reports import FORMATS

LOG = Path("proof-logs/paper.json")
PAPER = """
doc.assume(lambda: x > 0, name="positive")
doc.assume(lambda: y > x, name="order")
doc.define(L, lambda: log(1 + x))
doc.step("tangent", lambda: L <= x < y)
doc.erratum("slip", written=lambda: L >= x, corrected=lambda: L > 0)
with doc.example("one", {x: 1}):
    doc.step("value", lambda: Approx(L, 0.693))
"""
CITING = """
f = Function("f")
doc.cite("bound", lambda: f(x) <= x, source="A Book")
doc.step("weaker", lambda: f(x) <= x + 1)
"""


@pytest.fixture
def logged(project):
    project(PAPER)
    assert proofs.check("paper").ok
    return json.loads(LOG.read_text(encoding="utf-8"))


def item(content, name):
    return next(row for row in content["items"] if row["name"] == name)


def save(content, sealed=True):
    LOG.write_text(json.dumps(content | {"digest": digest(content)} if sealed else content))


def test_replay_gives_the_results_of_the_check(logged):
    def summary(report):
        return [(r.step, r.statement, r.verdict, r.counterexample, r.line) for r in report]

    assert summary(proofs.replay(LOG)) == summary(proofs.check("paper"))


def test_replay_needs_neither_the_prover_nor_sympy_nor_the_derivation(logged, python):
    Path("derivations/paper.py").unlink()
    ran = python("-X", "importtime", "-m", "proofs", "replay", str(LOG))
    assert ran.code == 0 and "L <= x" in ran.out
    assert "proofs.prover" not in ran.err and "sympy" not in ran.err


def test_a_rerun_does_not_search_and_leaves_the_logs_untouched(logged, python):
    before = [(path.stat().st_mtime_ns, path.read_bytes()) for path in sorted(LOG.parent.iterdir())]
    ran = python("-X", "importtime", "-m", "proofs", "check")
    assert ran.code == 0 and "proofs.prover" not in ran.err
    assert python("-m", "proofs", "check", "--fresh", PYTHONHASHSEED="5").code == 0
    assert [(p.stat().st_mtime_ns, p.read_bytes()) for p in sorted(LOG.parent.iterdir())] == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"value"', '"figure"'),
        ("doc.define", "\ndoc.define"),
        ("L > 0)", '0 < L, note="a sign")'),
        ("0.693", "0.69"),
    ],
)
def test_a_small_edit_reaches_the_log(logged, project, old, new):
    project(PAPER.replace(old, new))
    (run,) = proofs.check("paper").runs
    assert LOG.read_text(encoding="utf-8") == as_text(encode(run.log)) != as_text(logged)


def test_an_unchanged_log_is_not_encoded_again(project, monkeypatch):
    project(PAPER + CITING)
    assert proofs.check("paper").ok
    monkeypatch.delattr("proofs.runner.encode")
    assert proofs.check("paper").ok


def test_the_collector_is_left_as_it_was(logged):
    thresholds = gc.get_threshold()
    assert proofs.check("paper", fresh=True).ok and proofs.replay(LOG).ok
    assert gc.get_threshold() == thresholds


def test_the_readable_log_is_the_same_from_the_cache(logged):
    readable = LOG.with_suffix(".md")
    fresh = readable.read_bytes()
    readable.unlink()
    proofs.check("paper")
    assert readable.read_bytes() == fresh


def set_field(name, field, value):
    return lambda content: item(content, name).update({field: value})


def set_answer(name, question, **fields):
    return lambda content: item(content, name)[question].update(fields)


def remove(name, field=None):
    if field:
        return lambda content: item(content, name).pop(field)
    return lambda content: content["items"].remove(item(content, name))


def other_proof(content):
    item(content, "tangent.1")["certificate"] = item(content, "tangent.2")["certificate"]


def assumed_outright(content):
    root = content["nodes"][item(content, "tangent.1")["certificate"]["proof"]]
    root[:] = ["assume", root[1], []]


def no_premises(content):
    root = content["nodes"][item(content, "tangent.1")["certificate"]["proof"]]
    root[:] = ["logic", root[1], []]


def other_number(content):
    next(row for row in content["terms"] if row[:2] == ["num", "1"])[1] = "3"


ALTERATIONS = {
    "statement": set_field("tangent.1", "statement", "L <= x/2"),
    "hypothesis": set_field("positive", "statement", "x > -2"),
    "definition": set_field("definition of L", "statement", "log(2 + x)"),
    "tolerance": set_field("value", "statement", "Approx(L, 0.693, 0.00001)"),
    "written form": set_field("slip", "written", "L >= 0"),
    "scope": set_field("value", "section", []),
    "lost hypothesis": remove("order"),
    "lost certificate": remove("tangent.2", "certificate"),
    "lost refutation": remove("slip", "written_certificate"),
    "lost point": remove("order", "consistency"),
    "point": set_answer("order", "consistency", point={"x": "-1", "y": "0", "n": "0"}),
    "counterexample": set_answer(
        "slip", "written_certificate", point={"x": "0", "y": "1", "n": "0"}
    ),
    "finding": set_answer("tangent.1", "certificate", finding="consistent"),
    "other proof": other_proof,
    "assumed": assumed_outright,
    "no premises": no_premises,
    "number": other_number,
}


@pytest.mark.parametrize("sealed", [False, True], ids=["by the digest", "by the kernel"])
def test_an_altered_log_does_not_replay(logged, cli, sealed):
    for name, alter in ALTERATIONS.items():
        content = json.loads(json.dumps(logged))
        alter(content)
        save(content, sealed)
        ran = cli("replay", LOG)
        assert ran.code == 1, name
        assert ("altered" in ran.err) is not sealed, name


def test_an_alteration_that_no_certificate_depends_on_is_rejected(logged, cli):
    item(logged, "declaration of n")["statement"] = "n > 5"
    save(logged, sealed=False)
    assert cli("replay", LOG).code == 1


def test_the_layout_of_a_log_plays_no_part(logged, cli):
    text = "\ufeff" + json.dumps(logged, indent=1, sort_keys=True).replace("\n", "\r\n")
    LOG.write_bytes(text.encode())
    assert cli("replay", LOG).code == 0


def test_an_unreadable_log_exits_2(logged, cli):
    text = LOG.read_text(encoding="utf-8")
    broken = {
        text[: len(text) // 2]: "truncated",
        "": "truncated",
        "[1]": "not a proof log",
        "[" * 100_000: "malformed",
        json.dumps(logged | {"version": 99}): "version 99",
    }
    for content, cause in broken.items():
        LOG.write_text(content, encoding="utf-8")
        ran = cli("replay", LOG)
        assert ran.code == 2 and cause in ran.err and str(LOG) in ran.err
    assert cli("replay", "missing.json").code == cli("replay", "proof-logs").code == 2


@pytest.mark.parametrize(
    "change",
    [
        {"items": []},
        {"items": [{"kind": "step"}]},
        {"items": [{"kind": "step", "name": "a", "statement": "__import__('os').getcwd()"}]},
        {"terms": [["add", 0, 0]]},
        {"terms": [["num", "1/0"]]},
        {"nodes": [["logic", 0, [0]]]},
        {"nodes": [["logic", -1, []]]},
        {"nodes": 3},
    ],
)
def test_a_malformed_log_exits_2(logged, cli, change):
    save(logged | change)
    assert cli("replay", LOG).code == 2


def places(value):
    """Each container in a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_no_damage_to_a_log_causes_a_crash_or_a_wrong_verdict(project, cli):
    project(PAPER + CITING + 'doc.step("false", lambda: L > 1)')
    assert cli("check").code == 1
    text, rng = LOG.read_text(encoding="utf-8"), random.Random(4)
    junk = [
        None,
        True,
        -1,
        0,
        3,
        10**30,
        1.5,
        "",
        "x",
        "$x",
        "7",
        "proved",
        [],
        [1],
        [[]],
        {},
        "\ud800",
    ]
    for _ in range(150):
        content = json.loads(text)
        container, key = rng.choice(list(places(content[rng.choice(["items", "terms", "nodes"])])))
        container[key] = rng.choice(junk)
        save(content)
        assert cli("replay", LOG, "--format", rng.choice(FORMATS)).code in (1, 2)
        if rng.random() < 0.1:
            assert [r.step for r in proofs.check("paper") if not r.ok] == ["false"]


def forge_with_an_axiom():
    """Makes `tangent.2` false, and rests it on a citation that the derivation does not make."""
    content = json.loads(LOG.read_text(encoding="utf-8"))
    item(content, "tangent.2")["statement"] = "x > y"
    save(content)
    log = StoredLog(LOG).log()
    evidence, _ = cited(Claim(read("x > y")))
    answer = Answer(evidence, key=evidence.proof.conclusion)
    log.answers[log.outline.groups["tangent"][1], Question.STATEMENT] = answer
    LOG.write_text(as_text(encode(log)), encoding="utf-8")


def test_whatever_a_log_assumes_is_printed(logged, cli):
    forge_with_an_axiom()
    assert "assumed: an unnamed assumption\n    for all x, y: y < x" in cli("replay", LOG).out
    for form in ("github", "junit"):
        assert "assumption: for all x, y: y " in cli("replay", LOG, "--format", form).out


def test_the_cache_cannot_bring_an_axiom(logged, project):
    forge_with_an_axiom()
    project(PAPER.replace("x < y", "x > y"))
    assert proofs.check("paper")["tangent.2"].verdict == "refuted"


def test_a_cached_proof_does_not_outlive_its_citation(project, searches):
    project(CITING)
    assert proofs.check("paper")["weaker"].rests_on == ["bound"]
    searches.clear()
    assert proofs.check("paper").ok and proofs.replay(LOG).ok and not searches
    project(CITING.replace("doc.cite", "# doc.cite"))
    assert not proofs.check("paper", timeout=1).ok


def test_a_cached_proof_does_not_outlive_its_reasons(project):
    body = PAPER + 'doc.step("last", lambda: y > 0@)'
    for using, verdict in (
        ("", "proved"),
        ("[]", "unknown"),
        ("['order']", "proved"),
        ("[]", "unknown"),
    ):
        project(body.replace("@", using and f", using={using}"))
        assert proofs.check("paper", timeout=1)["last"].verdict == verdict


def test_the_cache_goes_by_meaning_and_not_by_name_or_place(logged, project, searches):
    project(
        "\n\n"
        + PAPER.replace('"tangent", lambda: L <= x < y', '"other", lambda: y > x >= log(1 + x)')
    )
    assert proofs.check("paper").ok and not searches


def test_a_failing_run_loses_no_certificate(logged, project, searches):
    for edit in ("L <= x/2", "L <= x/3"):
        project(PAPER.replace("L <= x", edit))
        assert proofs.check("paper")["tangent"].verdict == "refuted"
    assert not proofs.check("paper", fresh=True).ok
    failing = LOG.read_bytes()
    assert not proofs.check("paper").ok and LOG.read_bytes() == failing
    project(PAPER)
    searches.clear()
    assert proofs.check("paper").ok and not searches
    assert json.loads(LOG.read_text(encoding="utf-8"))["spare"] == []


def test_a_cached_proof_is_vacuous_once_the_hypotheses_contradict(logged, project):
    project(PAPER.replace("doc.define", "doc.assume(lambda: y < 0)\ndoc.define"))
    assert proofs.check("paper")["tangent"].verdict == "vacuous"


def test_a_damaged_cache_only_costs_a_search(logged, cli):
    whole = LOG.read_bytes()
    LOG.write_bytes(whole[:500])
    ran = cli("check")
    assert ran.code == 0 and "is not used" in ran.err and LOG.read_bytes() == whole


def test_an_interrupted_run_leaves_the_last_log_whole(logged, project, cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = {path.name: path.read_bytes() for path in LOG.parent.iterdir()}
    project(PAPER + 'doc.step("new", lambda: x + 5 > 0)')
    for target in ("proofs.prover.driver.Prover.decide", "pathlib.Path.replace"):
        with monkeypatch.context() as patch:
            patch.setattr(target, interrupt)
            assert cli("check").code == 130
        assert {path.name: path.read_bytes() for path in LOG.parent.iterdir()} == before


def test_a_log_never_replaces_a_document(project, cli):
    document = project(PAPER).with_suffix(".md")
    document.write_text("# My paper\n")
    assert cli("check", "--log", "derivations").code == 2
    assert document.read_text() == "# My paper\n"


def test_a_hidden_declaration_still_needs_a_point(project):
    project("doc.step('a', 'n*n >= n')\ndoc.define(n, 'x')\ndoc.assume('x > 0')")
    (run,) = proofs.check("paper").runs
    assert [list(point.point) for point in run.consistency] == [["n"], ["x"]]


def test_a_log_names_no_folder_of_this_machine(logged):
    assert os.getcwd() not in LOG.read_text(encoding="utf-8")
    assert {row["file"] for row in logged["items"]} == {"paper.py"}


def test_the_log_of_one_claim_replays(cli):
    assert cli("prove", "log(1 + x) <= x", "--given", "x > -1", "--log", "a.json").code == 0
    assert cli("prove", "x > 0", "--log", "b.json").code == 1
    assert "x > -1" in cli("replay", "a.json").out
    assert [cli("replay", name).code for name in ("a.json", "b.json")] == [0, 1]


def slope_of_a_definition(content):
    item(content, "value")["statement"] = "Derivative(L, (x, x)) == 0"


def entered_twice(content):
    content["items"][0]["section"] = ["one"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (slope_of_a_definition, "seems to vary with a bound one"),
        (entered_twice, "entered twice"),
        (lambda content: content.update(derivation=None), "single claim"),
    ],
)
def test_a_log_that_would_read_as_something_else_is_rejected(logged, change, words):
    change(logged)
    save(logged)
    with pytest.raises(proofs.LogRejected, match=words):
        proofs.replay(LOG)
