"""Compiled or interpreted, a policy gives the same numbers, or fails alike."""

import textwrap

import numpy as np
import pytest

from tui_bandit import PolicyError, Scenario, compare, run
from tui_bandit.engine.many.blocks import Block, play_block
from tui_bandit.engine.single.experiment import Experiment
from tui_bandit.engine.single.history import History
from tui_bandit.engine.single.replay import Cursor, standing_of

TEMPLATE = """\
import math
import numpy as np
from tui_bandit import Policy, best_arm, draw_arm
from tui_bandit.core.parts import Part
from tui_bandit.policies import built_in
{top}
class Mine({parent}):
    def prepare(self):
        super().prepare()
{prepare}
    def choose(self, rng):
{choose}
    def learn(self, arm, reward):
{learn}
"""
EXPLORE = "if rng.random() < {}:\n    return rng.integers(self.arms)\nreturn best_arm({}, rng)"
USUAL = EXPLORE.format(0.1, "self.estimates")


@pytest.fixture
def policy(tmp_path):
    def write(choose=USUAL, prepare="pass", learn="pass", top="", parent="Policy"):
        bodies = {"prepare": prepare, "choose": choose, "learn": learn}
        bodies = {name: textwrap.indent(body, " " * 8) for name, body in bodies.items()}
        path = tmp_path / "mine.py"
        path.write_text(TEMPLATE.format(top=top, parent=parent, **bodies))
        return str(path)

    return write


def interpreted(scenario):
    block = Block(scenario, scenario.lineup[0], range(1, scenario.runs + 1), compiled=False)
    return play_block(block).totals


def reason_it_is_slow(caplog, **settings):
    """Also holds `compare` to the interpreter and to `run`."""
    scenario = Scenario(**{"runs": 24, "arms": 5} | settings)
    compare(scenario.replace(runs=1))  # so that the kernel is there, and the next uses it
    record = compare(scenario).agents[0]
    assert record.regrets.tolist() == interpreted(scenario).regrets.tolist()
    assert record.regrets[2] == run(scenario, run=3).agents[0].regret
    return "".join(caplog.messages[-1:])


CHILD = """
class Counter(Part):
    def __init__(self):
        self.total = 0.0
    def add(self, amount=1.0):
        self.total += amount
"""
COMPILING = {
    "one bound for integers": {},
    "division by no pulls": {
        "choose": "for arm in range(self.arms):\n"
        "    mean, n = self.estimates[arm], self.pulls[arm]\n"
        "    self.scores[arm] = mean + math.sqrt(2 / n) + n ** -3\n"
        "return best_arm(self.scores, rng)"
    },
    "whole arrays": {
        "choose": "wins = self.estimates * self.pulls\n"
        "self.scores = rng.beta(1 + wins, 1.5 + self.pulls - wins) + rng.normal(0, 0.1, 5)\n"
        "return int(np.argmax(self.scores))"
    },
    "other draws": {
        "choose": "weights = np.exp(self.estimates * rng.gamma(0.7) + rng.random(size=5))\n"
        "if rng.exponential() > rng.uniform(1, 3):\n    return rng.choice(rng.integers(2, 6))\n"
        "return rng.choice(self.arms, p=weights / weights.sum())"
    },
    "matrices, children and a shared table": {
        "top": CHILD,
        "prepare": "self.moves, self.last = np.zeros((self.arms, self.arms)), 0\n"
        "self.all, self.each = Counter(), [Counter() for _ in range(self.arms)]\n"
        "self.table = np.linspace(1, 0, 300)\nself.table.flags.writeable = False",
        "choose": EXPLORE.format(
            "self.table[self.seen] + self.all.total / 1e3", "self.moves[self.last]"
        ),
        "learn": "self.all.add()\nself.each[arm].add(amount=reward)\n"
        "self.moves[self.last, arm] += self.each[arm].total / len(self.each)\nself.last = arm",
    },
    "conditional values": {
        "prepare": "self.last = 0",
        "choose": "row, last = (self.pulls, 0) if self.seen % 3 else (self.scores, self.last)\n"
        "self.last = best_arm(row, rng)\n"
        "return last if self.pulls[last] < 3 else self.last",
    },
    "super": {
        "parent": "built_in()['thompson']",
        "choose": "return super().choose(rng) if self.seen % 2 else 0",
        "learn": "super().learn(arm, reward)",
    },
}


@pytest.mark.parametrize("parts", COMPILING.values(), ids=COMPILING)
def test_what_compiles(policy, caplog, parts):
    assert reason_it_is_slow(caplog, agents=policy(**parts)) == ""


