"""The screen that says what each agent would have earned on a log."""

from collections.abc import Callable

from textual.app import ComposeResult

from tui_bandit.core.errors import InputError
from tui_bandit.display.lines import Line, indented, padded, paragraph
from tui_bandit.engine.logs.scoring import ReplayRunner
from tui_bandit.results.replay import ReplayResult
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.naming import as_fields
from tui_bandit.ui.screens.keyed import KeyedScreen
from tui_bandit.ui.state.comparison_jobs import in_background
from tui_bandit.ui.widgets.bars import key_line, progress_bar
from tui_bandit.ui.widgets.painted import Painted

_SCROLLS = {"down": 1, "up": -1}


class ReplayScreen(KeyedScreen[None]):
    def __init__(self, scenario: Scenario, heading: Callable[[int], list[Line]]) -> None:
        super().__init__()
        self._heading, self._page, self._top = heading, Painted(), 0
        self._notes: list[str] = []
        self._runner = runner = ReplayRunner(scenario, self._notes.append)
        self._work = in_background(lambda: ReplayResult(scenario, runner.play()))

    def compose(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self._timer = self.set_interval(0.1, self._scroll_by)

    def on_resize(self) -> None:
        self._scroll_by()

    def on_unmount(self) -> None:
        self._runner.cancel()

    async def take_key(self, key: str, character: str | None) -> None:
        if key in ("escape", "c", "enter"):
            self.dismiss()
        elif key == "q":
            self.app.exit()
        elif key in _SCROLLS:
            self._scroll_by(_SCROLLS[key])

    def _scroll_by(self, by: int = 0) -> None:
        width, height = self.app.size
        if finished := self._work.done():
            self._timer.pause()
        top = [*self._heading(width), [(" What would each have earned on this log?", "gold bold")]]
        text = [[], *(self._results(width - 2) if finished else self._progress(width - 2))]
        room = height - len(top) - 1
        self._top = max(0, min(self._top + by, len(text) - room))
        rows = indented(padded(text[self._top :], room))
        hints = [("↑↓", "scroll")] if len(text) > room else []
        footer = key_line([*hints, ("escape", "back"), ("q", "quit")], width)
        self._page.fit([*top, *rows, footer])

    def _progress(self, width: int) -> list[Line]:
        bar = [("Replaying it many times ", "text"), *progress_bar(self._runner.done, width)]
        return [bar, *paragraph(" ".join(self._notes), width, "dim")]

    def _results(self, width: int) -> list[Line]:
        try:
            result = self._work.result()
        except InputError as error:
            return paragraph(error.in_form(), width, "error")
        notes = [as_fields(note, result.scenario.names) for note in result.notes]
        lines = [line for note in notes for line in paragraph(note, width, "dim")]
        return [*result.finding_lines(width), [], *lines]
