"""What several tables have in common."""

from dataclasses import dataclass, field

from tui_bandit.core.errors import InputError
from tui_bandit.core.limits import MAX_ARMS
from tui_bandit.data import words
from tui_bandit.data.repeats import Repeats
from tui_bandit.data.segments import MAX_FOUND, TOO_MANY
from tui_bandit.data.words import identity


@dataclass
class Register:
    """The arms, periods and segments of all the files, numbered in order of appearance."""

    names: list[str] = field(default_factory=list)
    arms: dict[str, int] = field(default_factory=dict)
    periods: dict[tuple[str, ...], int] = field(default_factory=dict)
    segments: dict[str, tuple[int, str]] = field(default_factory=dict)  # numbers and names
    currencies: set[str] = field(default_factory=set)
    repeats: Repeats = field(default_factory=Repeats)

    def segment(self, cell: str) -> int:
        name = "" if words.is_nameless(cell) else words.tidy(cell)
        number, _ = self.segments.setdefault(identity(name), (len(self.segments), name))
        if number == MAX_FOUND:
            raise InputError(f"the column of segments {TOO_MANY}")
        return number

    def arm(self, name: str) -> int:
        if self.arms.setdefault(identity(name), len(self.names)) == len(self.names):
            self.names.append(words.tidy(name))
        if len(self.names) > MAX_ARMS:
            raise InputError(
                f"there are more than {MAX_ARMS:,} variants, which is the limit. "
                "If they are in another column, name it with --arm-column."
            )
        return self.arms[identity(name)]
