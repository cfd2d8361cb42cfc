"""One claim with its hypotheses, as each view of it sees them."""

from enum import Enum, auto
from functools import cached_property

from ..kernel.rules import Checker
from ..kernel.terms import FALSE, Term, conjunction
from ..kernel.verdicts import Claim
from .core.context import Context
from .core.looking import samples
from .core.search import Search
from .lemmas import ENGINE
from .methods.elimination import settle_equations
from .methods.splitting import settle_clauses
from .symbolic import build
from .symbolic.algebra import operators, size
from .symbolic.connectives import conjuncts, disjuncts
from .symbolic.unknowns import is_plain
from .task import Help

NAMED_LAWS = frozenset(["uniform", "normal", "bernoulli", "joint"])
QUICK_ROUNDS = 2  # in which side questions about opaque terms are cut short


class View(Enum):
    """How a step about sums or means is looked at, cheapest first."""

    AS_WRITTEN = auto()  # it follows from earlier steps, whose sums it repeats
    WORKED_OUT = auto()  # it is a calculation, and needs no earlier step about sums
    BOTH = auto()


class Workspace:
    """What a search has learnt, for the next claims to use."""

    def __init__(self) -> None:
        self.search = Search(ENGINE)
        self.contexts: dict[tuple[View, bool], dict[tuple[Term, ...], Context]] = {}


def _is_equation(formula: Term) -> bool:
    while formula.op in ("forall", "implies"):
        formula = formula.args[-1]
    return formula.op == "eq"


class Setting:
    """A proof from some of the hypotheses gets a workspace of its `own`, which knows no others."""

    def __init__(self, claim: Claim, help: Help, shared: Workspace, checker: Checker) -> None:
        self.claim, self.help, self.shared, self.checker = claim, help, shared, checker
        self.own = shared if help.hypotheses is None else Workspace()

    @cached_property
    def statement(self) -> Term:
        return self.claim.meaning(self.claim.statement)

    @cached_property
    def assumptions(self) -> tuple[Term, ...]:
        return tuple(self.claim.assumptions())

    @cached_property
    def is_plain(self) -> bool:
        return all(map(is_plain, (self.statement, *self.assumptions)))

    def context(self, hypotheses: tuple[Term, ...], workspace: Workspace, view: View) -> Context:
        whole = hypotheses is self.claim.hypotheses
        assumptions = self.assumptions if whole else tuple(map(self.claim.holds, hypotheses))
        search = workspace.search
        contexts = workspace.contexts.setdefault((view, search.thorough and not self.is_plain), {})
        if assumptions not in contexts:
            shared = max(
                (n for n in range(len(assumptions)) if assumptions[:n] in contexts), default=0
            )
            outer = contexts.get(assumptions[:shared])
            ctx = outer.copy() if outer else Context(search, shallow=view is View.AS_WRITTEN)
            ctx.assumed = frozenset(assumptions)
            pieces = [
                (size(formula), index, build.logic(piece, build.assume(formula)))
                for index, formula in enumerate(assumptions[shared:])
                for piece in conjuncts(formula) or [formula]
            ]
            with search.allowing(2):
                for _, _, proof in sorted(pieces, key=lambda item: item[:2]):
                    ctx.adopt(proof)
                settle_clauses(ctx)
                settle_equations(ctx)
                if outer is None:
                    ctx.revise()
            contexts[assumptions] = ctx
        return contexts[assumptions]

    @property
    def everything(self) -> Context:
        return self.context(self.claim.hypotheses, self.shared, View.WORKED_OUT)

    def views(self, round_number: int, definedness: bool = False) -> list[View]:
        statement = self.statement
        used = operators(statement)
        late = [View.BOTH] * bool(self.help.earlier and round_number >= QUICK_ROUNDS)
        if is_plain(statement) and not self.help.uses:
            return [View.WORKED_OUT, *late]
        if not used & {"call", "in", "at", "expect", "growth", "kl"}:
            return [View.BOTH if self.help.earlier else View.WORKED_OUT]
        calculation = bool(used & NAMED_LAWS) if definedness else _is_equation(statement)
        first = (
            [View.WORKED_OUT, View.AS_WRITTEN]
            if calculation
            else [View.AS_WRITTEN, View.WORKED_OUT]
        )
        return [*first, *late]

    def seems_consistent(self) -> bool:
        ctx = self.context(self.claim.hypotheses, self.shared, self.views(0)[0])
        if ctx.recall(FALSE) is not None:
            return False
        if self.help.consistent:
            return True
        clauses = [clause for clause in ctx.clauses if disjuncts(clause)]
        terms = [*[fact.polynomial for fact in ctx.facts.values() if not fact.implied], *clauses]
        points = samples(ctx, *terms)
        return any(truth is not False for truth in points.truths(conjunction(clauses)))