SCORED = EXPLORE.format(0.1, "self.scores")
DIFFERING = {
    "share their memory": {"prepare": "self.scores = self.estimates", "choose": SCORED},
    "self.estimates and self.tail share": {
        "prepare": "self.tail = self.estimates[1:]",
        "choose": EXPLORE.format(0.1, "self.tail"),
    },
    "comes to share memory": {
        "choose": f"self.scores = self.estimates\nself.scores[0] = 0\n{SCORED}"
    },
    "another name refers": {
        "choose": "old = self.scores\nself.scores = self.estimates + 1\n"
        + EXPLORE.format(0.1, "old")
    },
    "self.scores is replaced": {
        "choose": "old, _ = (self.scores, 0) if self.seen % 2 else (self.pulls, 1)\n"
        "self.scores = self.estimates + 1\n" + EXPLORE.format(0.1, "old")
    },
    "a local name are one array": {
        "choose": f"new = self.estimates + 1\nself.scores = new\nnew[0] = 0\n{SCORED}"
    },
    "passes 2⁶³": {"choose": EXPLORE.format("10 / 2**self.seen", "self.estimates")},
    "in learn, a whole number passes": {
        "prepare": "self.product = 1",
        "choose": EXPLORE.format("(self.product % 7) / 14", "self.estimates"),
        "learn": "self.product *= 3",
    },
    "negative power": {"choose": EXPLORE.format("2**-self.seen", "self.estimates")},
    "holds int8": {"prepare": "self.small = np.zeros(3, np.int8)"},
    "true and false": {
        "choose": EXPLORE.format(
            "((self.pulls[0] > 1) + (self.pulls[1] > 1)) / 3", "self.estimates"
        )
    },
    "catches exceptions": {
        "choose": f"try:\n    1 / self.seen\nexcept Exception:\n    return 1\n{USUAL}"
    },
    "plays differently at step": {
        "top": "def bump(values):\n    values[0] += 0.3",
        "choose": f"new = self.estimates + 1\nself.scores = new\nbump(new)\n{SCORED}",
    },
}


@pytest.mark.parametrize(("why", "parts"), DIFFERING.items(), ids=DIFFERING)
def test_what_would_differ_runs_interpreted(policy, caplog, why, parts):
    said = reason_it_is_slow(caplog, agents=policy(**parts))
    assert why in said
    assert "\n" not in said


FAILING = {
    "ValueError: math domain": EXPLORE.format("math.sqrt(1 - self.seen / 2200)", "self.estimates"),
    "ZeroDivisionError": EXPLORE.format("1 / (2200 - self.seen)", "self.estimates"),
    "OverflowError": EXPLORE.format("1 / math.exp(self.seen / 3)", "self.estimates"),
    "IndexError": EXPLORE.format("self.pulls[self.seen // 440]", "self.estimates"),
    "NaN": "w = np.exp(self.estimates / 0.001)\nreturn draw_arm(w / w.sum(), rng)",
}


@pytest.mark.parametrize(("error", "choose"), FAILING.items(), ids=FAILING)
def test_a_late_mistake_fails_alike(policy, error, choose):
    settings = {"agents": policy(choose), "arms": 5, "steps": 40_000, "runs": 3}
    for play in (compare, run):
        with pytest.raises(PolicyError, match=rf"mine\.py, line 1[23]: .*{error}"):
            play(**settings)


def expression(rng, depth):
    if not depth:
        return rng.choice(
            ["self.seen", "self.pulls[arm]", "self.estimates[arm]", "arm", "3", "0.5", "-2"]
        )
    one, other = expression(rng, depth - 1), expression(rng, rng.integers(depth))
    forms = ["{} + {}", "{} - {}", "{} * {}", "{} / {}", "{} // {}", "{} % {}", "max({}, {})"]
    forms += ["({}) ** 3 + {}", "math.log(abs({}) + 1) * {}", "int({}) - round({})"]
    return f"({rng.choice(forms).format(one, other)})"


@pytest.mark.parametrize("seed", range(12))
def test_generated_policies(policy, seed):
    score = expression(np.random.default_rng(seed), 3)
    choose = f"for arm in range(self.arms):\n    self.scores[arm] = {score}\n{SCORED}"
    scenario = Scenario(agents=policy(choose), arms=4, steps=120, runs=9)

    def outcome(compiled):
        try:
            block = Block(scenario, scenario.lineup[0], range(1, 10), compiled)
            return play_block(block).totals.regrets.tolist()
        except PolicyError as error:
            return str(error)

    assert outcome(True) == outcome(False)


def test_subclasses_just_work(policy):
    inherit = {"choose": "return super().choose(rng)", "learn": "super().learn(arm, reward)"}
    prior = policy(parent="built_in()['thompson']", prepare="self.a[:] = self.b[:] = 10", **inherit)
    pulls = compare(agents=prior, means=[0.5] * 3, steps=20, runs=3000).agents[0].pulls
    assert pulls / 20 == pytest.approx([1 / 3] * 3, abs=0.015)
    inherit["learn"] += "\nself.calls += 1"
    counting = policy(parent="built_in()['greedy']", prepare="self.calls = 0", **inherit)
    experiment = Experiment(Scenario(agents=counting))
    experiment.play(250)
    assert experiment.runs[0].policy.calls == 250


