"""What the charts of a run hold."""

import re
from itertools import pairwise

import numpy as np
import pytest

from tests.charts.conftest import Played, of_kind
from tui_bandit import Scenario, compare, run
from tui_bandit.charts.chart import Beliefs
from tui_bandit.charts.comparison import lai_robbins
from tui_bandit.charts.terminal import draw
from tui_bandit.core.text import percent
from tui_bandit.display.lines import plain
from tui_bandit.scenario.charts import CHARTS
from tui_bandit.scenario.units import arm_label


@pytest.mark.parametrize(
    "settings",
    [
        {"steps": 1},
        {"means": [0, 0]},
        {"means": [1, 1], "agents": "thompson"},
        {"agents": ["ucb", "imed", "exp3", "random"], "steps": 4},
        {"arms": 1000, "steps": 20},
        {"bandit": "gaussian", "dynamics": "switch", "agents": ["thompson", "gradient"]},
        {"bandit": "gaussian", "means": [1e9, 1e9 + 1], "agents": "ucb"},
        {"means": [0.1, 0.2], "names": ["今すぐ", "[b]"], "payouts": [5, 9], "delay": 3},
    ],
)
def test_every_chart_draws_at_the_edges(settings):
    played = Played(Scenario(**settings))
    for name in CHARTS:
        for step, window in ((0, None), (1, None), (None, None), (1, (2, 4)), (None, (2, 3))):
            for chart in played.charts(name, step, window if played.scenario.steps >= 4 else None):
                assert plain(draw(chart, 80, 9)[0]).startswith(chart.title)
                assert len(draw(chart, 3, 2)) == 2


