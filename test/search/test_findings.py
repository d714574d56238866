from types import SimpleNamespace

import pytest

from fsttta_nav.records import Instance, Pose
from fsttta_nav.search.verdicts import Findings

from support.colours import query_for


@pytest.mark.parametrize("second", [0.9, 0.7, 0.1])
def test_a_doubt_is_kept_once_with_the_odds_of_its_latest_check(second):
    findings = Findings(query_for("red"), SimpleNamespace(look_alike=lambda lead: ""))
    for odds in (0.7, second):
        lead = SimpleNamespace(odds=odds, candidate=SimpleNamespace(position=(5.0, 4.0, 0.5)))
        findings.rule_out(lead.candidate.position, lead)
    assert [each.odds for each in findings.doubts] == [second]


@pytest.mark.parametrize(("later", "kept"), [(3.0, 3.0), (0.5, 1.0)])
def test_a_doubt_gains_by_better_views_that_come_later(later, kept):
    def seen(score):
        return SimpleNamespace(position=(5.0, 4.0, 0.5), score=score)

    def judge(candidate):
        return SimpleNamespace(odds=candidate.score - 2, candidate=candidate)

    findings = Findings(query_for("red"), SimpleNamespace(look_alike=lambda lead: ""))
    findings.rule_out((5.0, 4.0, 0.5), judge(seen(1.0)))
    findings.reconsider(SimpleNamespace(best_near=lambda position, metres: seen(later)), judge)
    assert [each.odds for each in findings.doubts] == [kept - 2]


@pytest.mark.parametrize(("odds", "is_found"), [(0.2, False), (0.4, True)])
def test_a_weak_find_is_shown_as_a_doubt(odds, is_found):
    position, view = (5.0, 4.0, 0.5), (SimpleNamespace(is_located=True), 0)
    checker = SimpleNamespace(
        trusted_odds=0.3, at_a_glance=None, instance=lambda lead: Instance(position, 0.55, 0.0)
    )
    findings = Findings(query_for("red"), checker)
    candidate = SimpleNamespace(position=position, views=[view])
    findings.confirm(SimpleNamespace(odds=odds, candidate=candidate))
    verdict = findings.verdict(Pose((4.0, 4.0, 0.0), 0.0), [], 0.9, "covering 90%", False)
    assert (verdict.found, "not sure" in verdict.detail) == (is_found, not is_found)
    assert "x 5.0, y 4.0" in verdict.detail