def test_a_policy_can_stop(policy, caplog):
    path = policy(learn="if self.seen == 30:\n    self.final_arm = 3")
    assert reason_it_is_slow(caplog, agents=path) == ""
    record = compare(agents=path, arms=5, runs=24).agents[0]
    assert (record.totals.stopped_at == 30).all()
    assert record.pulls[3] >= 220


@pytest.mark.parametrize("delay", [0, 7])
def test_a_policy_can_use_a_context_even_when_results_are_late(policy, caplog, delay):
    path = policy(
        prepare="self.wins = np.zeros((2, self.arms))",
        choose=EXPLORE.format(0.1, "self.wins[self.segment]"),
        learn="self.wins[int(self.context[1]), arm] += reward - 0.5",
    )
    settings = {"segment": ["a=0.9,0.1", "b=0.1,0.9"], "arms": 2, "delay": delay}
    assert reason_it_is_slow(caplog, agents=path, **settings) == ""
    aware, blind = compare(agents=[path, "random"], steps=500, runs=40, **settings).agents
    assert aware.regret.mean / 500 < 0.06
    assert blind.regret.mean / 500 == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize("settings", [{}, {"dynamics": "walk", "batch": 5, "delay": 3}])
def test_a_compiled_jump_equals_single_steps(settings):
    scenario = Scenario(agents=["thompson", "epsilon-greedy"], steps=3000, **settings)
    jumped, stepped = History(scenario), History(scenario)
    jumped.extend(100)
    jumped.experiment.prepare()
    assert all(stepper.request.kernel for stepper in jumped.experiment.steppers)
    jumped.extend(3000)
    for _ in range(3000):
        stepped.record(stepped.experiment.advance())
    assert all(stepper.compiled for stepper in jumped.experiment.steppers)
    for name in ("choices", "rewards", "regrets"):
        np.testing.assert_array_equal(getattr(jumped, name), getattr(stepped, name))
    assert list(map(vars, jumped.changes)) == list(map(vars, stepped.changes))
    assert jumped.lead(3000) == stepped.lead(3000)
    ends = (tuple(standing_of(one.experiment.runs[0], scenario)) for one in (jumped, stepped))
    np.testing.assert_equal(*ends)
    middles = (Cursor(history, True).frame(2345).standings[1] for history in (jumped, stepped))
    np.testing.assert_equal(*map(tuple, middles))


def test_an_infinite_estimate_is_null_in_json(policy, cli):
    path = policy(prepare="self.estimates[:] = math.inf", choose="return 0")
    status, out, _ = cli("run", "--agent", path, "--format", "json")
    assert (status, '"estimates": [null, null' in out) == (0, True)


@pytest.mark.parametrize("arms", [2, 3, 4, 7, 8, 9, 16, 17, 24, 31, 32, 33, 63, 64, 65, 100, 257])
def test_the_best_arm_and_ties_are_found_alike_among_any_number_of_arms(arms):
    scenario = Scenario(agents="ucb", arms=arms, steps=2 * arms + 100, runs=2)
    compiled = play_block(Block(scenario, scenario.lineup[0], range(1, 3)))
    assert not compiled.slow_because
    assert (compiled.totals.pulls == interpreted(scenario).pulls).all()


@pytest.mark.parametrize("arm", [0, 40, 69])
def test_a_nan_among_many_scores_is_an_error_compiled_too(policy, arm):
    choose = "self.scores[self.spoiled] = math.nan\nreturn best_arm(self.scores, rng)"
    scenario = Scenario(
        agents=policy(prepare="self.spoiled = self.steps - 100", choose=choose),
        arms=70,
        steps=100 + arm,
    )
    with pytest.raises(PolicyError, match="NaN"):
        play_block(Block(scenario, scenario.lineup[0], range(1, 3)))


def test_late_results_survive_a_jump_in_which_compiled_code_gives_up(policy):
    path = policy(prepare="self.big = 1", learn="if self.seen > 900:\n    self.big *= 2")
    scenario = Scenario(agents=path, steps=1200, delay=50)
    jumping, stepping = Experiment(scenario), Experiment(scenario)
    jumping.prepare()
    jumping.steppers[0].request.done.wait()
    jumping.play(600)
    assert jumping.steppers[0].compiled
    jumping.play(600)
    for _ in range(1200):
        stepping.advance()
    assert "2⁶³" in jumping.steppers[0].reason
    assert (jumping.runs[0].policy.estimates == stepping.runs[0].policy.estimates).all()
