from itertools import permutations

import pytest

from callgauge.grading.judge import Finding
from callgauge.grading.statements import any_of

YES, NO = Finding(True), Finding(False)
PERHAPS, HARDLY = Finding(True, sure=False), Finding(False, sure=False)


@pytest.mark.parametrize(
    ("findings", "settled"),
    [((), NO), ((NO, HARDLY), HARDLY), ((NO, HARDLY, PERHAPS), PERHAPS), ((PERHAPS, NO, YES), YES)],
)
def test_any_is_sure_only_if_no_close_verdict_could_change_it(findings, settled):
    assert {any_of(order) for order in permutations(findings)} == {settled}


def test_nothing_is_judged_after_a_sure_hit():
    findings = iter([NO, YES, HARDLY])
    assert (any_of(findings), list(findings)) == (YES, [HARDLY])
