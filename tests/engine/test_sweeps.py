"""Sweeps of the world, and grids."""

import io
import json

import numpy as np
import pytest

from tui_bandit import Policy, Scenario, compare, run
from tui_bandit.charts.terminal import draw
from tui_bandit.cli.main import main
from tui_bandit.core.errors import InputError
from tui_bandit.display.lines import plain, width_of
from tui_bandit.display.look import look_of

SMALL = {"runs": 5, "steps": 30}
BASE = {"agents": ["greedy", "ucb"], "bandit": "gaussian", "dynamics": "switch", **SMALL}


@pytest.mark.parametrize(
    ("key", "value", "alone"),
    [
        ("arms", 4, {"arms": 4}),
        ("steps", 17, {"steps": 17}),
        ("batch", 4, {"batch": 4}),
        ("delay", 4, {"delay": 4}),
        ("seed", 4, {"seed": 4}),
        ("bandit.sd", 0.5, {"bandit": "gaussian:sd=0.5"}),
        ("dynamics.every", 4, {"dynamics": "switch:every=4"}),
    ],
)
def test_each_world_equals_its_scenario_played_alone(key, value, alone):
    swept = compare(**BASE, sweep=f"{key}=2,{value}").to_dict()["agents"]
    assert [agent.pop("swept") for agent in swept] == [{key: 2}] * 2 + [{key: value}] * 2
    expected = compare(**BASE | alone).to_dict()["agents"]
    assert [agent.pop("swept") for agent in expected] == [{}, {}]
    assert swept[2:] == expected


def test_a_gap_is_swept_through_one_arms_mean():
    result = compare(agents="fixed", means=[0.5, 0.5], sweep={"means.2": [0.6, 0.9]}, **SMALL)
    assert [record.regret.mean for record in result.agents] == pytest.approx([3, 12])
    assert "at means.2=0.6, and 12" in result.verdict


def test_rankings_and_verdicts_keep_to_one_world():
    agents = ["fixed:arm=1", "fixed:arm=2"]
    result = compare(agents=agents, means=[0.5, 0.5], sweep="means.2=0.1,0.5,0.9", runs=30, steps=9)
    assert [agent["rank"] for agent in result.to_dict()["agents"]] == [1, 2, 1, 2, 2, 1]
    assert [result.behind[r].mean for r in result.agents] == pytest.approx([0, 3.6, 0, 0, 3.6, 0])
    assert result.verdict == (
        "fixed arm=1 is best on average at means.2=0.1. It is too close to call at means.2=0.5. "
        "fixed arm=2 is best on average at means.2=0.9."
    )


def test_a_grid_crosses_the_sweeps_and_draws_a_heat_map():
    sweep = {"epsilon": np.array([0.1, 0.5]), "delay": range(0, 9, 4)}
    result = compare(sweep=sweep, grid=True, **SMALL)
    assert len(result.agents) == 9
    chart = result.charts()["study"]
    greedy, tuned = chart.panels
    assert (greedy.values.shape, tuned.values.shape) == ((1, 3), (2, 3))
    assert tuned.values[1, 2] == compare(epsilon=0.5, delay=8, **SMALL).agents[1].regret.mean
    for look in (look_of(256), look_of(0, ascii=True)):
        for width, height in ((78, 9), (20, 4), (3, 1)):
            assert [width_of(line) for line in draw(chart, width, height, look)] == [width] * height
        assert chart.shown(tuned.values[1, 2]) in "".join(map(plain, draw(chart, 78, 9, look)))
    assert result.figure("study")._repr_png_()


def test_every_chart_of_a_sweep_of_steps_draws():
    result = compare(sweep="steps=1,10,2000", runs=2)
    assert [len(record.curve("regret")[0]) for record in result.agents[:4:2]] == [1, 10]
    for chart in result.charts().values():
        assert plain(draw(chart, 78, 12)[0]).startswith(chart.title)


