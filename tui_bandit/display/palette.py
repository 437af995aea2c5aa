"""What each style looks like: dark or light, in 256 colours, in 16, or in none.

Every colour lies on the 256-colour grid, so a stock SSH login shows what true colour does. The
series follow Okabe and Ito's colour-blind-safe hues, and a shape always backs a colour up.
"""

import re
from functools import cache
from typing import Literal, NamedTuple

from rich.color import Color
from rich.style import Style

from tui_bandit.display.lines import agent_glyph

_STYLES: dict[str, tuple[int, int, str, str, str]] = {
    # name: dark, light, dark in 16 colours, light in 16 colours, without colour
    "paper":    (233, 231, "black", "bright_white", ""),
    "panel":    (235, 254, "black", "bright_white", ""),
    "raised":   (238, 251, "black reverse", "bright_white reverse", "reverse"),
    "shade":    (236, 254, "black", "bright_white", ""),  # between two lines
    "text":     (253, 234, "bright_white", "black", ""),
    "dim":      (247, 241, "white", "black", ""),
    "faint":    (240, 249, "white dim", "black dim", "dim"),
    "gold":     (220, 94, "bright_yellow", "yellow", "bold"),
    "gold2":    (178, 136, "yellow", "yellow", ""),
    "gold3":    (136, 179, "yellow", "yellow", ""),
    "explore":  (213, 127, "bright_magenta", "magenta", "bold"),
    "explore2": (176, 133, "magenta", "magenta", ""),
    "explore3": (96, 182, "magenta", "bright_magenta", ""),
    "error":    (203, 160, "bright_red", "red", "bold"),
    "alert":    (203, 160, "bright_red", "red", "bold"),
    "jackpot":  (220, 220, "bright_yellow", "bright_yellow", "reverse"),
    "black":    (16, 16, "black", "black", ""),
    "enamel":   (231, 232, "bright_white", "black", ""),  # lettering on a cabinet
    "knob":     (196, 160, "bright_red", "red", ""),
    "glass":    (232, 255, "black", "bright_white", ""),  # unlit reels, and their symbols
    "seven":    (167, 167, "red", "red", ""),
    "dollar":   (71, 71, "green", "green", ""),
    "club":     (74, 68, "cyan", "blue", ""),
    "diamond":  (175, 169, "magenta", "magenta", ""),
    "note":     (179, 172, "yellow", "yellow", ""),
    "horseshoe": (140, 98, "white", "cyan", ""),
    "reel":     (231, 231, "bright_white", "bright_white", ""),  # lit reels, and theirs
    "blur":     (249, 249, "bright_black", "bright_black", "dim"),
    "lit-seven":     (160, 160, "red", "red", ""),
    "lit-dollar":    (28, 28, "green", "green", ""),
    "lit-club":      (25, 25, "blue", "blue", ""),
    "lit-diamond":   (162, 162, "magenta", "magenta", ""),
    "lit-note":      (130, 130, "black", "black", ""),
    "lit-horseshoe": (55, 55, "blue", "blue", ""),
    "cabinet0": (25, 153, "blue", "bright_cyan", ""),
    "cabinet1": (130, 216, "red", "bright_red", ""),
    "cabinet2": (29, 115, "bright_black", "white", ""),
    "cabinet3": (89, 218, "magenta", "bright_magenta", ""),
    "cabinet4": (64, 187, "bright_black", "white", ""),
    "cabinet5": (55, 147, "blue", "bright_cyan", ""),
    "cabinet6": (88, 181, "green", "bright_blue", ""),
    "cabinet7": (60, 250, "cyan", "bright_green", ""),
    "lit0":     (117, 25, "bright_cyan", "blue", "bold"),  # cabinets, lit; none may pass for gold
    "lit1":     (216, 166, "bright_red", "red", "bold"),
    "lit2":     (122, 29, "white", "bright_black", "bold"),
    "lit3":     (224, 132, "bright_magenta", "magenta", "bold"),
    "lit4":     (193, 64, "white", "bright_black", "bold"),
    "lit5":     (147, 56, "bright_blue", "cyan", "bold"),
    "lit6":     (210, 88, "bright_green", "blue", "bold"),
    "lit7":     (195, 238, "bright_cyan", "green", "bold"),
    "series0":  (75, 25, "bright_cyan", "blue", ""),
    "series1":  (208, 166, "bright_red", "red", ""),
    "series2":  (43, 29, "bright_white", "black", ""),
    "series3":  (175, 132, "bright_magenta", "magenta", ""),
    "series4":  (228, 100, "bright_yellow", "yellow", ""),
    "series5":  (105, 56, "bright_blue", "cyan", ""),
    "series6":  (167, 88, "green", "bright_blue", ""),
    "series7":  (152, 238, "cyan", "green", ""),
    "band0":    (24, 153, "cyan", "bright_cyan", "dim"),
    "band1":    (94, 216, "red", "bright_red", "dim"),
    "band2":    (23, 115, "green", "bright_green", "dim"),
    "band3":    (95, 218, "magenta", "bright_magenta", "dim"),
    "band4":    (100, 186, "yellow", "white", "dim"),
    "band5":    (60, 147, "blue", "bright_cyan", "dim"),
    "band6":    (88, 181, "green", "white", "dim"),
    "band7":    (66, 250, "cyan", "white", "dim"),
}  # fmt: skip
# From the worst cell of a heat map to the best, near Matplotlib's viridis.
_VIRIDIS = (53, 54, 60, 24, 30, 36, 71, 113, 149, 226)
HEATS = tuple(f"heat_{letter}" for letter in "abcdefghij")
_STYLES |= {name: (n, n, "blue", "blue", "") for name, n in zip(HEATS, _VIRIDIS, strict=True)}
_GREYS = ("text", "dim", "faint", "series2")  # on an unknown background, the terminal knows best


