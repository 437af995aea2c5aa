"""Series laid over each other on a canvas, so that none hides another."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import get_args

import numpy as np

from tui_bandit.charts.chart import Kind, Series
from tui_bandit.charts.terminal.canvas import Canvas
from tui_bandit.charts.terminal.scale import Scale
from tui_bandit.charts.terminal.strokes import BITS, BOLD, QUADRANTS, THIN, steadied, stroke
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import squeezed
from tui_bandit.display.look import Look

EIGHTHS = " ▁▂▃▄▅▆▇█"
_LEVELS = "⣀╌╌⠉"  # a level line in each quarter of a cell, from the bottom
_LOWER, _UPPER = 0b0011, 0b1100
_DASH = 6  # columns
_TAG_EVERY = 12  # columns between a line's glyphs, where there is no colour to know it by


class Layers:
    def __init__(self, canvas: Canvas, x: Scale, y: Scale, look: Look) -> None:
        self.canvas, self.x, self.y, self.look = canvas, x, y, look
        self._shades: dict[tuple[int, int], list[str]] = {}  # a cell's lower and upper style
        self._strokes: dict[tuple[int, int], dict[int, int]] = {}  # a cell's bits for each series
        self._bold: list[Series] = []
        self._by_column: dict[int, list[float]] = {}

    def draw(self, series: Sequence[Series]) -> None:
        painters = {
            "band": self._band,
            "rules": self._rules,
            "guide": self._guide,
            "specks": self._specks,
            "ghost": self._thin,
            "bars": self._bars,
            "dots": self._dots,
            "line": self._line,
            "marks": self._marks,
        }
        for kind in get_args(Kind):
            for some in series:
                if some.kind == kind and np.size(some.x):
                    painters[kind](some, *self.cells(some))
            if kind == "band":
                self._paint_shades()
            elif kind == "line":
                self._merge_strokes()

    def cells(self, series: Series) -> tuple[Floats, Floats]:
        x, y = self.x.place(series.x), self.y.place(series.y)
        return x, y if y.ndim else np.full(x.shape, y)

    def _put(self, column: int, row: int, glyph: str, style: str, bits: int = 0) -> None:
        """A glyph, on the shade of whichever half its `bits` leave more of."""
        if self.look.tints and (shades := self._shades.get((column, row))):
            lower, upper = (bits & _LOWER).bit_count(), (bits & _UPPER).bit_count()
            shade = shades[lower > upper] if lower != upper or all(shades) else ""
            style = f"{style} on {shade}" if shade and " on " not in style else style
        self.canvas.put(column, row, glyph, style)

    def _band(self, series: Series, x: Floats, y: Floats) -> None:
        """Its edges fall on the pixels that lines along them would take."""
        columns = np.arange(max(0, int(x[0])), min(self.x.cells, int(x[-1]) + 1))
        low, high = (
            2 * edge.clip(-1, self.canvas.rows + 1) for edge in (y, self.y.place(series.top))
        )
        # Any narrower, and it would only blot the lines that it belongs to.
        columns = columns[np.interp(columns + 0.5, x, high - low) >= 2.5]
        columns = columns[np.interp(columns + 0.5, x, high) >= 0]
        edges = (
            np.interp(columns + 0.5, x, steadied(edge)).round().clip(0, 2 * self.canvas.rows)
            for edge in (low, high)
        )
        for column, first, last in np.column_stack([columns, *edges]).astype(int).tolist():
            for pixel in range(first, last + 1):
                self._shades.setdefault((column, pixel // 2), ["", ""])[pixel % 2] = series.style

    def _paint_shades(self) -> None:
        for (column, row), (lower, upper) in self._shades.items():
            if not self.look.tints:
                if lower and upper:
                    self.canvas.put(column, row, "·" if self.look.blocks else ".", "faint")
            elif lower == upper:
                self.canvas.put(column, row, " ", f"text on {lower}")
            elif lower:
                self.canvas.put(column, row, "▄", f"{lower} on {upper}" if upper else lower)
            else:
                self.canvas.put(column, row, "▀", upper)

    def _rules(self, series: Series, x: Floats, y: Floats) -> None:
        for column in np.floor(x).astype(int).tolist():
            for row in range(self.canvas.rows):
                self._put(column, row, "│", series.style)

    def _guide(self, series: Series, x: Floats, y: Floats) -> None:
        if np.ptp(y) > 0.01:
            self._thin(series, x, y)
            return
        row, within = divmod(math.floor(4 * y[0]), 4)
        glyph = _LEVELS[within] if self.look.blocks else "╌"
        for column in range(max(0, int(x[0])), min(self.x.cells, int(x[-1]) + 1)):
            self._put(column, row, glyph, series.style)

    def _thin(self, series: Series, x: Floats, y: Floats) -> None:
        plain = "~" if series.kind == "ghost" else "-"
        for column, row, glyph in stroke(x, y, self.x.cells, self.canvas.rows, THIN):
            self._put(column, row, plain if not self.look.blocks else glyph, series.style)

    def _line(self, series: Series, x: Floats, y: Floats) -> None:
        cells = stroke(x, y, self.x.cells, self.canvas.rows, BOLD)
        self._add(series, ((column, row, BITS[glyph]) for column, row, glyph in cells))

    def _dots(self, series: Series, x: Floats, y: Floats) -> None:
        """Each as wide as from one whole number to the next."""
        width = min(8, 2 * self.x.length / np.ptp(self.x.axis.limits))
        behind = np.linspace(0, max(0, width - 0.999), math.ceil(width) + 1)
        pixels = _distinct((2 * x[:, None] - behind).ravel(), np.repeat(2 * y, len(behind)))
        cells = ((across // 2, up // 2, 1 << (across % 2 + 2 * (up % 2))) for across, up in pixels)
        self._add(series, cells)

    def _add(self, series: Series, cells: Iterable[tuple[int, int, int]]) -> None:
        index = len(self._bold)
        self._bold.append(series)
        for column, row, bits in cells:
            owners = self._strokes.setdefault((column, row), {})
            owners[index] = owners.get(index, 0) | bits

    def _merge_strokes(self) -> None:
        """Lines that meet run one above the other. Steep ones, and a crowd, take turns."""
        look = self.look
        for (column, row), owners in self._strokes.items():
            index = list(owners)[column // 2 % len(owners)]
            series, bits = self._bold[index], owners[index]
            tagged = not look.colour and (column + 5 * index) % _TAG_EVERY == 0
            if not look.blocks or (tagged and series.glyph):
                self.canvas.put(column, row, series.glyph[-1:] or "#", series.style)
            elif len(owners) == 1:
                self._put(column, row, QUADRANTS[bits], series.style, bits)
            elif not look.colour:
                self.canvas.put(column, row, QUADRANTS[reduce(or_, owners.values())], series.style)
            elif all(own in (_LOWER, _UPPER) for own in owners.values()):
                top, *under = sorted(owners, key=lambda one: -self._heights(one)[column])
                lower = self._bold[sorted(under)[column // _DASH % len(under)]]
                self.canvas.put(column, row, "▀", f"{self._bold[top].style} on {lower.style}")
            elif clear := [other for other in owners if not owners[other] & _halves(bits)]:
                style = f"{series.style} on {self._bold[clear[0]].style}"
                self.canvas.put(column, row, QUADRANTS[_halves(bits)], style)
            else:
                self._put(column, row, QUADRANTS[bits], series.style, bits)

    def _heights(self, index: int) -> list[float]:
        """A line's height in each column."""
        if index not in self._by_column:
            middles = np.arange(self.canvas.columns) + 0.5
            self._by_column[index] = np.interp(middles, *self.cells(self._bold[index])).tolist()
        return self._by_column[index]

    def _specks(self, series: Series, x: Floats, y: Floats) -> None:
        for column, row in _distinct(x, y):
            self._put(column, row, series.glyph, series.style)

    _marks = _specks

    def _bars(self, series: Series, x: Floats, y: Floats) -> None:
        pitch = float(np.diff(x).min(initial=self.x.length))
        # Bars for arms stand apart, with their values; those of a histogram touch.
        apart = self.x.axis.slots
        thickness = max(1, min(12, round(pitch) - 1)) if apart else math.ceil(pitch - 1e-6)
        eighths = np.where(np.asarray(series.y) > 0, np.ceil(y * 8 - 0.01).clip(1), 0)
        lefts = np.floor(x - thickness / 2 + 0.5).astype(int).tolist()
        for at in np.argsort(eighths).tolist():  # where bars share a column, the tallest shows
            full, part = divmod(int(min(eighths[at], 8 * self.canvas.rows)), 8)
            for row, glyph in enumerate("█" * full + EIGHTHS[part].strip()):
                self.canvas.write(lefts[at], row, glyph * thickness, series.style)
            if apart and thickness >= 2:
                value = squeezed(float(np.asarray(series.y)[at]), thickness)
                value = value.strip("#")
                left = lefts[at] + (thickness - len(value) + 1) // 2
                self.canvas.write(
                    left, full + (part > 0), value, "text" if full or part else "faint"
                )


def _halves(bits: int) -> int:
    return (_LOWER if bits & _LOWER else 0) | (_UPPER if bits & _UPPER else 0)


def _distinct(x: Floats, y: Floats) -> list[tuple[int, int]]:
    across, up = (np.floor(values).astype(int).tolist() for values in (x, y))
    return list(dict.fromkeys(zip(across, up, strict=True)))
