"""Refusing a log whose arms were not drawn as it claims, since its replay would be biased."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.limits import MAX_SEGMENTS
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import percent
from tui_bandit.data.features import Features
from tui_bandit.data.log_roles import LogRoles
from tui_bandit.data.numerals import numeral
from tui_bandit.data.rows import Rows
from tui_bandit.data.table import Column, Table
from tui_bandit.data.words import identity, quoted
from tui_bandit.inference.assignment import Draws, Grouping, Imbalance, quarters

_ROWS_CHECKED = 50_000
_IF_SETTLED_LATER = (
    " If that column was only settled after the draw, name those that were known before with "
    "--feature-column, or say --feature-column none."
)
_QUARTERS = (
    "in its lowest quarter",
    "a little low",
    "a little high",
    "in its top quarter",
    "blank",
)


class Fairness:
    """`Rows` needs `categories`. `measured` are the columns that it reads as numbers."""

    def __init__(self, roles: LogRoles, measured: Sequence[Column]) -> None:
        self.roles = roles
        # Without propensities, anything known of the visitor may have swayed the draw.
        suspects = [] if roles.propensity else [c for c in roles.context if c.distinct > 1]
        few = [
            c for c in suspects if c.distinct <= MAX_SEGMENTS and c.repeats and c not in measured
        ]
        self.categories = [roles.segment, *few] if roles.segment else few
        self.numbers = [column for column in suspects if column.numeric and column not in few]

    def check(
        self,
        rows: Rows,
        names: tuple[str, ...],
        arms: NDArray[Any],
        propensities: Floats,
        features: Features,
        firsts: Any,
    ) -> None:
        """`firsts` indexes the rows at which an arm was drawn, in order of time."""
        draws = Draws(arms[firsts], propensities[firsts], len(names))
        if uneven := draws.imbalance_in_time():
            raise rows.table.sheet.fault(self._problem(uneven, names))
        groupings = []
        for column in self.categories:
            found = rows.categories(column)
            describe = partial(_where, column, list(map(quoted, found.names)))
            groupings.append(Grouping(found.codes[firsts], describe))
        uneven = draws.imbalance_among(groupings) or self._imbalance_by_numbers(rows.table, names)
        if not uneven and self.roles.propensity and features.names:
            # A feature that tells more of the arm than its propensity does would give it away.
            some = np.arange(len(arms))[firsts][:_ROWS_CHECKED]
            groupings = list(map(_by_quarter, map(quoted, features.names), features.values[some].T))
            uneven = Draws(arms[some], propensities[some], len(names)).imbalance_among(groupings)
        if uneven:
            raise rows.table.sheet.fault(self._problem(uneven, names) + _IF_SETTLED_LATER)

    def _imbalance_by_numbers(self, table: Table, names: tuple[str, ...]) -> Imbalance | None:
        """From the first rows alone, since reading every column's numbers would be slow."""
        known, person = {identity(name): arm for arm, name in enumerate(names)}, self.roles.person
        shown = {
            row.cell(person.index) if person else row.line: (row, known[name])
            for row in reversed(table.sample if self.numbers else [])
            if (name := identity(row.cell(self.roles.arm.index))) in known
        }.values()
        if not shown:
            return None
        groupings = []
        for column in self.numbers:
            cells = (numeral(row.cell(column.index)) for row, _ in shown)
            mark = table.decimal_mark(column) or "."
            values = np.array([cell.value(mark) if cell else np.nan for cell in cells])
            groupings.append(_by_quarter(str(column), values))
        arms = np.array([arm for _, arm in shown])
        even = np.full(len(arms), 1 / len(names))
        return Draws(arms, even, len(names)).imbalance_among(groupings)

    def _problem(self, uneven: Imbalance, names: tuple[str, ...]) -> str:
        arm = f"{quoted(names[uneven.arm])} in {self.roles.arm}"
        if column := self.roles.propensity:
            return (
                f"{column} does not fit the log: divided by their propensities, the rows of {arm} "
                f"should add up to {uneven.where}, but make {uneven.weighted:.0%} of them. It must "
                "hold the chance that each row's own arm had, and every arm must always have some."
            )
        return (
            f"its arms were not drawn evenly: {arm} has {percent(uneven.share)} of {uneven.where}, "
            f"not {percent(1 / len(names))}. A replay would be biased. Name a column with each "
            "row's chance of getting its arm, with --propensity-column."
        )


def _by_quarter(name: str, values: Floats) -> Grouping:
    return Grouping(quarters(values), partial(_where, name, _QUARTERS))


def _where(column: Column | str, values: Sequence[str], group: int) -> str:
    return f"the rows where {column} is {values[group]}"
