"""Installed fonts for the characters that Matplotlib's own lack, such as Chinese and emoji."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from matplotlib import get_data_path
from matplotlib.font_manager import findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font

_NAMED = 8  # characters, in a note


class Font(NamedTuple):
    path: str
    family: str
    style: str
    codes: frozenset[int]


@cache
def font_with(character: str) -> Font | None:
    """The usual font if it has the character, or else the plainest installed one that does."""
    if ord(character) in _usual().codes:
        return _usual()
    return next((font for font in _installed() if ord(character) in font.codes), None)


def families_for(characters: Iterable[str]) -> list[str]:
    """A fallback list that has as many of the characters as can be."""
    fonts = [_usual(), *filter(None, map(font_with, sorted(characters)))]
    for path in {font.path for font in fonts} - {entry.fname for entry in fontManager.ttflist}:
        fontManager.addfont(path)  # installed since Matplotlib made its list
    return list(dict.fromkeys(font.family for font in fonts))


def report_missing(characters: Iterable[str]) -> None:
    if missing := sorted(characters):
        more = f" and {len(missing) - _NAMED} more" if len(missing) > _NAMED else ""
        logging.getLogger("tui_bandit").warning(
            f"No installed font can draw {' '.join(missing[:_NAMED])}{more}. Install one that "
            "can, such as Noto Sans CJK or, for emoji, Symbola."
        )


@cache
def _usual() -> Font:
    return _font(FT2Font(str(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))))


@cache
def _installed() -> list[Font]:
    fonts = []
    for path in sorted(findSystemFonts()):
        with suppress(OSError, RuntimeError):  # a damaged file
            face = FT2Font(path)
            # Colour emoji are bitmaps of one size, and a last resort has a box for everything.
            if face.scalable and "lastresort" not in face.postscript_name.lower():
                fonts.append(_font(face))
    return sorted(fonts, key=lambda font: (font.style != "Regular", "Sans" not in font.family))


def _font(face: FT2Font) -> Font:
    return Font(str(face.fname), face.family_name, face.style_name, frozenset(face.get_charmap()))
