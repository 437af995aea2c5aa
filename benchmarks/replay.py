"""How fast a log is replayed, and how often its intervals and verdicts are right."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Scoreboard, in_turns
from benchmarks.reading import csv_pass, written
from tui_bandit import compare, replay

LOG = """
select i as user_id, timestamp '2026-03-01' + to_seconds(i) as "timestamp",
    ['phone', 'desktop'][(1 + hash(i, 2) % 2)::int] as device,
    'page ' || ({arm}) as variant, (hash(i, 1) % 100 < 4 + ({arm}))::int as converted {more}
from range(1000000) t(i)
"""
EVEN = LOG.format(arm="hash(i) % 5", more="")
UNEVEN = LOG.format(
    arm="least(4, hash(i) % 8)", more=", if(hash(i) % 8 < 4, 0.125, 0.5) as propensity"
)
NARROW = f"select variant, converted from ({EVEN})"
LOGS = int(os.environ.get("LOGS", 200))
BLIND, LEARNERS = ("fixed", "random"), ("thompson", "ucb", "epsilon-greedy", "greedy")
# Each has its rows, the arms' means for each segment, and their chances for each segment.
WORLDS = {
    "even, 3,000 rows": (3000, [[0.3, 0.4, 0.5]], [[1 / 3] * 3]),
    "even, rare wins, 5,000 rows": (5000, [[0.01, 0.02]], [[0.5, 0.5]]),
    "90/10, 5,000 rows": (5000, [[0.1, 0.5]], [[0.9, 0.1]]),
    "uneven by segment, 5,000 rows": (5000, [[0.6, 0.2], [0.1, 0.4]], [[0.8, 0.2], [0.25, 0.75]]),
}


def simulated(seed, rows, means, chances, spread=0):
    """A log. With a `spread`, wins are worth lognormal amounts that average 1."""
    rng, means, chances = np.random.default_rng(seed), np.array(means), np.array(chances)
    segment = rng.integers(len(means), size=rows)
    arm = (rng.random((rows, 1)) > chances.cumsum(axis=1)[segment, :-1]).sum(axis=1)
    arm[: means.shape[1]] = range(means.shape[1])  # so that arms are numbered as here
    reward = 1 * (rng.random(rows) < means[segment, arm])
    if spread:
        reward = (reward * rng.lognormal(-(spread**2) / 2, spread, rows)).round(2)
    columns = {"device": segment, "arm": np.array(list("ABCDE"))[arm], "reward": reward}
    return pd.DataFrame(columns | {"propensity": chances[segment, arm]})


def coverage(rows, means, chances, logs):
    """For each agent: how often its interval held the truth, its bias, and its margin."""
    by_segment = ("thompson:by_segment=true", "linucb") if len(means) > 1 else ()
    agents, options = (*BLIND, *LEARNERS, *by_segment), {"segment_column": "device"}
    found = [
        replay(simulated(seed, rows, means, chances), agents=agents, seed=seed, **options).agents
        for seed in range(logs)
    ]
    live = compare(
        segment=dict(enumerate(means)), agents=agents, runs=10_000,
        steps=round(rows * np.min(chances)),
    )  # fmt: skip
    truth = np.array([record.rewards.mean() for record in live.agents]) / live.scenario.steps
    mean, low, high = np.array([[one.reward_rate for one in log] for log in found]).transpose(
        2, 0, 1
    )
    columns = (low <= truth) & (truth <= high), mean - truth, (high - low) / 2
    return zip(agents, *(column.mean(axis=0) for column in columns), strict=True)


def verdicts(agents, rows, means, chances, logs, spread=0):
    """How often one agent was called best."""
    frames = ((seed, simulated(seed, rows, means, chances, spread)) for seed in range(logs))
    return np.mean([bool(replay(log, agents=agents, seed=seed).best) for seed, log in frames])


def speed(board):
    with tempfile.TemporaryDirectory() as folder:
        for name, query in (("even", EVEN), ("uneven", UNEVEN), ("two-column", NARROW)):
            path = written(query, Path(folder, f"{name}.csv"))
            for agent in ("epsilon-greedy", "ucb", "thompson"):

                def from_file(path=path, agent=agent):
                    path.touch()  # or the cache would answer
                    replay(path, agents=[agent])

                ours, theirs = in_turns(from_file, lambda path=path: csv_pass(path))
                board.show(f"1M {name} rows, {agent}: passes of csv", ours / theirs, "×", most=3)


def honesty(board):
    for name, world in WORLDS.items():
        for agent, covered, bias, margin in coverage(*world, LOGS):
            board.show(f"{name}, {agent}: covered", 100 * covered, "%", least=91)
            print(f"    bias {100 * bias:+.2f} points, margin {100 * margin:.2f}")
    arms, learners = ["fixed:arm=1", "fixed:arm=2"], ["thompson", "greedy", "random"]
    alike, even = [[0.1, 0.1]], [[0.5, 0.5]]
    for name, agents, *world, spread in (
        ("two equal arms", arms, 4000, alike, even, 0),
        ("two equal arms, 90/10", arms, 4000, alike, [[0.9, 0.1]], 0),
        ("two equal arms, skewed amounts", arms, 4000, alike, even, 1.5),
        ("three agents on equal arms", learners, 4000, alike, even, 0),
        ("thompson and random on equal arms", learners[::2], 4000, alike, even, 0),
    ):
        board.show(
            f"A best is named: {name}", 100 * verdicts(agents, *world, LOGS, spread), "%", most=8
        )
    named = verdicts(learners[::2], 4000, [[0.1, 0.15]], even, LOGS)
    board.show("A best is named: thompson and random, 10% and 15%", 100 * named, "%", least=80)


def main():
    board = Scoreboard()
    speed(board)
    honesty(board)
    return board.held
