"""What each policy would have earned on a log: as values and as text."""

import csv
from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple, TextIO

from tui_bandit.core.text import count, listed, number, spreadsheet_safe
from tui_bandit.display.lines import Line, abridged, agent_tag, paragraph, plain, table
from tui_bandit.inference.replay import Replays, Score, reward_rate
from tui_bandit.numerics.intervals import Interval
from tui_bandit.results.frames import frame_of
from tui_bandit.scenario.model import Scenario

MIN_ROWS = 100  # matched by each agent, for a verdict
_COLUMNS = ("agent", "matched", "pulls", "reward_rate", "low", "high")


class Estimate(NamedTuple):
    """One agent's results. The counts are those of an average replay."""

    agent: str
    matched: int  # rows at which it chose the logged arm
    effective: int  # how many rows of equal weight those are worth
    pulls: int  # how many of them it was taught
    reward_rate: Interval | None  # None if some replay matched no row


class ReplayResult:
    """The results of `replay`."""

    def __init__(self, scenario: Scenario, scores: Sequence[Sequence[Score]]) -> None:
        assert scenario.log
        self.scenario, self._log, self._scores = scenario, scenario.log, scores
        self._labels = [agent.label for agent in scenario.lineup]
        self.rows, self.notes = len(self._log), list(self._log.notes)
        self.agents = [
            Estimate(
                agent.name,
                round(fmean(score.matched for score in own)),
                round(fmean(score.effective for score in own)),
                round(fmean(score.pulls for score in own)),
                self._as_outcome(reward_rate(own, self._log))
                if all(score.matched for score in own)
                else None,
            )
            for agent, own in zip(scenario.lineup, scores, strict=True)
        ]

    def _as_outcome(self, rate: Interval) -> Interval:
        """Where lower is better, agents were paid the opposite of the outcome."""
        if not self._log.lower:
            return rate
        return Interval(*(self._log.binary - end for end in (rate.mean, rate.high, rate.low)))

    @property
    def verdict(self) -> str:
        return self._judgement[1]

    @property
    def best(self) -> str | None:
        """The agent that is clearly ahead of every other, if one is."""
        return self._judgement[0]

    @cached_property
    def _judgement(self) -> tuple[str | None, str]:
        if shortage := next(filter(None, map(self._shortage, range(len(self.agents)))), ""):
            return None, f"Too few rows for a verdict: {shortage}"
        replays, labels = list(map(Replays.of, self._scores)), self._labels
        leader, *others = sorted(range(len(replays)), key=lambda at: -replays[at].rates.mean())
        if not others:
            rate = self.agents[0].reward_rate
            assert rate
            span = f"{self._shown(rate.low, rate)} to {self._shown(rate.high, rate)}"
            return None, f"With {labels[0]}, '{self._log.measure}' would average {span}."
        gaps = [replays[leader].minus(replays[other]).interval() for other in others]
        close = [labels[other] for other, gap in zip(others, gaps, strict=True) if gap.low <= 1e-12]
        if close:
            names = [labels[leader], *close]
            return None, f"Between {listed(names, 3)} it is too close to call on this log."
        gap = f"{gaps[0].as_lead(100)} points" if self._log.binary else gaps[0].as_lead()
        return self.agents[leader].agent, (
            f"{labels[leader]} would have done best, ahead of {labels[others[0]]} by {gap}."
        )

    def _shortage(self, index: int) -> str:
        agent, label = self.agents[index], self._labels[index]
        needed = f"and {MIN_ROWS} are needed."
        if agent.matched < MIN_ROWS or agent.reward_rate is None:
            return f"{label} matched {count(agent.matched, 'row')}, {needed}"
        if agent.effective < MIN_ROWS:
            return f"weighted, {label}'s matched rows are worth {agent.effective}, {needed}"
        if agent.pulls < MIN_ROWS and not self.scenario.lineup[index].spec.kind.blind:
            return (
                f"with propensities as low as {self._log.least_propensity:.2g}, {label} could be "
                f"taught only {count(agent.pulls, 'row')} without bias, {needed}"
            )
        return ""

    def _shown(self, value: float, rate: Interval) -> str:
        if not self._log.binary:
            return number(value, 4)
        margin = rate.high - rate.low
        return f"{value:.{1 if margin > 0.01 else 2 if margin > 0.001 else 3}%}"

    def to_dict(self) -> dict[str, Any]:
        """What `replay --format json` prints."""
        unknown = dict.fromkeys(Interval._fields)
        return {
            "rows": self.rows,
            "arms": list(self.scenario.names),
            "agents": [
                agent._asdict()
                | {"reward_rate": agent.reward_rate._asdict() if agent.reward_rate else unknown}
                for agent in self.agents
            ],
            "best": self.best,
            "verdict": self.verdict,
            "notes": self.notes,
        }

    def _records(self) -> list[tuple[Any, ...]]:
        return [(a.agent, a.matched, a.pulls, *(a.reward_rate or [None] * 3)) for a in self.agents]

    def to_frame(self) -> Any:
        """A pandas DataFrame, with a row for each agent."""
        columns = zip(_COLUMNS, zip(*self._records(), strict=True), strict=True)
        return frame_of([{name: list(values) for name, values in columns}])

    def write_csv(self, file: TextIO) -> None:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(_COLUMNS)
        writer.writerows((spreadsheet_safe(name), *rest) for name, *rest in self._records())

    def __repr__(self) -> str:
        return "\n".join(plain(line).rstrip() for line in self.lines(80))

    def lines(self, width: int) -> Iterator[Line]:
        """What `replay` prints."""
        yield from [*self.note_lines(width), [], *self.finding_lines(width)]

    def note_lines(self, width: int) -> list[Line]:
        return [line for note in self.notes for line in paragraph(note, width, "dim")]

    def finding_lines(self, width: int) -> Iterator[Line]:
        yield from [*self._table(width), []]
        yield from paragraph(self.verdict, width, "gold bold")
        yield from paragraph(self._scope(), width)

    def _scope(self) -> str:
        pulls = round(fmean(agent.pulls for agent in self.agents))
        return (
            f"A policy learns only from rows that match, so the {count(self.rows, 'row')} stand "
            f"for its first {count(pulls, 'pull')} or so."
        )

    def _table(self, width: int) -> list[Line]:
        measure = abridged(self._log.measure, 14)
        rows = [[(title, "dim") for title in ("agent", "matched", measure, "95% interval")]]
        rates = [agent.reward_rate for agent in self.agents if agent.reward_rate]
        finest = min(rates, key=lambda rate: rate.high - rate.low, default=Interval(0, 0, 0))
        for index, agent in enumerate(self.agents):
            mean, low, high = (self._shown(end, finest) for end in agent.reward_rate or [0] * 3)
            tag, style = agent_tag(index, self._labels[index])
            rows.append(
                [
                    (abridged(tag, max(12, width - 48)), style),
                    (f"{agent.matched:,}", "text"),
                    (mean if agent.reward_rate else "–", "text bold"),
                    (f"{low} to {high}" if agent.reward_rate else "–", "text"),
                ]
            )
        return table(rows, "<>>>")
