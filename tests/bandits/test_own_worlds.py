"""Users' own bandits and dynamics, as files and as classes."""

import json
import logging
import textwrap
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import pytest

from tui_bandit import (
    Bandit,
    Dynamics,
    InputError,
    Policy,
    PolicyError,
    Scenario,
    best_arm,
    compare,
    load,
    run,
    save,
)
from tui_bandit.engine.single.experiment import Experiment

COIN = "def outcome(self, arm, rng):\n    return rng.random() < self.means[arm]"
FADE = "def move(self, bandit, step, pulled, rng):\n    bandit.means[pulled] *= 0.99"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(body, base="Bandit", name="world.py"):
        head = f"from tui_bandit import {base}\nclass Mine({base}):\n"
        (tmp_path / name).write_text(head + textwrap.indent(body, "    ") + "\n")
        return name

    return write


def agree(caplog, **settings):
    """`compare`, compiled, gives what the interpreter gives a step at a time."""
    scenario = Scenario(runs=30, **settings)
    with caplog.at_level(logging.WARNING):
        record = compare(scenario).agents[0]
    for number in (1, 30):
        experiment = Experiment(scenario.replace(run=number))
        for _ in range(scenario.steps):
            experiment.advance()
        assert record.rewards[number - 1] == pytest.approx(experiment.runs[0].reward, rel=1e-12)
        assert record.regrets[number - 1] == pytest.approx(experiment.runs[0].regret, rel=1e-12)
    assert "interpreted" not in caplog.text
    return record


def test_the_least_bandit_plays_as_the_built_in_one(write, caplog):
    own = agree(caplog, bandit=write(COIN), agents="epsilon-greedy")
    assert (own.rewards == compare(agents="epsilon-greedy", runs=30).agents[0].rewards).all()
    assert not caplog.text


def test_its_noise_is_measured_and_its_parameters_are_its_own(write):
    file = write(
        "noise = 3.0\n" + "def outcome(self, arm, rng):\n    return rng.normal(0, self.noise)"
    )
    assert Scenario(bandit=f"{file}:noise=20").problem.noise == pytest.approx(20, rel=0.15)


def test_the_other_draws_compile_to_numpys_numbers(write, caplog):
    draws = (
        "rng.poisson(3) + rng.poisson(50.5) + rng.lognormal(0, 2) + rng.pareto(3) + "
        "rng.standard_t(4) + rng.standard_cauchy() + rng.binomial(20, 0.3) + rng.binomial(9, 0.8)"
    )
    agree(caplog, bandit=write(f"def outcome(self, arm, rng):\n    return {draws}"), agents="ucb")


def test_outcomes_that_do_not_average_the_means_are_pointed_out(write, caplog):
    run(bandit=write("def outcome(self, arm, rng):\n    return rng.normal(9 * self.means[arm])"))
    assert "in 300 trial pulls" in caplog.text


def test_a_bandit_that_wears_out_counts_regret_against_the_means_as_they_are(write, caplog):
    body = (
        "def outcome(self, arm, rng):\n"
        "    paid = self.means[arm]\n    self.means[arm] /= 2\n    return paid"
    )
    settings = {"bandit": write(body), "means": [1, 0.5], "agents": "fixed:arm=1", "steps": 4}
    assert agree(caplog, **settings).regret.mean == 0 + 0 + 0.25 + 0.375
    assert not Scenario(**settings).shared_bandit


def test_dynamics(write, caplog):
    settings = {"means": [0.5, 0.5], "agents": "fixed:arm=1"}
    record = agree(caplog, dynamics=write(FADE, "Dynamics"), **settings)
    assert record.regret.mean == pytest.approx(sum(0.5 - 0.5 * 0.99**n for n in range(250)))


