"""What a search has confirmed and ruled out, and how it says so."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from fsttta_nav.errors import printable
from fsttta_nav.geometry import Position, yaw_between
from fsttta_nav.mapping.sightings import Candidate, Evidence
from fsttta_nav.perception.matching import Query
from fsttta_nav.records import Decision, Pose, Verdict
from fsttta_nav.search.checking import Checker, Lead

_SHOWN_CHARACTERS = 80
_REFUTED = 1.3  # metres round a candidate that has been checked
_SAME_SPOT = 1.0  # metres
_ONE_THING, _ONE_ROOM = 2.0, 3.5  # metres round an instance, within which there is no other
DOUBT = 0.25  # the confidence from which a search says that it is unsure
_MOST_LISTED = 50  # instances


def name_of(query: Query) -> str:
    """Return a target's words as a sentence may quote them."""
    return f"{printable(query.text):.{_SHOWN_CHARACTERS}}"


class Findings:
    """One search's checked candidates."""

    def __init__(self, query: Query, checker: Checker, shown: Sequence[Position] = ()) -> None:
        self._query, self._checker = query, checker
        self.name = name_of(query)
        self._spread = _ONE_ROOM if query.is_room else _ONE_THING
        self._shown = shown
        self.shunned = [(position, self._spread) for position in shown]
        self.found: list[Lead] = []
        self.doubts: list[Lead] = []  # checked in vain; a search may come back to them
        self._best: Lead | None = None  # of all that were checked in vain
        self._news = ""

    def is_known(self, position: Position) -> bool:
        """Whether a position is that of an instance which has been found or shown."""
        known = [*self._shown, *(lead.candidate.position for lead in self.found)]
        return any(math.dist(position[:2], each[:2]) < self._spread for each in known)

    def pass_over(self, position: Position) -> None:
        """Note where a lead began that has been followed, if it has led elsewhere."""
        if math.dist(position[:2], self.shunned[-1][0][:2]) >= self.shunned[-1][1]:
            self._close(position, _REFUTED)

    def confirm(self, lead: Lead) -> None:
        """Note a find."""
        self.found.append(lead)
        self._close(lead.candidate.position, self._spread)
        self._news = f"that is {self.name} number {len(self.found)}"

    def rule_out(self, position: Position, lead: Lead | None) -> None:
        """Note a candidate that was not good enough, or, without a lead, could not be checked."""
        self._close(position, _REFUTED)
        if lead is not None:
            self.doubts.append(lead)
            if self._best is None or lead.odds > self._best.odds:
                self._best = lead
            other = self._checker.look_alike(lead)
            self._news = f"that was a {other}" if other else f"that may be no {self.name}"

    def reconsider(self, evidence: Evidence, judge: Callable[[Candidate], Lead]) -> None:
        """Weigh the doubts again, by any better views of them that have come since."""
        for number, lead in enumerate(self.doubts):
            later = evidence.best_near(lead.candidate.position, _SAME_SPOT) or lead.candidate
            self.doubts[number] = judge(max(lead.candidate, later, key=lambda each: each.score))

    def told(self, decision: Decision) -> Decision:
        """Have a decision's activity begin with what the latest check showed, once."""
        news, self._news = self._news, ""
        if not news or decision.final:
            return decision
        reasons = replace(decision.reasons, activity=f"{news}; {decision.reasons.activity}")
        return replace(decision, reasons=reasons)

    def blind_detail(self) -> str:
        """Word the ending of a search that sees nothing."""
        return f'the camera shows nothing, so it cannot look for "{self.name}"'

    def verdict(
        self,
        pose: Pose,
        unchecked: Sequence[Candidate],
        covered: float,
        extent: str,
        lists_all: bool,
    ) -> Verdict:
        """Sum up. Without a find, it shows the best candidate, whether checked or not."""
        found = [lead for lead in self.found if lead.odds >= self._checker.trusted_odds]
        doubts = [
            *filter(None, [self._best]),
            *map(self._checker.at_a_glance, unchecked[: not self._best]),
        ]
        leads = sorted(found or self.found or doubts, key=lambda lead: -lead.odds)[:_MOST_LISTED]
        instances = tuple(map(self._checker.instance, leads))
        if not instances:
            return Verdict(
                self._query.text,
                False,
                0.0,
                pose.yaw,
                f'found no "{self.name}", after {extent}',
                covered=covered,
            )
        best, is_located = instances[0], leads[0].candidate.views[0][0].is_located
        where = " at x {:.1f}, y {:.1f}, z {:.1f}".format(*best.position) * is_located
        sure = f"with confidence {best.confidence:.2f}{where}"
        if found and lists_all:
            detail = f'found {len(instances)} of "{self.name}", after {extent}; the best is {sure}'
        elif found:
            detail = f'found "{self.name}" {sure}'
        else:
            detail = f'found no "{self.name}", after {extent}'
            detail += f"; it is not sure of one candidate, {sure}" * (best.confidence >= DOUBT)
        # The robot stands before the last that it found.
        shown = (self.found or leads)[-1].candidate
        yaw = (
            yaw_between(pose.position, shown.position)
            if is_located
            else self._checker.yaw_of(shown)
        )
        return Verdict(
            self._query.text,
            bool(found),
            best.confidence,
            pose.yaw if self._query.is_room else yaw,
            detail,
            best.picture,
            best.position if is_located and found else None,
            covered,
            instances if lists_all and found else (),
        )

    def _close(self, position: Position, metres: float) -> None:
        self.shunned.append((position, metres))
        self.doubts = [
            lead
            for lead in self.doubts
            if math.dist(lead.candidate.position[:2], position[:2]) > metres
        ]
