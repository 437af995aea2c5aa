"""Frames as pixels: a PNG of one, or a GIF of many."""

import io
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from PIL import GifImagePlugin, Image
from rich.color import Color
from rich.color_triplet import ColorTriplet

from tui_bandit.core.exports import UNSIGNED, signed, signed_png
from tui_bandit.ui.recording.cells import Cell, Rows, Shot, cells_of
from tui_bandit.ui.recording.glyphs import Pixels, coverage
from tui_bandit.ui.recording.shapes import HEIGHT, WIDTH

# Every style's colour is one of a terminal's 256, so those are the GIF's too. The first 16 differ
# from terminal to terminal and are never used, which leaves one free to mean "as before".
_COLOURS = np.array([Color.from_ansi(number).get_truecolor() for number in range(256)])
_FIRST_USED, _UNCHANGED = 16, 0
_SHADES = 6  # from fill to ink, at the edges of letters in a GIF
_LEAVE_IN_PLACE = 1  # a GIF frame's disposal method


def png(rows: Rows) -> bytes:
    file = io.BytesIO()
    Image.fromarray(np.vstack([_strip(cells_of(row), _true_tile) for row in rows])).save(
        file, "PNG"
    )
    return signed_png(file.getvalue())


class Gif:
    """Each frame is encoded as it comes, and holds only the pixels that changed."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._pixels = np.full((size[1] * HEIGHT, size[0] * WIDTH), _UNCHANGED, dtype=np.uint8)
        self._rows: Rows = [[]] * size[1]
        header, _ = GifImagePlugin.getheader(_paletted(self._pixels), info={"loop": 0})
        self._parts = list(header)

    def add(self, shot: Shot) -> None:
        pixels = self._pixels.copy()
        for y, (old, new) in enumerate(zip(self._rows, shot.rows, strict=True)):
            if old != new:
                pixels[y * HEIGHT : (y + 1) * HEIGHT] = _strip(cells_of(new), _paletted_tile)
        patch = _paletted(pixels * (pixels != self._pixels))
        area = patch.getbbox() or (0, 0, 1, 1)
        self._parts += GifImagePlugin.getdata(
            patch.crop(area),
            area[:2],
            duration=10 * shot.hundredths,
            transparency=_UNCHANGED,
            disposal=_LEAVE_IN_PLACE,
        )
        self._pixels, self._rows = pixels, shot.rows

    def content(self) -> bytes:
        comment = b"!\xfe" + bytes([len(UNSIGNED)]) + UNSIGNED.encode() + b"\0"
        return signed(b"".join([*self._parts, comment, b";"]))


def _paletted(pixels: Pixels) -> Image.Image:
    image = Image.fromarray(pixels)
    image.putpalette(_COLOURS.astype(np.uint8).tobytes())
    return image


def _strip(cells: list[Cell], tile: Callable[[Cell], Pixels]) -> Pixels:
    return np.concatenate([tile(cell) for cell in cells if cell.width], axis=1)


@lru_cache(4096)
def _true_tile(cell: Cell) -> Pixels:
    share = coverage(cell.glyph, cell.width, cell.bold)[..., None] / 255
    return np.asarray(np.rint(share * cell.ink + (1 - share) * cell.fill), dtype=np.uint8)


@lru_cache(4096)
def _paletted_tile(cell: Cell) -> Pixels:
    share = coverage(cell.glyph, cell.width, cell.bold) / 255
    return np.asarray(_shades(cell.ink, cell.fill)[np.rint(share * (_SHADES - 1)).astype(int)])


@cache
def _shades(ink: ColorTriplet, fill: ColorTriplet) -> Pixels:
    errors = np.linspace(fill, ink, _SHADES)[:, None] - _COLOURS[_FIRST_USED:]
    return np.asarray(_FIRST_USED + (errors**2).sum(axis=2).argmin(axis=1), dtype=np.uint8)
