"""Characters as pixels."""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

from tui_bandit.ui.recording.shapes import BASELINE, FONT_SIZE, HEIGHT, WIDTH, boxes

Pixels = NDArray[np.uint8]

_NO_CHARACTER = "\uffff"  # which every font draws as it does one that it lacks


@lru_cache(1024)
def coverage(glyph: str, cells: int, bold: bool) -> Pixels:
    """How much ink each pixel has, from 0 to 255."""
    mask = Image.new("L", (cells * WIDTH, HEIGHT))
    if (shape := boxes(glyph)) is None:
        font = _font_with(glyph[0], bold) or _usual(bold)
        # Of a compound emoji, the first part.
        drawn = glyph if cells == 1 else glyph[0]
        ImageDraw.Draw(mask).text((mask.width / 2, BASELINE), drawn, 255, font, anchor="ms")
    for box in shape or ():
        mask.paste(round(255 * box.opacity), box[:4])
    return np.asarray(mask)


def report_undrawn(characters: Iterable[str]) -> None:
    """Say which of these no font has, if any."""
    lettered = (one for one in characters if cell_len(one) and boxes(one) is None)
    if missing := [one for one in lettered if not _font_with(one, False)]:
        from tui_bandit.charts.fonts import report_missing

        report_missing(missing)


def _font_with(character: str, bold: bool) -> ImageFont.FreeTypeFont | None:
    usual = _usual(bold)
    if bytes(usual.getmask(character)) != bytes(usual.getmask(_NO_CHARACTER)):
        return usual
    from tui_bandit.charts.fonts import font_with  # only now, since Matplotlib is slow to load

    return _loaded(found.path) if (found := font_with(character)) else None


@cache
def _usual(bold: bool) -> ImageFont.FreeTypeFont:
    """Matplotlib's copy, so that the system's fonts make no difference."""
    name = f"matplotlib/mpl-data/fonts/ttf/DejaVuSansMono{'-Bold' if bold else ''}.ttf"
    return _loaded(str(distribution("matplotlib").locate_file(name)))


@cache
def _loaded(path: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, FONT_SIZE, layout_engine=ImageFont.Layout.BASIC)
