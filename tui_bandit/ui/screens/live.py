"""A run on screen: playing it and painting it."""

import asyncio
from contextlib import nullcontext, suppress
from time import perf_counter

from textual.app import ComposeResult
from textual.geometry import Size

from tui_bandit.core.errors import PolicyError
from tui_bandit.core.text import printable
from tui_bandit.display.lines import Line
from tui_bandit.ui import keymap
from tui_bandit.ui.screens.dialogs import Picker
from tui_bandit.ui.screens.setting_up import SettingUpScreen
from tui_bandit.ui.screens.settings import SettingsPanel
from tui_bandit.ui.state.playback import Playback, users_code
from tui_bandit.ui.state.revisions import Revisions
from tui_bandit.ui.state.run_view import RunView
from tui_bandit.ui.terminal.wiring import draw_directly
from tui_bandit.ui.widgets.bars import key_line, note_lines
from tui_bandit.ui.widgets.painted import Painted
from tui_bandit.ui.widgets.run_layout import RunLayout

_FLASH_S = 2.5
_FRAME_S = 1 / 28
_SETTLING_S = 0.7  # before compiling starts, so that the first frames have the processor


class LiveScreen(SettingUpScreen):
    settings: SettingsPanel

    def __init__(self, playback: Playback, origin: str) -> None:
        super().__init__()
        self.origin = origin
        self.message = []
        self.chart_view = self.view = RunView(playback)
        self.revisions = Revisions()
        self.run_layout, self._footer = RunLayout(self.view), Painted("footer")
        self._changed = asyncio.Event()
        self._hidden_until = 0.0
        self._footer_shows: object = None

    @property
    def playback(self) -> Playback:
        return self.view.playback

    @property
    def mode(self) -> keymap.Mode:
        return self.settings.mode or self._mode_of_run

    @property
    def _mode_of_run(self) -> keymap.Mode:
        return keymap.GAME if self.playback.in_game else keymap.WATCHING

    def states(self) -> set[str]:
        at_rest = "finished" if self.playback.finished else "paused"
        pace = "playing" if self.playback.busy else at_rest
        changed = "changed" if self.revisions or self.settings.form.faulty else ""
        return super().states() | self.settings.states() | {pace, changed}

    def compose(self) -> ComposeResult:
        self._arrange()
        yield from (self.settings, self.run_layout, self._footer)

    def on_mount(self) -> None:
        self.run_worker(self._keep_up())
        self._compile_soon()

    def _compile_soon(self) -> None:
        self.set_timer(_SETTLING_S, lambda: self.playback.history.experiment.prepare())

    def changed(self) -> None:
        self.settings.follow()
        self._arrange()
        self._changed.set()

    def _arrange(self) -> None:
        width = self.settings.styles.width
        if width is None or width.cells != self.settings.columns:
            self.settings.styles.width = self.settings.columns
            self.call_after_refresh(self._changed.set)

    async def take_key(self, key: str, character: str | None) -> None:
        if self.keeps_for_later(key, character):
            return
        if self.settings.take_character(key, character):
            self.clear_message()
        elif key == "escape" and self.setup and not self.settings.form.editor:
            self.take_back()
        else:
            await super().take_key(key, character)
        self.settings.invalidate()
        self.changed()

    def take_paste(self, text: str) -> None:
        self.settings.take_paste(text)
        self.changed()

    async def run_named(self, action: str) -> None:
        if action.startswith("settings."):
            await self.app.run_action(action.removeprefix("settings."), self.settings)
        else:
            await super().run_named(action)

    @property
    def name_shown(self) -> str:
        return self.playback.scenario.title or self.origin

    @property
    def words(self) -> Line:
        """What to show in place of the run's commentary, if anything."""
        return self.message

    def caption(self, width: int) -> list[Line]:
        notes = "" if self.view.fullscreen else self.playback.scenario.notes
        return note_lines(notes, width, self.app.size.height)

    def preface(self) -> list[Line]:
        return [[(printable(line), "text")] for line in self.playback.scenario.notes.splitlines()]

    def flash(self, message: Line, seconds: float = _FLASH_S) -> None:
        """Show a message for a while, and then the run's commentary again."""
        self.message = message
        self.set_timer(seconds, lambda: self._expire(message))
        self.changed()

    def _expire(self, message: Line) -> None:
        # A paused screen sends nothing, and its reader may take their time.
        if self.message is message and self.playback.busy:
            self.clear_message()

    @property
    def _in_view(self) -> bool:
        """The run plays on under a list of choices, and waits under any other screen."""
        return self.app.screen_stack[-1] is self or (
            isinstance(self.app.screen, Picker) and self.app.screen_stack[-2] is self
        )

    @property
    def settled(self) -> bool:
        """Whether another frame would look the same."""
        return self.run_layout.settled and not self.revisions.ghost_behind(self.playback.goal)

    async def _keep_up(self) -> None:
        """Advance and paint, a frame at a time, then sleep until something changes."""
        unpainted = urgent = True
        due = perf_counter()
        while True:
            if not self._in_view:
                self.run_layout.paint_status(self.name_shown)
                self._paint_footer()
            if not self._in_view or (self.settled and not unpainted):
                await self._changed.wait()
            urgent |= self._changed.is_set()
            self._changed.clear()
            if not self._in_view:
                continue
            # A change that comes in meanwhile swaps `self.playback`, and the loop goes round again.
            playback = self.playback
            await playback.advance(_FRAME_S * 0.7)
            await self.revisions.advance_ghost(playback.step, _FRAME_S * 0.4)
            self.stepped()
            catching_up = self.playback.step != self.playback.goal or playback is not self.playback
            if catching_up and perf_counter() < self._hidden_until:
                self.settings.draw()
                unpainted = True
                await asyncio.sleep(0)
                continue
            # On a slow link frames are dropped, never steps.
            unpainted = self.host.congested(urgent) or not self._paint()
            urgent &= unpainted
            due = max(due + _FRAME_S, perf_counter() + 0.004)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), min(_FRAME_S, due - perf_counter()))
            due = min(due, perf_counter())

    def stepped(self) -> None:
        """Called between moving the run on and painting it."""

    def _paint(self) -> bool:
        """Returns False if it must wait for Textual to lay the widgets out."""
        width, height = self.app.size
        room = width - self.settings.columns
        self.run_layout.expected_size = size = Size(room, height - 1)
        if self.run_layout.size.area and self.run_layout.size != size:
            return False
        self._hidden_until = 0.0
        self.settings.draw()
        self._paint_footer()
        own = self.playback.scenario.runs_users_code
        try:
            with users_code() if own else nullcontext():
                caption, motion = self.caption(room), self.host.options.motion
                self.run_layout.paint_run(
                    self.name_shown, self.notice or self.words, caption, motion
                )
        except PolicyError as error:
            self.playback.fail(error, self.playback.step)
            self.view.tab, self.view.fullscreen = "log", True
            self.changed()
        return True

    def draw_ahead(self) -> None:
        """Send the first frame now. Styling and laying out the widgets would hold it up."""
        self._paint()
        above, footer = self.app.size.region.split_horizontal(-1)
        settings, run = above.split_vertical(self.settings.columns)
        parts = (self.run_layout, run), (self.settings, settings), (self._footer, footer)
        pieces = [piece for widget, region in parts for piece in widget.pieces(region)]
        draw_directly(self.app, sorted(pieces))

    def _paint_footer(self) -> None:
        """A dialog lists its own keys."""
        hints = self.hints() if self.app.screen_stack[-1:] in ([], [self]) else []
        if (shown := (hints, self.app.size.width)) != self._footer_shows:
            self._footer_shows = shown
            self._footer.fit([key_line(*shown)])