class Palette(NamedTuple):
    dark: bool = True
    colours: Literal[0, 16, 256] = 256
    paper: bool = True  # whether to paint the background, or leave the terminal's own
    agents: tuple[int, ...] = ()  # the colours and shapes that agents take, if not in order

    def colour(self, spec: str) -> Color:
        dark, light, dark16, light16, _ = _STYLES[spec]
        if self.colours == 256:
            return Color.from_ansi(dark if self.dark else light)
        return Color.parse((dark16 if self.dark else light16).split()[0])

    def hex(self, spec: str) -> str:
        return self.colour(spec).get_truecolor().hex

    def style(self, spec: str) -> Style:
        """Rich's style for one such as `gold`, `text bold` or `black bold on jackpot`."""
        return _style(self, spec)

    def reshaped(self, text: str, spec: str) -> str:
        """In a span of an agent's style, its shape goes with the colour that it takes."""
        if not (self.agents and (own := re.search(r"\b(?:series|shape)(\d)", spec))):
            return text
        return text.replace(agent_glyph(int(own[1])), agent_glyph(self._taken_by(int(own[1]))))

    def _recoloured(self, style: re.Match[str]) -> str:
        if style[1] == "shape":
            return ""
        return f"{style[1]}{self._taken_by(int(style[2]))}"

    def _taken_by(self, agent: int) -> int:
        return [*self.agents, *(n for n in range(8) if n not in self.agents)][agent]


@cache
def _style(palette: Palette, spec: str) -> Style:
    spec = re.sub(r"\b(series|band|cabinet|lit|shape)(\d)", palette._recoloured, spec)
    front, _, back = spec.partition(" on ")
    name, *attributes = front.split()
    for _, _, dark16, light16, colourless in (_STYLES[name], _STYLES[back or "paper"]):
        if palette.colours == 16:
            attributes += (dark16 if palette.dark else light16).split()[1:]
        elif not palette.colours:
            attributes.append(colourless)
    if not palette.colours:
        return Style.parse(" ".join(attributes).strip() or "none")
    colours = Style.from_color(
        palette.colour(name) if palette.paper or name not in _GREYS else None,
        palette.colour(back or "paper") if palette.paper or back else None,
    )
    return colours + Style.parse(" ".join(attributes) or "none")
