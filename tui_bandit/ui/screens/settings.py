"""The settings beside the machines, and what their keys do. Every change is applied at once."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from tui_bandit.core.errors import InputError
from tui_bandit.scenario import storage
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.scenario.specs import PARTS
from tui_bandit.ui.keymap import SETTINGS as IN_SETTINGS
from tui_bandit.ui.keymap import TYPING, Mode
from tui_bandit.ui.screens.dialogs import Picker, Question
from tui_bandit.ui.screens.scenario_files import data_picker, files, load_picker
from tui_bandit.ui.state.draft import Draft
from tui_bandit.ui.state.fields import Choice, Field, Kind, Place
from tui_bandit.ui.state.form import Form
from tui_bandit.ui.state.line_editor import LineEditor
from tui_bandit.ui.state.playback import Build
from tui_bandit.ui.state.revisions import playback_of
from tui_bandit.ui.state.setup import Setup
from tui_bandit.ui.widgets.painted import Painted
from tui_bandit.ui.widgets.settings_rows import settings_lines

if TYPE_CHECKING:
    from tui_bandit.ui.screens.revising import RevisingScreen

_BESIDE_FROM = 120  # columns
_RUN_LEAST = 58  # columns in which the run still has its charts
_NEWCOMERS = ("thompson", "ucb", "softmax", "epsilon-greedy", "gradient", "greedy", "random")
_OF_THE_VIEW = ("speed", "chart", "hide_odds")  # which need no new run
_NUMBERS = (Kind.SLIDER, Kind.COUNTER)
_STATES = {  # which the footer's hints go by
    Kind.AGENT: ("on an agent",),
    Kind.ADD: ("on add",),
    Kind.FOLD: ("on a fold",),
    Kind.PICKER: ("on a choice", "on a picker"),
    Kind.TEXT: ("on a value",),
    **dict.fromkeys(_NUMBERS, ("on a choice", "on a value")),
}


class SettingsPanel(Painted):
    def __init__(self, run: "RevisingScreen", pinned: bool) -> None:
        """A `pinned` panel stays in view without the focus, where there is room."""
        super().__init__(paper="panel")
        self._run, self._pinned, self._focused = run, pinned, False
        self.form = Form(self._as_running())
        self._drawn: object = None
        self._awaited: tuple[Setup[Any], Field] | None = None  # on show, but not yet running

    @property
    def mode(self) -> Mode | None:
        """None while the keys belong to the machines."""
        return None if not self._focused else TYPING if self.form.editor else IN_SETTINGS

    @property
    def columns(self) -> int:
        """How much of the screen's width it takes."""
        width = self.app.size.width
        beside = self._pinned and width >= _BESIDE_FROM and not self._run.view.fullscreen
        if not (beside or self._focused):
            return 0
        return 30 if width >= 150 else max(22, min(26, width - _RUN_LEAST))

    def states(self) -> set[str]:
        if not self._focused:
            return {"on the machines", "tuned" if self._run.revisions.ghost else ""}
        field = self.form.field
        return {*_STATES.get(field.kind, ()), "on a slider" if field.sweepable else ""}

    def invalidate(self) -> None:
        self._drawn = None

    def draw(self) -> None:
        secret = self._secrets
        size = self.columns, self.app.size.height - 1
        ruled = self._run.host.palette.colours != 256  # where its own background does not show
        if self.columns and self._drawn != (drawn := (size, secret, ruled, self.form.draft)):
            self._drawn = drawn
            self.fit(settings_lines(self.form, *size, self._focused, secret, ruled))

    @property
    def _secrets(self) -> tuple[str, ...]:
        """The settings that would give hidden odds away."""
        return () if self._run.view.odds else ("means", "change", "segment")

    def _as_running(self) -> Draft:
        draft = Draft.of(self._run.playback.scenario, self._run.origin)
        return replace(draft, settings={**draft.settings, **self._run.as_shown})

    def follow(self) -> None:
        """Show the run's settings, if keys other than the panel's have changed them."""
        draft, run = self.form.draft, self._run
        if self._awaited and self._awaited[0] is run.setup:
            return
        shown = {name: getattr(run.playback.scenario, name) for name in _OF_THE_VIEW}
        changed = any(draft.value(name) != value for name, value in (shown | run.as_shown).items())
        if draft.running is not run.playback.scenario or (
            (changed or self._awaited) and not draft.error
        ):
            self.form.show(self._as_running())
        self._awaited = None

    def starts_typing(self, character: str) -> bool:
        form, field = self.form, self.form.field
        if self.mode is not IN_SETTINGS or len(character) > 1 or not character.isprintable():
            return False
        if field.kind in _NUMBERS:
            return character in "0123456789."
        words = field.kind is Kind.TEXT and field.place.setting != "data"
        return words and character not in (" ?u" if form.faulty else " ?")

    def take_character(self, key: str, character: str | None) -> bool:
        """Type into the field in hand, if this key is meant for that. Returns whether it was."""
        form = self.form
        if character and self.starts_typing(character):
            form.editor = LineEditor()
        if not form.editor or key in ("enter", "escape", "up", "down", "tab", "shift+tab"):
            return False
        form.refusal = ""
        form.editor.press(key, character)
        return True

    def take_paste(self, text: str) -> None:
        if self._focused and self.form.field.kind in (*_NUMBERS, Kind.TEXT):
            self.form.editor = self.form.editor or LineEditor()
            self.form.editor.type(text)
            self.invalidate()

    def action_focus(self) -> None:
        self._focused = True

    def action_leave(self) -> None:
        self._focused = False
        if error := self.form.draft.error:
            self.form.show(self._as_running())
            reason = error.in_form(with_setting=True)
            self._run.say(f"The last change was left out. {reason}", "error")

    def action_show_or_hide(self) -> None:
        if self.columns:
            self._pinned = False
            self.action_leave()
        else:
            self._pinned, self._focused = True, self.app.size.width < _BESIDE_FROM

    def action_move(self, by: int) -> None:
        if self.form.editor:
            self.action_accept()
        if not self.form.editor:
            self.form.move(by)
            self._run.highlight(self.form.field.agent)

    def action_turn(self, direction: int) -> None:
        field = self.form.field
        if field.kind is Kind.FOLD:
            self.form.fold(field.place.setting, direction > 0)
        elif field.kind in (Kind.ADD, Kind.TEXT) and direction > 0:
            self.action_enter()
        elif field.kind is Kind.AGENT and direction < 0:
            self.action_clear()
        elif (choice := field.turned(direction)) != field.chosen:
            self.write(field, choice.text)

    def action_enter(self) -> None:
        form, field = self.form, self.form.field
        if field.kind is Kind.FOLD:
            form.fold(field.place.setting, field.place.setting not in form.unfolded)
        elif field.kind is Kind.ADD:
            playing = {agent.spec.name for agent in form.draft.running.lineup}
            self.write(field, next((name for name in _NEWCOMERS if name not in playing), "ucb"))
            self._run.highlight(field.place.item)
        elif field.place.setting == "preset":
            self.action_load()
        elif field.kind is Kind.PICKER or field.place.setting == "data":
            self.app.push_screen(self._picker(field))
        elif field.kind is not Kind.AGENT:
            hidden = field.place.setting in self._secrets
            form.editor = LineEditor("" if hidden else field.chosen.text)

    def _picker(self, field: Field) -> Picker:
        name, preview = field.place.setting, None

        def choices(typed: str) -> list[Choice]:
            if name == "data":
                return files(typed, "data")
            paths = files(typed, "your own code") if name in PARTS else []
            listed = {choice.text for choice in field.choices}
            return [*field.choices, *(path for path in paths if path.text not in listed)]

        if name.endswith("_column"):
            from tui_bandit.ui.state import data_choices

            table = data_choices.table_of(self.form.draft)
            preview = partial(data_choices.preview, table) if table else None
        title = f"Agent {field.place.item + 1}'s policy" if name == "agents" else field.help
        title = title or SETTINGS[name].help.capitalize()
        accept = partial(self.write, field)
        return Picker(title.rstrip("."), accept, choices, field.chosen.text, preview)

    def action_accept(self) -> None:
        form, field = self.form, self.form.field
        text = form.editor.text.strip() if form.editor else field.chosen.text
        try:
            if text != field.chosen.text:
                self.write(field, text)
        except InputError as error:
            form.refusal = error.in_form()
        else:
            form.stop_typing()

    def action_cancel(self) -> None:
        self.form.stop_typing()

    def action_clear(self) -> None:
        field = self.form.field
        if field.agent is not None and not field.place.parameter and field.kind is not Kind.FOLD:
            if len(self.form.draft.words("agents")) == 1:
                raise InputError("One agent must stay.")
            removal = field._replace(kind=Kind.AGENT)
            self._apply(self.form.draft.with_text("agents", field.agent, ""), removal)
            self.form.go_to(Place("agents", field.agent))
        elif field.place.setting in SETTINGS and field.kind is not Kind.ADD:
            self.write(field, "")

    def action_tune(self, direction: int) -> None:
        field = self._run.main_parameter()
        if (choice := field.turned(direction)) == field.chosen:
            end = "high" if direction > 0 else "low"
            self._run.say(f"{field.label} goes no {end}er than {choice.shown} on its slider.")
            return
        self.write(field, choice.text)
        if not self._run.message:
            self._run.show_turn()

    def field_to_sweep(self) -> Field:
        return self.form.field if self._focused else self._run.main_parameter()

    def require_applied(self) -> None:
        if self.form.draft.error:
            raise InputError("Put the setting marked × right first, or take it back with u.")

    def action_undo(self) -> None:
        if self._run.setup:
            self._run.take_back()
        elif self.form.draft.error:
            self.form.show(self._as_running())
        else:
            self._run.undo()

    def action_load(self) -> None:
        self.app.push_screen(load_picker(self._run.origin, self.action_open))

    def action_open(self, name: str) -> Question | None:
        if not name:
            raise InputError("name a file or a preset")
        settings = storage.stored_settings(name, self.form.draft.trusted)
        return self._open(Draft(self._run.playback.scenario, name, settings))

    def _open(self, draft: Draft) -> Question | None:
        return self._run.set_up(partial(playback_of, draft), partial(self._start, draft))

    def _start(self, draft: Draft, built: Build) -> Question | None:
        try:
            self._run.start(built(), draft.origin)
        except InputError as error:
            if question := data_picker(replace(draft, error=error), self._open):
                return question
            if not draft.settings.get("data") or error.setting == "scenario":
                raise
            # The options that can put a data file right are in the settings.
            self.form.show(replace(draft, error=error))
            self.form.go_to(self.form.faulty.place if self.form.faulty else Place("Data"))
            self._focused = True
            self._run.say(error.in_form(), "error")
        return None

    def write(self, field: Field, text: str) -> Question | None:
        """Set a field. Text that it cannot take is an InputError, and changes nothing."""
        draft, (name, index, key) = self.form.draft, field.place
        if name == "preset":
            return self.action_open(text) if text in storage.presets() else None
        if key:
            draft = draft.with_parameter(name, index, key, text)
        else:
            draft = draft.with_text(name, index, text)
        if name in _OF_THE_VIEW and not self.form.draft.error:
            self._run.view.wants_odds = not draft.value("hide_odds")
            self._run.show_as(draft.value("speed"), draft.value(name) if name == "chart" else "")
            return None
        return self._apply(draft, field)

    def _apply(self, draft: Draft, field: Field) -> Question | None:
        running: dict[str, Any] = {"seed": draft.running.seed} if field.place.parameter else {}
        build = partial(playback_of, replace(draft, settings={**draft.settings, **running}))
        # The ghost is named for the value that is running, which a change before this one replaced.
        earlier = self._awaited[1] if self._awaited else field
        since = earlier if earlier.place == field.place or field.place.parameter else field
        question = self._run.set_up(build, partial(self._revise, draft, field, since))
        if self._run.setup:
            self._awaited = self._run.setup, since
            self.form.show(replace(draft, error=None))
        return question

    def _revise(self, draft: Draft, field: Field, since: Field, built: Build) -> Question | None:
        """Run the draft, or else keep it, with the error at its field, until it can be run."""
        try:
            playback = built()
        except InputError as error:
            self.form.show(replace(draft, error=error), field.place)
            question = data_picker(self.form.draft, lambda answer: self._apply(answer, field))
            if not (question or self._focused):
                self.action_leave()
            self._run.changed()
            return question
        self._run.revise(playback, draft.origin, since)
        return None
