"""Setting up a run, a comparison or a lesson without ever holding up the screen."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import Any

from textual import events

from tui_bandit.core.errors import InputError
from tui_bandit.display.lines import Line
from tui_bandit.ui.screens.charted import ChartedScreen
from tui_bandit.ui.screens.dialogs import Question
from tui_bandit.ui.state.setup import Built, Setup

# Takes what gives the result or raises its error, and may have a question to ask.
Finish = Callable[[Callable[[], Built]], Question | None]

_AT_ONCE_S = 0.025
_OF_THE_NEW_RUN = ("compare", "sweep", "save")


class SettingUpScreen(ChartedScreen[None]):
    """The run plays on until what comes next is ready."""

    def __init__(self) -> None:
        super().__init__()
        self.setup: Setup[Any] | None = None
        self._subject = ""
        self._put_off = ""  # an action that waits for the new run
        self._typed_ahead: list[events.Key] | None = None  # keys that wait for the next screen

    @property
    def notice(self) -> Line:
        words = [(f"Setting up the {self._subject}…", "gold"), (" escape calls it off.", "dim")]
        return words if self.setup else []

    def set_up(
        self, build: Callable[[], Built], finish: Finish[Built], subject: str = "new run"
    ) -> Question | None:
        """Call `finish` now if `build` is quick; else later, unless another has taken its place."""
        self.call_off()
        setup = Setup(build)
        if wait([setup.outcome], _AT_ONCE_S).done:
            return finish(setup.outcome.result)
        self.setup, self._subject, app = setup, subject, self.app
        # In the app's queue, so that it takes its turn with the keys.
        setup.outcome.add_done_callback(lambda _: app.call_later(self._finish, setup, finish))
        self.changed()
        return None

    def move_on(
        self, subject: str, build: Callable[[], Built], show: Callable[[Built], object]
    ) -> None:
        """Set up another screen or page. Keys pressed meanwhile are meant for that one."""

        def finish(built: Callable[[], Built]) -> None:
            show(built())

        self.set_up(build, finish, subject)
        self._typed_ahead = [] if self.setup else None

    def keeps_for_later(self, key: str, character: str | None) -> bool:
        if self._typed_ahead is None or key in ("escape", "q"):
            return False
        self._typed_ahead.append(events.Key(key, character))
        return True

    async def _finish(self, setup: Setup[Built], finish: Finish[Built]) -> None:
        if setup is not self.setup:
            return
        action, keys, self.setup = self._put_off, self._typed_ahead, None
        self.call_off()
        try:
            if question := finish(setup.outcome.result):
                self.app.push_screen(question)
            elif action and self.is_active and not setup.outcome.exception():
                await self.perform(action)
        except InputError as error:
            self.say(error.in_form(with_setting=True), "error")
            return
        self.changed()
        for key in keys or ():
            await self.app.on_event(key)

    def call_off(self) -> None:
        if self.setup:
            self.setup.call_off()
        self.setup, self._put_off, self._typed_ahead = None, "", None

    async def run_named(self, action: str) -> None:
        if self.setup and action in _OF_THE_NEW_RUN:
            self._put_off = action
        else:
            await super().run_named(action)

    def take_back(self) -> None:
        self.call_off()
        self.say(f"The {self._subject} was called off.")

    def on_unmount(self) -> None:
        self.call_off()
