"""One run's results: as values, as JSON and CSV, and as figures."""

import csv
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from itertools import count as counting
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from tui_bandit.charts.axes import Window
from tui_bandit.charts.chart import AnyChart
from tui_bandit.charts.figures import figure_files, named_figure
from tui_bandit.charts.run import RunCharts
from tui_bandit.charts.sampling import View
from tui_bandit.core.exports import write_results
from tui_bandit.core.text import exact, number, spreadsheet_safe
from tui_bandit.display.lines import Line, plain, table
from tui_bandit.display.look import NO_COLOUR, Look
from tui_bandit.engine.single.experiment import (
    Experiment,
    check_determinism,
    refuse_human,
    refuse_log,
)
from tui_bandit.engine.single.history import Change, History
from tui_bandit.engine.single.replay import Cursor
from tui_bandit.results.frames import by_arm, frame_of
from tui_bandit.results.outcome import outcome
from tui_bandit.results.run_text import RunText
from tui_bandit.results.visitors import segment_results
from tui_bandit.scenario.charts import CHARTS
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.units import (
    charts_of,
    headline,
    reward_noun,
    segment_names,
)


@dataclass(frozen=True)
class AgentResult:
    """Arms and steps count from 1."""

    agent: str
    reward: float
    regret: float
    fixed_regret: float
    explored: int
    pulls: list[int]
    estimates: list[float]
    looks_best: int
    changes: list[dict[str, Any]]
    segments: list[dict[str, Any]]  # the pulls, estimates and choice for each, if there are any


