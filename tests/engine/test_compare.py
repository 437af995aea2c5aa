import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from scipy import stats

from tui_bandit import InputError, Scenario, compare, run
from tui_bandit.charts.comparison import lai_robbins
from tui_bandit.engine.many.runner import ComparisonRunner
from tui_bandit.numerics.intervals import interval


def test_numbers_do_not_depend_on_the_executor():
    expected = compare(runs=333, jobs=1).to_dict()
    assert compare(runs=333, jobs=5).to_dict() == expected
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert compare(runs=333, executor=pool).to_dict() == expected
    with pytest.raises(InputError, match="or a number as jobs"):
        compare(executor=5)


def test_curves_and_named_runs_agree_with_single_runs(cli):
    result = compare(runs=11, steps=40)
    rewards = []
    for number in range(1, 12):
        rows = cli("run", "--steps", 40, "--run", number, "--format", "csv").out.splitlines()[2::2]
        rewards.append([float(row.split(",")[3]) for row in rows])
    agent = result.agents[1]
    mean, low, high = agent.curve("reward")
    assert mean == pytest.approx(np.mean(rewards, axis=0))
    assert (high - low) / 2 == pytest.approx(stats.sem(rewards) * stats.t.ppf(0.975, 10))
    regrets = sorted(agent.regrets)
    named = [
        run(steps=40, run=n).agents[1].regret
        for n in (agent.best_run, agent.median_run, agent.worst_run)
    ]
    assert named == [regrets[0], regrets[5], regrets[10]]


@pytest.mark.parametrize("size", [2, 3, 30, 1_000_000])
def test_without_skew_intervals_match_scipy(size):
    values = 5 + 2 * stats.norm.ppf((np.arange(size) + 0.5) / size)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert interval(values)[1:] == pytest.approx(tuple(expected), rel=1e-4)


def test_differences_are_paired():
    result = compare(runs=200)
    greedy, explorer = result.agents
    expected = stats.ttest_rel(greedy.regrets, explorer.regrets).confidence_interval()
    assert result.ranking == [explorer, greedy]
    assert result.behind[greedy].low == pytest.approx(expected.low)
    assert expected.high < result.behind[greedy].high < 1.1 * expected.high
    assert result.verdict.startswith("ε-greedy 0.1 is best")


@pytest.mark.parametrize(
    "settings",
    [
        {"agents": ["greedy", "greedy"]},
        {"runs": 1},
        {"agents": ["epsilon-greedy", "epsilon-greedy:epsilon=0.101"], "runs": 40},
    ],
)
def test_says_when_it_is_too_close_to_call(settings):
    assert "too close to call" in compare(**settings).verdict


def test_score_last_scores_only_the_end():
    whole, start = (compare(steps=steps, runs=20).agents[1] for steps in (250, 200))
    end = compare(score_last=50, runs=20).agents[1]
    assert end.rewards.tolist() == (whole.rewards - start.rewards).tolist()
    assert end.regrets == pytest.approx(whole.regrets - start.regrets)


def test_a_sweep_equals_its_agents_one_by_one():
    swept = compare(sweep="epsilon=0.05,1/4", runs=30)
    assert [agent.agent for agent in swept.agents] == [
        "greedy", "epsilon-greedy:epsilon=0.05", "epsilon-greedy:epsilon=0.25",
    ]  # fmt: skip
    assert run(sweep="epsilon=0.05,1/4", run=5).agents[2].regret == swept.agents[2].regrets[4]
    assert swept.agents[2].regret == compare(epsilon=0.25, runs=30).agents[1].regret


def test_the_parameter_study_ranks_as_figure_2_6():
    result = compare("parameter-study", runs=300)
    peaks = {}
    for record in result.ranking:
        peaks.setdefault(record.entrant.key, record.reward.mean / 1000)
    assert next(iter(peaks)) == "c"
    assert peaks == pytest.approx(
        {"c": 1.48, "initial": 1.44, "step_size": 1.38, "epsilon": 1.32}, abs=0.08
    )


