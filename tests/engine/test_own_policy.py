import json

import pytest

from tui_bandit import InputError, PolicyError, Scenario, compare, load, run, save

POLICY = """\
import numpy as np; import math
from tui_bandit import Policy, best_arm

LIFT = 1

def shrink(pulls):
    return LIFT / (1 + pulls)

class Hopeful(Policy):
    bonus = 1.0

    def prepare(self):
        self.total = 0.0
        self.trace = np.zeros(self.arms)

    def choose(self, rng):
        self.scores = self.estimates + self.bonus * shrink(self.pulls) + self.trace
        return best_arm(self.scores, rng)

    def learn(self, arm, reward):
        self.total += reward / 2
        self.trace *= 0.5
        self.trace[arm] += reward / (1 + self.total)
"""


@pytest.fixture
def write(tmp_path):
    def write(old="", new=""):
        assert old in POLICY
        path = tmp_path / "mine.py"
        path.write_text(POLICY.replace(old, new))
        return str(path)

    return write


def agrees_with_single_runs(spec):
    regrets = compare(agents=spec, runs=3).agents[0].regrets.tolist()
    return regrets == [run(agents=spec, run=number).agents[0].regret for number in (1, 2, 3)]


def test_compiles_and_takes_parameters(write, caplog):
    assert agrees_with_single_runs(write() + ":bonus=3")
    assert "interpreted" not in caplog.text
    assert run(agents=write()).agents[0].pulls != run(agents=write() + ":bonus=3").agents[0].pulls


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("self.total = 0.0", "self.total = 0", "line 21: self.total changes its type"),
        ("self.total += reward / 2", "self.last = arm", "self.last must be set in prepare"),
        ("return LIFT", "return float(f'{LIFT:.2f}')", "line 7"),
    ],
)
def test_runs_interpreted_and_says_why(write, caplog, old, new, why):
    assert agrees_with_single_runs(write(old, new))
    assert "runs interpreted" in caplog.text
    assert why in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def choose(self, rng):", "def choose(self, rng)", "line 16: expected ':'"),
        ("import numpy as np", "import nothing_of_the_kind", "line 1: ModuleNotFoundError"),
        ("self.total = 0.0", "self.total = 1 / 0", "line 13: ZeroDivisionError"),
        ("self.trace[arm]", "self.trace[arm + 99]", "line 23: IndexError"),
        (
            "best_arm(self.scores, rng)",
            "self.arms",
            "line 16: IndexError: choose must return an arm",
        ),
        ("best_arm(self.scores, rng)", "-1", "line 16: IndexError: choose must return an arm"),
        ("best_arm(self.scores, rng)", "None", "line 16: TypeError: choose must return an arm"),
        ("best_arm(self.scores, rng)", "int(math.log(self.seen) > 2)", "line 18: ValueError"),
        ("best_arm(self.scores, rng)", "np.random.randint(2)", "only from rng"),
        ("def learn(", "def update(", "line 20: nothing calls update; name it learn"),
        ("best_arm(self.scores", "best_arm(self.estimate", "line 18: TypeError: best_arm takes"),
        ("def prepare(", "def __init__(", "line 12: set it up in prepare"),
        ("return best_arm(self.scores, rng)", "raise SystemExit", "line 18: SystemExit"),
        ("def choose", "def chose", "needs a subclass of tui_bandit.Policy"),
    ],
)
@pytest.mark.parametrize("play", [run, compare])
def test_a_mistake_is_reported_with_file_and_line(write, play, old, new, message):
    with pytest.raises(PolicyError, match=r"mine\.py") as error:
        play(agents=write(old, new), runs=2)
    assert message in str(error.value)


def test_an_agent_prints_without_its_source(write):
    assert "shrink" not in repr(Scenario(agents=write("LIFT = 1", "LIFT = 2")).lineup)


def test_a_helper_may_be_called_update(write):
    old = "    def learn(self, arm, reward):\n"
    new = "    def estimate(self, arm, reward):\n        self.update(arm, reward)\n\n"
    assert run(agents=write(old, new + old.replace("learn", "update"))).agents[0].reward


def test_code_in_place_of_a_scenario_is_sent_to_its_flag(cli, write):
    assert "name it with --agent" in cli("run", write("LIFT = 1", "LIFT = 2")).err


def test_what_a_policy_prints_stays_out_of_the_results(cli, write):
    _, out, err = cli(
        "run", "--agent", write("LIFT = 1", "LIFT = 1; print('hello')"), "--format", "json"
    )
    assert (json.loads(out)["steps"], err) == (250, "hello\n")


def test_a_scenario_file_runs_only_code_that_the_user_names(write, tmp_path):
    ran = tmp_path / "ran"
    path = write("LIFT = 1", f"LIFT = 1; open({str(ran)!r}, 'w').close()")
    (tmp_path / "gift.toml").write_text('agents = ["mine.py:bonus=2"]')
    with pytest.raises(InputError, match="--trust"):
        load(tmp_path / "gift.toml")
    assert load(tmp_path / "gift.toml", agents="ucb").agents == ("ucb",)
    assert not ran.exists()
    assert load(tmp_path / "gift.toml", trust=[path]).agents == (f"{path}:bonus=2",)
    assert ran.exists()


def test_paths_are_saved_relative_to_the_file(write, tmp_path, monkeypatch):
    write()
    monkeypatch.chdir(tmp_path)
    save(Scenario(agents="mine.py"), "kept/lab.toml")
    assert '"../mine.py"' in (tmp_path / "kept/lab.toml").read_text()
    assert load("kept/lab.toml", trust=["mine.py"]) == Scenario(agents="mine.py")