@pytest.mark.parametrize(
    ("base", "body", "message"),
    [
        ("Bandit", "def outcome(self, arm, rng):\n    return 1 / 0", "line 4: ZeroDivisionError"),
        ("Bandit", "def outcome(self, arm, rng):\n    pass", "line 3: TypeError"),
        ("Bandit", "def outcome(self, arm, rng):\n    return float('nan')", "line 3: .*finite"),
        ("Bandit", "rewards = 'binary'\n" + COIN + " or 0.5", "line 4: .*0 or 1"),
        ("Bandit", "rewards = 'wins'\n" + COIN, "rewards is binary, bounded or unbounded"),
        ("Bandit", "payouts = 2\n" + COIN, "give the parameter payouts another name"),
        ("Bandit", "def prepare(self):\n    self.means = [1, 2]\n" + COIN, "give arms=2"),
        ("Bandit", "def outcome(self, arm):\n    pass", "^bandit: .*positional"),
        ("Bandit", "def draw_mean(self, arm, rng):\n    pass\n" + COIN, "draw_mean .* of nan"),
        ("Dynamics", "def switches(self):\n    return 5\n" + FADE, "line 3: switches must"),
        ("Bandit", "x = 1", "needs a subclass of tui_bandit.Bandit with an outcome method"),
        (
            "Bandit",
            "def outcome(self, arm, rng):\n    import random\n    return random.random()",
            "played differently",
        ),
        (
            "Bandit",
            "def prepare(self):\n    self.t = 0\n"
            "def outcome(self, arm, rng):\n"
            "    self.t += 1\n    self.means[arm] += self.t == 3500\n    return 0.5",
            "stationary = False",
        ),
        ("Dynamics", FADE.replace("*= 0.99", "+= 0.3"), "line 3: .*left the bandit's range"),
        ("Dynamics", "reacts = False\n" + FADE, "line 4: .*cannot say `reacts = False`"),
        ("Dynamics", FADE.replace("pulled]", "step]"), "line 4: IndexError"),
    ],
)
def test_mistakes_name_the_file_and_line(write, base, body, message):
    settings = {base.lower(): write(body, base), "agents": "greedy", "steps": 4000}
    for play in (run, partial(compare, runs=2)):
        with pytest.raises(InputError, match=message):
            play(**settings)


def test_a_saved_scenario_runs_its_bandit_only_on_trust(write, cli, tmp_path):
    save(Scenario(bandit=write(COIN), dynamics=write(FADE, "Dynamics", "fade.py")), "kept/s.toml")
    assert 'bandit = "../world.py"' in (tmp_path / "kept/s.toml").read_text()
    assert "would run the code in world.py" in cli("run", "kept/s.toml").err
    assert "fade.py" in cli("run", "kept/s.toml", "--trust", "world.py").err
    played = cli("run", "kept/s.toml", "--bandit=world.py", "--trust=fade.py", "--format=json")
    assert json.loads(played.out)["steps"] == 250
    with pytest.raises(InputError, match="is read by this scenario"):
        save(load("kept/s.toml", trust=["world.py", "fade.py"]), "fade.py", overwrite=True)


def test_files_travel_to_other_processes(write):
    scenario = Scenario(bandit=write(COIN), agents="epsilon-greedy", runs=30)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert compare(scenario, executor=pool).to_dict() == compare(scenario).to_dict()


def test_classes_from_a_notebook(caplog, tmp_path):
    class Hopeful(Policy):
        bonus = 2.0

        def choose(self, rng):
            return best_arm(self.estimates + self.bonus / (1 + self.pulls), rng)

    class Noisy(Bandit):
        def outcome(self, arm, rng):
            return rng.normal(self.means[arm])

    class Swap(Dynamics):
        reacts = False

        def move(self, bandit, step, pulled, rng):
            if step == 100:
                bandit.means[:] = 1 - self.origin

    world = {"bandit": Noisy, "dynamics": Swap}
    record = agree(caplog, agents=[partial(Hopeful, bonus=3)], **world)
    assert record.agent == "Hopeful:bonus=3"
    swept = run(agents=Hopeful, sweep="bonus=1,3", **world)
    assert swept.agents[1].regret == pytest.approx(record.regrets[0])
    with pytest.raises(InputError, match="a class cannot be saved"):
        save(swept.scenario, tmp_path / "s.toml")
    with pytest.raises(PolicyError, match=r"Noisy needs to be a subclass of tui_bandit\.Policy"):
        run(agents=Noisy)


def test_a_mistake_in_a_class_names_its_line():
    class Faulty(Policy):
        def choose(self, rng):
            return [][0]

    line = Faulty.choose.__code__.co_firstlineno + 1
    with pytest.raises(PolicyError, match=f"test_own_worlds.py, line {line}: IndexError"):
        run(agents=Faulty)
