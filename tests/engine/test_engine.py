import asyncio
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_bandit import InputError, Scenario, compare, run, simulate
from tui_bandit.engine.single.experiment import Experiment
from tui_bandit.engine.single.history import History
from tui_bandit.engine.single.replay import Cursor, standing_of
from tui_bandit.engine.streams import agent_stream, starts
from tui_bandit.policies import built_in

DYNAMICS = ["walk:sd=0.05", "switch:every=30", "markov:stay=0.9", "adversary"]


def recorded(scenario):
    history = History(scenario)
    for _ in range(scenario.steps):
        history.record(history.experiment.advance())
    return history


def means_by_step(**settings):
    """For each step, each agent's true means."""
    experiment = Experiment(Scenario(**settings))
    means = []
    for _ in range(experiment.scenario.steps):
        means.append([one.bandit.means.copy() for one in experiment.runs])
        experiment.advance()
    return np.array(means)


async def test_simulate_computes_nothing_ahead():
    experiment = Experiment(Scenario())
    steps = simulate(experiment)
    assert experiment.step == 0
    first = await anext(steps)
    kept = first.pulls[0].estimates.copy()
    assert (first.number, experiment.step) == (1, 1)
    assert [pull.agent for pull in first.pulls] == ["greedy", "epsilon-greedy"]
    assert len([step async for step in steps]) == 249
    assert (first.pulls[0].estimates == kept).all()


async def test_simulate_can_be_cancelled():
    experiment = Experiment(Scenario(steps=10_000_000))

    async def drain():
        async for _ in simulate(experiment):
            pass

    task = asyncio.create_task(drain())
    await asyncio.sleep(0.01)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert 0 < experiment.step < 10_000_000


def test_adding_an_agent_changes_no_other():
    alone = run(agents="thompson", seed=0, dynamics="walk").agents[0]
    assert run(agents=["ucb", "thompson", "exp3"], seed=0, dynamics="walk").agents[1] == alone


def test_run_i_is_the_seed_jumped():
    expected = np.random.Generator(np.random.PCG64(7).jumped(41)).uniform(0.05, 0.95, 10)
    assert run(seed=7, run=42, steps=1).means == expected.tolist()
    state = np.random.PCG64(7).jumped(41).state["state"]["state"]
    assert int.from_bytes(starts(agent_stream, 7, range(40, 45))[2].tobytes(), "little") == state


def test_neighbouring_seeds_share_no_run():
    one, two = (compare(agents="epsilon-greedy", seed=seed, runs=500).agents[0] for seed in (1, 2))
    assert not set(one.regrets) & set(two.regrets)


def test_equal_means_give_no_regret():
    for agent in compare(means=[0.3] * 3, runs=50).agents:
        assert agent.regret == (0, 0, 0)
        assert (agent.curve("optimal")[0] == 1).all()


def test_regret_under_a_switch():
    agent = run(agents="fixed", means=[0.9, 0.1], dynamics="switch:every=500", steps=1000).agents[0]
    assert (agent.regret, agent.fixed_regret) == pytest.approx((400, 0))


def test_value_beats_rate():
    first, second = run(
        agents=["fixed", "fixed:arm=2"], means=[0.05, 0.02], payouts=[10, 40]
    ).agents
    assert (first.regret, second.regret) == pytest.approx((0.3 * 250, 0))
    assert second.reward % 40 == 0


@pytest.mark.parametrize("bandit", ["bernoulli", "gaussian"])
@pytest.mark.parametrize("dynamics", DYNAMICS)
def test_agents_face_the_same_moving_means_unless_it_is_the_adversary(bandit, dynamics):
    settings = {"agents": ["epsilon-greedy", "random"], "bandit": bandit, "dynamics": dynamics}
    means = means_by_step(**settings)
    assert (means[0] != means[100]).any()
    assert (means[:, 0] == means[:, 1]).all() == (dynamics != "adversary")
    assert bandit == "gaussian" or ((means >= 0) & (means <= 1)).all()
    settings["agents"] = "epsilon-greedy"
    many, one = compare(runs=19, **settings).agents[0], run(run=7, **settings).agents[0]
    assert many.totals.fixed_regrets[6] == one.fixed_regret
    assert (many.rewards[6], many.regrets[6]) == (one.reward, one.regret)


