"""What the screens with charts share: tabs, zoom, full screen, help and messages."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, TypeVar, cast

from tui_bandit.core.errors import InputError
from tui_bandit.display.lines import Line
from tui_bandit.ui import keymap
from tui_bandit.ui.screens.dialogs import Question
from tui_bandit.ui.screens.keyed import KeyedScreen
from tui_bandit.ui.state.chart_view import ChartView
from tui_bandit.ui.widgets.painted import Host

Result = TypeVar("Result")


class ChartedScreen(KeyedScreen[Result]):
    ACTIONS: ClassVar[keymap.Keymap]
    chart_view: ChartView
    message: Line

    @property
    def host(self) -> Host:
        return cast(Host, self.app)

    def changed(self) -> None:
        """Redraw everything, as soon as the link allows."""
        raise NotImplementedError

    def say(self, text: str, style: str = "gold") -> None:
        self.message = [(text, style)]
        self.changed()

    def on_resize(self) -> None:
        self.changed()

    def on_screen_resume(self) -> None:
        self.changed()

    @property
    def mode(self) -> keymap.Mode:
        return keymap.WATCHING

    def states(self) -> set[str]:
        """Those of the states that the keymap's hints name which the screen is in."""
        narrowed = "narrowed" if self.chart_view.fullscreen or self.chart_view.zoom else ""
        full = "" if self.chart_view.fullscreen else "not full"
        return {narrowed, full, "on top" if self in self.app.screen_stack[1:] else "at the bottom"}

    @property
    def tuned(self) -> str:
        """The name of the parameter that j and k turn, if there is one."""
        return ""

    def hints(self) -> list[tuple[str, str]]:
        return keymap.hints(self.ACTIONS, self.mode, self.states(), self.tuned)

    def offered(self) -> keymap.Keymap:
        return keymap.offered(self.ACTIONS, self.mode, self.states())

    async def take_key(self, key: str, character: str | None) -> None:
        self.clear_message()
        if action := keymap.action_for(self.ACTIONS, self.mode, key):
            await self.perform(action)

    async def perform(self, action: str) -> None:
        """Carry out one of the keymap's actions, or say why that cannot be done."""
        try:
            await self.run_named(action)
        except InputError as error:
            self.say(error.in_form(), "error")
        if self in self.app.screen_stack:
            self.changed()

    async def run_named(self, action: str) -> None:
        await self.app.run_action(action, self)

    def clear_message(self) -> None:
        if self.message:
            self.message = []
            self.changed()

    def action_next_tab(self, direction: int) -> None:
        tabs = self.chart_view.tabs
        self.show_tab(tabs[(tabs.index(self.chart_view.tab) + direction) % len(tabs)])

    def action_digit(self, digit: int) -> None:
        for name, key in self.chart_view.keys.items():
            if key == digit:
                self.show_tab(name)

    def show_tab(self, name: str) -> None:
        self.chart_view.tab, self.chart_view.scroll = name, 0
        self.changed()

    def action_zoom(self) -> None:
        words = "Zoom to which steps? Such as 32 or 100-200; nothing shows the whole run."
        self.app.push_screen(Question(words, self.chart_view.zoom_to))

    def action_pan(self, direction: int) -> None:
        first, last = self.chart_view.window
        by = min(
            max(direction * max(1, (last - first + 1) // 2), 1 - first),
            self.chart_view.steps - last,
        )
        if self.chart_view.zoom:
            self.chart_view.zoom = (first + by, last + by)
            self.changed()

    def action_fullscreen(self) -> None:
        self.chart_view.fullscreen = not self.chart_view.fullscreen
        self.changed()

    def action_back(self) -> None:
        if self.chart_view.fullscreen:
            self.chart_view.fullscreen = False
        elif self.chart_view.zoom:
            self.chart_view.zoom = None
        else:
            self.leave()
        self.changed()

    def leave(self) -> None:
        """Go back from the plain view, if there is anywhere to go."""

    def preface(self) -> list[Line]:
        """What the help page opens with."""
        return []

    def legend(self) -> Iterable[Line]:
        raise NotImplementedError

    def action_help(self) -> None:
        from tui_bandit.ui.screens.help import Help

        self.app.push_screen(Help(self.preface(), self.offered(), list(self.legend())))

    def commands(self) -> Iterator[keymap.Command]:
        for row in keymap.applying(self.offered(), self.mode):
            if row.help and row.shown not in ("ctrl+p", "escape", "1-9"):
                yield row.help, row.shown, row.action
        for tab in self.chart_view.tabs:
            yield f"Show: {self.chart_view.title(tab).lower()}", "", f"show_tab({tab!r})"

    def action_commands(self) -> None:
        from tui_bandit.ui.screens.commands import Commands

        self.app.push_screen(Commands(list(self.commands()), self.perform))

    def action_show_tab(self, name: str) -> None:
        self.show_tab(name)
