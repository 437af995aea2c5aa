"""The screens that play a lesson, and the list of lessons."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise

from tui_bandit.core.errors import InputError
from tui_bandit.display.lines import Line
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.storage import read_toml
from tui_bandit.tour.lesson import Lesson, Page, built_in
from tui_bandit.tour.quotes import Source
from tui_bandit.ui import keymap
from tui_bandit.ui.screens.compare import CompareScreen
from tui_bandit.ui.screens.dialogs import Picker
from tui_bandit.ui.screens.run import RunScreen
from tui_bandit.ui.screens.scenario_files import Accept, files
from tui_bandit.ui.state.comparison_jobs import ComparisonJob
from tui_bandit.ui.state.fields import Choice, Field
from tui_bandit.ui.state.lesson_progress import LessonProgress
from tui_bandit.ui.state.playback import Playback
from tui_bandit.ui.state.revisions import Revisions
from tui_bandit.ui.widgets.bars import on_panel
from tui_bandit.ui.widgets.settings_rows import slider_line


def lesson_picker(accept: Accept, after: str = "", said: str = "") -> Picker:
    """It points at the lesson that comes `after` that one."""

    def choices(typed: str) -> list[Choice]:
        found = [Choice(name, name, one.summary) for name, one in built_in().items()]
        for path, *_ in files(typed, "a scenario"):
            with suppress(InputError):
                if "page" in (table := read_toml(path)[0]):
                    found.append(Choice(path, path, str(table.get("summary", "a lesson"))))
        return found

    names = list(built_in())
    following = dict(pairwise(names)).get(after, "")
    question = f"{said} Take which lesson? Each lasts about five minutes."
    return Picker(question.strip(), accept, choices, following)


class LessonScreen(RunScreen):
    """Lies over the main screen, whose run waits."""

    ACTIONS = keymap.LESSON

    def __init__(self, lesson: Lesson, ended: Callable[[bool, str], None]) -> None:
        """`ended` is told whether the learner got to the end, and how the questions went."""
        self.progress, self._colours, self._ended = LessonProgress(lesson), lesson.colours(), ended
        self._hides_odds = False
        super().__init__(Playback(self.page.scenario, True), lesson.title, settings_shown=False)

    @property
    def page(self) -> Page:
        return self.progress.page

    @property
    def _on_page(self) -> bool:
        return self.page.describes(self.playback.scenario)

    @property
    def mode(self) -> keymap.Mode:
        return keymap.ASKING if self.progress.question else super().mode

    def states(self) -> set[str]:
        waits = "at its stop" if self._may_turn else "before its stop"
        knob = "with a knob" if self.page.knob else ""
        held = "" if self.mode is keymap.WATCHING else "held up"
        first = "" if self.progress.index else "on the first page"
        return super().states() | {waits, knob, held, first}

    @property
    def _may_turn(self) -> bool:
        return not self._on_page or self.playback.goal >= self.page.stop or self.page.compare

    async def on_mount(self) -> None:  # type: ignore[override]
        await self.perform("restart")

    @property
    def words(self) -> Line:
        asking = self.progress.question and not self.message
        return [("Make a guess, and the run will tell.", "dim")] if asking else self.message

    def caption(self, width: int) -> list[Line]:
        source = Source(self.playback.scenario, self.playback.frame)
        field = self._knob
        knob = slider_line(field) if field else []
        revealed = self.playback.step == self.page.stop
        return self.progress.caption(source, revealed, knob, width)

    @property
    def _knob(self) -> Field | None:
        return self.settings.form.parameter(self.page.agent, self.page.knob)

    def main_parameter(self) -> Field:
        return (self._on_page and self._knob) or super().main_parameter()

    def show_turn(self) -> None:
        if not self.page.knob:
            super().show_turn()

    def stepped(self) -> None:
        """A page has its own words on a game, so there is no review."""
        if self._hides_odds and self.playback.step >= self.page.stop:
            self.view.wants_odds, self._hides_odds = True, False

    def swap(self, playback: Playback, origin: str, hidden: bool = False) -> None:
        playback.stop_at = self.page.stop
        super().swap(playback, origin, hidden)

    def action_restart(self) -> None:
        self._open(self.progress.index)

    def _open(self, index: int) -> None:
        """Open a page as it was written."""
        settings = self.progress.lesson.pages[index].settings
        self.move_on(
            "page", lambda: Playback(Scenario(**settings), True), partial(self._show, index)
        )

    def _show(self, index: int, playback: Playback) -> None:
        self.progress.turn_to(index)
        page = self.page
        self.revisions = Revisions()
        self.swap(playback, self.progress.lesson.title, hidden=True)
        self.host.colour_agents(self._colours[self.progress.index])
        view, playback.speed = self.view, page.scenario.speed
        view.agent, view.zoom, view.fullscreen = page.agent, None, False
        view.wants_odds, self._hides_odds = page.odds, not page.odds
        if not page.compare:
            view.tab, view.fullscreen = page.chart, page.fullscreen
        playback.go_to(page.start)
        if not self.progress.question:
            self._begin()

    def _begin(self) -> None:
        page = self.page
        if page.compare:
            build = partial(self.jobs.for_scenario, self.playback.scenario)
            self.move_on("comparison", build, self._compare)
        elif page.start:
            self.playback.resume_at(page.start, page.start < page.stop)
        elif page.stop and page.scenario.human is None:
            self.playback.play()

    def _compare(self, job: ComparisonJob) -> None:
        self.app.push_screen(_ComparePage(job, self))

    def action_point(self, direction: int) -> None:
        if question := self.progress.question:
            self.progress.pointed = (self.progress.pointed + direction) % len(question.choices)

    def action_answer(self, digit: int | None = None) -> None:
        choice = self.progress.pointed if digit is None else digit - 1
        if (question := self.progress.question) and 0 <= choice < len(question.choices):
            self.progress.answer(choice)
            self._begin()

    def action_go_on(self) -> None:
        if self._may_turn:
            self.action_turn_page(1)
        else:
            self.playback.go_to(self.page.stop)

    def action_turn_page(self, direction: int) -> None:
        index = self.progress.index + direction
        if index == len(self.progress.lesson.pages):
            self.leave(finished=True)
        else:
            self._open(max(0, index))

    def action_back(self) -> None:
        """A page that opens on a full-screen chart is left by one escape, as any other."""
        if self.page.fullscreen and not self.view.zoom:
            self.leave()
        else:
            super().action_back()

    def leave(self, finished: bool = False) -> None:
        if self.is_active:
            self.dismiss()
            self._ended(finished, self.progress.score())


class _ComparePage(CompareScreen):
    ACTIONS = keymap.LESSON_COMPARE
    PICKS_RUNS = False

    def __init__(self, job: ComparisonJob, lesson: LessonScreen) -> None:
        def heading(width: int) -> list[Line]:
            result = job.result
            done = result is not None and result.runs == job.scenario.runs
            source = Source(job.scenario, lesson.playback.frame, result)
            return list(map(on_panel, lesson.progress.caption(source, done, [], width)))

        super().__init__(job, heading, lambda *_: None)
        self._lesson = lesson
        self.chart_view.tab = lesson.page.chart or self.chart_view.tab
        self.chart_view.fullscreen = lesson.page.fullscreen

    def states(self) -> set[str]:
        first = "" if self._lesson.progress.index else "on the first page"
        return super().states() | {"at its stop", first}

    def action_go_on(self) -> None:
        self.action_turn_page(1)

    def action_turn_page(self, direction: int) -> None:
        super().leave()
        self._lesson.action_turn_page(direction)

    def leave(self) -> None:
        super().leave()
        self._lesson.leave()
