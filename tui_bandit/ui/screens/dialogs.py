"""Screens over the main one: a question, a list to pick from, and a window that is too small."""

import os
from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import ModalScreen

from tui_bandit.core.errors import InputError
from tui_bandit.display.lines import (
    Line,
    centred,
    clipped,
    fitted,
    padded,
    paragraph,
    plain,
    shortened,
    spread,
)
from tui_bandit.ui.screens.keyed import KeyedScreen
from tui_bandit.ui.state.fields import Choice
from tui_bandit.ui.state.line_editor import LineEditor
from tui_bandit.ui.widgets.bars import key_line
from tui_bandit.ui.widgets.painted import Painted

Hints = Sequence[tuple[str, str]]

MIN_SIZE = (60, 18)
_ERROR_ROWS, _DETAIL_ROWS = 8, 2
_MOVES = {"down": 1, "up": -1, "pagedown": 8, "pageup": -8}


class Question(KeyedScreen[None]):
    """Asks for a line of text, and stays open with the error until `accept` takes it.

    `accept` may return another question, which comes next.
    """

    WIDTH = 52
    HINTS: Hints = (("enter", "accept"), ("escape", "cancel"))

    def __init__(
        self,
        question: str,
        accept: Callable[[str], "Question | None"],
        value: str = "",
        complete: Callable[[str], list[str]] | None = None,
    ) -> None:
        super().__init__()
        self._question, self._accept, self._error = question, accept, ""
        self._editor, self._box = LineEditor(value, complete), Painted(paper="panel")

    def compose(self) -> ComposeResult:
        yield self._box

    def on_mount(self) -> None:
        self._paint()

    def on_resize(self) -> None:
        self._paint()

    async def take_key(self, key: str, character: str | None) -> None:
        self._error = ""
        if key == "escape":
            self.dismiss()
        elif key == "enter":
            self._submit(self._editor.text.strip())
        else:
            self._editor.press(key, character)
        self._paint()

    def take_paste(self, text: str) -> None:
        self._editor.type(text)
        self._paint()

    def _submit(self, text: str) -> None:
        try:
            follow_up = self._accept(text)
        except InputError as error:
            self._error = error.in_form(with_setting=True)
            return
        self.dismiss()
        if follow_up:
            self.app.push_screen(follow_up)

    def _paint(self) -> None:
        width = min(self.WIDTH, self.app.size.width - 4)
        top = [*paragraph(self._question, width, "gold bold"), self._input(width)]
        error = clipped(paragraph(self._error, width, "error"), _ERROR_ROWS, width)
        foot = error if self._error else [key_line(self.HINTS, width)]
        body = self._body(width, self.app.size.height - 4 - len(top) - len(foot))
        self._box.styles.width = width + 4
        self._box.fit(_boxed([*top, *body, *foot], width))

    def _input(self, width: int) -> Line:
        return [("► ", "gold"), *self._editor.line(width - 2)]

    def _body(self, width: int, height: int) -> list[Line]:
        return [[]]


class Picker(Question):
    """A list with a line on each choice. Typing narrows it, or gives an answer that it lacks."""

    WIDTH = 96
    HINTS: Hints = (("↑↓", "choose"), ("→", "complete"), ("enter", "accept"), ("escape", "cancel"))

    def __init__(
        self,
        question: str,
        accept: Callable[[str], Question | None],
        choices: Callable[[str], Sequence[Choice]],
        current: str = "",
        preview: Callable[[str, int], list[Line]] | None = None,
    ) -> None:
        """`choices` gives the list for what has been typed; `preview`, more on one of them."""
        super().__init__(question, accept)
        self._choices, self._preview = choices, preview
        self._listed = list(choices(""))
        self._rows = len(self._listed)
        self._at = next((n for n, choice in enumerate(self._listed) if choice.text == current), 0)

    async def take_key(self, key: str, character: str | None) -> None:
        typed = self._editor.text
        chosen = self._listed[self._at].text if self._listed else typed.strip()
        if key in _MOVES and self._listed:
            self._at = (self._at + _MOVES[key]) % len(self._listed)
        elif (key in ("right", "tab") and chosen != typed) or (
            key == "enter" and chosen.endswith(os.sep)
        ):
            self._editor = LineEditor()
            self._editor.type(chosen)
        elif key == "enter":
            self._submit(chosen)
        else:
            await super().take_key(key, character)
        if self._editor.text != typed:
            self._narrow()
        self._paint()

    def take_paste(self, text: str) -> None:
        self._editor.type(text)
        self._narrow()
        self._paint()

    def _narrow(self) -> None:
        typed = self._editor.text.strip()
        start = typed.casefold()
        found = [c for c in self._choices(typed) if start in f"{c.text} {c.shown}".casefold()]
        found.sort(key=lambda c: (c.text != typed, not c.text.casefold().startswith(start)))
        self._listed, self._at = found, 0

    def _input(self, width: int) -> Line:
        prompt: Line = [] if self._editor.text else [("type to narrow the list", "faint")]
        place = f"{self._at + 1}/{len(self._listed)}" if self._listed else ""
        return spread([*super()._input(width - 8), *prompt], [(place, "dim")], width)

    def _body(self, width: int, height: int) -> list[Line]:
        listed = self._listed
        chosen = listed[self._at] if listed else Choice("", "", "enter takes what you have typed.")
        if self._preview:
            detail = self._preview(chosen.text, width)
        else:
            detail = padded(paragraph(chosen.line, width, "text"), _DETAIL_ROWS)
        room = max(1, min(max(3, self._rows), height - len(detail) - 2))
        first = self._at // room * room
        names = min(width // 2, max((cell_len(choice.shown) for choice in listed), default=0))
        rows: list[Line] = []
        for choice in listed[first : first + room]:
            lit = choice is chosen
            name = fitted([(shortened(choice.shown, names), "text bold" if lit else "text")], names)
            row = [("► " if lit else "  ", "gold"), *name, (f"  {choice.line}", "dim")]
            paper = " on raised" if lit else ""
            rows.append([(text, style + paper) for text, style in fitted(row, width)])
        rule: Line = [("─" * width, "faint")]
        return [rule, *padded(rows, room), rule, *detail]


def _boxed(lines: Sequence[Line], width: int) -> list[Line]:
    edge = "─" * (width + 2)
    inside = [[("│ ", "gold2"), *fitted(line, width), (" │", "gold2")] for line in lines]
    return [[(f"╭{edge}╮", "gold2")], *inside, [(f"╰{edge}╯", "gold2")]]


def confirm_overwrite(path: str, write: Callable[[bool], None]) -> Question | None:
    """Call `write` now if `path` is free. Otherwise return the question to ask first."""

    def answered(answer: str) -> None:
        if answer.lower() in ("y", "yes"):
            write(True)
        elif answer.lower() not in ("", "n", "no"):
            raise InputError("answer y or n")

    if not os.path.lexists(os.path.expanduser(path)):  # noqa: PTH111
        write(False)
        return None
    return Question(f"{path} exists. Overwrite it? (y/N)", answered)


class TooSmall(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("q", "app.quit")]

    def compose(self) -> ComposeResult:
        yield Painted()

    def on_resize(self) -> None:
        (width, height), (least_width, least_height) = self.size, MIN_SIZE
        words = f"Too small: needs {least_width}x{least_height}, has {width}x{height}."
        rows = [[(centred(plain(row), width), "gold")] for row in paragraph(words, width)]
        self.query_one(Painted).paint([[]] * ((height - len(rows)) // 2) + rows)
