import pytest
from helpers import compared, pairs

PRICES = "defaults: {costs: {false_negative: 50, false_positive: 1}, prevalence: 0.1%}\n"
FEW_ALARMS, FEW_MISSES = pairs("0,0*990 0,1*10 1,1*800 1,0*200"), pairs("0,0*950 0,1*50 1,1*980 1,0*20")


def test_every_use_of_cost_is_at_the_rate_in_production(project):
    gates = "gates: [{metric: cost_per_row, max: 0.03}, {metric: cost_per_row, max_drop: 0.001}]"
    results = compared(project, PRICES + gates, old=FEW_ALARMS, new=FEW_MISSES)
    costs = [each.metrics["cost_per_row"].value for each in results.experiments]
    assert costs == pytest.approx([0.999 * 0.01 + 0.001 * 0.2 * 50, 0.999 * 0.05 + 0.001 * 0.02 * 50])
    assert results.leaderboards[0].standings[0].name == "old"
    assert results.comparisons[0].headline_test.value == pytest.approx(costs[1] - costs[0])
    assert [each.passed for each in results.gates] == [True, False, False]
    assert results.experiments[0].costs.total == 10 + 200 * 50
