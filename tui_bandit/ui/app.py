"""The app: its themes, its screens' frame, and how it ends."""

import asyncio
import os
import signal
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from threading import Thread
from typing import TYPE_CHECKING, ClassVar, Literal

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter
from textual.geometry import Size
from textual.screen import Screen
from textual.theme import Theme

from tui_bandit.core.errors import InputError
from tui_bandit.display.palette import Palette
from tui_bandit.scenario.storage import DEFAULT
from tui_bandit.ui import keymap
from tui_bandit.ui.screens.charted import ChartedScreen
from tui_bandit.ui.screens.dialogs import MIN_SIZE, TooSmall
from tui_bandit.ui.screens.keyed import KeyedScreen
from tui_bandit.ui.screens.run import RunScreen
from tui_bandit.ui.state.display_options import AsciiFilter, DisplayOptions, theme_for
from tui_bandit.ui.state.playback import Playback
from tui_bandit.ui.terminal.wiring import congested, forget_screen

if TYPE_CHECKING:  # lessons are imported on use, so that the first frame need not wait
    from tui_bandit.tour.lesson import Lesson


class BanditApp(App[None]):
    TITLE = "tui-bandit"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, action, priority=True) for key, action in keymap.EVERYWHERE.items()
    ]

    def __init__(
        self,
        playback: Playback,
        origin: str = DEFAULT,
        options: DisplayOptions | None = None,
        tour: "Lesson | bool" = False,
    ) -> None:
        """`tour` is a lesson to open on, or true for the list of them."""
        self._lesson_screen: RunScreen | None = None
        self._drawn_ahead: Size | None = None
        self._agent_colours: tuple[int, ...] = ()
        self.options = options or DisplayOptions()
        self._first, self._tour = (playback, origin), tour
        # Textual takes an empty NO_COLOR as set; the convention says that it is not.
        if os.environ.get("NO_COLOR") == "":
            del os.environ["NO_COLOR"]
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        theme = self._register_theme()
        if theme.ansi:
            self.theme = theme.name
        else:  # without the watcher, which would have the style sheets parsed twice
            self.set_reactive(BanditApp.theme, theme.name)
            self.stylesheet.set_variables(self.get_css_variables())

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from tui_bandit.ui.terminal.driver import RemoteDriver

        return RemoteDriver

    def get_default_screen(self) -> Screen[None]:
        self.run_screen = RunScreen(*self._first)
        del self._first
        if not (self._tour or _too_small(self.size)):
            self.run_screen.draw_ahead()
            self._drawn_ahead = self.size
        return self.run_screen

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return theme_for(Palette()).variables

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *([_ASCII] if self.options.ascii else [])]

    def serve(self) -> int:
        """Run until the user quits, and return the exit status."""
        if os.environ.get("TERM") == "dumb":
            raise InputError(
                "the app needs a terminal that can move its cursor, and TERM is dumb. "
                "For results without a screen, use `tui-bandit run`."
            )
        # Keys and output have threads of their own, which would wait 5 ms for each turn.
        sys.setswitchinterval(0.001)
        # Mouse reports would flood a slow link, and stop users from selecting text.
        self.run(mouse=False)
        return self.return_code or 0

    def on_mount(self) -> None:
        if not self.is_headless and sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGINT):
                stop = partial(self.exit, return_code=128 + number)
                asyncio.get_running_loop().add_signal_handler(number, stop)
        self.app_resume_signal.subscribe(self, lambda _: self.action_redraw())
        if self._tour is True:
            self.action_tour()
        elif self._tour:
            self._take(self._tour)

    async def on_event(self, event: events.Event) -> None:
        screen = self.screen if isinstance(event, events.Key | events.Paste) else None
        if not isinstance(screen, KeyedScreen) or getattr(event, "key", "") in keymap.EVERYWHERE:
            await super().on_event(event)
            return
        await screen.ready()
        if isinstance(event, events.Key):
            await screen.take_key(event.key, event.character)
        elif isinstance(event, events.Paste):
            screen.take_paste(event.text.strip())

    def on_resize(self, event: events.Resize) -> None:
        small = _too_small(event.size)
        if small and not isinstance(self.screen, TooSmall):
            self.push_screen(TooSmall())
        elif not small and isinstance(self.screen, TooSmall):
            self.pop_screen()
        if event.size != self._drawn_ahead:
            self.action_redraw()

    def on_ready(self) -> None:
        # Until now, Textual's resize events only told of the size that the window opened at.
        self._drawn_ahead = None
        if not self.is_headless:
            from tui_bandit.engine.jit.requests import compile_at_low_priority

            compile_at_low_priority()
            # The second step's line needs plotext, whose import would hold up the keys.
            Thread(target=import_module, args=["plotext"], daemon=True).start()

    def action_redraw(self) -> None:
        forget_screen(self)
        self.screen.refresh()

    def congested(self, urgent: bool) -> bool:
        """Whether so much output is still on its way that a frame should be dropped."""
        return congested(self, urgent)

    def replay_command(self) -> str:
        from tui_bandit.scenario.command import replay_command

        run = self._lesson_screen or self.run_screen
        return replay_command(run.playback.scenario, run.origin, **run.as_shown)

    def action_tour(self, after: str = "", said: str = "") -> None:
        from tui_bandit.tour.lesson import load_lesson
        from tui_bandit.ui.screens.lesson import lesson_picker

        def accept(name: str) -> None:
            load = partial(load_lesson, name, self.run_screen.settings.form.draft.trusted)
            self.run_screen.move_on("lesson", load, self._take_next)

        if self._lesson_screen:
            self._lesson_screen.leave()
        self.push_screen(lesson_picker(accept, after, said))

    def _take_next(self, lesson: "Lesson") -> None:
        if self.screen is self.run_screen:
            self._take(lesson)
        else:  # it loaded at once, and the list of lessons has yet to close
            self.call_next(self._take, lesson)

    def _take(self, lesson: "Lesson") -> None:
        from tui_bandit.ui.screens.lesson import LessonScreen

        def ended(finished: bool, score: str) -> None:
            self._lesson_screen = None
            self.colour_agents(())
            if finished:
                self.action_tour(lesson.name, f"That is the end. {score}".strip())

        self._lesson_screen = LessonScreen(lesson, ended)
        self.push_screen(self._lesson_screen)

    def colour_agents(self, colours: tuple[int, ...]) -> None:
        """Have the first agents take these of the palette's colours, and others what is left."""
        self._agent_colours = colours
        self.palette: Palette = self.palette._replace(agents=colours)
        self.screen.refresh()

    def action_switch_theme(self) -> None:
        self.options = self.options._replace(dark=not self.options.dark)
        self.theme = self._register_theme().name

    def action_switch_motion(self) -> None:
        self.options = self.options._replace(motion=not self.options.motion)
        if isinstance(self.screen, ChartedScreen):
            self.screen.say(f"Animation is {'on' if self.options.motion else 'off'}.")

    def _register_theme(self) -> Theme:
        rich_colours = self.console.color_system in ("256", "truecolor")
        colours: Literal[0, 16, 256] = 0 if self.no_color else 256 if rich_colours else 16
        self.palette = Palette(self.options.dark, colours, agents=self._agent_colours)
        theme = theme_for(self.palette)
        self.register_theme(theme)
        return theme


def _too_small(size: Size) -> bool:
    return size.width < MIN_SIZE[0] or size.height < MIN_SIZE[1]


_ASCII = AsciiFilter()
