"""Many runs' results as text, JSON, CSV and figures."""

import csv
import io
import logging
import math
from collections.abc import Iterator
from functools import cached_property
from itertools import count as counting
from itertools import repeat
from pathlib import Path
from typing import Any, TextIO

from tui_bandit.charts.axes import Window
from tui_bandit.charts.chart import AnyChart
from tui_bandit.charts.comparison import (
    CURVES,
    chart_names,
    curve_chart,
    spread_chart,
)
from tui_bandit.charts.figures import figure_files, named_figure
from tui_bandit.charts.study import study_chart
from tui_bandit.charts.terminal import draw
from tui_bandit.core.exports import signed_json, write_results
from tui_bandit.core.text import count, listed, spreadsheet_safe
from tui_bandit.display.lines import (
    Line,
    paragraph,
    plain,
)
from tui_bandit.display.look import NO_COLOUR, Look
from tui_bandit.engine.many.runner import MAX_BY_ARM
from tui_bandit.engine.many.standings import Record
from tui_bandit.results.decision import DataResult
from tui_bandit.results.frames import by_arm, frame_of
from tui_bandit.results.ranking import RUN_KINDS, Ranking
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.scenario.units import data_notes, headline

_MAX_LINES = 8
_PRINTED_WIDTH = 100


class Comparison(Ranking):
    """The results of `compare`."""

    @cached_property
    def data(self) -> DataResult | None:
        """What users' files say by themselves, as `read_data` gives it."""
        return DataResult(self.scenario) if self.scenario.data else None

    def to_dict(self) -> dict[str, Any]:
        """What `compare --format json` prints."""
        scenario = self.scenario
        data = {**self.data.to_dict(), "notes": data_notes(scenario)} if self.data else {}
        return {
            "seed": scenario.seed,
            "steps": scenario.steps,
            "runs": self.runs,
            "verdict": self.verdict,
            **({"score_last": scenario.score_last} if scenario.score_last else {}),
            **({"rank_by": scenario.rank_by} if scenario.rank_by != "regret" else {}),
            **data,
            "agents": list(map(self._agent_dict, self.agents)),
        }

    def _agent_dict(self, record: Record) -> dict[str, Any]:
        curves = {name: record.curve(name)[0].tolist() for name in CURVES}
        return {
            "agent": record.agent,
            "swept": record.entrant.swept,
            "rank": self.rank(record),
            "reward": record.reward._asdict(),
            "regret": record.regret._asdict(),
            "fixed_regret": record.fixed_regret._asdict(),
            "simple_regret": record.simple_regret._asdict(),
            "stopped_at": record.stopped_at._asdict(),
            "behind": self.behind[record]._asdict(),
            "ended_wrong": record.ended_wrong,
            "pulls": record.pulls.tolist(),
            **{f"{kind}_run": getattr(record, f"{kind}_run") for kind in RUN_KINDS},
            "curves": {"step": record.steps.tolist(), **curves},
        }

    @property
    def _headline(self) -> str:
        scenario, swept = self.scenario, list(self.agents[0].entrant.world)
        facts = [count(self.runs, "run"), headline(scenario)]
        if len(self.worlds) > 1:
            # Only what all the worlds have in common.
            each = [headline(world.scenario).split(" · ") for world in self.worlds]
            facts[1:] = [fact for fact in each[0] if all(fact in other for other in each)]
            facts.append(f"{len(self.worlds)} worlds, by {listed(swept)}")
        if scenario.score_last:
            facts.append(f"last {scenario.score_last:,} steps scored")
        return " · ".join(facts)

    def __repr__(self) -> str:
        lines = [*self.ranking_lines(_PRINTED_WIDTH, bool(self.scenario.sweep)), []]
        lines += paragraph(f"{self.verdict} {self.price_of_knowing()}", _PRINTED_WIDTH)
        return "\n".join([self._headline, *map(plain, lines)])

    def to_frame(self) -> Any:
        """A pandas DataFrame, with a row for each agent and run."""
        if not self.agents[0].totals.run_means.size:
            logging.getLogger("tui_bandit").warning(
                f"Means and pulls are kept for up to {MAX_BY_ARM:,} runs × agents × arms."
            )
        return frame_of(list(map(self._agent_columns, self.agents)))

    def _agent_columns(self, record: Record) -> dict[str, Any]:
        totals = record.totals
        return {
            "agent": record.agent,
            **{key: record.entrant.swept.get(key, math.nan) for key in self.swept_keys},
            "run": range(1, self.runs + 1),
            "reward": record.rewards,
            "regret": record.regrets,
            "fixed_regret": totals.fixed_regrets,
            "simple_regret": totals.simple_regrets,
            "ended_wrong": totals.ended_wrong > 0,
            "stopped_at": totals.stopped_at.astype(int),
            **by_arm(totals.run_means, totals.run_pulls),
        }

    def write_csv(self, file: TextIO) -> None:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["run", "agent", "reward", "regret", *self.agents[0].entrant.world])
        for record in self.agents:
            rewards = record.rewards.astype(int if self.scenario.rates else float).tolist()
            name = repeat(spreadsheet_safe(record.agent))
            world = map(repeat, record.entrant.world.values())
            writer.writerows(zip(counting(1), name, rewards, record.regrets.tolist(), *world))

    def charts(self, window: Window | None = None) -> dict[str, AnyChart]:
        """Every chart by its file's name. Of many agents, curves show the last world's best."""
        lengths = {record.scenario.steps for record in self.agents}
        when = count(self.runs, "run") + (
            f" of {count(max(lengths), 'step')}" if len(lengths) == 1 else ""
        )
        names = chart_names(self.scenario)
        return {name: self._chart(name, window)._replace(moment=when) for name in names}

    def _chart(self, name: str, window: Window | None = None) -> AnyChart:
        if name == "study":
            return study_chart(self)
        rivals = self.ranking if len(self.agents) <= _MAX_LINES else self.worlds[-1].ranking
        agents = sorted(map(self.agents.index, rivals[:_MAX_LINES]))
        if name == "spread":
            chart = spread_chart(self, agents)
        else:
            chart = curve_chart(self, name, agents, window or (1, int(self.steps[-1])))
        some = f" (the best {len(agents)} of {len(rivals)})" if len(agents) < len(rivals) else ""
        return chart._replace(title=chart.title + some)

    def _figure_files(self, folder: str | Path, window: Window | None) -> dict[Path, bytes]:
        return figure_files(self.charts(window), folder, self.scenario.figure_format)

    def figure(self, name: str | None = None) -> Any:
        """A Matplotlib figure of one of the `charts`."""
        return named_figure(self.charts(), name)

    def save_figures(self, folder: str | Path, window: Window | None = None) -> list[Path]:
        return write_results(self._figure_files(folder, window), self.scenario.data)

    def export(self, folder: str | Path, window: Window | None = None) -> list[Path]:
        """Write the JSON, the CSV and the figures."""
        self.write_csv(rows := io.StringIO())
        table = rows.getvalue().encode()
        files = {
            Path(folder, "compare.csv"): table,
            Path(folder, "compare.json"): signed_json(self.to_dict(), table),
        }
        return write_results(files | self._figure_files(folder, window), self.scenario.data)

    def _flags_to_watch(self, record: Record) -> Iterator[str]:
        if record.entrant.tuning:
            yield f"--agent {record.agent}"
        for name in dict.fromkeys(key.partition(".")[0] for key in record.entrant.world):
            setting = SETTINGS[name]
            yield f"{setting.flag} {setting.words(getattr(record.scenario, name))[0]}"
        yield f"--run {record.worst_run}"

    def lines(self, width: int, look: Look = NO_COLOUR) -> Iterator[Line]:
        """What `compare` prints."""
        scenario = self.scenario
        yield from paragraph(self._headline, width, "dim")
        if data := self.data:
            for note in data_notes(scenario):
                yield from paragraph(note, width, "dim")
            yield from [[], *data.table_lines(width, 20), [], *data.picture(width, 12), []]
            if by_segment := data.segment_lines(width):
                yield from [*by_segment, []]
            # With visitors to come, the verdict on the plans opens with the reason.
            reason = [] if scenario.arm_facts.forecast else [data.decision.reason]
            yield from paragraph(" ".join([*reason, *data.answers()]), width)
        yield from [[], *self.ranking_lines(width, bool(scenario.sweep)), []]
        yield from paragraph(self.verdict, width, "gold bold")
        if price := self.price_of_knowing():
            yield from paragraph(price, width)
        example = " ".join(self._flags_to_watch(self.ranking[0]))
        key = f"± is a 95% interval. To watch a run by its number, use {example}"
        yield from paragraph(key, width, "dim")
        if not scenario.sweep and not scenario.data:
            for sentence in filter(None, map(self.watched, self.agents[:_MAX_LINES])):
                yield from paragraph(sentence, width, "dim")
        yield from [[], *draw(self._chart(chart_names(scenario)[0]), width, 18, look)]
