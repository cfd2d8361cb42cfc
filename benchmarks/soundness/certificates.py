"""Mutates valid steps, certificates and logs. Whatever is still accepted must be true."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import proofs
from proofs.kernel.errors import Rejected
from proofs.kernel.rules import Checker, Proof
from proofs.kernel.terms import Term, subterms
from proofs.kernel.verdicts import Claim, Evidence, confirm
from proofs.logs.content import Log, Question
from proofs.logs.storage import as_text, encode
from proofs.reports import FORMATS, render

from . import truth
from .cases import cases
from .claims import decide, on_processor_time
from .forgeries import forged_certificate, forged_log, forged_step, steps
from .tally import Tally

MUTANTS_PER_CLAIM = 50
WITH_DERIVATIONS = 10_000  # mutants, from which on the five derivations are sources too
DERIVATION_LOG_EVERY = 1_000
MAX_JUDGED_PARTS = 120
REJECTED, SAME, TRUE, UNJUDGED = "rejected", "says the same", "true", "not judged"
FATES = {True: TRUE, None: UNJUDGED, False: "false"}
# Their side conditions are on what the premises rest on, so the premises keep their proofs.
ON_ASSUMPTIONS = ("generalize", "instantiate", "discharge")


class Source(NamedTuple):
    claim: Claim
    evidence: Evidence
    log: bytes
    tight: Mapping[str, Term]


def _findings(log: Log) -> list[tuple[Claim, Evidence]]:
    return [
        (log.outline.claim(item), answer.evidence)
        for (item, question), answer in log.answers.items()
        if answer.evidence and question is Question.STATEMENT
    ]


def _sources(log: Log, tight: Mapping[str, Term]) -> list[Source]:
    text = as_text(encode(log)).encode()
    return [Source(claim, evidence, text, tight) for claim, evidence in _findings(log)]


class Forger:
    """Each of its attempts is built first and tried later, so that a crash is the product's."""

    def __init__(self, count: int, seed: int, path: Path) -> None:
        self.rng, self.path, self.checker = Random(seed), path, Checker()
        self.claims: list[Source] = []
        with on_processor_time():
            for case in islice(cases(seed), count // MUTANTS_PER_CLAIM + 10):
                run = decide(case, 0.1).run
                self.claims += _sources(run.log, case.witness) if run else []
        runs = proofs.check(documents=False, log=None).runs if count >= WITH_DERIVATIONS else ()
        self.derivations = [source for run in runs for source in _sources(run.log, {})]
        self.steps: dict[str, list[Proof]] = defaultdict(list)
        seen: dict[Proof, None] = {}
        for source in (*self.claims, *self.derivations):
            for step in steps(source.evidence.proof, seen):
                self.steps[step.rule].append(step)
        self.rules = sorted(self.steps.keys() - {"assume", "cite"})

    def attempt(self, index: int) -> tuple[str, Callable[[], str]]:
        """A row of the table, and a trial that tells the mutant's fate."""
        rng = self.rng
        while True:
            with suppress(Rejected):
                if self.derivations and index % DERIVATION_LOG_EVERY == 0:
                    return "log of a derivation", self.log(rng.choice(self.derivations))
                if index % 5 == 0:
                    return "log of a claim", self.log(rng.choice(self.claims))
                if index % 5 == 1:
                    return "certificate", self.certificate(rng.choice(self.claims))
                rule = rng.choice(self.rules)
                return f"step: {rule}", self.step(rng.choice(self.steps[rule]))

    def step(self, step: Proof) -> Callable[[], str]:
        if step.rule not in ON_ASSUMPTIONS:
            step = replace(step, premises=[Proof("assume", p.conclusion) for p in step.premises])
        return partial(self.try_step, step, forged_step(self.rng, step))

    def try_step(self, step: Proof, forged: Proof) -> str:
        try:
            rests_on = self.checker.check(forged)
        except Rejected:
            return REJECTED
        if forged.conclusion is step.conclusion and rests_on >= self.checker.check(step):
            return SAME
        parts = list(subterms(forged.conclusion, *rests_on))
        if len(parts) > MAX_JUDGED_PARTS or any(part.op == "schema" for part in parts):
            return UNJUDGED
        fate = truth.of_inference(rests_on, forged.conclusion)
        return FATES[fate] + f": {forged.conclusion} from {set(rests_on)}" * (fate is False)

    def certificate(self, source: Source) -> Callable[[], str]:
        forged = forged_certificate(self.rng, source.claim, source.evidence)
        return partial(self.try_certificate, source, *forged)

    def try_certificate(self, source: Source, claim: Claim, evidence: Evidence) -> str:
        try:
            cited = confirm(claim, evidence, Checker())
        except Rejected:
            return REJECTED
        return UNJUDGED if cited else self.judged(source, claim, evidence)

    def judged(self, source: Source, claim: Claim, evidence: Evidence) -> str:
        def said(claim: Claim, evidence: Evidence) -> object:
            meanings = list(map(claim.meaning, (claim.statement, *claim.hypotheses)))
            return meanings, evidence.finding, dict(evidence.point)

        if said(claim, evidence) == said(source.claim, source.evidence):
            return SAME
        fate = truth.of_finding(self.rng, claim, evidence, source.tight)
        return FATES[fate] + f": {evidence.finding} {claim} at {evidence.point}" * (fate is False)

    def log(self, source: Source) -> Callable[[], str]:
        self.path.write_bytes(forged_log(self.rng, source.log))
        return partial(self.try_log, source)

    def try_log(self, source: Source) -> str:
        """The fate of the log's worst result. What rests on a citation need not be true."""
        try:
            report = proofs.replay(self.path)
        except (proofs.InputError, proofs.LogRejected):
            return REJECTED
        render(report, self.rng.choice(FORMATS), audit=True)
        log, fates = report.runs[0].log, {SAME}
        siblings = [other for other in self.derivations if other.log is source.log] or [source]
        originals = {other.claim: other for other in siblings}
        for result in report:
            answer = log.answers.get((result.item, Question.STATEMENT))
            if result.verdict == "unknown":
                fates.add(REJECTED)
            elif answer and answer.evidence and not result.item.given:
                claim = log.outline.claim(result.item)
                fate = self.judged(originals.get(claim, source), claim, answer.evidence)
                fates.add(UNJUDGED if result.citations and fate != SAME else fate)
        order = [SAME, REJECTED, TRUE, UNJUDGED]
        return max(fates, key=lambda fate: order.index(fate) if fate in order else len(order))


def run(count: int, seed: int) -> Tally:
    tally = Tally(("mutants", REJECTED, SAME, TRUE, UNJUDGED))
    with TemporaryDirectory() as folder:
        forger = Forger(count, seed, Path(folder, "log.json"))
        for index in range(count):
            row, trial = forger.attempt(index)
            try:
                fate = trial()
            except Exception as error:
                tally.crash(f"mutant {index}, a {row}", error)
                continue
            tally.count(row, "mutants", fate)
            if fate not in tally.columns:
                tally.fault(f"mutant {index}, a {row}, is accepted but {fate}")
    return tally