def test_long_curves_are_thinned():
    steps = compare(steps=50_000, runs=2).to_dict()["agents"][0]["curves"]["step"]
    assert len(steps) <= 1000
    assert (steps[:3], steps[-1]) == ([1, 2, 3], 50_000)


def test_cancelling_keeps_whole_runs():
    runner = ComparisonRunner(Scenario(runs=1_000_000))
    runner.play(progress=lambda _: runner.results.runs and runner.cancel())
    runs, all_totals = runner.results
    assert 0 < runs < 1_000_000
    assert all_totals[1].regrets.tolist() == compare(runs=runs).agents[1].regrets.tolist()


def test_lai_robbins_applies_to_given_means_only():
    expected = 0.1 / stats.entropy([0.5, 0.5], [0.6, 0.4])
    assert lai_robbins(Scenario(means=[0.5, 0.6, 0.6])) == pytest.approx(expected)
    assert lai_robbins(Scenario(means=[0, 0.5], bandit="gaussian")) == pytest.approx(4)
    assert lai_robbins(Scenario()) is None
    assert lai_robbins(Scenario(means=[0.5, 0.6], dynamics="walk")) is None
    chart = compare(means=[0.2, 0.6], agents="ucb", runs=20).charts()["regret"]
    assert "Lai–Robbins (asymptotic)" in [series.label for series in chart.series]


def test_ctrl_c_prints_what_there_is():
    compare(runs=1)
    words = ["compare", "--steps=100000", "--runs=1000000", "--format=json"]
    with subprocess.Popen(
        [sys.executable, "-m", "tui_bandit", *words],
        stdout=-1,
        stderr=-1,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's `&` ignores it
    ) as process:
        while "left" not in (line := process.stderr.readline()):
            assert line
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert process.returncode == 130
    assert f"Stopped after {json.loads(out)['runs']:,} of 1,000,000 runs" in err


def test_a_short_run_does_not_import_numba():
    code = (
        "import sys, tui_bandit, tui_bandit.ui.app; tui_bandit.run(); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_dask_cluster_gives_the_same_numbers_though_a_worker_dies():
    distributed = pytest.importorskip("distributed")
    scenario = Scenario(steps=20_000, runs=2000)
    expected = compare(scenario).to_dict()
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        victims = [cluster.workers[0].pid]

        def kill_one(done):
            if 0.1 < done < 0.9 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        result = compare(scenario, dask=cluster.scheduler_address, progress=kill_one)
    assert not victims
    assert result.to_dict() == expected


def test_a_cluster_that_loses_every_worker_gets_a_message(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("tui_bandit.engine.many.cluster._WORKERLESS_S", 1.5)
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        settings = {"steps": 100_000, "runs": 100_000, "dask": cluster.scheduler_address}
        with pytest.raises(InputError, match="lost all its workers"):
            compare(progress=lambda done: done and cluster.scale(0), **settings)


def test_a_policys_helper_travels_and_a_workers_error_says_where_it_arose(tmp_path):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "travelling.py").write_text(
        "def pick(rng):\n    return int(rng.random() > 1e-5) - 1\n"
    )
    (tmp_path / "mine.py").write_text(
        "from tui_bandit import Policy\nfrom travelling import pick\n"
        "class Mine(Policy):\n    def choose(self, rng):\n        return pick(rng)\n"
    )
    scenario = Scenario(agents=str(tmp_path / "mine.py"), runs=8)
    (tmp_path / "travelling.py").unlink()
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        address = cluster.scheduler_address
        assert compare(scenario, dask=address).to_dict() == compare(scenario).to_dict()
        vars(scenario)["runs"] = 4000
        with pytest.raises(InputError, match=r"on a worker of tcp.*mine\.py, line 4: IndexError"):
            compare(scenario, dask=address)


def test_an_unreachable_scheduler_gets_a_message():
    pytest.importorskip("distributed")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="dask: no scheduler answers"):
            compare(dask=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
