"""The package has the shape that its manual describes, and extends as it says."""

import ast
import re
import shutil
from pathlib import Path

import pytest

import proofs
from proofs.kernel.meaning import core
from proofs.kernel.rules import Checker
from proofs.kernel.syntax import read
from proofs.library import elementary, theorems
from proofs.prover import lemmas
from proofs.prover.core.comparisons import Goal
from proofs.prover.core.context import Context
from proofs.prover.core.search import Search
from proofs.prover.symbolic import algebra, build

PACKAGE = Path(proofs.__file__).parent
PAGE = (PACKAGE.parent / "docs/architecture.md").read_text(encoding="utf-8")
LEMMA, METHOD = re.findall(r"^```python\n(.*?)^```", PAGE, flags=re.M | re.S)
FOR_DISPLAY = {("results", "reports"), ("questions", "explore")}


def imports(path):
    """The top-level modules that a file imports, other than for type checking."""
    tree, folder = ast.parse(path.read_text(encoding="utf-8")), path.relative_to(PACKAGE).parts[:-1]
    tree.body = [n for n in tree.body if not ast.unparse(n).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level > len(folder):
            names = [alias.name for alias in node.names if alias.name != "__version__"]
            yield from [node.module.split(".")[0]] if node.module else names


def test_imports_point_down_to_the_kernel():
    rows = re.findall(r"^\| (`.*?`) \|", PAGE[: PAGE.index("## The prover")], flags=re.M)
    layer = {name: height for height, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    upward = set()
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if not own.startswith("__"):
            upward |= {(own, other) for other in imports(path) if layer[other] > layer[own]}
    assert upward == FOR_DISPLAY


def test_the_sample_lemma_is_proved(monkeypatch):
    monkeypatch.setattr(elementary, "LEMMAS", [])
    exec(LEMMA, {"lemma": elementary.lemma})
    (new,) = elementary.LEMMAS
    monkeypatch.setitem(theorems.FACTS, new.name, new)
    monkeypatch.setitem(lemmas._ORDER, new.name, len(theorems.FACTS))
    proof = build.certificate(lemmas.theorem(new.name)[2])
    assert proof.conclusion is new.formula and not Checker().check(proof)


@pytest.mark.parametrize(("text", "applies"), [("3*(x - y)**2", True), ("(x - y)**3", False)])
def test_the_sample_method_gives_a_certificate(text, applies):
    names = dict(vars(algebra))
    exec(METHOD, names)
    goal = Goal(algebra.normal(core(read(text, "v"))), strict=False)
    proof = names["by_a_square"](Context(Search(lemmas.ENGINE)), goal)
    assert (proof is not None) == applies
    if proof:
        assert proof.conclusion is goal.formula and not Checker().check(build.certificate(proof))


def test_a_defined_function_takes_two_lines_of_the_kernel(python, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "site/proofs", ignore=shutil.ignore_patterns("__pycache__"))
    definition = '"asinh": lambda x: make("log", x + make("sqrt", x**2 + ONE)),'
    for name, old, new in (
        ("signature.py", "erf erf v:v", "asinh asinh v:v"),
        ("meaning.py", '"tan": lambda', definition),
    ):
        path = tmp_path / "site/proofs/kernel" / name
        path.write_text(path.read_text(encoding="utf-8").replace(old, f"{new} {old}"), "utf-8")
    Path("new.py").write_text(
        "import proofs, sympy\n"
        "x = sympy.Symbol('x')\n"
        "latex = r'$\\operatorname{asinh} x \\ge 0$'\n"
        "for claim in 'asinh(x) >= 0', latex, lambda: sympy.asinh(x) >= 0:\n"
        "    result = proofs.prove(claim, ['x >= 0'])\n"
        "    shown = result._repr_mimebundle_()['text/html']\n"
        "    print(result.verdict, result.to_sympy(), 'asinh' in shown)\n"
    )
    ran = python("new.py", PYTHONPATH=str(tmp_path / "site"))
    assert ran.out == "proved asinh(x) >= 0 True\n" * 3, ran
