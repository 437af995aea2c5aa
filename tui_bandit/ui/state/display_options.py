"""How the app looks on this terminal: theme, colour depth, character set and motion."""

from typing import NamedTuple

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from tui_bandit.display.ascii import in_ascii
from tui_bandit.display.palette import Palette


class DisplayOptions(NamedTuple):
    dark: bool = True
    ascii: bool = False
    motion: bool = True


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(in_ascii(text), style) for text, style, _ in segments]


def theme_for(palette: Palette) -> Theme:
    """The palette, for what Textual paints itself."""

    def colour(style: str) -> str:
        if palette.colours == 256:
            return palette.hex(style)
        return f"ansi_{palette.colour(style).name}" if palette.colours else "ansi_default"

    return Theme(
        name="dark" if palette.dark else "light",
        dark=palette.dark,
        ansi=palette.colours != 256,
        primary=colour("gold"),
        foreground=colour("text"),
        background=colour("paper"),
        surface=colour("panel"),
        panel=colour("raised"),
        error=colour("error"),
        variables={
            "ansi-background": colour("paper"),
            "ansi-foreground": colour("text"),
        },
    )
