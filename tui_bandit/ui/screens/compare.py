"""The screen that repeats the experiment thousands of times."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from time import monotonic

from textual.app import ComposeResult

from tui_bandit.charts.comparison import CURVES, chart_names, curve_chart, spread_chart
from tui_bandit.charts.study import study_chart
from tui_bandit.charts.terminal import draw
from tui_bandit.core.limits import MAX_SHOWN_AGENTS
from tui_bandit.core.text import time_left
from tui_bandit.display.lines import (
    Line,
    centred,
    clipped,
    indented,
    padded,
    paragraph,
    plain,
    side_by_side,
    spread,
)
from tui_bandit.display.look import look_of
from tui_bandit.engine.many.standings import Record
from tui_bandit.results.comparison import Comparison
from tui_bandit.results.decision import DataResult
from tui_bandit.results.ranking import RUN_KINDS
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.naming import as_fields
from tui_bandit.scenario.units import data_notes
from tui_bandit.ui import keymap
from tui_bandit.ui.screens.charted import ChartedScreen
from tui_bandit.ui.screens.exporting import folder_question
from tui_bandit.ui.screens.legends import data_legend, ranking_legend
from tui_bandit.ui.state.chart_view import ChartView
from tui_bandit.ui.state.comparison_jobs import ComparisonJob
from tui_bandit.ui.widgets.bars import key_line, on_panel, progress_bar, tab_line
from tui_bandit.ui.widgets.chart_grid import grid_of
from tui_bandit.ui.widgets.painted import Painted


class CompareScreen(ChartedScreen[None]):
    ACTIONS = keymap.COMPARE
    PICKS_RUNS = True

    def __init__(
        self,
        job: ComparisonJob,
        heading: Callable[[int], list[Line]],
        watch: Callable[[Callable[[], Scenario], str], None],
    ) -> None:
        """`heading` gives the lines at the top; `watch` opens a run, with an agent in focus."""
        super().__init__()
        self._job, self._heading, self._watch = job, heading, watch
        self._scenario = scenario = job.scenario
        tabs = (*chart_names(scenario), *(["variants"] if scenario.data else []))
        self._data = DataResult(scenario) if scenario.data else None
        first = "variants" if scenario.arm_facts.forecast and not scenario.sweep else tabs[0]
        steps = max(entrant.scenario.steps for entrant in job.runner.entrants)
        self.chart_view, self.message = ChartView(tabs, first, steps), []
        self._row, self._kind = 0, 1
        self._page = Painted()
        self._stale, self._painted_at, self._rest = True, 0.0, 0.0
        self._runs_shown = 0

    def compose(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self._job.start()
        self._timer = self.set_interval(0.05, self._refresh_page)

    def on_unmount(self) -> None:
        self.action_stop()

    def states(self) -> set[str]:
        results = "with results" if self._job.result else "without results"
        return super().states() | {results, "running" if self._job.running else "at rest"}

    def legend(self) -> Iterable[Line]:
        return [*ranking_legend(self.PICKS_RUNS), *data_legend(self._scenario)]

    def changed(self) -> None:
        self._stale = True
        self._timer.resume()
        self.call_later(self._refresh_page)

    def _refresh_page(self) -> None:
        running, now = self._job.running, monotonic()
        runs = self._job.runner.results.runs
        first_figures = runs and not self._runs_shown
        due = self._stale or first_figures or not running or now > self._painted_at + self._rest
        if not due or self.host.congested(urgent=self._stale):
            return
        self._runs_shown = runs
        with self._job.runner.giving_way():
            self._page.fit(self._lines(*self.app.size))
        # Drawing needs the GIL, so it keeps to a tenth of the time while runs are being played.
        self._stale, self._painted_at, self._rest = False, now, max(0.25, 10 * (monotonic() - now))
        if not running:
            self._timer.pause()

    def _lines(self, width: int, height: int) -> list[Line]:
        chart_view, result = self.chart_view, self._job.result
        top = [*self._heading(width), self._progress(width)]
        words = self._words(result, width - 2)
        if result and not chart_view.fullscreen:
            rows = max(2, (height - len(top) - len(words) - 5) // 3)
            top += self._ranking(result, width - 2, rows)
        if not (result and chart_view.fullscreen) or self.message:
            top += indented(words)
        top.append(tab_line(chart_view, width))
        room = max(0, height - len(top) - 1)
        if self._data and chart_view.tab == "variants":
            charts = self._variants(self._data, width - 2, room)
        else:
            charts = self._charts(result, width - 2, room) if result else self._waiting(width, room)
        body = indented(padded(charts, room))
        return [*(top + body)[: height - 1], key_line(self.hints(), width)]

    def _waiting(self, width: int, height: int) -> list[Line]:
        if not self._job.running:
            return []
        words = [f"Playing this experiment {self._scenario.runs:,} times."]
        if self._job.runner.compiling:
            words += ["Each policy is compiled on its first use, in a few seconds."]
        return [[]] * (height // 3) + [[(centred(text, width - 2), "dim")] for text in words]

    @property
    def question(self) -> str:
        if self._scenario.sweep:
            return "Which does best?"
        tested = self._scenario.data and not self._scenario.labelled_rows
        return "Bandit or A/B test?" if tested else "Skill or luck?"

    def _progress(self, width: int) -> Line:
        job, runner = self._job, self._job.runner
        runs, state = runner.results.runs, ""
        if job.running and runner.compiling:
            state = f"compiling {Path(runner.compiling).name}, once only"
        elif job.running and runner.done:
            state = f"{time_left(monotonic() - job.began, runner.done)} left"
        elif runs < self._scenario.runs:
            state = "starting" if job.running else "stopped"
        elif last := self._scenario.score_last:
            state = f"last {last:,} steps scored"
        right = [(f"{state}  ", "gold"), (f"{runs:,}/{self._scenario.runs:,} runs ", "text")]
        right += progress_bar(runner.done, width)
        return on_panel(spread([(f" {self.question}", "gold bold")], right, width))

    def _ranking(self, result: Comparison, width: int, rows: int) -> list[Line]:
        chosen = self._record(result), RUN_KINDS[self._kind] if self.PICKS_RUNS else ""
        heading, *lines = result.ranking_lines(width, self.chart_view.tab == "study", chosen)
        first = max(0, min(self._row - rows // 2, len(lines) - rows))
        if len(lines) > rows:
            shown = f"{first + 1}–{first + rows} of {len(lines)}"
            room = len(plain(heading[:2]))
            heading = [(shown.ljust(room)[:room], "dim"), *heading[2:]]
        return indented([heading, *lines[first : first + rows]])

    def _words(self, result: Comparison | None, width: int) -> list[Line]:
        if self.message or self._job.error:
            text, style = self.message[0] if self.message else (self._job.error, "error")
            return clipped(paragraph(text, width, style), 4, width)
        notes = self._job.notes
        lines = self._paragraph(notes[0], width, "dim")[:2] if notes else []
        if result is None:
            reason = self._data.decision.reason if self._data else ""
            return lines + self._paragraph(reason, width, "gold bold") if reason else lines
        return lines + self.findings(result, width)

    def _paragraph(self, message: str, width: int, style: str = "text") -> list[Line]:
        return paragraph(as_fields(message, self._scenario.names), width, style)

    def findings(self, result: Comparison, width: int) -> list[Line]:
        lines = clipped(self._paragraph(result.verdict, width, "gold bold"), 6, width)
        if price := result.price_of_knowing():
            return lines + paragraph(price, width)[:3]
        if self._scenario.arm_facts.forecast or len(result.worlds) > 1:
            return lines
        return lines + paragraph(result.watched(self._record(result)), width)[:2]

    def _variants(self, data: DataResult, width: int, height: int) -> list[Line]:
        """The table and the answers come first, then the picture, then how the files were read."""
        reason = [] if self._scenario.arm_facts.forecast else [data.decision.reason]
        answers = self._paragraph(" ".join([*reason, *data.answers()]), width)
        lines = [*data.table_lines(width, max(2, (height - len(answers)) // 2 - 1)), *answers]
        if (spare := height - len(lines) - 3) >= 2 and data.segments:
            lines += [[], *data.segment_lines(width, min(10, spare))]
        notes = self._paragraph(" ".join(data_notes(self._scenario)), width, "dim")
        room = height - len(lines)
        gap: list[Line] = [[]] if room > 9 else []
        picture = data.picture(width, max(min(room, 8), room - len(notes) - 2))
        return clipped([*lines, *gap, *picture, *gap, *notes], max(1, height), width)

    def _charts(self, result: Comparison, width: int, height: int) -> list[Line]:
        view, look = self.chart_view, look_of(self.host.palette.colours, self.host.options.ascii)
        chosen, agents = result.agents.index(self._record(result)), range(len(result.agents))
        if view.tab == "study":
            return draw(study_chart(result, self._record(result)), width, height, look)
        if view.tab == "spread":
            grid = grid_of(agents, chosen, width, height)
            charts = [spread_chart(result, [agent], grid.width - 9) for agent in grid.agents]
            return grid.lines(charts, [record.entrant.label for record in result.agents], look)

        def curves(name: str, width: int, height: int) -> list[Line]:
            chart = curve_chart(result, name, self._page_of(result), view.window, width, chosen)
            return draw(chart, width, height, look)

        if height < 24 or width < 100 or view.fullscreen or view.tab not in CURVES:
            return curves(view.tab, width, height)
        # A tall terminal has room for the other curves below the chosen one.
        half, lower = width // 2 - 1, height * 9 // 20
        others = [curves(name, half, lower) for name in CURVES if name != view.tab]
        return curves(view.tab, width, height - lower) + side_by_side(others, half)

    def _page_of(self, result: Comparison) -> Sequence[int]:
        """The agents whose curves are on show: all if they are few, else some of one world's."""
        record = self._record(result)
        few = len(result.agents) <= MAX_SHOWN_AGENTS
        rivals = (result if few else result.world_of(record)).agents
        first = rivals.index(record) // MAX_SHOWN_AGENTS * MAX_SHOWN_AGENTS
        return list(map(result.agents.index, rivals[first:][:MAX_SHOWN_AGENTS]))

    def _record(self, result: Comparison) -> Record:
        return result.ranking[self._row]

    def action_pick(self, down: int, right: int) -> None:
        self._row = (self._row + down) % len(self._job.runner.entrants)
        self._kind = (self._kind + right) % len(RUN_KINDS)

    def action_stop(self) -> None:
        self._job.runner.cancel()

    def action_watch(self) -> None:
        if (result := self._job.result) is None:
            return
        record = self._record(result)
        scenario = record.scenario
        changes: dict[str, object] = {"run": getattr(record, f"{RUN_KINDS[self._kind]}_run")}
        tuned = any(other.entrant.tuning for other in result.agents)
        if tuned or len(scenario.lineup) > MAX_SHOWN_AGENTS:
            changes["agents"] = [record.agent]
        self._watch(partial(scenario.replace, **changes), record.agent)
        self.leave()

    def action_export(self) -> None:
        if result := self._job.result:
            write = partial(result.export, window=self.chart_view.window)
            self.app.push_screen(
                folder_question(self, f"compare-seed-{result.scenario.seed}", write)
            )

    def leave(self) -> None:
        if self.is_active:
            self.dismiss()