def test_the_win_rate_is_a_running_average_and_says_so(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n0,1\n0,1\n1,0\n1,0\n")
    scenario = Scenario(data=tmp_path / "t.csv", agents="fixed")
    running, each = run(scenario).charts()["win-rate"], compare(scenario, runs=2).charts()["reward"]
    assert running.series[0].y == pytest.approx([0, 0, 1 / 3, 0.5])
    assert each.series[0].y.tolist() == [0, 0, 1, 1]
    assert (running.title, each.title) == ("Win rate so far", "Mean reward at each step")


def test_the_recent_win_rate_forgets_what_came_before_its_window():
    scenario = Scenario(agents="fixed", means=[1, 0], steps=400, dynamics="switch:every=250")
    chart = Played(scenario).chart("recent", points=400)
    line = chart.series[0]
    assert chart.title == "Win rate, last 50"
    assert line.y[[249, 259, 299, 399]].tolist() == [1, 0.8, 0, 0]
    assert of_kind(chart, "guide")[0].y == pytest.approx(1)


def test_every_reading_belongs_to_its_step():
    played = Played(Scenario())
    for step in (1, 7, 31, 132, 250):
        wins = [agent.reward for agent in run(steps=step).agents]
        lines = of_kind(played.chart("win-rate", step), "line")
        assert [line.reading for line in lines] == [percent(won / step) for won in wins]
        assert {line.x[-1] for line in lines} == {step}


def test_axes_grow_in_a_few_round_jumps_and_hold_the_data():
    played = Played(Scenario(steps=1000))
    for name, most in (("win-rate", 25), ("regret", 25)):
        charts = [played.chart(name, step) for step in range(1, 1001, 3)]
        assert sorted({c.x.high for c in charts}) == [30, 50, 100, 150, 200, 300, 500, 1000]
        assert sum(a.y != b.y for a, b in pairwise(charts)) < most
        for chart in charts:
            for line in of_kind(chart, "line"):
                assert chart.y.low - 1e-6 <= line.y[-1] <= chart.y.high + 1e-6


def test_small_rates_get_a_scale_of_their_own():
    assert Played(Scenario(means=[0.004, 0.005], steps=2000)).chart("win-rate").y.high <= 0.02


def test_the_lead_is_shaded_between_two_agents_only():
    chart = Played(Scenario()).chart("win-rate")
    (band,), (first, second) = of_kind(chart, "band"), of_kind(chart, "line")
    assert band.top - band.y == pytest.approx(abs(first.y - second.y))
    assert not of_kind(Played(Scenario(agents=["greedy", "ucb", "exp3"])).chart("win-rate"), "band")


def test_a_ghost_is_the_earlier_run_up_to_the_same_step():
    before, after = Played(Scenario()), Played(Scenario(epsilon=0.5))
    chart = after.chart("win-rate", 120, ghost=("ε-greedy 0.1", before.history, 1))
    (ghost,), was = of_kind(chart, "ghost"), before.chart("win-rate", 120).series[1]
    assert (ghost.y.tolist(), ghost.reading) == (was.y.tolist(), was.reading)
    for width, height in ((56, 6), (120, 20)):
        assert f"ε-greedy 0.1: {was.reading}" in " ".join(map(plain, draw(chart, width, height)))


def test_a_zoom_counts_only_the_pulls_in_its_window():
    scenario = Scenario(agents="epsilon-greedy", steps=10_000)
    before, after = (np.array(run(scenario, steps=steps).agents[0].pulls) for steps in (3999, 8400))
    chart = Played(scenario).chart("pulls", window=(4000, 8400))
    assert chart.series[0].y.tolist() == (after - before).tolist()
    assert chart.title == "Pulls, at step 8,400"


def test_shares_and_estimates_are_those_of_their_step():
    scenario = Scenario(agents="epsilon-greedy", arms=3, steps=30_000, batch=3)
    played = Played(scenario)
    for name in ("share", "estimates"):
        line = next(line for line in played.chart(name).series if line.glyph == "2")
        step = int(line.x[-3])
        agent = run(scenario, steps=step).agents[0]
        assert line.y[-3] == (agent.pulls[1] / step if name == "share" else agent.estimates[1])


def test_choices_mark_every_exploring_pull():
    (exploring,) = of_kind(Played(Scenario(seed=32, steps=200)).charts("choices")[1], "specks")
    assert len(exploring.x) == run(seed=32, steps=200).agents[1].explored


@pytest.mark.parametrize("name", [name for name in CHARTS if not CHARTS[name].secret])
def test_hidden_odds_stay_out_of_the_charts(name):
    for dynamics in ("still", "switch"):
        chart = Played(Scenario(dynamics=dynamics)).chart(name, odds=False)
        if isinstance(chart, Beliefs):
            assert {arm.truth for arm in chart.arms} == {None}
        else:
            assert not of_kind(chart, "guide") + of_kind(chart, "rules")
        assert "★" not in "".join(map(plain, draw(chart, 80, 20)))


def test_a_change_is_announced_once_it_has_happened():
    played = Played(Scenario(dynamics="switch:every=100"))
    for step, changes in ((100, []), (101, [[100]]), (250, [[100, 200]])):
        chart = played.chart("win-rate", step)
        assert [rules.x for rules in of_kind(chart, "rules")] == changes
        assert ("odds changed" in "".join(map(plain, draw(chart, 78, 7)))) == bool(changes)


def test_exported_charts_say_which_step_they_show():
    assert {chart.moment for chart in run(steps=40).charts().values()} == {"step 40 of 40"}


def test_the_lai_robbins_rate_is_given_only_where_it_is_known():
    noisy = Scenario(bandit="gaussian", means=[0, 0.5], sds=[2, 1])
    assert lai_robbins(noisy) == pytest.approx(2 * 2**2 / 0.5)
    assert lai_robbins(Scenario(bandit="exponential", means=[1, 2])) is None


@pytest.mark.parametrize("width", range(38, 46))
def test_a_steady_choice_is_drawn_without_gaps(width):
    chart = Played(Scenario(agents="fixed", arms=2, steps=100)).charts("choices")[0]
    assert not any(re.search("[▀▄▘▖][ ▝▗]+[▀▄]", plain(line)) for line in draw(chart, width, 8))


def test_an_arm_named_by_a_number_is_not_numbered_twice():
    scenario = Scenario(arms=3, names=["1", "10", "x"])
    assert [arm_label(scenario, arm) for arm in range(3)] == ["1", "2: 10", "3 x"]
