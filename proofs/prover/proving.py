"""One round of the search for a proof, which the views take in turns."""

from contextlib import suppress

from ..kernel.terms import Term
from . import reuse
from .schedule import deepening
from .setting import QUICK_ROUNDS, Setting, View
from .symbolic.build import Node, Stuck

WORK_PER_DEPTH = 80


class Proving:
    """`stage` and `left_open` say where the search stands, should it end there."""

    def __init__(self, setting: Setting) -> None:
        self.setting, self.search = setting, setting.own.search
        self.stage = ""
        self.left_open: Term | None = None

    def prove(
        self, goal: Term, round_number: int, depths: tuple[int, ...], has_value: Node | None = None
    ) -> Node | None:
        """Each view gets a share of work, which grows with the depth."""
        views = self.setting.views(round_number, definedness=has_value is None)
        self.search.thorough = round_number >= QUICK_ROUNDS
        efforts = [(depth, float("inf")) for depth in depths]
        if len(views) > 1:
            depth, shares = efforts[-1][0], (1, 4) if has_value else (4,)
            efforts = [(max(depth, 3), WORK_PER_DEPTH * depth**2 * share) for share in shares]
        for depth, work in efforts:
            cut_off = False
            for view in views:
                self.search.cut_off = True
                with suppress(Stuck), self.search.allowing(depth, work):
                    if proof := self.prove_in(view, goal, (depth,), has_value):
                        return proof
                cut_off |= self.search.cut_off
            self.search.cut_off = cut_off
            if not cut_off:
                break
        return None

    def prove_in(
        self, view: View, goal: Term, depths: tuple[int, ...], has_value: Node | None
    ) -> Node | None:
        setting = self.setting
        claim, help, checker = setting.claim, setting.help, setting.checker
        with self.search.unlimited(2):
            hypotheses = claim.hypotheses if help.hypotheses is None else help.hypotheses
            ctx = setting.context(hypotheses, setting.own, view)
            if known := ctx.recall(goal):
                return known
            opaque = view is not View.WORKED_OUT
            reuse.add_earlier(ctx, help.earlier, setting.statement, checker, opaque)
            ctx = reuse.with_domain(ctx, has_value) if has_value else ctx
        try:
            if has_value:
                ctx = reuse.with_uses(ctx, claim, help.uses, checker, depths)
                self.stage = ""
            return deepening(ctx, goal, depths)
        except reuse.Unmet as error:
            self.stage = f"a side condition of {error.name} was not shown"
            self.search.left_open, self.search.cut_off = error.condition, True
            return None
        finally:
            self.left_open = self.search.left_open or self.left_open
