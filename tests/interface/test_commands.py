"""The commands and their reports, as a user meets them."""

import io
import json
from pathlib import Path

import pytest

import proofs
from proofs.reports.terminal import progress_line

GOOD = 'doc.step("square", lambda: x**2 >= 0)'
BAD = """
doc.assume(lambda: x == 1/2)
doc.define(L, lambda: log(1 + x))
with doc.section("Bounds"):
    doc.step("tangent", lambda: 0 < L
                                <= x/2)
"""


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("log((1+x)/(1-x)) <= 8*x/3", ["0 < x <= 1/2"], "proved"),
        ("log((1+x)/(1-x)) <= 2*x", ["0 < x <= 1/2"], "refuted"),
        ("x/x == 1", [], "undefined"),
        ("x > 5", ["x > 1", "x < 0"], "vacuous"),
        ("-x<=0", ["-1<x-1"], "proved"),
    ],
)
def test_prove_gives_the_same_verdict_everywhere(cli, claim, given, verdict):
    result = proofs.prove(claim, given)
    assert result.verdict == verdict and bool(result) is (verdict == "proved")
    ran = cli("prove", claim, *[word for g in given for word in ("--given", g)], "--format", "json")
    (row,) = json.loads(ran.out)["results"]
    assert (row["verdict"], row["counterexample"]) == (verdict, result.counterexample)
    assert ran.code == (0 if result else 1)


def test_the_version_is_the_latest_of_the_changelog(cli):
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
    latest = changelog.split("\n## ")[1].split()[0]
    assert cli("--version").out == f"proofs {latest}\n"


def test_integers_are_declared(cli):
    assert cli("prove", "n**2 >= n", "--integer", "n").code == 0
    assert cli("prove", "n**2 >= n").code == 1
    assert proofs.prove("n**2 >= n", integers="n").to_sympy().rel_op == ">="


def test_what_cannot_be_decided_stops_as_unknown():
    result = proofs.prove("not IsInteger(exp(exp(exp(exp(exp(5))))))", timeout=0.5)
    assert result.verdict == "unknown" and result.reason


def test_a_failure_needs_no_rerun(project, cli):
    path = project(BAD.replace("x == 1/2", "x == 1/2, lambda: n == 3"))
    ran = cli("check")
    assert ran.code == 1 and ran.err == ""
    assert ran.out.endswith(f"""\
{path}:9: tangent.2: refuted: false at a point where the hypotheses hold
    statement       L <= x/2
    section         Bounds
    given           IsInteger(n)
                    x == 1/2
                    n == 3
    where           L := log(1 + x)
    counterexample  n = 3, x = 1/2
    value           L ≈ 0.4054651081
                    x/2 = 1/4

paper: FAILED, 1 proved, 1 refuted
""")


def test_sides_that_look_the_same_come_with_their_gap():
    result = proofs.prove("exp(2**-40) <= 1 + 2**-40")
    assert result.values["exp(2**(-40)) - (1 + 2**(-40))"] == "≈ 4.135903063e-25"


def test_the_json_report_has_the_fixed_fields(project, cli):
    path = project("print('noise')\n" + BAD)
    report = json.loads(cli("check", "--format", "json").out)
    fixed = ["derivation", "step", "statement", "verdict", "rests_on", "file", "line"]
    last = report["results"][-1]
    assert report["ok"] is False and last["reason"] and last["counterexample"]["x"] == "1/2"
    assert [last[key] for key in fixed] == [
        "paper",
        "tangent.2",
        "L <= x/2",
        "refuted",
        [],
        str(path),
        11,
    ]
    assert report["results"][0]["reason"] is report["results"][0]["counterexample"] is None


def test_the_markdown_log_says_what_each_proof_used(project, cli):
    project("""
        doc.assume(lambda: x > 0, lambda: y > 7)
        f = Function("f")
        doc.cite("bound", lambda: f(x) <= x, source="A Book")
        doc.step("tangent", lambda: log(1 + x) <= x)
        doc.step("weaker", lambda: f(x) <= x + 1)
        doc.step("mean", "Expectation(1, (w, P)) == Expectation(1, (w, P))")
    """)
    printed = cli("check", "--format", "markdown").out
    assert printed == Path("proof-logs/paper.md").read_text(encoding="utf-8")
    assert "- **proved** tangent: `log(1 + x) <= x`\n  - from hypotheses: `x > 0`\n" in printed
    assert "  - from steps: bound\n" in printed and "- **bound** (A Book): `for all" in printed
    assert "taken to be measurable" in printed


