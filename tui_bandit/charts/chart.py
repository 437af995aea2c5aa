"""Charts as data. Each is described once, then drawn in a terminal or into a file."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tui_bandit.charts.axes import Axis
from tui_bandit.core.parts import Floats

# In the order that they are drawn, so that later kinds lie on top.
Kind = Literal["band", "rules", "guide", "specks", "ghost", "bars", "dots", "line", "marks"]


class Series(NamedTuple):
    kind: Kind
    x: ArrayLike
    y: ArrayLike  # ignored by rules, which stand upright
    style: str
    label: str = ""  # for the legend
    glyph: str = ""  # tells series apart without colour
    top: ArrayLike = ()  # the upper edge of a band
    reading: str = ""  # written at its end: a line's latest value, or what a rule marks

    @property
    def legend(self) -> str:
        return ": ".join(filter(None, (self.label, self.reading)))


class Chart(NamedTuple):
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    moment: str = ""  # for a figure, which has no header to say which step it shows
    scoreboard: bool = False  # whether the title's row gives each agent's value too


class ArmBelief(NamedTuple):
    """One arm's row. Each part that it has is a place on the shared axis."""

    label: str
    chosen: bool
    reading: str = ""
    working: str = ""  # the reading in full, for where there is room
    bar: float | None = None
    span: tuple[float, float] | None = None
    density: Callable[[Floats], Floats] | None = None
    mark: float | None = None
    truth: float | None = None
    out: bool = False  # whether the agent has given it up


class BeliefKey(NamedTuple):
    """What each part of the rows stands for."""

    bar: str = ""
    span: str = ""
    mark: str = ""
    truth: str = ""


class Roll(NamedTuple):
    """A number drawn between 0 and 1, which explores if it falls below ε."""

    draw: float
    epsilon: float
    reading: str
    working: str


class Beliefs(NamedTuple):
    """What one agent held of each arm at the moment of a choice."""

    title: str
    x: Axis
    arms: Sequence[ArmBelief]
    key: BeliefKey
    style: str
    tint: str
    roll: Roll | None = None
    top: float | None = None  # the winning bound, marked across all the rows
    fleeting: bool = False  # too brief to read, so little is drawn of what is new at each step
    moment: str = ""


class Side(NamedTuple):
    key: str
    labels: Sequence[str]


class Panel(NamedTuple):
    label: str
    x: Side
    y: Side
    values: Floats  # a row for each of `y`, from the bottom up
    chosen: tuple[int, int] | None = None  # a row and a column


class HeatMap(NamedTuple):
    """Grids of values on one scale of colours."""

    title: str
    measure: str
    panels: Sequence[Panel]
    limits: tuple[float, float]  # the least and the greatest value
    shown: Callable[[float], str]
    more_is_better: bool = False
    moment: str = ""

    def merit(self, value: float) -> float:
        """From 0 for the worst value to 1 for the best."""
        low, high = self.limits
        share = (value - low) / (high - low) if high > low else 0.5
        return share if self.more_is_better else 1 - share


class SegmentTable(NamedTuple):
    """A row for each segment of visitors, and a column for each arm."""

    label: str
    style: str
    fill: str  # of the top cell in each row
    values: Floats  # NaN where nothing is known
    pulls: Floats | None = None

    @property
    def tops(self) -> NDArray[np.bool_]:
        """Each row's highest values, unless nothing sets them apart from the rest."""
        values = np.nan_to_num(self.values, nan=-np.inf, neginf=-np.inf)
        tops = values == values.max(axis=1, keepdims=True)
        return np.asarray(tops & ~tops.all(axis=1, keepdims=True))


class SegmentMap(NamedTuple):
    """What agents have learned of each segment, beside the truth."""

    title: str
    segments: Sequence[str]
    commonest: Sequence[int]  # the segments, in that order
    arms: int
    arm_label: Callable[[int, int], str]  # of an arm, in so many cells
    shown: Callable[[float], str]
    tables: Sequence[SegmentTable]  # one for each agent
    focus: int  # which of those to keep, if not all fit
    truth: SegmentTable | None
    visitor: int  # the segment to mark, or -1
    moment: str = ""


AnyChart = Chart | Beliefs | HeatMap | SegmentMap
