"""Swapping the run on screen for another, when its settings change or a change is undone."""

from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

from tui_bandit.core.errors import InputError
from tui_bandit.scenario.charts import CHARTS
from tui_bandit.scenario.settings import DATA_OPTIONS, LOG_OPTIONS
from tui_bandit.scenario.storage import presets
from tui_bandit.ui import keymap
from tui_bandit.ui.screens.live import LiveScreen
from tui_bandit.ui.screens.settings import SettingsPanel
from tui_bandit.ui.state.fields import Field
from tui_bandit.ui.state.playback import Build, Playback
from tui_bandit.ui.state.revisions import Revision
from tui_bandit.ui.state.run_view import RunView
from tui_bandit.ui.widgets.settings_rows import slider_line

_ON_DATA = ("data", *DATA_OPTIONS, *LOG_OPTIONS)
_NOTES_S = 10
_CATCH_UP_S = 0.3  # a run that reaches its step within this never shows its early ones


class RevisingScreen(LiveScreen):
    def __init__(self, playback: Playback, origin: str, settings_shown: bool = True) -> None:
        super().__init__(playback, origin)
        self.settings = SettingsPanel(self, settings_shown)

    def on_mount(self) -> None:
        self._announce()

    @property
    def as_shown(self) -> dict[str, Any]:
        """The settings that keys have changed on screen without a new scenario."""
        shown = {"speed": self.playback.speed, "chart": self.view.tab}
        shown["hide_odds"] = not self.view.wants_odds
        if self.view.tab not in CHARTS:
            del shown["chart"]
        scenario = self.playback.scenario
        return {name: value for name, value in shown.items() if value != getattr(scenario, name)}

    def _announce(self) -> None:
        """Say what users' files come to, and how they were read."""
        scenario = self.playback.scenario
        words = scenario.probe.doubt
        if scenario.log:
            skips = "Each step skips ahead to a row that shows the agent's choice."
            words = f"{skips} {scenario.log.notes[0]}"
        elif scenario.decision and scenario.evidence:
            more = "" if scenario.labelled_rows else "c for the whole answer, or "
            read = " ".join(scenario.evidence.notes)
            words = f"{scenario.decision.reason} Press {more}? for all the notes. {read}"
        if words:
            from tui_bandit.scenario.naming import as_fields  # which most first frames can spare

            self.flash([(as_fields(words, scenario.names), "dim")], _NOTES_S)

    def start(self, playback: Playback, origin: str) -> None:
        """Replace the run with one that begins at its first step."""
        old, new = self.playback.scenario, playback.scenario
        if new == old:
            self.revisions.forget_ghost()
        else:
            self.revisions.record(self.playback, self.origin, new)
        self.swap(playback, origin)

    def revise(self, playback: Playback, origin: str, field: Field) -> None:
        """Replace the run with one that differs in `field`, and bring it to the same step."""
        old = self.playback
        now, agent = Revision.of(old, self.origin), self.view.agent
        self.revisions.record(old, self.origin, playback.scenario, field)
        if playback.scenario.data == old.scenario.data:
            longer = old.finished and playback.scenario.steps > old.scenario.steps
            now.reach(playback, old.runs_on or longer, keep_pulls=bool(field.place.parameter))
        self.swap(playback, origin, hidden=True)
        self.highlight(agent)

    def undo(self) -> None:
        self.set_up(partial(Playback, self.revisions.latest.scenario), self._go_back)

    def _go_back(self, built: Build) -> None:
        playback = built()
        earlier, old, agent = self.revisions.undo(), self.playback, self.view.agent
        same_run = earlier.origin == self.origin and earlier.scenario.human is None
        now = Revision.of(old, self.origin) if same_run else earlier
        now.reach(playback, old.runs_on, keep_pulls=True)
        self.swap(playback, earlier.origin, hidden=True)
        self.highlight(agent)

    def swap(self, playback: Playback, origin: str, hidden: bool = False) -> None:
        """Keep the view where it still applies. A `hidden` run is shown once it has caught up."""
        self.call_off()
        old, new, scenario = self.view, RunView(playback), playback.scenario
        # A scenario may hide the odds, but only the viewer reveals them.
        hides = scenario.hide_odds and not old.scenario.hide_odds
        new.wants_odds, new.fullscreen = old.wants_odds and not hides, old.fullscreen
        new.ghost = self.revisions.ghost
        if scenario.chart == old.scenario.chart or hidden:
            new.tab = old.tab
        if scenario.speed == old.scenario.speed:
            playback.speed = old.playback.speed
        if scenario.steps == old.scenario.steps:
            new.zoom = old.zoom
        if scenario.agents == old.scenario.agents and scenario.human is None:
            new.agent = old.agent
        self.chart_view = self.view = new
        self.origin = (
            Path(scenario.data[0]).name if scenario.data and origin in presets() else origin
        )
        self.message = []
        if hidden:
            playback.history.experiment.prepare()  # mostly the kernels of the run before
            self._hidden_until = self._hidden_until or perf_counter() + _CATCH_UP_S
        self.run_layout.show(new)
        self._compile_soon()
        reread = any(getattr(scenario, name) != getattr(old.scenario, name) for name in _ON_DATA)
        if reread or bool(scenario.log) != bool(old.scenario.log):
            self._announce()
        self.changed()

    def highlight(self, agent: int | None) -> None:
        """In a game, the player's own row stays highlighted."""
        if agent is not None and self._mode_of_run is keymap.WATCHING:
            self.view.agent = min(agent, len(self.view.scenario.lineup) - 1)

    def main_parameter(self) -> Field:
        """The slider that j and k turn."""
        if field := self.settings.form.main_parameter(self.view.agent):
            return field
        label = self.playback.scenario.lineup[self.view.agent].label
        raise InputError(f"{label} has no parameter to tune. ↑ and ↓ highlight another agent.")

    def show_turn(self) -> None:
        if not self.settings.columns:
            self.flash(slider_line(self.main_parameter()))

    def show_as(self, speed: float, chart: str) -> None:
        self.playback.speed = speed
        self.show_tab(chart or self.view.tab)
