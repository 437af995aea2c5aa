"""What users may say about their files, and how much the reader takes."""

from typing import Any, NamedTuple

MAX_BYTES = 4 * 10**9
MAX_ROWS = 50_000_000
MAX_UNPACKED_BYTES = 2 * 10**8  # of a workbook, which is held in memory as text
MAX_NUMBERS = 50_000_000  # in a reward table or in features, which stay in memory
NO_COLUMN = "none"


class Options(NamedTuple):
    """The settings of the same names. Whatever is empty is worked out from the file."""

    arm_column: str = ""
    outcome_column: str = ""
    trials_column: str = ""
    revenue_column: str = ""
    user_column: str = ""
    period_column: str = ""
    segment_column: str = ""
    label_column: str = ""
    success: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    running_totals: str = ""
    sheet: str = ""
    encoding: str = ""
    bandit: str = ""  # "table" vouches for a reward table


class LogOptions(NamedTuple):
    """What else a replay may be told."""

    propensity_column: str = ""
    feature_column: tuple[str, ...] = ()
    goal: str = ""
    wants_features: bool = False  # whether some agent would use them


class Frame(str):
    """A DataFrame where the name of a file would be. No two are equal, since frames can change."""

    frame: Any
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    @property
    def label(self) -> str:
        return str(self)

    @classmethod
    def of(cls, frame: Any) -> "Frame":
        named = cls("the DataFrame")
        # pandas keeps the variants in the index after a groupby.
        indexed = any(getattr(getattr(frame, "index", None), "names", ()))
        named.frame = frame.reset_index() if indexed else frame
        return named
