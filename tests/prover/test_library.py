"""The lemmas have certificates, and the cited theorems hold on small finite models."""

import itertools
import math
from fractions import Fraction
from random import Random

import pytest
from flint import ctx, fmpq

from proofs.kernel.evaluation import Evaluator, compare, enclosure
from proofs.kernel.meaning import core
from proofs.kernel.rules import Checker
from proofs.kernel.syntax import read
from proofs.kernel.terms import substitute
from proofs.library.theorem import Theorem
from proofs.library.theorems import FACTS, THEOREMS
from proofs.prover import lemmas, stored
from proofs.prover.symbolic import build

CITED = {name for name, theorem in THEOREMS.items() if theorem.source}


def certificate(name):
    return build.certificate(lemmas.theorem(name)[2])


def test_only_the_smallest_base_is_cited():
    assert {"McDiarmid", "Symmetrization", "VapnikChervonenkis", "Sauer", "Pinsker"} == CITED


@pytest.mark.parametrize("name", FACTS)
def test_each_lemma_has_a_stored_certificate_that_the_kernel_accepts(name):
    proof = stored.load(name, FACTS[name].formula, certificate)
    assert proof, "run `python -m proofs.prover.lemmas`"
    cites = {name} & CITED | ({"McDiarmid"} if name.startswith("Hoeffding") else set())
    assert Checker().check(proof) == {THEOREMS[other].schema for other in cites}


def test_a_stored_certificate_of_another_statement_is_not_used():
    assert stored.load("Markov", FACTS["ReverseMarkov"].formula, certificate) is None


class WithClasses(Evaluator):
    """Knows the growth function of a finite class, by trying every sample."""

    def strict(self, op, args):
        if op != "growth":
            return super().strict(op, args)
        sets, size = args
        points = sorted(frozenset().union(*sets))
        samples = itertools.combinations(points, min(int(size.p), len(points)))
        return fmpq(max(len({a & frozenset(sample) for a in sets}) for sample in samples))


def sides(theorem, model):
    """Of the conclusion, smaller one first."""
    values = {name: core(read(str(text), "?")) for name, text in model.items()}
    with ctx.workprec(100):
        evaluator = WithClasses()
        return [evaluator.value(side) for side in substitute(theorem.conclusion, values).args]


def holds(theorem, model):
    with ctx.workprec(100):
        small, large = sides(theorem, model)
        return (
            compare("le", small, large)
            if type(large) is fmpq
            else not enclosure(large).high < enclosure(small).low
        )


def coin(random):
    return f"Bernoulli({random.randint(1, 9)}/10, 1, 0)"


def mcdiarmid_models(random):
    fair = "IID(Bernoulli(1/2, 1, 0), 1)"
    yield {"P": fair, "n": 1, "Phi": "Lambda(s, s[1])", "c": "Lambda(i, 1)", "t": "1/2"}
    for _ in range(40):
        n = random.randint(1, 4)
        weights = [random.randint(1, 3) for _ in range(n)]
        total = " + ".join(f"{w} * s[{i}]" for i, w in enumerate(weights, 1))
        cases = ", ".join(f"({w}, i == {i})" for i, w in enumerate(weights, 1))
        phi = random.choice([total, f"Max({total}, 2)", f"Abs({total} - 2)"])
        yield {
            "P": f"IID({coin(random)}, {n})",
            "n": n,
            "Phi": f"Lambda(s, {phi})",
            "c": f"Lambda(i, Piecewise({cases}))",
            "t": f"{random.randint(0, 2 * sum(weights))}/4",
        }


def symmetrization_models(random):
    for _ in range(40):
        table = [(random.randint(-2, 2), h, z) for h in (0, 1) for z in (0, 1)]
        cases = ", ".join(f"({value}, h == {h} and z == {z})" for value, h, z in table)
        g = f"Lambda((h, z), Piecewise({cases}))"
        yield {"D": coin(random), "n": random.randint(1, 3), "H": "{0, 1}", "g": g}
    yield {"D": "Bernoulli(1/20, 1, 0)", "n": 1, "H": "{0}", "g": "Lambda((h, z), z)"}


def pinsker_models(random):
    for _ in range(40):
        n = random.randint(1, 2)
        yield {"P": f"IID({coin(random)}, {n})", "Q": f"IID({coin(random)}, {n})"}


def sauer_models(random):
    subsets = [frozenset(c) for size in range(5) for c in itertools.combinations(range(4), size)]
    for size in [*range(1, 17)] * 3:
        sets = random.sample(subsets, size)
        shattered = [s for s in subsets if len({a & s for a in sets}) == 2 ** len(s)]
        members = ", ".join(str(set(a)) if a else "EmptySet" for a in sets)
        if any(sets):
            yield {"H": f"{{{members}}}", "d": max(map(len, shattered)), "m": random.randint(1, 4)}


def vc_models(random):
    for _ in range(20):
        n = random.randint(1, 4)
        sets = random.choice(["{{1}}", "{{0}, {1}}", "{{0}, {1}, {0, 1}}"])
        yield {"D": coin(random), "H": sets, "n": n, "m": 2 * n, "t": f"{random.randint(1, 6)}/10"}


MODELS = {
    "McDiarmid": (mcdiarmid_models, ("-2 * t**2", "-4 * t**2")),
    "Symmetrization": (symmetrization_models, ("<= 2 *", "<= 1.5 *")),
    "Pinsker": (pinsker_models, ("KL(P, Q) / 2", "KL(P, Q) / 3")),
    "Sauer": (sauer_models, ("(k, 0, d)", "(k, 1, d)")),
    "VapnikChervonenkis": (vc_models, ("8 * Growth", "1/8 * Growth")),
}


@pytest.mark.parametrize("name", sorted(CITED))
def test_a_cited_theorem_holds_where_a_miscopied_one_fails(name):
    generate, (right, wrong) = MODELS[name]
    theorem, models = THEOREMS[name], list(generate(Random(0)))
    miscopied = Theorem(name, theorem.text.replace(right, wrong))
    assert all(holds(theorem, model) for model in models)
    assert not all(holds(miscopied, model) for model in models)


@pytest.mark.parametrize(("n", "t"), [(400, Fraction(1, 10)), (2000, Fraction(1, 5))])
def test_the_vc_exponent_holds_where_the_bound_is_below_one_and_its_inverse_does_not(n, t):
    """One set of probability 1/2: the deviation is a binomial tail."""
    tail = Fraction(sum(math.comb(n, k) for k in range(n + 1) if abs(k - n / 2) > t * n), 2**n)
    text = THEOREMS["VapnikChervonenkis"].text.split("<= 8")[1]

    def bound(text):
        model = {"H": "{{1}}", "n": n, "m": 2 * n, "t": t}
        return float(enclosure(sides(Theorem("", f"|- 0 <= 8{text}"), model)[1]).low)

    assert bound(text.replace("/ 32", "* 32")) < tail <= bound(text)
