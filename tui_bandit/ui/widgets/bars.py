"""The bars across a screen: status and notes at the top, tabs, and keys at the foot."""

import math
from collections.abc import Iterable
from functools import lru_cache

from tui_bandit.core.text import exact, printable
from tui_bandit.display.lines import (
    Line,
    clipped,
    fitted,
    indented,
    meter,
    paragraph,
    shortened,
    spread,
    width_of,
)
from tui_bandit.ui.state.chart_view import ChartView, Titles
from tui_bandit.ui.state.playback import Playback


def on_panel(line: Line) -> Line:
    return [(text, style if " on " in style else f"{style} on panel") for text, style in line]


def progress(playback: Playback, held: bool = False) -> Line:
    """The state and the step. `held` says that something covers the run, and it waits."""
    speed = "max" if playback.speed == math.inf else f"{exact(playback.speed)}/s"
    if playback.error:
        state = ("stopped", "error bold")
    elif playback.finished:
        state = ("finished", "gold bold")
    elif playback.busy and not held and not playback.in_game:
        state = (f"► {speed if playback.playing else 'max'}", "gold bold")
    else:
        state = ("your turn" if playback.in_game else f"paused · {speed}", "gold bold")
    steps = str(playback.scenario.steps)
    return [state, (f"step {playback.step}/{steps} ".rjust(2 * len(steps) + 9), "text")]


def progress_bar(share: float, width: int) -> Line:
    """The bar that ends a line of `width` cells."""
    return [*meter(share, max(0, min(40, (width - 50) // 3)), "gold2"), (" ", "text")]


def status_line(playback: Playback, origin: str, width: int, held: bool) -> Line:
    scenario = playback.scenario
    run = f" · run {scenario.run}" if scenario.run > 1 else ""
    facts = f" · seed {scenario.seed}{run}"
    bar = progress_bar(playback.step / scenario.steps, width)
    right = [(" ", "text"), *progress(playback, held), *bar]
    left: Line = [(" 777 ", "black bold on jackpot")]
    room = max(4, width - width_of(right) - len(facts) - 7)
    left += [(f" {shortened(printable(origin), room)}", "text bold"), (facts, "dim")]
    return on_panel(spread(left, right, width))


def note_lines(notes: str, width: int, height: int) -> list[Line]:
    """A scenario's notes, under the status line. They take a tenth of the screen at most."""
    rows = paragraph(" ".join(printable(notes).split()), width - 2) if notes else []
    return indented(clipped(rows, max(2, height // 10), width - 2))


def key_line(hints: Iterable[tuple[str, str]], width: int) -> Line:
    """As many hints as fit, always including the last two."""
    items = [[(f" {key}", "gold2 bold"), (f" {words} ", "dim")] for key, words in hints]
    while len(items) > 2 and sum(map(width_of, items)) > width:
        del items[-3]
    return on_panel(fitted([span for item in items for span in item], width))


def tab_line(view: ChartView, width: int, numbered: bool = True) -> Line:
    return _tab_line(view.titles(numbered), view.tabs.index(view.tab), width)


@lru_cache(32)
def _tab_line(names: Titles, at: int, width: int) -> Line:
    """The tabs in full. If some do not fit, an arrow points to them."""
    shown = range(len(names))
    line = _tabs(names, at, shown, "  ")
    if width_of(line) > width:
        line = _tabs(names, at, shown, " ")
    while width_of(line) > width and len(shown) > 1:
        # The chosen tab's neighbour stays too, to show what comes next.
        shown = shown[:-1] if shown[-1] > at + 1 else shown[1:] if shown[0] < at else shown[:-1]
        line = _tabs(names, at, shown, " ")
    return on_panel(fitted(line, width))


def _tabs(names: Titles, at: int, shown: range, gap: str) -> Line:
    cut = len(shown) < len(names)
    line: Line = [("‹" if shown[0] else "" if cut else " ", "gold2")]
    for index in shown:
        key, title = names[index]
        if index == at:
            # Its ground spreads into the gaps, so that choosing a tab moves no other.
            before, style = line.pop()
            kept = before.removesuffix(" ")
            line += [(kept, style), (f"{before[len(kept) :]}{key}{title} ", "text bold on raised")]
            line.append((gap[1:], "dim"))
        else:
            line += [(key, "gold2"), (title, "dim"), (gap, "dim")]
    line[-1] = ("›" if shown[-1] < len(names) - 1 else "", "gold2")
    return line
