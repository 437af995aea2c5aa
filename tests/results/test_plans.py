"""Plans for the traffic to come, and what their intervals promise."""

import numpy as np
import pytest
from scipy import stats

from tui_bandit import Scenario, compare, read_data, run
from tui_bandit.numerics.intervals import interval

CLEAR = "variant,visitors,conversions\nA,1000,35\nB,1000,55\n"


@pytest.fixture
def path(tmp_path):
    def write(text, name="results.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def table(path):
    def write(rewards, name="table.csv"):
        return path("\n".join(["A,B", *(f"{a:d},{b:d}" for a, b in rewards)]), name)

    return write


def test_shipping_a_clear_leader_loses_little(path):
    result = compare(data=path(CLEAR), runs=20_000, steps=20_000, agents="ship-now")
    a, b = stats.beta(36, 965 + 21.1), stats.beta(56, 945 + 21.1)
    rates = np.linspace(0, 0.15, 3000)
    expected = 20_000 * np.trapezoid(b.cdf(rates) * a.sf(rates), rates)
    assert result.agents[0].regret.mean == pytest.approx(expected, rel=0.3)
    assert result.agents[0].ended_wrong == pytest.approx(result.data.arms[0].chance_best, abs=0.004)


@pytest.mark.parametrize("agent", ["ship-now", "thompson", "thompson:by_segment=true"])
def test_the_files_leader_is_no_change_of_mind(path, agent):
    rows = "".join(f"{who},A,1000,35\n{who},B,1000,95\n" for who in ("new", "old"))
    data = path(f"who,variant,visitors,conversions\n{rows}")
    result = run(data=data, segment_column="who", agents=agent, steps=20).to_dict()["agents"][0]
    assert (result["looks_best"], result["changes"]) == (2, [])


@pytest.mark.parametrize("agent", ["thompson", "epsilon-greedy", "kl-ucb", "imed", "softmax"])
def test_plans_start_from_what_the_file_shows(path, agent):
    file = path("variant,visitors,conversions\nA,10000,3000\nB,10000,5000\n")
    warm, fresh = (
        compare(data=file, agents=agent, steps=40, runs=200, fresh=fresh).agents[0]
        for fresh in (False, True)
    )
    assert warm.regret.high < 0.7 * fresh.regret.low
    assert warm.regrets[4] == run(data=file, agents=agent, steps=40, run=5).agents[0].regret


def test_a_test_runs_for_its_own_length_and_then_counts_the_file_in(path):
    file = path("variant,visitors,conversions\nA,10000,3000\nB,10000,5000\n")
    result = compare(data=file, agents="test-then-ship:test=4", steps=100, runs=50)
    assert result.agents[0].pulls.tolist() == [2, 98]


def test_a_policy_with_state_of_its_own_starts_afresh_and_says_so(path):
    result = compare(data=path(CLEAR), agents="exp3", steps=50, runs=5)
    fresh = compare(data=path(CLEAR), agents="exp3", steps=50, runs=5, fresh=True)
    assert result.agents[0].regrets.tolist() == fresh.agents[0].regrets.tolist()
    assert "except exp3" in " ".join(result.to_dict()["notes"])


def test_the_horizon_grows_with_the_file(path):
    sizes = [
        Scenario(data=path(f"arm,n,wins\nA,{n},9\nB,{n},9\n", f"{n}.csv"))
        for n in (10**3, 10**5, 10**7)
    ]
    assert [(one.steps, one.runs) for one in sizes] == [
        (20_000, 2000),
        (2 * 10**6, 100),
        (10**7, 100),
    ]


def test_plans_seek_less_where_less_is_better(path):
    for text in (
        "arm,n,bounces\noak,1000,400\nelm,1000,550\n",
        "arm,n,mean latency,sd\noak,99,80,9\nelm,99,95,9\n",
    ):
        result = compare(data=path(text), agents=["thompson", "even-split"], steps=1000, runs=100)
        gap = result.data.arms[1].mean - result.data.arms[0].mean
        assert result.agents[0].pulls[0] > 990
        assert result.agents[1].regret.mean == pytest.approx(500 * gap, rel=0.05)


def test_plans_meet_orders_as_varied_as_the_files(path):
    rng = np.random.default_rng(0)
    paid = ((rng.random(8000) < 0.2) * rng.lognormal(3, 0.8, 8000)).round(2)
    file = path("\n".join(["variant,revenue", *(f"{'AB'[n % 2]},{x}" for n, x in enumerate(paid))]))
    rewards = compare(data=file, agents="random", steps=1, runs=100_000).agents[0].rewards
    assert (rewards.mean(), rewards.std()) == pytest.approx((paid.mean(), paid.std()), rel=0.05)


def test_a_table_is_one_sample(table):
    tables = np.random.default_rng(0).random((40, 600, 2)) < 0.3
    results = [
        compare(data=table(rewards, f"{n}.csv"), runs=100) for n, rewards in enumerate(tables)
    ]
    assert sum("is best" in result.verdict for result in results) <= 4
    assert sum(r.agents[0].reward.low < 180 < r.agents[0].reward.high for r in results) >= 36
    assert sum(bool(result.data.decision.ship) for result in results) <= 8
    clear = np.random.default_rng(0).random((2000, 2)) < [0.3, 0.5]
    assert compare(data=table(clear), runs=100).verdict.startswith("thompson is best")


def test_a_table_whose_best_arm_changes(table):
    rewards = np.random.default_rng(0).random((1000, 2)) < [[0.8, 0.2]] * np.ones((1000, 1))
    rewards[700:] = rewards[700:, ::-1]
    result = compare(data=table(rewards), agents=["fixed", "fixed:arm=2"], runs=2)
    assert [agent.ended_wrong for agent in result.agents] == [1, 0]
    assert "the best arm changes" in read_data(table(rewards)).decision.reason


@pytest.mark.parametrize("agent", ["epsilon-greedy", "thompson"])
@pytest.mark.parametrize("runs", [30, 100])
def test_intervals_cover_a_skewed_regret(agent, runs):
    regrets = compare(agents=agent, means=[0.9, 0.8], steps=2000, runs=10_000).agents[0].regrets
    samples = np.random.default_rng(0).choice(regrets, (1000, runs))
    covered = [low <= regrets.mean() <= high for _, low, high in map(interval, samples)]
    assert stats.skew(regrets) > 4
    assert 0.935 < np.mean(covered) < 0.995


def test_an_interval_allows_for_a_wrong_turn_that_no_run_took():
    settings = {"agents": "test-then-ship:test=40", "means": [0.2, 0.6], "steps": 1000}
    few, many = (compare(**settings, runs=runs, seed=1).agents[0] for runs in (30, 20_000))
    assert np.ptp(few.regrets) < 1e-6
    assert few.regret.low < many.regret.mean < few.regret.high
