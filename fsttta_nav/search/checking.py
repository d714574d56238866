"""How likely a candidate is to be the target: by the views that show it, and a second opinion."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fsttta_nav.mapping.sightings import Candidate
from fsttta_nav.perception.matching import Encoding, Query
from fsttta_nav.perception.shots import ShotEncoder, close_view, picture_of
from fsttta_nav.policy.search.bundles import Odds
from fsttta_nav.records import Image, Instance, Shot

_OPINIONS = 2  # close views of one candidate
_HOPE = 1.0  # logits by which a close view may beat the score that its candidate has
# Logits of odds that a candidate may yet gain from near by, and more for each metre of its range.
_NEARER, _NEARER_EACH_METRE, _FURTHEST = 0.6, 0.7, 5.0
_COLOUR_SLACK = 0.5  # logits that naming its right colour may cost a thing, as it may a black one


@dataclass(frozen=True, eq=False)
class Lead:
    """A candidate that has been weighed."""

    candidate: Candidate
    close_score: float
    odds: float  # the logarithm of those that a robot which stands before it is at the target

    @property
    def confidence(self) -> float:
        """The same as a probability."""
        return float(expit(self.odds))


class Checker:
    """The second opinion is that of close views, which are cut out and encoded afresh.

    A window of a whole view takes in the room round it, so a thing scores well wherever it would
    belong. A close view has only the thing to go by.
    """

    def __init__(self, encoder: ShotEncoder, query: Query, odds: Odds) -> None:
        self._encoder, self.query, self._odds = encoder, query, odds
        self.sure_odds, self.trusted_odds = odds.sure, odds.trusted
        self.seen = 0.0  # the share of the search, or of the building, that lies behind it
        self._close: dict[tuple[Shot, int], Encoding] = {}

    def at_best(self, candidate: Candidate) -> float:
        """Return the odds that a candidate could have, without encoding anything."""
        return self._lead(candidate, candidate.score + _HOPE).odds

    def hope(self, candidate: Candidate) -> float:
        """Return by how much a candidate's odds may rise when the robot has driven up to it."""
        metres = min(candidate.metres, _FURTHEST) if candidate.views[0][0].is_located else 0.0
        return _NEARER + _NEARER_EACH_METRE * metres / (1 + 2 * self.query.is_room)

    def at_a_glance(self, candidate: Candidate) -> Lead:
        """Weigh a candidate by its views alone."""
        return self._lead(candidate, candidate.score - _HOPE)

    def weigh(self, candidate: Candidate) -> Lead:
        """Weigh a candidate, with a second opinion on its best views."""
        views = [view for view in candidate.views if view[0].jpeg][:_OPINIONS]
        if not views:
            return self.at_a_glance(candidate)
        close = float(np.mean([self._second_opinion(view) for view in views]))
        return self._lead(candidate, close)

    def instance(self, lead: Lead) -> Instance:
        """Describe a lead for people."""
        candidate = lead.candidate
        time = max(shot.time for shot, _ in candidate.views)
        view = next((view for view in candidate.views if view[0].jpeg), None)
        return Instance(candidate.position, lead.confidence, time, view and self._picture(view))

    def look_alike(self, lead: Lead) -> str:
        """Name the everyday thing that a lead looks much more like than the target, if any."""
        view = next((view for view in lead.candidate.views if view[0].jpeg), None)
        if view is None or self.query.is_room:  # a bed is no sign against a bedroom
            return ""
        return self._encoder.better_name(close_view(*view), self.query)

    def yaw_of(self, candidate: Candidate) -> float:
        """Return the world yaw in which the best view saw a candidate."""
        shot, spot = candidate.views[0]
        return math.atan2(shot.offsets[spot, 1], shot.offsets[spot, 0])

    def _lead(self, candidate: Candidate, close: float) -> Lead:
        wholes = self.query.score_windows([shot for shot, _ in candidate.views])[:, 0]
        fit = self._odds
        odds = fit.constant + fit.views * candidate.score + fit.close * close
        odds += fit.context * float(wholes.mean()) + fit.rivals * candidate.rivals
        odds += (fit.room + fit.room_rivals * max(candidate.rivals, 0)) * self.query.is_room
        odds += min(self.query.colour_lead(candidate.views) + _COLOUR_SLACK, 0.0)
        return Lead(candidate, close, odds + fit.seen * self.seen)

    def _picture(self, view: tuple[Shot, int]) -> Image:
        return picture_of(view[0]) if self.query.is_room else close_view(*view)

    def _second_opinion(self, view: tuple[Shot, int]) -> float:
        if view not in self._close:
            self._close[view] = self._encoder.encode_alone(close_view(*view))
        return float(self.query.score_windows([self._close[view]])[0, 0])