class RunResult:
    """A run, as far as it has been played."""

    def __init__(self, history: History, step: int | None = None) -> None:
        self.scenario = history.scenario
        self._history = history
        cursor = Cursor(history)
        self.means: list[float] = cursor.standings()[0].means.tolist()
        self._frame = cursor.frame(history.length if step is None else step)
        self.agents = [self._agent(index) for index in range(len(self.scenario.lineup))]

    def _agent(self, index: int) -> AgentResult:
        standing, step = self._frame.standings[index], self._frame.step
        grid = standing.grid if self.scenario.segments else None  # a log's has no truth
        return AgentResult(
            self.scenario.lineup[index].name,
            int(standing.reward) if self.scenario.rates else standing.reward,
            standing.regret,
            standing.fixed_regret,
            standing.explored,
            standing.pulls.astype(int).tolist(),
            standing.estimates.tolist(),
            standing.favourite + 1,
            list(map(self._change, self._history.changes[index].latest(step, step))),
            segment_results(self.scenario, grid) if grid else [],
        )

    def _change(self, change: Change) -> dict[str, Any]:
        facts: dict[str, Any] = {
            "step": change.step,
            "arm": change.arm + 1,
            "estimate": change.estimate,
        }
        if names := segment_names(self.scenario):
            facts["segment"] = names[change.segment] if change.segment >= 0 else None
        return facts

    def to_dict(self) -> dict[str, Any]:
        """What `run --format json` prints."""
        scenario = self.scenario
        return {
            "seed": scenario.seed,
            "run": scenario.run,
            "steps": self._frame.step,
            "means": self.means,
            **{
                key: list(value)
                for key in ("names", "payouts")
                if (value := getattr(scenario, key))
            },
            **({"segments": self._segments()} if scenario.segments else {}),
            "agents": [
                _finite(
                    {key: value for key, value in vars(agent).items() if key != "segments" or value}
                )
                for agent in self.agents
            ],
        }

    def _segments(self) -> list[dict[str, Any]]:
        segments, grid = self.scenario.segments, self._frame.standings[0].grid
        assert segments
        assert grid
        means = grid.values / self.scenario.new_bandit().payouts
        return [
            {"name": name, "share": share, "means": row}
            for name, share, row in zip(
                segments.names, segments.mix.tolist(), means.tolist(), strict=True
            )
        ]

    def __repr__(self) -> str:
        scenario = self.scenario
        rows = [("agent", reward_noun(scenario), "regret", "explored", "looks best")]
        for agent, result, standing in zip(
            scenario.lineup, self.agents, self._frame.standings, strict=True
        ):
            totals = number(result.reward, 4), number(result.regret), f"{result.explored:,}"
            favourite = scenario.arm_name(standing.favourite)
            rows.append((agent.label, *totals, "by visitor" if standing.tells_apart else favourite))
        lines = table([[(cell, "text") for cell in row] for row in rows], "<>>>>")
        ending = outcome(self._history, self._frame)
        return "\n".join([headline(scenario), *map(plain, lines), "", ending])

    def to_frame(self) -> Any:
        """A pandas DataFrame, with a row for each agent."""
        totals = ("reward", "regret", "fixed_regret", "explored", "looks_best")
        return frame_of(
            [
                {"agent": agent.agent, "run": self.scenario.run}
                | {name: getattr(agent, name) for name in totals}
                | by_arm(np.array([self.means]), np.array([agent.pulls]))
                for agent in self.agents
            ]
        )

    def charts(self, window: Window | None = None, odds: bool = True) -> dict[str, AnyChart]:
        """Every chart by its file's name: each agent's own, and those that hold all agents."""
        builder, lineup = RunCharts(self._history), self.scenario.lineup
        view = View(self._frame, window or (1, self.scenario.steps), range(len(lineup)), odds, 600)
        when = f"step {view.frame.step:,} of {self.scenario.steps:,}"

        def titled(name: str, agents: Sequence[int], whose: str) -> AnyChart:
            chart = builder.build(name, view._replace(agents=agents))[0]
            return chart._replace(title=f"{chart.title}{whose}", moment=when)

        names = charts_of(self.scenario)
        charts = {name: titled(name, view.agents, "") for name in names if CHARTS[name].shared}
        for index, agent in enumerate(lineup):
            stem = Path(agent.spec.name).stem + agent.name.removeprefix(agent.spec.name)
            for name in names:
                charts[f"{stem}-{name}"] = titled(name, [index], f": {agent.label}")
        return charts

    def figure(self, name: str | None = None) -> Any:
        """A Matplotlib figure of one of the `charts`."""
        return named_figure(self.charts(), name)

    def save_figures(
        self, folder: str | Path, window: Window | None = None, odds: bool = True
    ) -> list[Path]:
        files = figure_files(self.charts(window, odds), folder, self.scenario.figure_format)
        return write_results(files, self.scenario.data)

    def lines(self, width: int, look: Look = NO_COLOUR) -> Iterator[Line]:
        return RunText(self._history, self._frame).lines(width, look)


def _finite(value: Any) -> Any:
    """JSON has no infinity, which a user's policy may well give as an estimate."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def refuse_run(scenario: Scenario) -> None:
    """What cannot be played without a screen."""
    refuse_log(scenario, "a run is summed up against the true odds")
    refuse_human(scenario)


def write_pulls(scenario: Scenario, file: TextIO) -> None:
    """Play a run and write a CSV row for each pull, keeping none of them."""
    refuse_run(scenario)
    check_determinism(scenario)
    experiment = Experiment(scenario)
    names = [spreadsheet_safe(agent.name) for agent in scenario.lineup]
    writer = csv.writer(file, lineterminator="\n")
    segments = np.array(list(map(spreadsheet_safe, segment_names(scenario))))
    writer.writerow(
        ["step", "agent", "arm", "reward", "explored", *(["segment"] if len(segments) else [])]
    )
    while experiment.step < scenario.steps:
        logs = experiment.play(experiment.stride(scenario.steps), logged=True)
        agents = [
            zip(
                counting(log.start + 1),
                repeat(name),
                (log.choices // 2 + 1).tolist(),
                map(exact, log.paid.tolist()),
                (log.choices % 2).tolist(),
                *([segments[log.segments].tolist()] if len(segments) else []),
            )
            for name, log in zip(names, logs, strict=True)
        ]
        writer.writerows(chain.from_iterable(zip(*agents, strict=True)))
