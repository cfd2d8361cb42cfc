"""A certificate in words: its ideas in order, without its bookkeeping. No verdict rests on this."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from ..kernel.axioms import axiom
from ..kernel.rules import Proof
from ..kernel.terms import ZERO, Term, eq, fill, integer_exponent, subterms, var
from ..outline import Item, Kind, is_arithmetic
from ..prover.symbolic.algebra import size
from ..results import Result
from .author_notation import AuthorNotation, presentable
from .chains import chained
from .dependencies import Dependencies
from .phrases import Name, Phrase, joined

MOST_IDEAS, MOST_INSTANCES = 8, 2
_LARGEST_SHOWN, _LARGEST_READ = 45, 500  # the second is before definitions are put back
_LONGEST_NUMERAL = 24  # bits
_APPLY = "Apply "
_FUNCTIONS = {"log": "logarithms", "exp": "exponentials", "sqrt": "roots", "pow": "powers"}
_CURVED = ("sin", "cos", "atan", "erf", "gamma", "floor")
_LINEAR = {"sum": "the sums term by term", "expect": "the expectations outcome by outcome"}
_SILENT_AXIOMS = (
    "antisymmetry",
    "if_",
    "max_",
    "in_",
    "pair",
    "total_mass",
    "sqrt",
    "gamma",
    "exp_pos",
)
_BOOKKEEPING = frozenset(["integer", "finite", "in", "integrable", "integrable_on", "continuous"])


def _listing(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _conclusion(formula: Term) -> Term:
    while formula.op == "implies":
        formula = formula.args[1]
    return formula


def _gist(lemma: Term) -> Term:
    """Its conclusion, with its last condition if it would say nothing without it."""
    conclusion = _conclusion(lemma)
    while lemma.op == "implies" and lemma.args[1] is not conclusion:
        lemma = lemma.args[1]
    return conclusion if any(side.args for side in conclusion.args) else lemma


def _increasing(gist: Term) -> str | None:
    """The function f, if a lemma only passes between a <= b and f(a) <= f(b)."""
    comparison = gist.args[0] if gist.op == "implies" else gist
    if comparison.op not in ("lt", "le"):
        return None
    a, b = comparison.args
    plain = all([arg.op for arg in side.args] == ["var"] for side in (a, b))
    return a.op if plain and a.op == b.op != "call" else None


def _is_rough(lemma: Term) -> bool:
    """Whether it speaks only of the sizes of sums and products, as side conditions do."""
    return not any(part.op in (*_FUNCTIONS, *_CURVED) for part in subterms(lemma))


def _is_bound(formula: Term) -> bool:
    """An inequality that says more than a sign."""
    if formula.op == "and":
        return all(map(_is_bound, formula.args))
    return formula.op in ("lt", "le") and ZERO not in formula.args


def _is_bookkeeping(formula: Term) -> bool:
    if formula.op in ("and", "not"):
        return all(map(_is_bookkeeping, formula.args))
    return formula.op in _BOOKKEEPING


class _Sketch:
    def __init__(self, result: Result, dependencies: Dependencies, proof: Proof) -> None:
        self.result, self.usage = result, dependencies.usage[result.item]
        proofs = map(dependencies.proof, self.usage.steps)
        self.earlier = {proof.conclusion for proof in proofs if proof}
        self.cited = {c.schema.args[0]: c.name for c in result.citations}
        self.lemmas = {*self.usage.lemmas, *self.cited}
        # That the statement is defined is proved apart from it, and is left out.
        statement = result.context.claim().meaning(result.item.term)
        own = [premise for premise in proof.premises if premise.conclusion is statement]
        self.nodes = list(self._walk(own[0] if own and proof.rule == "logic" else proof))

    def _general(self, node: Proof) -> Term | None:
        """The lemma or axiom of which a node is an instance."""
        if node.rule == "axiom":
            return axiom(node.data[0])
        is_lemma = node.rule == "instantiate" and node.premises[0].conclusion in self.lemmas
        return node.premises[0].conclusion if is_lemma else None

    def _walk(self, root: Proof) -> Iterator[Proof]:
        """Premises before conclusions, and not into lemmas or earlier steps."""
        seen, stack = set(), [(root, False)]
        while stack:
            node, finished = stack.pop()
            if finished:
                yield node
            elif node not in seen and node.conclusion not in self.earlier:
                seen.add(node)
                skipped = node.rule == "instantiate" and self._general(node) is not None
                below = () if _is_bookkeeping(node.conclusion) else node.premises[skipped:]
                stack += [(node, True), *[(premise, False) for premise in reversed(below)]]

    @cached_property
    def letters(self) -> AuthorNotation:
        equations = [node.conclusion for node in self.nodes if node.conclusion.op == "eq"]
        return AuthorNotation(self.result.item.term, self.result.context, equations)

    def _short(self, term: Term) -> Term | None:
        numerals = (part.value for part in subterms(term) if part.op == "num")
        if size(term) > _LARGEST_READ or any(n.height_bits() > _LONGEST_NUMERAL for n in numerals):
            return None
        written = self.letters.written(term)
        return written if size(written) <= _LARGEST_SHOWN else None

    def _opened(self, function: Term) -> tuple[Term, Term | None]:
        x = self.letters.spare("argument")
        return x, self._short(fill(function.args[0], x))

    def _values(self, node: Proof, general: Term) -> Phrase:
        pairs = node.data[node.rule == "axiom" :]
        wanted = [(name, value) for name, value in pairs if name in general.free]
        shown = [(name, self._short(value)) for name, value in wanted if value is not var(name)]
        if any(value is None or value.sort != "v" for _, value in shown):
            return []
        return joined([[eq(var(name), value)] for name, value in shown if value])

    def _instances(self, general: Term, nodes: list[Proof]) -> Phrase:
        head: Phrase = ["Use ", presentable(_gist(general))]
        if general in self.cited:
            head = [_APPLY, Name(self.cited[general])]
        places = list({tuple(self._values(node, general)): None for node in nodes[:6]})
        shown = [place for place in places if place][:MOST_INSTANCES]
        more = [", and elsewhere"] * (len(places) > len(shown) > 0)
        return [*head, *[" at "] * bool(shown), *joined(shown, " and at "), *more]

    def _monotone(self, node: Proof) -> Phrase:
        values = dict(node.data[1:])
        x, body = self._opened(values["f"])
        ends = [self._short(values.get(name, var(name))) for name in "ab"]
        where: Phrase = [" from ", ends[0], " to ", ends[1]] if ends[0] and ends[1] else []
        subject: Phrase = [body] if body else ["an auxiliary function"]
        return ["By the sign of its derivative, ", *subject, " increases in ", x, *where]

    def _split(self, node: Proof) -> Term | None:
        cases = [p.conclusion.args for p in node.premises if p.rule == "discharge"]
        if len(cases) == 2 and all(goal is node.conclusion for _, goal in cases):
            condition = cases[0][0]
            return self._short(condition) if is_arithmetic(condition) else None
        return None

    def ideas(self) -> list[Phrase]:
        groups: dict[object, list[Proof]] = {}
        for node in self.nodes:
            if (key := self._kind(node)) is not None:
                groups.setdefault(key, []).append(node)
        return [phrase for key, nodes in groups.items() if (phrase := self._idea(key, nodes))]

    def _kind(self, node: Proof) -> object:
        """Nodes of one kind make one sentence."""
        general = self._general(node)
        if general is None:
            if node.rule == "evaluate" and node.premises:
                return "intervals"
            if node.rule == "linear":
                return "linear"
            return "cases" if node.rule == "logic" and self._split(node) else None
        name = node.data[0] if node.rule == "axiom" else ""
        if name.startswith("increasing") or name in ("induction", "antiderivative"):
            return node
        gist = _gist(general)
        if general in self.cited:
            return general
        if name.startswith(_SILENT_AXIOMS) or _is_bookkeeping(gist):
            return None
        if _conclusion(gist).op == "eq" and is_arithmetic(general):
            return "laws" if any(part.op in _FUNCTIONS for part in subterms(general)) else None
        if _conclusion(gist).op == "and" and _is_bound(_conclusion(gist)) and _is_rough(general):
            return None
        if gist.op == "le" and any(side.op == "sup" for side in gist.args):
            return "suprema"
        if _increasing(gist):
            return "increasing"
        if _is_bound(_conclusion(gist)) and size(gist) <= _LARGEST_SHOWN:
            return general
        return "axioms" if name else None

    def _idea(self, key: object, nodes: list[Proof]) -> Phrase:
        if isinstance(key, Term):
            return self._instances(key, nodes)
        if isinstance(key, Proof):
            values = dict(key.data[1:])
            if key.data[0] == "induction":
                n, start = (self.letters.written(values.get(x, var(x))) for x in "nm")
                return ["Induct on ", n, ", from ", start]
            if key.data[0] == "antiderivative":
                body = self._opened(values["g"])[1]
                return ["Integrate, with the antiderivative ", body] if body else ["Integrate"]
            return self._monotone(key)
        if key == "laws":
            found = {
                t.op for n in nodes for t in subterms(n.conclusion) if integer_exponent(t) is None
            }
            names = [word for op, word in _FUNCTIONS.items() if op in found] or ["powers"]
            return [f"Expand by the laws of {_listing(names)}"]
        if key == "increasing":
            lemmas = filter(None, map(self._general, nodes))
            names = list({str(_increasing(_gist(lemma))): None for lemma in lemmas})
            return [f"Use that {_listing(names)} increase{'s' * (len(names) == 1)}"]
        if key == "suprema":
            return ["Use that a supremum is the least upper bound"]
        if key == "axioms":
            names = list(dict.fromkeys(node.data[0].replace("_", " ") for node in nodes))
            return [f"Use the axiom{'s' * (len(names) > 1)} ", *joined([[Name(n)] for n in names])]
        if key == "intervals":
            return [f"Bound by interval arithmetic, on {len(nodes)} piece{'s' * (len(nodes) > 1)}"]
        if key == "linear":
            op = nodes[0].conclusion.args[1].args[0].args[1].op
            return [f"Compare {_LINEAR.get(op, 'the integrals point by point')}"]
        cases = list(dict.fromkeys(filter(None, map(self._split, reversed(nodes)))))
        more = [f", and on {len(cases) - 3} more conditions"] * (len(cases) > 3)
        return ["Split on whether ", *joined([[case] for case in cases[:3]]), *more]

    def squares(self) -> list[Term]:
        weights = [part[0] for node in self.nodes if node.rule == "combine" for part in node.data]
        powers = [f for w in weights for f in (w.args if w.op == "mul" else [w]) if f.op == "pow"]
        bases = [self._short(power.args[0]) for power in dict.fromkeys(powers)]
        return [base**2 for base in bases if base and base.op in ("add", "sub") and base.free]

    def ending(self, has_ideas: bool) -> Phrase:
        hypotheses: list[Item] = [h for h in self.usage.hypotheses if h.symbol is None]
        parts: list[Phrase] = [["this"]] * has_ideas
        parts += [[Name(step.name)] for step in self.usage.steps]
        parts += [[square] for square in self.squares()[:3]]
        if len(hypotheses) > 6 or any(size(h.term) > _LARGEST_SHOWN for h in hypotheses):
            parts.append(["the hypotheses"])
        elif hypotheses:
            word = "the hypotheses " if len(hypotheses) > 1 else "the hypothesis "
            parts.append([word, *joined([[term] for _, term in chained(hypotheses)])])
        rules = {node.rule for node in self.nodes}
        if not parts:
            closed = not self.result.context.claim().meaning(self.result.item.term).free
            return ["Evaluate, with exact bounds" if closed else "This is algebra"]
        if len(parts) == 1 and has_ideas:
            return ["The rest is algebra"] * bool(rules & {"combine", "algebra"})
        if len(parts) == 1:
            return [
                "By algebra, it follows from " if "combine" in rules else "It follows from ",
                *parts[0],
            ]
        return [
            "Combine ",
            *joined(parts[:-1]),
            " with " if len(parts) == 2 else " and ",
            *parts[-1],
        ]


def in_words(result: Result, dependencies: Dependencies) -> list[Phrase]:
    """Sentences, without their full stops. There are none unless the step was proved."""
    proof = dependencies.proof(result.item)
    if proof is None or result.item.kind is Kind.CITATION:
        return []
    sketch = _Sketch(result, dependencies, proof)
    ideas = sketch.ideas()
    if len(ideas) > MOST_IDEAS:  # the last ones are the nearest to the statement
        skipped = len(ideas) - MOST_IDEAS + 1
        cited = [idea for idea in ideas[:skipped] if idea[0] == _APPLY]
        ideas = [["Start with some smaller facts, which the log holds"], *cited, *ideas[skipped:]]
    return [sentence for sentence in [*ideas, sketch.ending(bool(ideas))] if sentence]
