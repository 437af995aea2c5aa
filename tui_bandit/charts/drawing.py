"""A chart as a Matplotlib figure. It is imported late, since Matplotlib is slow to load."""

import io
from functools import partial
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter
from rich.cells import cell_len

from tui_bandit.charts.axes import Axis
from tui_bandit.charts.chart import AnyChart, Beliefs, Chart, HeatMap, SegmentMap, Series
from tui_bandit.charts.fonts import families_for, font_with
from tui_bandit.display.lines import AGENT_GLYPHS, shortened
from tui_bandit.display.palette import Palette

_PALETTE = Palette(dark=False)
_MARKERS = dict(zip(AGENT_GLYPHS + "×─★▼", "oD^soD^sx_*v", strict=True))
_HOLLOW = AGENT_GLYPHS[4:]
_STYLE: Any = {
    "text.parse_math": False,  # a $ in a name is a dollar
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "pdf.fonttype": 42,  # TrueType, since journals refuse the default
    "svg.hashsalt": "tui-bandit",  # so that the same chart gives the same file
}
_OPTIONS: dict[str, Any] = {
    "png": {"pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}
_MAX_NUMBERED = 12  # cells along a side of a heat map that has room for their values


def image_of(figure: Figure, format: str) -> bytes:
    image = io.BytesIO()
    with rc_context(_STYLE):
        figure.savefig(image, format=format, **_OPTIONS[format])
    return image.getvalue()


def figure_of(chart: AnyChart, missing: set[str]) -> Figure:
    """The characters that no font can draw are added to `missing`."""
    with rc_context(_STYLE):
        if isinstance(chart, SegmentMap):
            figure = _segment_map(chart)
        else:
            figure = _heat_map(chart) if isinstance(chart, HeatMap) else _on_axes(chart)
        missing |= _choose_fonts(figure)
    # A notebook shows a figure by itself only once pyplot has been used.
    vars(figure)["_repr_png_"] = partial(image_of, figure, "png")
    return figure


def _choose_fonts(figure: Figure) -> set[str]:
    """Returns the characters that no font has. They are replaced, or each drawing would warn."""
    texts = figure.findobj(Text)
    characters = {one for text in texts for one in text.get_text() if not one.isascii()}
    for text in texts:
        if len(families := families_for(characters.intersection(text.get_text()))) > 1:
            text.set(fontfamily=families, fontweight="normal")  # which may be all that they have
    missing = {one for one in characters if not font_with(one)}
    stand_ins = {ord(one): "\ufffd" if cell_len(one) else "" for one in missing}
    for ruler in figure.findobj(Ruler) if missing else ():
        labels = [label.get_text() for label in ruler.get_ticklabels()]
        if not missing.isdisjoint("".join(labels)):
            ruler.set_ticklabels([label.translate(stand_ins) for label in labels])
    for text in texts:
        text.set_text(text.get_text().translate(stand_ins))
    return set(filter(cell_len, missing))


def _on_axes(chart: Chart | Beliefs) -> Figure:
    figure = Figure(figsize=(9, 5), dpi=140)
    axes = figure.add_axes((0.1, 0.11, 0.65, 0.8))
    axes.set_title(chart.title, loc="left", fontweight="bold")
    figure.text(0.99, 0.02, chart.moment, ha="right", color="0.35")
    axes.set_xscale("log" if chart.x.log else "linear")
    axes.minorticks_off()
    drawn = _beliefs(axes, chart) if isinstance(chart, Beliefs) else _plot(axes, chart)
    _tick(axes.xaxis, chart.x)
    axes.set_xlim(chart.x.limits)
    if named := [(artist, shortened(label, 34)) for artist, label in drawn if label][:20]:
        handles, labels = zip(*named, strict=True)
        axes.legend(
            handles, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8
        )
    return figure


def _heat_map(chart: HeatMap) -> Figure:
    across = min(len(chart.panels), 3)
    down = -(-len(chart.panels) // across)
    figure = Figure(figsize=(max(7, 4.5 * across), 1 + 4 * down), dpi=140, layout="constrained")
    figure.suptitle(chart.title, x=0.01, ha="left", fontweight="bold")
    figure.supxlabel(chart.moment, x=0.99, ha="right", color="0.35", fontsize=10)
    low, high = chart.limits
    for number, panel in enumerate(chart.panels, 1):
        axes = figure.add_subplot(down, across, number)
        colours = "viridis" if chart.more_is_better else "viridis_r"
        cells = axes.pcolormesh(panel.values, cmap=colours, vmin=low, vmax=high)
        axes.set(title=panel.label, xlabel=panel.x.key, ylabel=panel.y.key)
        for ruler, side in ((axes.xaxis, panel.x), (axes.yaxis, panel.y)):
            every = -(-len(side.labels) // _MAX_NUMBERED)
            ruler.set_ticks(np.arange(len(side.labels))[::every] + 0.5, side.labels[::every])
        if max(panel.values.shape) <= _MAX_NUMBERED:
            for (row, column), value in np.ndenumerate(panel.values):
                ink = "black" if chart.merit(value) > 0.55 else "white"
                words = chart.shown(value)
                axes.text(column + 0.5, row + 0.5, words, c=ink, ha="center", va="center", size=8)
    figure.colorbar(cells, ax=figure.axes, label=chart.measure)
    return figure


def _segment_map(chart: SegmentMap) -> Figure:
    tables = [table for table in (chart.truth, *chart.tables) if table]
    size = (max(7, 4.5 * len(tables)), max(4, 1 + 0.18 * len(chart.segments)))
    figure = Figure(figsize=size, dpi=140, layout="constrained")
    figure.suptitle(chart.title, x=0.01, ha="left", fontweight="bold")
    figure.supxlabel(chart.moment, x=0.99, ha="right", color="0.35", fontsize=10)
    values = np.ma.masked_invalid([table.values for table in tables])
    low, high = (values.min(), values.max()) if values.count() else (0, 1)
    arms = range(0, chart.arms, -(-chart.arms // _MAX_NUMBERED))
    for number, table in enumerate(tables, 1):
        axes = figure.add_subplot(1, len(tables), number)
        cells = axes.imshow(table.values, "viridis", vmin=low, vmax=high, aspect="auto")
        axes.set(title=table.label, xlabel="arm")
        axes.set_xticks(arms, [chart.arm_label(arm, 50 // len(arms)) for arm in arms], size=8)
        names = [shortened(name, 24) if number == 1 else "" for name in chart.segments]
        axes.set_yticks(range(len(names)), names)
        tops = table.tops
        for at, value in np.ndenumerate(table.values if chart.arms <= _MAX_NUMBERED else []):
            if np.isfinite(value):
                ink = "black" if value - low > 0.55 * (high - low) else "white"
                words, weight = chart.shown(value), "bold" if tops[at] else "normal"
                axes.text(
                    at[1], at[0], words, c=ink, ha="center", va="center", size=8, weight=weight
                )
    figure.colorbar(
        cells, ax=figure.axes, format=FuncFormatter(lambda value, _: chart.shown(value))
    )
    return figure


def _tick(ruler: Ruler, axis: Axis) -> None:
    ticks = axis.ticks(20 if axis.marks else 8)
    ruler.set_ticks([value for value, _ in ticks], [label for _, label in ticks])
    ruler.set_label_text(axis.label)


def _plot(axes: Axes, chart: Chart) -> list[tuple[Any, str]]:
    axes.grid(axis="y", color="0.92")
    drawn = [(_draw(axes, series), _label(series)) for series in chart.series]
    _tick(axes.yaxis, chart.y)
    low, high = chart.y.limits
    axes.set_ylim(low, high + (high - low) * 0.02)
    return drawn


def _beliefs(axes: Axes, chart: Beliefs) -> list[tuple[Any, str]]:
    """A row for each arm, from the top down."""
    drawn: dict[str, Any] = {}
    low, high = chart.x.limits
    values, key = np.linspace(low, high, 600), chart.key
    for row, arm in enumerate(chart.arms):
        colour = _PALETTE.hex("faint" if arm.out else chart.style)
        if arm.density and (heights := arm.density(values)).max() > 0:
            hill = row + 0.4 - 0.8 * heights / heights.max()
            axes.fill_between(values, row + 0.4, hill, color=colour, alpha=0.6, lw=0)
        if arm.span:
            start, stop = np.clip(arm.span, low, high)
            drawn[key.span] = axes.barh(row, stop - start, 0.6, start, color=colour, alpha=0.3)
        if arm.bar is not None:
            length = np.clip(arm.bar, low, high) - low
            drawn[key.bar] = axes.barh(row, length, 0.6, low, color=colour)
        if arm.truth is not None:
            drawn[key.truth] = axes.plot(arm.truth, row, "|", color="black", ms=14)[0]
        if arm.mark is not None:
            place, ink = np.clip(arm.mark, low, high), _PALETTE.hex("explore")
            drawn[key.mark] = axes.plot(place, row + 0.3, "^", color=ink, clip_on=False)[0]
    labels = [f"{'► ' if arm.chosen else ''}{arm.label}\n{arm.reading}" for arm in chart.arms]
    axes.set_yticks(range(len(labels)), labels, fontsize=8 if len(labels) <= 12 else 5)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    if chart.roll:
        axes.set_title(chart.roll.working, loc="right", fontsize=9)
    return [(artist, label) for label, artist in drawn.items()]


def _label(series: Series) -> str:
    unnamed = series.glyph.isdigit() and not series.label
    return series._replace(label=f"arm {series.glyph}").legend if unnamed else series.legend


def _draw(axes: Axes, series: Series) -> Any:
    x = np.asarray(series.x, dtype=float)
    y = np.broadcast_to(np.asarray(series.y, dtype=float), x.shape)
    colour = _PALETTE.hex(series.style.split()[0])
    marker: dict[str, Any] = {"marker": _MARKERS.get(series.glyph, ""), "color": colour}
    if series.glyph and series.glyph in _HOLLOW:
        marker["markerfacecolor"] = "white"
    foot = axes.get_xaxis_transform()
    match series.kind:
        case "line":
            return axes.plot(x, y, markevery=max(1, len(x) // 10), ms=5, lw=2, **marker)[0]
        case "guide":
            return axes.plot(x, y, "--", color=colour, linewidth=1)[0]
        case "ghost":
            return axes.plot(x, y, ":", color=colour, alpha=0.6)[0]
        case "dots" | "specks":
            return axes.plot(x, y, "|", color=colour, markersize=6)[0]
        case "marks":
            size = 16 if series.glyph == "─" else 6
            return axes.plot(x, y, ls="", ms=size, clip_on=False, **marker)[0]
        case "bars":
            width = 0.8 * (np.diff(x).min() if len(x) > 1 else 1)
            return axes.bar(x, y, width, color=colour)
        case "band":
            return axes.fill_between(x, y, np.asarray(series.top), color=colour, alpha=0.5, lw=0)
        case "rules":
            return axes.vlines(x, 0, 1, color=colour, linestyle=":", transform=foot)