def test_dynamics_move_as_their_parameters_say():
    common = {"agents": "fixed", "steps": 2000}
    walk = means_by_step(bandit="gaussian", dynamics="walk:sd=0.2", **common)[:, 0]
    assert np.diff(walk, axis=0).std() == pytest.approx(0.2, rel=0.03)
    markov = means_by_step(dynamics="markov:stay=0.8", **common)[:, 0]
    assert (np.diff(markov, axis=0) == 0).mean() == pytest.approx(0.8, abs=0.01)
    switch = means_by_step(means=[0.1, 0.2, 0.3], dynamics="switch:every=5", **common)[:, 0]
    assert switch[[4, 5]].tolist() == [[0.1, 0.2, 0.3], [0.3, 0.1, 0.2]]
    starved = means_by_step(means=[0.8, 0.4], dynamics="adversary:strength=0.5", **common)[-1, 0]
    assert starved == pytest.approx([0.4, 0.4])


@given(st.integers(1, 12), st.integers(0, 12), st.integers(1, 40))
def test_results_arrive_late_and_in_batches(batch, delay, steps):
    experiment = Experiment(
        Scenario(agents="random", arms=3, batch=batch, delay=delay, steps=steps)
    )
    policy, pulls = experiment.runs[0].policy, []
    for step in range(1, steps + 1):
        pulls.append(experiment.advance().pulls[0])
        heard = pulls[: max(0, step // batch * batch - delay)]
        for arm in range(3):
            rewards = [pull.reward for pull in heard if pull.arm == arm + 1]
            assert policy.pulls[arm] == len(rewards)
            assert policy.estimates[arm] == pytest.approx(np.mean(rewards or [0]))


@given(
    st.sampled_from(sorted(set(built_in()) - {"you", "bayes-optimal"})),
    st.sampled_from(["still", *DYNAMICS]),
    st.integers(0, 5),
    st.lists(st.integers(0, 700), min_size=1, max_size=4),
)
def test_rewinding_equals_replaying(policy, dynamics, delay, visits):
    scenario = Scenario(agents=policy, arms=3, dynamics=dynamics, delay=delay, steps=700)
    history, expected = History(scenario), {}
    for step in range(max(visits) + 1):
        if step:
            history.record(history.experiment.advance())
        expected[step] = standing_of(history.experiment.runs[0], history.scenario)
    cursor = Cursor(history)
    for step in visits:
        np.testing.assert_equal(tuple(cursor.frame(step).standings[0]), tuple(expected[step]))


def test_the_lead_is_dated_from_when_it_was_last_taken():
    history = recorded(Scenario(seed=32))
    last_level_or_behind = np.flatnonzero(history.rewards[1] <= history.rewards[0])[-1]
    assert history.lead(250) == (1, last_level_or_behind + 1)
    assert history.lead(0) == (None, 0)


@pytest.mark.parametrize("arms", [10, 1000])
def test_history_takes_at_most_16_bytes_a_pull(arms):
    def held(steps):
        kept = vars(recorded(Scenario(agents="epsilon-greedy", arms=arms, steps=steps)))
        return len(pickle.dumps([kept[name] for name in kept.keys() - {"scenario", "experiment"}]))

    assert 0 < (held(30_000) - held(5000)) / 25_000 <= 16


def test_settings_too_large_together_are_refused_at_once():
    with pytest.raises(InputError, match=r"steps: .* the most is 5,000,000"):
        run(agents=["greedy"] * 8, steps=10_000_000)
    with pytest.raises(InputError, match=r"runs: .* the most is"):
        compare(steps=10_000_000, runs=1_000_000)
