"""Times every interface on a generated paper, and on one ten times as large.

    python benchmarks/interfaces.py

Each figure is a whole process in imports of sympy, with its megabytes. The steps are drawn from
seven kinds with a fixed seed. The hypotheses order the variables in one chain.
"""

from __future__ import annotations

import os
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from processes import in_imports, measure

SIZES = ((100, 5), (1_000, 5), (100, 50))  # steps, hypotheses
STEPS = (
    ("log(1 + {k}*{a}) <= {k}*{a}", r"\log(1 + {k} {a}) \le {k} {a}"),
    (
        "({a} + {k}*{b})**2 == {a}**2 + 2*{k}*{a}*{b} + {k}**2*{b}**2",
        r"({a} + {k} {b})^2 = {a}^2 + 2 \cdot {k} {a} {b} + {k}^2 {b}^2",
    ),
    ("{k}*{b}/n <= ({k} + {m})*{a}", r"\frac{{{k} {b}}}{{n}} \le ({k} + {m}) {a}"),
    ("exp(-{k}*n*{a}) <= exp(-{k}*{b})", r"\exp(-{k} n {a}) \le \exp(-{k} {b})"),
    (
        "2*sqrt({k}*{m}*{a}*{b}) <= {k}*{a} + {m}*{b}",
        r"2 \sqrt{{{k} \cdot {m} {a} {b}}} \le {k} {a} + {m} {b}",
    ),
    ("{a}**2 + {b} < {k} + 1", r"{a}^2 + {b} < {k} + 1"),
    ("Sum(j*{a}, (j, 1, {m})) <= {m}**2", r"\sum_{{j=1}}^{{{m}}} j {a} \le {m}^2"),
)
PROOFS, CHECKED = ("-m", "proofs"), "import proofs; report = proofs.check('paper')"
RUNS = {
    "`check --fresh`": (*PROOFS, "check", "--fresh"),
    "`accept`": (*PROOFS, "accept"),
    "`check`": (*PROOFS, "check"),
    "`check --format html`": (*PROOFS, "check", "--format", "html"),
    "`replay`": (*PROOFS, "replay", "proof-logs/paper.json"),
    "`scan`": (*PROOFS, "scan", "derivations/paper.md"),
    "`new`": (*PROOFS, "new", "derivations/paper.md", "--output", "draft.py"),
    "`proofs.check`": ("-c", CHECKED),
    "the same, shown in a notebook": ("-c", f"{CHECKED}; report._repr_mimebundle_()"),
    "pytest": ("-m", "pytest", "-q", "derivations"),
}


def write_paper(steps: int, hypotheses: int) -> None:
    random, count = Random(1), (hypotheses - 1) // 2
    names = [f"x_{i}" for i in range(count)]
    tex = {name: f"x_{{{i}}}" for i, name in enumerate(names)} | {"1": "1"}
    code = ["from sympy import Sum, exp, log, sqrt, symbols", "from proofs import Derivation"]
    code += [f"{', '.join(names)}, n, j = symbols('{' '.join(names)} n j')"]
    code += ["doc = Derivation('paper.md', integers=[n])", "doc.assume(lambda: n >= 1)"]
    text = ["# A paper", r"Let $n \ge 1$ be an integer."]
    for above, name in zip(["1", *names], names, strict=False):
        code.append(f"doc.assume(lambda: 0 < {name} <= {above})")
        text.append(rf"Let $0 < {tex[name]} \le {tex[above]}$.")
    for number in range(steps):
        a, b = (names[i] for i in sorted(random.sample(range(count), 2)))
        (statement, formula), k, m = (
            random.choice(STEPS),
            number + 2,
            random.randint(2, 99) + number,
        )
        code.append(f"doc.step('s{number}', lambda: {statement.format(a=a, b=b, k=k, m=m)})")
        text += [f"## Part {number // 10}"] * (number % 10 == 0)
        text.append(f"We have\n\n$$\n{formula.format(a=tex[a], b=tex[b], k=k, m=m)}.\n$$")
    Path("pyproject.toml").write_text("[tool.proofs]\n")
    Path("derivations").mkdir()
    Path("derivations/paper.py").write_text("\n".join(code) + "\n")
    Path("derivations/paper.md").write_text("\n\n".join(text) + "\n")


def column(steps: int, hypotheses: int) -> list[str]:
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        write_paper(steps, hypotheses)
        return ["{:.1f}, {:.0f} MB".format(*in_imports(words, 1)) for words in RUNS.values()]


def main() -> None:
    claim = (*PROOFS, "prove", "log(1 + x) <= x", "--given", "x > -1")
    measure(*claim)  # compiles the modules
    print("`prove`: {:.1f}, {:.0f} MB\n".format(*in_imports(claim, 5)))
    print("| |", *[f"{steps:,} steps, {hypotheses} hypotheses |" for steps, hypotheses in SIZES])
    print("|---" * (len(SIZES) + 1) + "|")
    for row in zip(RUNS, *[column(*size) for size in SIZES], strict=True):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
