"""Decides a step again with a hypothesis dropped or a term changed. No file or log is touched."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ..derivation import Derivation
from ..judge import judge
from ..kernel.errors import Rejected
from ..kernel.rules import Checker
from ..kernel.terms import Term, substitute
from ..kernel.verdicts import Claim, Finding
from ..logs.content import Answer, Log, Question
from ..notation.statements import as_logged, explained
from ..outline import Context, Item, Kind, Outline
from ..reports.dependencies import holding
from ..results import Result, Run
from ..search import Search

Change = Callable[[Item], Term]


@dataclass(frozen=True)
class Workbench:
    """A step to vary. It and earlier steps help as they were proved, under their hypotheses."""

    search: Search
    item: Item
    context: Context

    @staticmethod
    def of_claim(derivation: Derivation) -> Workbench:
        outline = derivation.outline
        item = outline.items[-1]
        search = Search(Log(None, None, Outline()), Checker(), (), 0)
        return Workbench(search, item, outline.contexts[item])

    @staticmethod
    def of_result(result: Result, run: Run) -> Workbench:
        log = Log(None, None, Outline())
        log.outline.citations = run.log.outline.citations
        search = Search(log, run.checker, (), 0)
        held = set(holding(run))
        for other in run.results:
            for citation in other.citations if other.item.kind is Kind.CITATION else ():
                search.citations.add(citation)
            answer = run.log.answers.get((other.item, Question.STATEMENT))
            evidence = answer and answer.evidence
            if answer and evidence and evidence.finding is Finding.PROVED and other.item in held:
                log.outline.contexts[other.item] = other.context
                search.proofs[other.item] = evidence.proof
                log.answers[other.item, Question.STATEMENT] = answer
            if other.item is result.item:
                if answer and other.item.kind is not Kind.CITATION:
                    search.cache[answer.key].append(answer)  # it may serve as it is
                break
        return Workbench(search, result.item, result.context)

    @property
    def claim(self) -> Claim:
        return self.context.claim(self.item.term)

    def without(self, dropped: list[Item]) -> Workbench:
        kept = tuple(item for item in self.context.hypotheses if item not in dropped)
        return replace(self, context=replace(self.context, hypotheses=kept))

    def changed(self, change: Change) -> Workbench:
        def edited(item: Item) -> Item:
            with explained(None):
                term = change(item)
            return item if term is item.term else replace(item, term=as_logged(term))

        context = self.context
        rows = (tuple(map(edited, row)) for row in (context.hypotheses, context.definitions))
        return replace(self, item=edited(self.item), context=Context(*rows))

    def put(self, values: Mapping[str, Term]) -> Workbench:
        return self.changed(lambda item: substitute(item.term, values))

    def decide(self, timeout: float, point: Mapping[str, Term] | None = None) -> Result:
        search, original = self.search, self.item
        item = Item(
            Kind.STEP, original.name, original.group, original.term, original.section,
            hints=original.hints, point=point or {},
        )  # fmt: skip
        search.outline.contexts[item], search.timeout = self.context, timeout
        try:
            answer = search.answer(item, Question.STATEMENT)
        except Rejected as error:
            answer = Answer(None, str(error))
        finally:
            del search.outline.contexts[item]
        log = Log(None, None, Outline(), {**search.log.answers, (item, Question.STATEMENT): answer})
        log.outline.citations = search.outline.citations
        log.outline.contexts = {**search.outline.contexts, item: self.context}
        return judge(log, search.checker).results[-1]
