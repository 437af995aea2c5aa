"""The main screen: one run, and what the keys do to it."""

import asyncio
import secrets
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from tui_bandit.core.errors import InputError
from tui_bandit.core.parts import Range
from tui_bandit.core.text import number
from tui_bandit.display.lines import Line
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.readers import FRESH_SEED
from tui_bandit.scenario.storage import presets
from tui_bandit.ui import keymap
from tui_bandit.ui.screens.dialogs import Question
from tui_bandit.ui.screens.revising import RevisingScreen
from tui_bandit.ui.screens.scenario_files import save_question
from tui_bandit.ui.state.playback import Build, Playback
from tui_bandit.ui.state.run_view import RunView
from tui_bandit.ui.widgets.bars import status_line

if TYPE_CHECKING:
    from tui_bandit.ui.state.comparison_jobs import ComparisonJobs


class RunScreen(RevisingScreen):
    ACTIONS = keymap.RUN

    def states(self) -> set[str]:
        scenario, in_settings = self.playback.scenario, self.settings.mode is not None
        holding = {
            "broken": self.playback.error,
            "with a faulty setting": self.settings.form.faulty,
            "in a game": self._mode_of_run is keymap.GAME,
            "in a replay": scenario.log,
            "alone": len(scenario.lineup) == 1,
            "nothing to tune": not self.tuned,
            "nothing to sweep": scenario.log or not (self.tuned or in_settings),
        }
        return super().states() | {state for state, holds in holding.items() if holds}

    @property
    def tuned(self) -> str:
        try:
            return self.main_parameter().label
        except InputError:
            return ""

    def hints(self) -> list[tuple[str, str]]:
        digits = f"1-{min(9, self.view.scenario.arms)}"
        return [
            (digits if keys == "1-9" else keys, words)
            for keys, words in super().hints()
            if not self.settings.starts_typing(keys)
        ]

    def legend(self) -> Iterable[Line]:
        from tui_bandit.ui.screens.legends import data_legend, run_legend

        return [*run_legend(self.view), *data_legend(self.view.scenario)]

    def commands(self) -> Iterator[keymap.Command]:
        yield from super().commands()
        for name, preset in presets().items():
            yield f"Preset: {name}", preset.description, f"settings.open({name!r})"

    @cached_property
    def jobs(self) -> "ComparisonJobs":
        from tui_bandit.ui.state.comparison_jobs import ComparisonJobs

        return ComparisonJobs()

    def stepped(self) -> None:
        """A game's review can take a second, so its result is shown first."""
        view = self.view
        if view.playback.finished and view.scenario.human is not None and view.review is None:
            view.review = ""
            self.run_worker(self._review(view))

    async def _review(self, view: RunView) -> None:
        from tui_bandit.results.perfect_play import review_words

        view.review = await asyncio.to_thread(review_words, view.playback.history)
        self.changed()

    def _start_with(self, **changes: Any) -> None:
        scenario = self.playback.scenario
        self.set_up(
            lambda: Playback(scenario.replace(**changes)),
            lambda built: self.start(built(), self.origin),
        )

    def _require_no_game(self) -> None:
        """The settings can have the focus during a game, and must not give its secrets away."""
        if self._mode_of_run is keymap.GAME:
            self.action_refuse()

    def action_refuse(self) -> None:
        raise InputError("Finish the game first.")

    def action_play_or_pause(self) -> None:
        self._require_no_game()
        if self.playback.busy:
            self.playback.pause()
        else:
            self.playback.play()

    def action_step(self, direction: int) -> None:
        self.playback.move(direction)

    def action_choose_arm(self, direction: int) -> None:
        self.view.selected_arm = (self.view.selected_arm + direction) % self.view.scenario.arms

    def action_pull(self) -> None:
        self.playback.pull(self.view.selected_arm)

    def action_pull_number(self, digit: int) -> None:
        if (arm := (digit - 1) % 10) < self.view.scenario.arms:
            self.view.selected_arm = arm
            self.action_pull()

    def action_jump(self, end: int) -> None:
        self.playback.go_to(end * self.view.steps)

    def action_go_to(self) -> None:
        def go(text: str) -> None:
            self.playback.go_to(Range(0, self.view.steps, int).read(text))

        self.app.push_screen(Question(f"Go to which step? 0 to {self.view.steps:,}", go))

    def action_speed(self, direction: int) -> None:
        self.playback.change_speed(direction)

    def action_restart(self) -> None:
        if self.playback.scenario.random_seed:
            self.action_new_seed()
        else:
            self._start_with()

    def action_new_seed(self) -> None:
        scenario = self.playback.scenario
        other = (scenario.seed + 1 + secrets.randbelow(9999)) % 10_000
        self._start_with(seed=FRESH_SEED if scenario.random_seed else other, run=1)

    def action_odds(self) -> None:
        if self.view.scenario.log:
            raise InputError("A log has no true odds to show, only what each row's arm paid.")
        self.view.wants_odds = not self.view.wants_odds

    def action_agent(self, direction: int) -> None:
        self.highlight((self.view.agent + direction) % len(self.view.scenario.lineup))

    def action_scroll_arms(self, direction: int) -> None:
        view, size = self.view, self.run_layout.page_size
        pages = -(-view.scenario.arms // size)
        arm = (view.arm_in_view // size + direction) % pages * size
        view.scrolled_to = view.selected_arm = arm

    def action_scroll_panel(self, direction: int) -> None:
        self.view.scroll = max(0, self.view.scroll + direction)

    def action_save(self) -> None:
        self.settings.require_applied()
        scenario, shown = self.playback.scenario, self.as_shown
        self.move_on(
            "scenario",
            lambda: scenario.replace(**shown) if shown else scenario,
            lambda saved: self.app.push_screen(save_question(saved, self.origin, self.say)),
        )

    def action_export(self) -> None:
        self._require_no_game()
        if not self.playback.step:
            raise InputError("There is nothing to draw yet.")
        from tui_bandit.ui.screens.recordings import export_question

        self.app.push_screen(export_question(self))

    def action_compare(self) -> None:
        self._require_comparable()
        scenario = self.playback.scenario

        def build() -> Callable[[], Screen[None]]:
            # On the thread too, since even loading these takes a while.
            from tui_bandit.ui.screens.compare import CompareScreen
            from tui_bandit.ui.screens.replay import ReplayScreen

            if scenario.log:
                return partial(ReplayScreen, scenario, self.heading)
            job = self.jobs.for_scenario(scenario)
            return partial(CompareScreen, job, self.heading, self._watch)

        self.move_on("comparison", build, self._cover_with)

    def action_sweep(self) -> None:
        self._require_comparable()
        if (scenario := self.playback.scenario).log:
            raise InputError("A replay cannot be swept. Add an agent for each value, and press c.")
        field = self.settings.field_to_sweep()

        def build() -> Callable[[], Screen[None]]:
            from tui_bandit.ui.screens.sweep import SweepScreen, swept
            from tui_bandit.ui.state.comparison_jobs import ComparisonJob

            job, use = ComparisonJob(swept(scenario, field)), partial(self.settings.write, field)
            return partial(SweepScreen, job, field, self.heading, use)

        self.move_on("sweep", build, self._cover_with)

    def _cover_with(self, new_screen: Callable[[], Screen[None]]) -> None:
        self.app.push_screen(new_screen())

    def _require_comparable(self) -> None:
        self._require_no_game()
        self.settings.require_applied()

    def heading(self, width: int) -> list[Line]:
        lines = [status_line(self.playback, self.name_shown, width, held=True)]
        if (you := self.playback.scenario.human) is not None:
            regret = number(self.playback.frame.standings[you].regret)
            lines.append([(f" Your regret in this game was {regret}.", "gold")])
        return lines

    def _watch(self, new_scenario: Callable[[], Scenario], agent: str) -> None:
        def show(built: Build) -> None:
            self.start(built(), self.origin)
            scenario = self.jobs.opened = self.playback.scenario
            names = [one.name for one in scenario.lineup]
            self.view.agent = names.index(agent) if agent in names else 0

        self.set_up(lambda: Playback(new_scenario()), show)
