"""The list in which a command is found by its name."""

from collections.abc import Awaitable, Callable, Sequence

from tui_bandit.core.errors import InputError
from tui_bandit.ui.keymap import Command
from tui_bandit.ui.screens.dialogs import Picker
from tui_bandit.ui.state.fields import Choice


class Commands(Picker):
    """Textual's own palette loses keys that arrive together, and two enters close two screens."""

    HINTS = (("↑↓", "choose"), ("enter", "do it"), ("escape", "cancel"))

    def __init__(
        self, commands: Sequence[Command], perform: Callable[[str], Awaitable[None]]
    ) -> None:
        choices = [Choice(name, name, line) for name, line, _ in commands]
        super().__init__("Which command?", self._pick, lambda _: choices)
        self._actions = {name: action for name, _, action in commands}
        self._perform, self._picked = perform, ""

    def _pick(self, name: str) -> None:
        if name not in self._actions:
            raise InputError("no command has those words")
        self._picked = self._actions[name]

    async def take_key(self, key: str, character: str | None) -> None:
        await super().take_key(key, character)
        if self._picked:
            await self._perform(self._picked)
