"""Gives each demand a place of its own."""

from __future__ import annotations

from collections.abc import Container

from .demands import Demand, Place

_LONGEST_EXCHANGE = 20


class Matching:
    def __init__(self, demands: list[Demand]) -> None:
        self.demands = demands
        self.places: dict[Demand, Place] = {}
        self.owners: dict[object, Demand] = {}
        after = 0
        for demand in sorted(demands, key=lambda demand: demand.optional):
            # Of several places, the next one down the page is the likeliest.
            demand.places.sort(key=lambda place: (place.offset < after, place.offset))
            if self._settle(demand, {demand}, 0 if demand.optional else _LONGEST_EXCHANGE):
                after = self.places[demand].offset

    def rivals(self, demand: Demand) -> list[Demand]:
        """Those that hold a place which it could have had."""
        uses = (use for place in demand.places for use in place.uses)
        return list(dict.fromkeys(self.owners[use] for use in uses if use in self.owners))

    def retry(self, demand: Demand) -> None:
        """For one that has no place, after places were added."""
        self._settle(demand, {demand}, _LONGEST_EXCHANGE)

    def _settle(
        self, demand: Demand, moved: set[Demand], depth: int, barred: Container[object] = ()
    ) -> bool:
        """Takes a free place, or one whose owner can move to another."""
        taken = []
        for place in demand.places:
            if not any(use in barred for use in place.uses):
                rivals = {self.owners[use] for use in place.uses if use in self.owners} - {demand}
                if not rivals:
                    return self._take(demand, place)
                taken.append((place, rivals))
        for place, (rival, *others) in taken if depth else ():
            if not others and rival not in moved:
                moved.add(rival)
                if self._settle(rival, moved, depth - 1, place.uses) and all(
                    self.owners.get(use, demand) is demand for use in place.uses
                ):
                    return self._take(demand, place)
        return False

    def _take(self, demand: Demand, place: Place) -> bool:
        for use in self.places[demand].uses if demand in self.places else ():
            del self.owners[use]
        self.places[demand] = place
        self.owners |= dict.fromkeys(place.uses, demand)
        return True

    def unmet(self, held: Container[Demand]) -> list[tuple[Demand, int]]:
        """Each with the offset at which its neighbours in the derivation suggest that it stood.

        The demands in `held` count although they are optional.
        """
        found, expected = [], 0
        for demand in self.demands:
            if demand in self.places:
                expected = self.places[demand].offset
            elif demand in held or not demand.optional:
                low, high = demand.span
                found.append((demand, expected if low <= expected < high else low))
        return found