def test_a_users_text_stays_text(project, cli):
    project(r'doc.step("<b>*a*</b>\x1b[2J\n# b", lambda: x > 0)')
    assert "\x1b" not in cli("check").out
    assert r"\<b\>\*a\*\</b\>\\x1b\[2J\\n\# b" in cli("check", "--format", "markdown").out


def test_colour_and_progress_are_for_terminals(project, cli, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    project(GOOD)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" not in "".join(cli("check")[1:])
    with progress_line(terminal := Terminal()) as progress:
        proofs.check("paper", progress=progress)
    assert "checking square" in terminal.getvalue() and terminal.getvalue().endswith("\r\x1b[K")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[32mproved" in cli("check").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in cli("check").out


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("doc.step(", "paper.py:5: SyntaxError"),
        ("\nassert doc\n1/0", "paper.py:6: ZeroDivisionError"),
        ("raise SystemExit(0)", "paper.py:5: SystemExit"),
        ("import no_such_module", "paper.py:5: ModuleNotFoundError"),
        ("doc.step('a', 0 < x < 1)", "write the statement as `lambda: ...`"),
        ("doc.step('a', 'x^2 > 0')", "paper.py:5: cannot read `x^2 > 0`: write **"),
        ("doc.assume(lambda: x > 0)", "paper has no step"),
        ("del doc", "makes no Derivation"),
    ],
)
def test_a_broken_derivation_exits_2_with_the_cause(project, cli, body, message):
    project(body)
    ran = cli("check")
    assert (ran.code, ran.out) == (2, "") and message in ran.err and "Traceback" not in ran.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", "papre"], "did you mean paper?"),
        (["check", "vc_sample"], "did you mean vc_sample_size?"),
        (["check", "derivations/papre.py"], "no such file; did you mean"),
        (["check", "--timeout", "0"], "positive number"),
        (["check", "--log", "derivations/paper.py"], "cannot be written"),
        (["check", "--format", "yaml"], "invalid choice"),
        (["chekc"], "did you mean check?"),
        (["prove", "x >"], "cannot read `x >`"),
        (["prove", "f(x) > 0"], "--function f"),
        (["prove", "x > 0", "--integer", "x y"], "cannot be the name"),
        (["prove", "x > 0", "--timeout", "nan"], "positive number"),
        (["replay"], "required"),
        ([], "required"),
    ],
)
def test_wrong_usage_exits_2(project, cli, words, message):
    project(GOOD)
    ran = cli(*words)
    assert ran.code == 2 and message in ran.err


def test_checking_nothing_is_never_a_pass(cli):
    ran = cli("check")
    assert ran.code == 2 and "nothing to check" in ran.err


def test_a_projects_own_derivation_comes_before_a_shipped_one(project):
    project(GOOD, "hoeffding")
    assert "square" in proofs.check("hoeffding")


def test_files_as_people_save_them_give_the_same_log(project, cli):
    path = project(
        'doc.step("é", lambda: Approx(sqrt(2), 1.4142))\n\f\ndoc.step("b", lambda: 0.5 < 1)'
    )
    plain = path.read_bytes()
    assert cli("check").code == 0
    log = Path("proof-logs/paper.json").read_bytes()
    for saved in (b"\xef\xbb\xbf" + plain, plain.replace(b"\n", b"\r\n"), plain + b"  \n\n"):
        path.write_bytes(saved)
        assert cli("check").code == 0 and Path("proof-logs/paper.json").read_bytes() == log
    path.write_bytes(plain.decode().encode("latin-1"))
    ran = cli("check")
    assert ran.code == 2 and "paper.py:5: the file is not UTF-8" in ran.err


def test_a_file_may_import_a_helper_and_hold_several_derivations(project):
    project(
        f"from _limits import TOP\n{GOOD}\nother = Derivation()\nother.step('a', lambda: TOP > 1)"
    )
    Path("derivations/_limits.py").write_text("TOP = 2\n")
    report = proofs.check()
    assert report.ok and [run.log.name for run in report.runs] == ["paper.doc", "paper.other"]


def test_two_files_of_one_name_cannot_share_a_log(project, cli):
    Path("paper.py").write_bytes(project(GOOD).read_bytes())
    assert cli("check", "paper", "derivations/paper.py").code == 0
    assert "share one log" in cli("check", "paper", "paper.py").err


def test_prove_imports_no_sympy_and_survives_an_ascii_terminal(python):
    ran = python(
        "-X", "importtime", "-m", "proofs", "prove", "log(2) > 1", PYTHONIOENCODING="ascii"
    )
    assert ran.code == 1 and "0.6931471806" in ran.out
    assert not [line for line in ran.err.splitlines() if line.endswith(" sympy")]
