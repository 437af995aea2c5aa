"""The lower half of the screen: the chosen chart, and more beside it as the terminal grows."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_bandit.charts.chart import SegmentMap
from tui_bandit.charts.sampling import View
from tui_bandit.charts.terminal import draw
from tui_bandit.charts.terminal.beliefs import height_for_arms, room_for_arms, width_for_arms
from tui_bandit.charts.terminal.segments import HEADINGS
from tui_bandit.display.lines import Line, fitted, padded, paragraph
from tui_bandit.display.look import FULL_COLOUR, Look
from tui_bandit.scenario.charts import CHARTS
from tui_bandit.scenario.units import segment_names
from tui_bandit.ui.state.run_view import RunView
from tui_bandit.ui.widgets.chart_grid import grid_of
from tui_bandit.ui.widgets.panels import log_lines, why_lines

_PANELS = {"why": why_lines, "log": log_lines}
_TWO_COLUMNS, _THREE_COLUMNS, _TWO_CHARTS = 86, 150, 26  # the least width, width and height
_MAX_ARMS = 20
_SQUAT_BELOW = 12  # lines
_UNDER_SEGMENTS = 9  # the fewest lines for a chart beside the estimates by segment
_BLURRED = "Different for each visitor, and too fast to follow. Pause to see them."
_DIVIDER = (" │ ", "faint")


class Pane(NamedTuple):
    name: str
    width: int
    height: int


class ChartPanes:
    """Its lines depend only on the view, at its step, and on the size and the look."""

    def __init__(self, view: RunView) -> None:
        self._view = view
        self._shown: object = None
        self._lines: list[Line] = []

    def lines(self, width: int, height: int, look: Look = FULL_COLOUR) -> list[Line]:
        view = self._view
        ghost = view.ghost and (view.ghost, min(view.ghost.history.length, view.frame.step))
        shown = (
            (view.frame.step, view.tab, view.zoom, view.scroll, view.fullscreen, view.agent),
            (view.odds, view.playback.in_game, view.fast, ghost, width, height, look),
        )
        if shown != self._shown:
            self._shown = shown
            self._lines = [
                line for band in self._bands(width - 2, height) for line in self._band(band, look)
            ]
        return self._lines

    def _band(self, band: list[list[Pane]], look: Look) -> list[Line]:
        columns = [[line for pane in column for line in self._pane(pane, look)] for column in band]
        return [
            [(" ", "text"), *first, *(span for line in rest for span in (_DIVIDER, *line))]
            for first, *rest in zip(*columns, strict=True)
        ]

    def _bands(self, width: int, height: int) -> list[list[list[Pane]]]:
        """From the top down. The estimates by segment stay on show if there is room."""
        view, segments = self._view, segment_names(self._view.scenario)
        if not segments:
            return [self._layout(view.tab, width, height)]
        needed = len(segments) + HEADINGS + 1
        if view.fullscreen or height - needed < _UNDER_SEGMENTS:
            whole = [[Pane(view.tab, width, height)]]
            return [whole if view.tab == "estimates" else self._layout(view.tab, width, height)]
        if view.tab != "estimates":
            return [
                self._layout(view.tab, width, height - needed),
                [[Pane("estimates", width, needed)]],
            ]
        if height - needed - len(segments) >= _UNDER_SEGMENTS:
            needed += len(segments)
        return [
            [[Pane("estimates", width, needed)]],
            self._layout("win-rate", width, height - needed),
        ]

    def _layout(self, tab: str, width: int, height: int) -> list[list[Pane]]:
        """Columns of panes: the chosen chart, then the agent's beliefs, then text."""
        view = self._view
        # Beliefs say much of what Why does, so those of other agents have first call on the room.
        rivals = tab == "beliefs" and len(view.open_agents) > 1
        if view.fullscreen or width < (_THREE_COLUMNS if rivals else _TWO_COLUMNS) or height < 8:
            return [[Pane(tab, width, height)]]
        count = 2 if width >= _THREE_COLUMNS and tab != "beliefs" else 1
        aside = min(46, max(32, width // (2 + count)))
        names = [name for name in ("beliefs", "why") if name != tab][:count]
        if view.blurred(view.agent):
            names = [name for name in ("pulls", "choices", "share") if name != tab][:count]
        beside = [[Pane(name, aside, height)] for name in names]
        # Beliefs grow by a line for each arm at a time; the log has whatever is left.
        arms = min(view.scenario.arms, _MAX_ARMS)
        tall = max(1, min(3, (height - 3) // arms)) if names[-1] == "beliefs" else 1
        if tab != "log" and (log := height - 5 - tall * arms) >= 3:
            beside[-1] = [Pane(names[-1], aside, height - log), Pane("log", aside, log)]
        width -= len(beside) * (aside + len(_DIVIDER[0]))
        lower = height * 9 // 20
        wanted = height_for_arms(view.scenario.arms) if tab == "beliefs" else 0
        if height < _TWO_CHARTS or rivals or height - lower < wanted:
            return [[Pane(tab, width, height)], *beside]
        second = "recent" if tab == "win-rate" else "win-rate"
        return [[Pane(tab, width, height - lower), Pane(second, width, lower)], *beside]

    def _pane(self, pane: Pane, look: Look) -> list[Line]:
        name, width, height = pane
        panel = _PANELS.get(name)
        lines = panel(self._view, width, height) if panel else self._chart(pane, look)
        return [fitted(line, width) for line in padded(lines, height)]

    def _chart(self, pane: Pane, look: Look) -> list[Line]:
        view, (name, width, height) = self._view, pane
        kind, lineup = CHARTS[name], view.scenario.lineup
        if kind.secret and view.playback.in_game:
            return [[(name.capitalize(), "text bold")], [("Hidden until the game ends.", "dim")]]
        if view.charts.shared(name):
            first = sorted(view.open_agents, key=lambda agent: agent != view.agent)
            part = self._part(range(len(lineup)) if kind.shared else first, width, height)
            (chart,) = view.charts.build(name, part)
            if isinstance(chart, SegmentMap) and view.playback.in_game:
                chart = chart._replace(visitor=view.standing(view.agent).segment)
            return draw(chart, width, height, look)
        agents = view.open_agents if name == view.tab else [view.agent]
        grid = grid_of(agents, view.agent, width, height)
        if name == "beliefs" or (name == "estimates" and view.scenario.contextual):
            if view.blurred(view.agent):
                return [[(name.capitalize(), "text bold")], *paragraph(_BLURRED, width, "dim")]
            agents = [agent for agent in agents if not view.blurred(agent)]
            arms = view.scenario.arms
            least = width_for_arms(arms, height), arms + 4
            grid = grid_of(agents, view.agent, width, height, least)
        charts = view.charts.build(name, self._part(grid.agents, grid.width, grid.height))
        return grid.lines(charts, [agent.label for agent in lineup], look)

    def _part(self, agents: Sequence[int], width: int, height: int) -> View:
        view = self._view
        rows = room_for_arms(width, height)
        return View(
            view.frame,
            view.window,
            agents,
            view.odds,
            2 * width,
            view.ghost,
            rows,
            view.fast,
            height < _SQUAT_BELOW,
        )
