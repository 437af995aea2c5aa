import numpy as np
import pytest
from scipy import stats

from tui_bandit import InputError, Scenario, compare, load, run, save
from tui_bandit.engine.single.experiment import Experiment


def rewards(arm, steps=20_000, **settings):
    experiment = Experiment(Scenario(agents=f"fixed:arm={arm}", steps=steps, **settings))
    return experiment.play(steps, logged=True)[0].paid


@pytest.mark.parametrize(
    ("settings", "law"),
    [
        ({"bandit": "exponential", "means": [1, 2.5]}, stats.expon(scale=2.5)),
        ({"bandit": "beta:concentration=10", "means": [0.5, 0.3]}, stats.beta(3, 7)),
        ({"bandit": "gaussian", "means": [0, -1], "sds": [1, 4]}, stats.norm(-1, 4)),
    ],
)
def test_rewards_follow_their_law(settings, law):
    assert stats.kstest(rewards(2, **settings), law.cdf).pvalue > 0.001


@pytest.mark.parametrize("mean", [0.4, 30])
def test_poisson_counts(mean):
    counts = rewards(1, bandit="poisson", means=[mean, 1])
    assert (counts == counts.round()).all()
    assert (counts.mean(), counts.var()) == pytest.approx((mean, mean), rel=0.04)


@pytest.mark.parametrize("bandit", ["exponential", "poisson:high=40", "beta"])
def test_wandering_means_stay_possible_and_play_alike_compiled(bandit):
    scenario = Scenario(agents="ucb", bandit=bandit, dynamics="walk:sd=0.3", steps=400, runs=30)
    compared = compare(scenario).agents[0]
    for number in (1, 30):
        played = run(scenario, run=number).agents[0]
        assert compared.rewards[number - 1] == pytest.approx(played.reward)
        assert compared.regrets[number - 1] == pytest.approx(played.regret)


def test_scheduled_changes_take_effect_after_their_step():
    changes = ["30=0,0.5", "10=0,1"]
    assert rewards(1, 40, means=[1, 0], change=changes).tolist() == [1] * 10 + [0] * 30
    result = run(agents="fixed:arm=1", steps=40, means=[1, 0], change={10: [0, 1], 30: [0, 0.5]})
    assert result.agents[0].regret == 20 * 1 + 10 * 0.5
    assert result.agents[0].fixed_regret == 25 - 10


def test_changes_and_noise_are_saved(tmp_path):
    scenario = Scenario(bandit="gaussian", means="0,1", sds="1,2", change=["9=1,-1/2"])
    save(scenario, tmp_path / "s.toml")
    assert load(tmp_path / "s.toml") == scenario
    assert not np.size(scenario.replace(arms=3).change)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bandit": "poisson", "means": [1, -1]}, "means: -1 is not 0 or more"),
        ({"bandit": "beta", "means": [1, 2]}, "means: 2 is not from 0 to 1"),
        ({"bandit": "exponential", "agents": "exp3"}, "needs rewards from 0 to 1"),
        ({"bandit": "exponential:low=3"}, "low=3 must not exceed high=2"),
        ({"arms": 2, "sds": [1, 2]}, "sds: they go with bandit='gaussian'"),
        ({"bandit": "gaussian", "sds": [1, 2]}, "sds: 2 given for 10 arms"),
        ({"arms": 2, "change": "5=0.1"}, "change: 1 given for 2 arms"),
        ({"arms": 2, "change": "5=0.1,7"}, "change: 7 is not a chance"),
        ({"arms": 2, "change": "500=0,1"}, "change: step 500 is not within the 250 steps"),
        ({"arms": 2, "change": ["5=0,1", "5=1,0"]}, "change: step 5 is given twice"),
        ({"arms": 2, "change": "0.1,0.2"}, "is not STEP=A,B"),
        ({"arms": 2, "change": "5=0,1", "dynamics": "walk"}, "walk moves the means already"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        Scenario(**settings)