def test_a_class_can_be_swept_across_worlds():
    class First(Policy):
        def choose(self, rng):
            return 0

    result = compare(agents=[First], means=[0, 1], sweep={"steps": [3, 5]}, runs=2)
    assert [record.regret.mean for record in result.agents] == [3, 5]


def test_tables_name_the_world():
    result = compare(agents="greedy", sweep="delay=0,5", runs=1, steps=9)
    result.write_csv(text := io.StringIO())
    assert [row.split(",")[-1] for row in text.getvalue().split()] == ["delay", "0", "5"]
    pytest.importorskip("pandas")
    assert result.to_frame()["delay"].tolist() == [0, 5]


def test_the_printed_flags_replay_the_run(capsys):
    base = ["--bandit=gaussian", "--steps=20"]
    result = compare(bandit="gaussian", steps=20, runs=4, sweep="bandit.sd=0.25,2")
    flags = " ".join(map(plain, result.lines(200))).partition("use ")[2].split()[:4]
    assert main(["run", *base, *flags, "--format=json"]) == 0
    leader = result.ranking[0]
    agents = json.loads(capsys.readouterr().out)["agents"]
    assert agents[result.agents.index(leader)]["regret"] == pytest.approx(leader.regrets.max())


def test_a_file_may_hold_sweeps_as_a_table(tmp_path):
    file = tmp_path / "s.toml"
    file.write_text(
        'bandit = "gaussian"\ngrid = true\n[sweep]\ndelay = [0, 2]\nbandit.sd = [1, 3]\n'
    )
    assert compare(str(file), **SMALL).agents[-1].entrant.swept == {"delay": 2, "bandit.sd": 3}


def test_a_change_ends_only_the_sweeps_that_it_outdates():
    scenario = Scenario(sweep=["epsilon=0,1", "delay=0,1"], grid=True)
    assert scenario.replace(agents="ucb").sweep == ("delay=0,1",)
    assert scenario.replace(delay=3).sweep == ("epsilon=0,1",)
    assert len(run(scenario, steps=5).agents) == 3


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"sweep": "dleay=1,2"}, "delay"),
        ({"sweep": "delay=1,-2"}, "delay: '-2' is not a whole number"),
        ({"sweep": "arms=2.5"}, "arms: '2.5' is not a whole number"),
        ({"sweep": {"delay": []}}, "needs 1 to"),
        ({"sweep": "bandit.sd=1"}, "bernoulli"),
        ({"sweep": "dynamics.every=5"}, "choose another `dynamics`"),
        ({"sweep": "means.3=0.5", "means": [0, 1]}, "that `means` gives"),
        ({"sweep": "means.2=7", "means": [0, 1]}, "with means.2=7"),
        ({"sweep": "arms=2,3", "means": [0, 1]}, "arms cannot vary"),
        ({"sweep": ["delay=1", "epsilon=0"]}, "add grid=True"),
        ({"sweep": "steps=5,50", "score_last": 10}, "more than the 5 steps"),
        (
            {"sweep": dict.fromkeys(["delay", "batch", "steps"], range(1, 200)), "grid": True},
            "most",
        ),
    ],
)
def test_a_faulty_sweep_is_refused_with_its_cause(settings, words):
    with pytest.raises(InputError, match=words):
        compare(**settings)


def test_quantile_bands_are_those_of_the_runs():
    record = compare(agents="ucb", steps=400, runs=300).agents[0]
    steps, quantiles = record.regret_quantiles(0.1, 0.5, 0.9)
    halfway = compare(agents="ucb", steps=200, runs=300).agents[0].regrets
    for step, regrets in ((200, halfway), (400, record.regrets)):
        found = quantiles[:, steps.tolist().index(step)]
        assert found == pytest.approx(np.quantile(regrets, [0.1, 0.5, 0.9]))


def test_quantiles_of_very_many_runs_rest_on_the_first_thousand():
    record = compare(agents="greedy", steps=4, runs=1500).agents[0]
    assert record.totals.paths[:, 3].tolist() == record.regrets[:1000].tolist()
