"""Beliefs as a row for each arm on a shared axis, in as many columns of rows as they need."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from tui_bandit.charts.chart import ArmBelief, Beliefs, Roll
from tui_bandit.charts.terminal.canvas import Canvas
from tui_bandit.charts.terminal.heading import Entry, heading
from tui_bandit.charts.terminal.layers import EIGHTHS
from tui_bandit.charts.terminal.scale import Scale, ruler, scale_of
from tui_bandit.core.parts import Floats
from tui_bandit.display.lines import Line, abridged, side_by_side
from tui_bandit.display.look import Look

_LEAST_WIDTH, _HILL_WIDTH, _GAP, _TALLEST = 22, 24, 2, 5
_WORKING = 19  # cells
_SAMPLES_A_CELL = 4


def room_for_arms(width: int, height: int) -> int:
    """How many arms fit, beside the heading, the axis and a draw against ε."""
    return max(1, (width + _GAP) // (_LEAST_WIDTH + _GAP)) * max(1, height - 3)


def width_for_arms(arms: int, height: int) -> int:
    """How wide the chart must be to show so many arms in comfort."""
    return -(-arms // max(1, height - 3)) * (_HILL_WIDTH + 10)


def height_for_arms(arms: int) -> int:
    """The most lines that so many arms have any use for."""
    return _TALLEST * arms + 4


def belief_lines(chart: Beliefs, width: int, height: int, look: Look) -> list[Line]:
    arms = chart.arms
    roll = [_roll_line(chart.roll, width, look, chart.fleeting)] if chart.roll else []
    # The key may have a line of its own if the arms cannot share it out.
    spare = max(0, height - len(roll) - 2) % len(arms) if height > len(arms) + 2 else 0
    top = heading(chart.title, _key(chart, look), width, 2 if spare > 0 else 1) + roll
    rows = height - len(top) - 1
    if rows < 1 or width < 16:
        return top
    across = -(-len(arms) // rows)
    if any(arm.density for arm in arms):
        # Hills gain more from height than from width.
        options = range(across, max(across, (width + _GAP) // (_HILL_WIDTH + _GAP)) + 1)
        across = max(options, key=lambda n: min(3, rows // -(-len(arms) // n)) * (width // n - 8))
    down = -(-len(arms) // across)
    each = (width + _GAP) // across - _GAP
    tall = min(_TALLEST, rows // down)
    blocks = [
        _Rows.of(chart, each, tall, look).lines(arms[first : first + down], down)
        for first in range(0, len(arms), down)
    ]
    return top + (blocks[0] if across == 1 else side_by_side(blocks, each, _GAP))


def _span_glyph(look: Look) -> str:
    return "▇" if look.tints else "=" if not look.blocks else "░"


def _key(chart: Beliefs, look: Look) -> list[Entry]:
    key = chart.key
    entries = [
        Entry("▇", chart.style, key.bar, spare=True),
        Entry(_span_glyph(look), chart.tint, key.span, ink="dim"),
        Entry("▲", "explore", key.mark),
        Entry("│", "text", key.truth),
    ]
    return [entry for entry in entries if entry.label]


def _roll_line(roll: Roll, width: int, look: Look, fleeting: bool) -> Line:
    """The stretch from 0 to 1, with the part that explores, and where the draw fell."""
    words = roll.working.ljust(24) if width >= 50 else roll.reading.ljust(14)
    canvas = Canvas(max(4, min(60, width - len(words) - 1)), 1)
    exploring = roll.draw < roll.epsilon
    canvas.write(0, 0, "─" * canvas.columns, "faint")
    canvas.write(0, 0, _span_glyph(look) * math.ceil(roll.epsilon * canvas.columns), "explore3")
    style = "explore bold" if exploring else "text"
    if exploring or not fleeting:
        canvas.put(min(int(roll.draw * canvas.columns), canvas.columns - 1), 0, "▲", style)
    caption = (" chance ε", "dim") if fleeting else (f" {words}", style)
    return [*canvas.lines()[0], caption]


class _Rows(NamedTuple):
    """How a column of arms is drawn, each `tall` lines high."""

    width: int
    tall: int
    look: Look
    margin: int
    in_full: bool  # whether readings show their working
    readings: int  # cells
    scale: Scale
    style: str
    tint: str
    top: int | None  # the column of the winning bound
    fleeting: bool

    @classmethod
    def of(cls, chart: Beliefs, width: int, tall: int, look: Look) -> "_Rows":
        margin = min(width // 3, max(cell_len(arm.label) for arm in chart.arms))
        in_full = width - margin >= 2 * _WORKING and any(arm.working for arm in chart.arms)
        readings = max(
            _WORKING if in_full else 5 if chart.x.unit == "percent" else 7,
            *(len(_reading(arm, in_full)) + 1 for arm in chart.arms),
        )
        scale = scale_of(chart.x, max(2, width - margin - 2 - readings), False)
        top = None if chart.top is None else _cell(scale, chart.top)
        layout = width, tall, look, margin, in_full, readings, scale
        return cls(*layout, chart.style, chart.tint, top, chart.fleeting)

    def lines(self, arms: Sequence[ArmBelief], slots: int) -> list[Line]:
        # A density is a new function at each step, so its lines are never met again.
        drawn = (self.arm_lines(arm) if arm.density else _arm_lines(self, arm) for arm in arms)
        lines = [line for block in drawn for line in block]
        lines += [[]] * (self.tall * slots - len(lines))
        return [*lines, ruler(self.scale, self.margin + 2, self.width)]

    def arm_lines(self, arm: ArmBelief) -> list[Line]:
        canvas = Canvas(max(2, self.width - self.margin - 2 - self.readings), self.tall)
        # With three lines or more, the lowest is for a density's marks, or keeps bars apart.
        base = 1 if self.tall >= 3 else 0
        style, tint = self.style, self.tint
        if arm.out:
            style, tint = "faint", "raised"
        elif arm.chosen and not self.fleeting:
            style, tint = "jackpot" if self.look.colour else "gold", "gold3"
        if not arm.density:
            canvas.write(0, base, "┄" * self.scale.cells, "faint")
        if self.top is not None:
            for row in range(self.tall):
                canvas.put(self.top, row, "┊", "gold2")
        if arm.density:
            canvas.write(0, base, "▁" * self.scale.cells, "faint")
            _hill(canvas, base, self.scale, arm.density, style)
        if arm.span:
            self._bar(canvas, base, *arm.span, _span_glyph(self.look), tint)
        if arm.bar is not None and arm.bar > self.scale.axis.low:
            self._bar(canvas, base, self.scale.axis.low, arm.bar, "▇", style)
        self._marks(canvas, 0 if arm.density else base, arm)
        return self._labelled(arm, canvas.lines(), self.tall - 1 - base)

    def _bar(
        self, canvas: Canvas, base: int, low: float, high: float, glyph: str, style: str
    ) -> None:
        first, length = _cell(self.scale, low), _cell(self.scale, high) - _cell(self.scale, low) + 1
        canvas.write(first, base, glyph * length, style)
        if self.tall > 3:
            canvas.write(first, base + 1, glyph * length, style)
            canvas.write(first, base, glyph.replace("▇", "█") * length, style)

    def _marks(self, canvas: Canvas, row: int, arm: ArmBelief) -> None:
        """A mark within a bar or a hill has a ground of its own, so as not to cut a hole in it."""

        cells = canvas.row(row)

        def ground(column: int) -> str:
            glyph, style = cells[column]
            return style if self.look.colour and glyph in EIGHTHS[5:] else ""

        low, high = self.scale.axis.limits
        if arm.truth is not None and low <= arm.truth <= high:
            column = _cell(self.scale, arm.truth)
            glyph = "╷" if arm.density and self.tall < 3 and not ground(column) else "│"
            ink = "black" if ground(column) == "jackpot" else "enamel"
            canvas.put(column, row, glyph, f"{ink} on {ground(column) or 'paper'}")
        if arm.mark is not None and not math.isnan(arm.mark):
            column = _cell(self.scale, arm.mark)
            glyph = "►" if arm.mark > high else "◂" if arm.mark < low else "▲"
            style = "gold" if arm.chosen else "explore"
            canvas.put(column, row, glyph, f"paper on {style}" if ground(column) else style)

    def _labelled(self, arm: ArmBelief, lines: list[Line], at: int) -> list[Line]:
        label = abridged(arm.label, self.margin)
        pad = " " * (self.margin - cell_len(label))
        label = pad + label if label.isdigit() else label + pad
        style = "gold bold" if arm.chosen and not self.fleeting else "dim"
        pointer = ("►" if arm.chosen else " ", "gold bold")
        reading = (_reading(arm, self.in_full).rjust(self.readings), style)
        return [
            [pointer, (label + " ", style), *line, reading]
            if row == at
            else [(" " * (self.margin + 2), "text"), *line]
            for row, line in enumerate(lines)
        ]


_arm_lines = lru_cache(256)(_Rows.arm_lines)


def _reading(arm: ArmBelief, in_full: bool) -> str:
    return arm.working or arm.reading if in_full else arm.reading


def _cell(scale: Scale, value: float) -> int:
    return min(max(scale.cell(value), 0), scale.cells - 1)


def _hill(
    canvas: Canvas, base: int, scale: Scale, density: Callable[[Floats], Floats], style: str
) -> None:
    """A density that grows taller as it narrows, up to the room that it has."""
    low, high = scale.axis.limits
    places = (np.arange(scale.cells * _SAMPLES_A_CELL) + 0.5) / _SAMPLES_A_CELL
    values = (low + (places - scale.start) / scale.length * (high - low)).clip(low, high)
    heights = density(values).reshape(-1, _SAMPLES_A_CELL).mean(axis=1) * (high - low)
    peak = float(heights.max())
    if not 0 < peak < math.inf:
        return
    room = 8 * (canvas.rows - base) - (0 if base else 1)
    eighths = (heights / peak * min(1, math.sqrt(peak / 4)) * room + 0.6).astype(int).tolist()
    for column, height in enumerate(eighths):
        for row in range(-(-height // 8)):
            canvas.put(column, base + row, EIGHTHS[min(8, height - 8 * row)], style)
