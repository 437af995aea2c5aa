"""The page that lists a screen's keys, and says how to read it."""

from collections.abc import Iterator, Sequence

from textual.app import ComposeResult

from tui_bandit.display.lines import Line, indented, padded, side_by_side, spread, wrapped
from tui_bandit.ui.keymap import Action, Keymap
from tui_bandit.ui.screens.keyed import KeyedScreen
from tui_bandit.ui.widgets.bars import key_line
from tui_bandit.ui.widgets.painted import Painted

_SCROLLS = {"down": 1, "up": -1, "pagedown": 12, "space": 12, "pageup": -12}


def help_rows(actions: Sequence[Action]) -> Iterator[Line]:
    rows = (row for row in actions if row.help)
    for row in rows:
        keys = f"{row.shown} {next(rows).shown}" if row.both else row.shown
        yield [(f"{keys:10}", "gold2 bold"), (row.both or row.help, "text")]


class Help(KeyedScreen[None]):
    def __init__(self, preface: Sequence[Line], groups: Keymap, legend: Sequence[Line]) -> None:
        super().__init__()
        self._preface, self._groups, self._legend = preface, groups, legend
        self._page, self._top = Painted("page"), 0

    def compose(self) -> ComposeResult:
        yield self._page

    def on_resize(self) -> None:
        self._scroll_by(0)

    async def take_key(self, key: str, character: str | None) -> None:
        if key in ("escape", "question_mark", "f1", "enter"):
            self.dismiss()
        elif key == "q":
            self.app.exit()
        elif key in _SCROLLS:
            self._scroll_by(_SCROLLS[key])

    def _scroll_by(self, by: int) -> None:
        width, room = self.app.size.width, self.app.size.height - 3
        text = self._text(width - 2)
        self._top = max(0, min(self._top + by, len(text) - room))
        rows = indented(padded(text[self._top :], room))
        more: Line = [("more below ↓ ", "gold")] if self._top + room < len(text) else []
        hints = [("↑↓", "scroll")] if len(text) > room else []
        hints += [("escape", "back"), ("q", "quit")]
        title = spread([(" Help", "gold bold")], more, width)
        self._page.paint([title, *rows, key_line(hints, width)])

    def _text(self, width: int) -> list[Line]:
        columns: list[list[Line]] = [[] for _ in range(max(1, min(4, (width + 2) // 40)))]
        for title, actions in self._groups.items():
            min(columns, key=len).extend([[(title, "text bold")], *help_rows(actions), []])
        preface, legend = (
            [row for line in lines for row in wrapped(line, min(width, 100))]
            for lines in ([*self._preface, []] if self._preface else [], self._legend)
        )
        keys = side_by_side(columns, min(44, (width + 2) // len(columns) - 2))
        return [*preface, *keys, *legend]
