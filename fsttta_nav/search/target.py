"""The search for a room or a thing: explore, approach a candidate, check it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from fsttta_nav.geometry import Position, wrap, yaw_between
from fsttta_nav.learning.outcome_prior import Hints
from fsttta_nav.mapping.maps import Scene
from fsttta_nav.mapping.sightings import Candidate, Evidence, Matcher, Sightings
from fsttta_nav.perception.matching import Query
from fsttta_nav.policy.search.bundles import SearchRules
from fsttta_nav.records import Decision, Ending, MoveResult, Place, Reasons
from fsttta_nav.search.checking import Checker, Lead
from fsttta_nav.search.exploring import Explorer, nowhere_to_go
from fsttta_nav.search.guide import Errand, Guide
from fsttta_nav.search.stop_threshold import StopThreshold
from fsttta_nav.search.verdicts import Findings

_CANDIDATES = 3  # that are weighed at a time; more for `nearest` and `all`
# Metres from a thing: a forward camera needs room to see it whole, and any other sees less detail.
_STAND_OFF, _ALL_ROUND_STAND_OFF = 1.25, 1.05
_THERE = 0.3  # metres from a stand, which need no move
_TOO_FAR = 1.9  # metres from a thing, beyond which a nearer stand is sought
_OUT_OF_REACH = 2.5  # metres; from further off, nothing is claimed
_DRIFT = 1.0  # metres by which nearer views may move a candidate
_ROOM_DRIFT = 2.5  # metres from a room's middle, where there may be only floor, to its things
_MOST_APPROACHES = 4  # to one candidate
_METRE_COST, _LATE_METRE_COST = 0.03, 0.07  # logits of odds; late is once exploring is over
_LATE, _TOO_LATE = 1.3, 2.0  # shares of the budget, after which no approach begins, or goes on
_HOPELESS = -0.4  # the odds at which an approach is given up
_FURTHER_METRES, _FURTHER_RADIANS = 6.0, 1.0  # from a place on a graph, and from its best view
_IN_PLAIN_SIGHT = 3.0  # metres from a viewpoint, for `nearest`


class Phase(Enum):
    """What the search is doing."""

    EXPLORE = auto()
    APPROACH = auto()
    CHECK = auto()


@dataclass(frozen=True)
class Terms:
    """What one search is asked for, beside its target."""

    rules: SearchRules
    which: str = "any"
    shown: Sequence[Position] = ()  # instances that it is not to find again
    minutes: float = 0.0  # 0 to suit the building
    most_legs: float = math.inf
    hints: Hints | None = None  # reports can withhold a claim, but never make one
    remembered: float = 0.0  # the share of the building that earlier instructions have seen


class TargetSearch:
    """A claim rests on what this search has seen itself, and is made at rest before the thing."""

    def __init__(
        self,
        guide: Guide,
        sightings: Sightings,
        matcher: Matcher,
        checker: Checker,
        terms: Terms,
        threshold: StopThreshold,
    ) -> None:
        self.guide, self._sightings, self._matcher = guide, sightings, matcher
        self._checker, self._terms, self._threshold = checker, terms, threshold
        self.explorer, self._start = Explorer(guide), guide.position
        self._visit = sightings.next_visit
        self._is_room = matcher.query.is_room
        self.findings = Findings(matcher.query, checker, terms.shown)
        self.evidence = matcher.evidence(sightings.shots)
        self.phase = Phase.EXPLORE
        self._is_over = False  # nothing is left to explore, or no time to
        self._aim: Position = guide.position  # of the candidate that is approached or checked
        self._lead = self._aim  # where that candidate was first taken to be
        self._drift = _ROOM_DRIFT if self._is_room else _DRIFT
        self._has_faced = False
        self._stand: Place | None = None
        self._approaches = 0

    @property
    def aim(self) -> Position | None:
        """The candidate that the camera should have in the middle of its view."""
        return None if self.phase is Phase.EXPLORE else self._aim

    def step(self, scene: Scene) -> Decision:
        """Take a scene, and decide."""
        self.guide.take(scene)
        self.explorer.watch(scene)
        if scene.shots:
            self._sightings.add(scene.shots)
            self.evidence = self._matcher.evidence(self._sightings.shots)
        self._checker.seen = min(max(self._progress, self._terms.remembered, self._is_over), 1.0)
        if self.explorer.is_blind:
            return self.guide.finish(Ending.SENSOR_LOST, self.findings.blind_detail())
        phases = {
            Phase.EXPLORE: self._explore,
            Phase.APPROACH: self._approach,
            Phase.CHECK: self._check,
        }
        # A phase that gives no decision has handed over to another, or ruled a candidate out.
        while (decision := phases[self.phase]()) is None:
            pass
        return self.findings.told(decision)

    def read_anew(self, query: Query) -> None:
        """Score all that was seen by another reading of the same target."""
        self._matcher, self._checker.query = Matcher(query), query
        self.evidence = self._matcher.evidence(self._sightings.shots)

    def best_leads(self) -> list[Lead]:
        """Return what has been found, and the candidates that are still open."""
        unchecked = self.evidence.candidates(_CANDIDATES, self.findings.shunned)
        return [*self.findings.found, *map(self._checker.at_a_glance, unchecked)]

    def _explore(self) -> Decision | None:
        guide = self.guide
        self._is_over |= self._progress >= 1
        is_turning = guide.is_under_way and guide.errand is Errand.TURN
        if not is_turning and (lead := self._lead_to_follow()):
            self.phase, self._aim = Phase.APPROACH, lead.candidate.position
            self._stand, self._approaches, self._lead = None, 0, self._aim
            return None
        if not self._is_over:
            decision = self.explorer.step(self.evidence.appeal)
            if decision is None:
                self._is_over, self._checker.seen = True, 1.0
            return decision
        if guide.map.is_shut_in and not self.findings.found:
            return guide.finish(Ending.BLOCKED, nowhere_to_go(guide.scene))
        return self._finish()

    def _approach(self) -> Decision | None:
        guide, self._has_faced = self.guide, False
        nearer = self.evidence.best_near(self._aim, self._drift)
        if nearer is None or self._at_best(nearer) < _HOPELESS or self._progress > _TOO_LATE:
            self._rule_out(None)
            return None
        has_moved = math.dist(nearer.position[:2], self._aim[:2]) > _DRIFT / 2
        if self._stand and guide.may_carry_on and not has_moved:
            return guide.carry_on(self._reasons())
        if self._stand and guide.has_arrived:
            self.phase = Phase.CHECK
            return None
        self._approaches += has_moved or guide.scene.last_move is MoveResult.BLOCKED
        self._aim = nearer.position
        metres = _STAND_OFF if guide.half_field < math.pi else _ALL_ROUND_STAND_OFF
        metres *= not self._is_room
        self._stand = guide.map.stand_for(self._aim, metres, nearer.views[0][0].eye)
        route = self._stand and guide.map.path(self._stand.position)
        if self._stand is None or route is None or self._approaches > _MOST_APPROACHES:
            self._rule_out(None)
            return None
        if route and guide.gap_to(self._stand.position) > _THERE:
            facing = None if self._is_room else self._bearing(self._stand.position)
            return guide.drive(route, self._reasons(), facing)
        self.phase = Phase.CHECK
        return guide.halt(self._reasons()) if guide.is_under_way else None

    def _check(self) -> Decision | None:
        guide, reasons = self.guide, self._reasons()
        if guide.is_under_way:
            return guide.carry_on(reasons)
        if self._is_room or guide.scene.floor is None:
            turn = self.explorer.look_round(reasons)
        else:
            yaw = yaw_between(guide.position, self._aim)
            turn, self._has_faced = None if self._has_faced else guide.face(yaw, reasons), True
        if turn:
            return turn
        if guide.scene.is_blank and self._approaches < _MOST_APPROACHES:
            self._approaches += 1  # a driver may have sent one frame twice
            return guide.halt(reasons)
        if not guide.scene.is_blank and guide.gap_to(self._aim) <= _OUT_OF_REACH:
            self._sightings.outdate(self._aim, _DRIFT, self._visit)
            self.evidence = self._matcher.evidence(self._sightings.shots)
        own = self._own_evidence()
        if guide.scene.is_blank or (candidate := own.best_near(self._aim, self._drift)) is None:
            self._rule_out(None)
            return None
        if self.findings.is_known(candidate.position):
            self._rule_out(None)
            return None
        gap, self._aim = guide.gap_to(candidate.position), candidate.position
        if not self._is_room and own.is_hidden(candidate, guide.position):
            gap = math.inf
        if gap > (_DRIFT if self._is_room else _TOO_FAR) and self._approaches < _MOST_APPROACHES:
            self.phase, self._stand = Phase.APPROACH, None
            self._approaches += 2
            return None
        lead = self._judge(candidate)
        if gap > _OUT_OF_REACH or not self._is_enough(lead.odds):
            self._rule_out(lead if gap <= _OUT_OF_REACH else None)
            return None
        self.findings.confirm(lead)
        self.findings.pass_over(self._lead)
        self.phase = Phase.EXPLORE
        return None if self._terms.which == "all" else self._finish()

    def _own_evidence(self) -> Evidence:
        shots = self._sightings.shots
        own = [each for each in shots if each.visit >= self._visit]
        return self.evidence if len(own) == len(shots) else self._matcher.evidence(own)

    def _judge(self, candidate: Candidate) -> Lead:
        """Weigh a candidate that was seen from near by, against all that is known by now."""
        rivals = self.evidence.rivals(candidate.position)
        lead = self._checker.weigh(replace(candidate, rivals=rivals))
        return replace(lead, odds=lead.odds + min(self._hint(candidate.position), 0.0))

    def _at_best(self, candidate: Candidate) -> float:
        return self._checker.at_best(candidate) + self._checker.hope(candidate)

    def _lead_to_follow(self) -> Lead | None:
        """Return the candidate that is worth the drive now, if any is."""
        terms, findings = self._terms, self.findings
        if findings.doubts:
            findings.reconsider(self._own_evidence(), self._judge)
        leads = [lead for lead in findings.doubts if self._is_enough(lead.odds)]
        count = _CANDIDATES * (1 if terms.which in ("any", "other") else 2)
        cost = _LATE_METRE_COST if self._is_over else _METRE_COST
        for candidate in self.evidence.candidates(
            count * (self._progress < _LATE), findings.shunned
        ):
            bonus = self._checker.hope(candidate) + self._hint(candidate.position)
            bonus -= cost * self.guide.gap_to(candidate.position)
            if self._is_enough(self._checker.at_best(candidate) + bonus):
                lead = self._checker.weigh(candidate)
                leads += [lead] * self._is_enough(lead.odds + bonus)
        leads = [lead for lead in leads if not self._may_lie_further_on(lead)]
        if not leads:
            return None
        positions = np.array([lead.candidate.position for lead in leads])
        if terms.which == "nearest":
            return self._nearest(leads, np.hypot(*(positions - self._start)[:, :2].T).tolist())
        metres = self.guide.map.distances(positions)
        worths = np.array([lead.odds + self._hint(lead.candidate.position) for lead in leads])
        worths -= (10 if terms.which == "all" else 1) * _METRE_COST * metres
        return leads[int(worths.argmax())] if np.isfinite(worths).any() else None

    def _may_lie_further_on(self, lead: Lead) -> bool:
        """Whether, with no range to go by, an unseen place lies towards the thing."""
        if self._is_over or lead.candidate.views[0][0].is_located:
            return False
        origin, yaw = lead.candidate.position, self._checker.yaw_of(lead.candidate)
        return any(
            math.dist(origin, each.position) < _FURTHER_METRES
            and abs(wrap(yaw_between(origin, each.position) - yaw)) < _FURTHER_RADIANS
            for each in self.guide.map.viewpoints(self.evidence.appeal)
        )

    def _nearest(self, leads: list[Lead], gaps: list[float]) -> Lead | None:
        """Hold the nearest lead back while a nearer one may be just round the corner."""
        tour = () if self._is_over else self.guide.map.viewpoints(self.evidence.appeal)
        unseen = (math.dist(each.position[:2], self._start[:2]) for each in tour[:1])
        is_open = any(metres + _IN_PLAIN_SIGHT < min(gaps) for metres in unseen)
        return None if is_open else leads[gaps.index(min(gaps))]

    def _is_enough(self, odds: float) -> bool:
        """Whether odds bear a claim. Less is asked as less of the building is left to hide it."""
        least, sure = self._terms.rules.claim_odds, self._checker.sure_odds
        if odds < least or self._is_over:
            return odds >= least
        needed = sure + (least - sure) * self._checker.seen
        return int(self._threshold.apply(np.array([odds, needed])).argmax()) == 0

    @property
    def _progress(self) -> float:
        terms, guide = self._terms, self.guide
        if math.isfinite(terms.most_legs):
            return guide.steps / terms.most_legs
        minutes = terms.minutes or self.explorer.minutes_allowed * (1 + (terms.which == "all"))
        return guide.minutes / minutes

    def _rule_out(self, lead: Lead | None) -> None:
        self.findings.rule_out(self._aim, lead)
        # The aim may have drifted so far that the same lead would come up again, for ever.
        self.findings.pass_over(self._lead)
        self.phase = Phase.EXPLORE
        self.explorer.tour = ()

    def _finish(self) -> Decision:
        explorer, findings = self.explorer, self.findings
        best = self.evidence.candidates(1, findings.shunned)
        cause = "; its time ran out" if self._progress >= 1 and not findings.found else ""
        verdict = findings.verdict(
            self.guide.scene.pose,
            best,
            explorer.covered,
            explorer.extent() + cause,
            self._terms.which == "all",
        )
        return self.guide.finish(Ending.STOPPED if verdict.found else Ending.NOT_FOUND, "", verdict)

    def _bearing(self, origin: Position) -> float | None:
        return yaw_between(origin, self._aim) if self.guide.scene.floor else None

    def _hint(self, position: Position) -> float:
        hints, floor = self._terms.hints, (*position[:2], self.guide.position[2])
        return float(hints(np.array([floor]))[1][0]) if hints else 0.0

    def _reasons(self) -> Reasons:
        name = self.findings.name
        if self.phase is Phase.CHECK:
            return Reasons(activity=f"checking a possible {name}")
        return Reasons(
            activity=f"going to check a possible {name}, {self.guide.gap_to(self._aim):.0f} m away"
        )
