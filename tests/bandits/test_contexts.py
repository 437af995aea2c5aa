"""Visitors who differ, and the policies that tell them apart."""

import numpy as np
import pytest

from tui_bandit import InputError, Scenario, compare, load, run, save
from tui_bandit.bandits.contexts import RowVisitors
from tui_bandit.engine.many.blocks import Block, play_block
from tui_bandit.engine.single.experiment import Experiment
from tui_bandit.engine.single.history import History
from tui_bandit.engine.single.replay import Cursor
from tui_bandit.inference.evidence import LabelledRows
from tui_bandit.policies import built_in

OPPOSED = {"segment": {"young": [0.9, 0.1], "old": [0.1, 0.9]}}


def test_blind_policies_lose_0_4_a_step_and_the_others_learn():
    agents = ["thompson", "greedy", "thompson:by_segment=true", "linucb", "linear-thompson"]
    records = compare(agents=agents, steps=500, runs=200, **OPPOSED).agents
    for blind in records[:2]:
        assert blind.regret.mean / 500 == pytest.approx(0.4, abs=0.005)
        assert (blind.simple_regret.mean, blind.ended_wrong) == pytest.approx((0.4, 0.5))
    for aware in records[2:]:
        assert aware.regret.mean < 12
        assert aware.simple_regret.mean == 0
        assert aware.fixed_regret.mean < -150


def test_all_agents_meet_the_same_visitors_in_the_given_mix():
    scenario = Scenario(agents=["random", "ucb"], mix=[3, 1], steps=8000, **OPPOSED)
    first, second = Experiment(scenario).play(8000, logged=True)
    assert (first.segments == second.segments).all()
    assert first.segments.mean() == pytest.approx(0.25, abs=0.02)
    assert run(scenario).means == pytest.approx([0.7, 0.3])


@pytest.mark.parametrize("name", sorted(built_in().keys() - {"you"}))
def test_by_segment_with_one_segment_is_the_plain_policy(name):
    agents = [name, f"{name}:by_segment=true"]
    scenario = Scenario(agents=agents, segment="all=0.3,0.6", steps=60, delay=2)
    plain, segmented = Experiment(scenario).play(60, logged=True)
    assert (plain.choices == segmented.choices).all()


def test_a_test_within_a_segment_takes_a_quarter_of_that_segments_visitors():
    result = run(agents="test-then-ship:by_segment=true", steps=800, mix=[3, 1], **OPPOSED)
    assert result.agents[0].explored == 150 + 50


def test_late_results_reach_the_segment_that_they_came_from():
    history = History(Scenario(agents="exp3:by_segment=true", steps=600, batch=6, **OPPOSED))
    history.extend(600)
    grid = Cursor(history).frame(600).standings[0].grid
    assert grid.estimates == pytest.approx(grid.values, abs=0.15)
    assert grid.pulls.sum() == 600
    assert history.changes[0].count(600) < 20


def test_linucb_scores_are_those_of_ridge_regression():
    scenario = Scenario(agents="linucb:alpha=0.7", bandit="linear:features=6", arms=3)
    played = Experiment(scenario).runs[0]
    a, b = np.tile(np.eye(6), (3, 1, 1)), np.zeros((3, 6))
    for _ in range(300):
        played.choose()
        x = played.visitors.context.copy()
        bounds = [
            np.linalg.solve(a[k], b[k]) @ x + 0.7 * np.sqrt(x @ np.linalg.solve(a[k], x))
            for k in range(3)
        ]
        assert played.policy.scores == pytest.approx(bounds)
        assert played.bandit.means == pytest.approx(x @ played.visitors.weights)
        played.pull()
        a[played.arm] += np.outer(x, x)
        b[played.arm] += played.paid * x


def test_linear_thompson_draws_from_the_posterior():
    scenario = Scenario(agents="linear-thompson:v=2", bandit="linear:features=3", arms=2)
    policy, x = Experiment(scenario).runs[0].policy, np.array([0.6, 0.0, 0.8])
    policy.context[:] = x
    for _ in range(3):
        policy.observe(0, 1.0)
    policy.predict()
    rng = np.random.default_rng(0)
    draws = np.array([(policy.choose(rng), policy.scores[0])[1] for _ in range(5000)])
    assert (draws.mean(), draws.std()) == pytest.approx((3 / 4, 2 / 2), abs=0.05)


@pytest.mark.parametrize(
    "settings",
    [
        {"agents": "linucb", "bandit": "linear:features=23", "delay": 3},
        {"agents": "linear-thompson", **OPPOSED},
        {"agents": "thompson:by_segment=true,min_share=0.1", "batch": 4, **OPPOSED},
    ],
)
def test_compiled_runs_are_the_same_to_the_last_bit(settings):
    scenario = Scenario(**settings)
    block = Block(scenario, scenario.lineup[0], range(1, 10))
    compiled, interpreted = play_block(block), play_block(block._replace(compiled=False))
    assert not compiled.slow_because
    for name in ("rewards", "regrets", "simple_regrets"):
        assert (getattr(compiled.totals, name) == getattr(interpreted.totals, name)).all()


@pytest.mark.parametrize("rows", [2, 7, 64, 1000])
def test_each_pass_over_a_table_meets_every_row_once(rows):
    visitors = RowVisitors(LabelledRows(["x"], np.zeros((rows, 1)), np.arange(rows) % 2))
    bandit, world, order = Scenario(arms=2).new_bandit(), np.random.default_rng(0), []
    for _ in range(2 * rows):
        visitors.arrive(bandit, world)
        order.append(visitors.row)
    assert sorted(order[:rows]) == sorted(order[rows:]) == list(range(rows))
    if rows == 1000:
        assert abs(np.corrcoef([range(rows), order[:rows], order[rows:]]) - np.eye(3)).max() < 0.1


def test_segments_are_saved(tmp_path):
    scenario = Scenario(mix="2,1", payouts="1,3", **OPPOSED)
    save(scenario, tmp_path / "s.toml")
    assert load(tmp_path / "s.toml") == scenario
    assert not scenario.replace(arms=4).contextual


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"segment": ["a=0.1,0.2", "b=0.1"]}, "b has 1 mean, but a has 2"),
        ({"segment": ["a=0.1,0.2", "a=0.1,0.3"]}, "a is given twice"),
        ({"segment": "0.1,0.2"}, "is not NAME=A,B"),
        ({"segment": "a=0.1,2"}, "segment: 2 is not a chance"),
        ({"segment": "a=0.1"}, "give 2 to 1,000"),
        ({"mix": [1, 2]}, "give some with `segment`"),
        ({"mix": [1, 2, 3], **OPPOSED}, "mix: 3 given for 2 segments"),
        ({"means": [0.1, 0.2], **OPPOSED}, "means: each visitor sets the means"),
        ({"dynamics": "walk", **OPPOSED}, "walk cannot move them"),
        ({"bandit": "linear", **OPPOSED}, "cannot be added to a linear bandit"),
        ({"bandit": "linear:features=101"}, "from 1 to 100"),
        ({"bandit": "linear:features=100", "arms": 300, "agents": "linucb"}, "up to 250 arms"),
        ({"bandit": "linear:features=100", "steps": 10**6, "delay": 10**5}, "on their way"),
        ({"agents": "ucb:by_segment=true"}, "there are no segments"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        Scenario(**settings)
