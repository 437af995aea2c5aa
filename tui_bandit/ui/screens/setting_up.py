"""Replacing a screen's run without ever holding up its keys."""

from collections.abc import Callable
from concurrent.futures import wait

from textual.message import Message

from tui_bandit.core.errors import InputError
from tui_bandit.display.lines import Line
from tui_bandit.ui.screens.charted import ChartedScreen
from tui_bandit.ui.screens.dialogs import Question
from tui_bandit.ui.state.setup import Build, Setup

# Takes what gives the new run or raises its error, and may have a question to ask.
Finish = Callable[[Build], Question | None]
_AT_ONCE_S = 0.025
_NOTICE: Line = [("Setting up the new run…", "gold"), (" escape calls it off.", "dim")]
_OF_THE_NEW_RUN = ("compare", "sweep", "save")


class SettingUpScreen(ChartedScreen[None]):
    """The old run plays on until the new one is ready."""

    class Ready(Message, bubble=False):
        def __init__(self, setup: Setup, finish: Finish) -> None:
            super().__init__()
            self.setup, self.finish = setup, finish

    def __init__(self) -> None:
        super().__init__()
        self.setup: Setup | None = None
        self._put_off = ""  # an action that waits for the new run

    @property
    def notice(self) -> Line:
        return _NOTICE if self.setup else []

    def set_up(self, build: Build, finish: Finish) -> Question | None:
        """Call `finish` now if `build` is quick; else later, unless another has taken its place."""
        self.call_off()
        setup = Setup(build)
        if wait([setup.outcome], _AT_ONCE_S).done:
            return finish(setup.outcome.result)
        self.setup = setup
        setup.outcome.add_done_callback(lambda _: self.post_message(self.Ready(setup, finish)))
        return None

    async def on_setting_up_screen_ready(self, ready: Ready) -> None:
        if ready.setup is not self.setup:
            return
        action, self.setup, self._put_off = self._put_off, None, ""
        try:
            if question := ready.finish(ready.setup.outcome.result):
                self.app.push_screen(question)
            elif action and self.is_active and not ready.setup.outcome.exception():
                await self.perform(action)
        except InputError as error:
            self.say(error.in_form(with_setting=True), "error")
        self.changed()

    def call_off(self) -> None:
        if self.setup:
            self.setup.call_off()
        self.setup, self._put_off = None, ""

    async def run_named(self, action: str) -> None:
        if self.setup and action in _OF_THE_NEW_RUN:
            self._put_off = action
        else:
            await super().run_named(action)

    def take_back(self) -> None:
        self.call_off()
        self.say("The change was called off.")

    def on_unmount(self) -> None:
        self.call_off()
