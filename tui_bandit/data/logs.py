"""From a user's file to a log of pulls that can be replayed without bias."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.errors import InputError
from tui_bandit.core.limits import MAX_ARMS, MAX_SEGMENTS
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import exact, listed, percent
from tui_bandit.data import words
from tui_bandit.data.currencies import currency_columns, refuse_mixed_currencies
from tui_bandit.data.features import FeatureColumns, Features
from tui_bandit.data.log_roles import log_roles
from tui_bandit.data.needs import Needs
from tui_bandit.data.numerals import numeral
from tui_bandit.data.options import Frame, LogOptions, Options
from tui_bandit.data.outcomes import outcomes_in
from tui_bandit.data.reading import File, find_file, only_table
from tui_bandit.data.register import Register
from tui_bandit.data.roles import Roles
from tui_bandit.data.rows import Rows
from tui_bandit.data.scan import Categories
from tui_bandit.data.selection import select
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import MONEY, goal_of
from tui_bandit.data.words import identity, quoted
from tui_bandit.inference.assignment import (
    Draws,
    Grouping,
    Imbalance,
    quarters,
)
from tui_bandit.inference.evidence import LOWER_BY_NAME
from tui_bandit.inference.pull_log import PullLog

_LEAST_PROPENSITY = 1e-12
_NO_FEATURES = Features((), np.zeros((0, 0)), ())
_NO_SEGMENTS = Categories([], np.zeros(0, dtype=np.int32))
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


def read_pull_log(path: str, options: Options, own: LogOptions) -> PullLog:
    """Anything wrong with the file is an InputError."""
    return _read(path if isinstance(path, Frame) else find_file(path), options, own)


@lru_cache(maxsize=2)  # a scenario is rebuilt on every restart
def _read(file: File | Frame, options: Options, own: LogOptions) -> PullLog:
    return _LogReader(only_table(file, options), options, own).read()


class _LogReader:
    def __init__(self, table: Table, options: Options, own: LogOptions) -> None:
        self.table, self.options, self.own = table, options, own
        self.roles = roles = log_roles(table, options, own)
        self.worded = bool(roles.reward.text or options.success)
        self.remarks: list[str] = []
        wanted = own.feature_column or (own.wants_features and not roles.segment)
        self.features = FeatureColumns(table, roles.context if wanted else [])
        # Without propensities, anything known of the visitor may have swayed the draw.
        suspects = [] if roles.propensity else [c for c in roles.context if c.distinct > 1]
        self.few_valued = [c for c in suspects if c.distinct <= MAX_SEGMENTS and c.repeats]
        self.few_valued = [c for c in self.few_valued if c not in self.features.numbers]
        self.many_valued = [c for c in suspects if c.numeric and c not in self.few_valued]
        texts = [roles.arm, roles.reward] if self.worded else [roles.arm]
        numbers = [roles.reward, roles.propensity, *self.features.numbers]
        categories = [roles.segment, *self.features.categories, *self.few_valued]
        needs = Needs(
            [column for column in numbers if column and column not in texts],
            [*texts, *roles.experiments, *currency_columns(table)],
            roles.person,
            categories=list(dict.fromkeys(filter(None, categories))),
        )
        self.rows = Rows(table, needs)

    def read(self) -> PullLog:
        rows, roles, register = self.rows, self.roles, Register()
        self._leave_out()
        cells = {row.cell(roles.arm.index) for row in rows.kinds.values()}
        if len(cells) <= MAX_ARMS and all(map(str.isdecimal, cells)):
            for cell in sorted(cells, key=lambda cell: (float(cell), cell)):
                register.arm(cell)
        arm_of = cache(register.arm)
        arms = rows.each(lambda row: arm_of(row.cell(roles.arm.index)), "i2")
        if len(names := tuple(register.names)) < 2:
            found = f"only one arm, {quoted(names[0])}" if names else "no rows of data"
            raise self.table.sheet.fault(f"it has {found}, and a replay needs two arms.")
        rewards, measure = self._rewards()
        if lower := (self.own.goal or goal_of(measure)) == "lower":
            rewards = ((rewards == 0) | (rewards == 1)).all() - rewards
            self.remarks.append(LOWER_BY_NAME)
        propensities = self._propensities(len(arms), len(names))
        segments = self._segments()
        described = self.features.numbers or self.features.categories
        features = self.features.read(rows) if described else _NO_FEATURES
        people, firsts = self._people()
        self._check_draws(names, arms, propensities, firsts)
        if roles.propensity and described:
            self._check_features(names, arms, propensities, firsts, features)
        return PullLog(
            names, arms, rewards, propensities, measure, lower, people,
            tuple(name or "(blank)" for name in segments.names), segments.codes.astype(np.int16),
            features.names, features.values, (*self._notes(names), *features.notes),
        )  # fmt: skip

    def _leave_out(self) -> None:
        reward = self.roles.reward
        roles = Roles(self.roles.arm, labels=self.roles.experiments)
        if reward.role in MONEY:
            select(self.rows, replace(roles, revenue=reward), self.worded)
            self.remarks.append(f"Any blank in {reward} is a visitor who bought nothing.")
        else:
            select(self.rows, replace(roles, outcome=reward), self.worded)
        refuse_mixed_currencies(self.rows, reward, set())

    def _rewards(self) -> tuple[Floats, str]:
        rows, column = self.rows, self.roles.reward
        if not self.worded:
            rewards = np.nan_to_num(rows.numbers(column), copy=False)
            if column.binary and not self.options.outcome_column:
                rows.require(
                    (rewards == 0) | (rewards == 1),
                    lambda at: (
                        f"'{exact(float(rewards[at]))}' in {column} is neither yes nor no. "
                        f"Correct it; or if these are amounts, say --outcome-column {column}."
                    ),
                )
            return rewards, column.header or "reward"
        wins, _, measure = outcomes_in(rows, column, self.options.success)
        return rows.each(lambda row: row.cell(column.index) in wins, "f8"), measure

    def _propensities(self, size: int, arms: int) -> Floats:
        if (column := self.roles.propensity) is None:
            self.remarks.append("It has no propensities, and its arms look evenly drawn.")
            return np.full(size, 1 / arms)
        values = self.rows.numbers(column)

        def problem(at: int) -> str:
            need = "Each row needs the chance that its arm had of being shown"
            if np.isnan(values[at]):
                return f"{column} is blank. {need}; leaving such rows out could bias the result."
            hint = " If it holds percentages, put % in its header." if 1 < values[at] <= 100 else ""
            return f"{column} is {exact(float(values[at]))}. {need}: above 0, at most 1.{hint}"

        self.rows.require((values >= _LEAST_PROPENSITY) & (values <= 1), problem)
        return values

    def _segments(self) -> Categories:
        if (column := self.roles.segment) is None:
            return _NO_SEGMENTS
        if len((found := self.rows.categories(column)).names) > MAX_SEGMENTS:
            raise self.table.sheet.fault(
                f"{column} has {len(found.names):,} segments, and the limit is {MAX_SEGMENTS}. "
                "Merge the rare ones; or if it holds numbers, name it with --feature-column."
            )
        return found

    def _people(self) -> tuple[NDArray[np.int64] | None, Any]:
        """Whose each row is, if people come back; and the rows at which an arm was drawn anew."""
        if self.roles.person is None:
            return None, slice(None)
        names = self.rows.people()
        if ((ordered := np.sort(names))[1:] != ordered[:-1]).all():
            return None, slice(None)
        _, firsts, people = np.unique(names, return_index=True, return_inverse=True)
        self.remarks.append(f"Intervals allow for people who come back, by {self.roles.person}.")
        return people, np.sort(firsts)

    def _check_draws(
        self, names: tuple[str, ...], arms: NDArray[Any], propensities: Floats, firsts: Any
    ) -> None:
        columns = [self.roles.segment, *self.few_valued]
        groupings = []
        for column in filter(None, columns):
            found = self.rows.categories(column)
            describe = partial(_where, column, [quoted(name) for name in found.names])
            groupings.append(Grouping(found.codes[firsts], describe))
        draws = Draws(arms[firsts], propensities[firsts], len(names))
        if uneven := draws.imbalance_in_time():
            raise self._refusal(uneven, names, "")
        if uneven := draws.imbalance_among(groupings) or self._imbalance_by_numbers(names):
            raise self._refusal(uneven, names, _IF_SETTLED_LATER)

    def _check_features(
        self,
        names: tuple[str, ...],
        arms: NDArray[Any],
        propensities: Floats,
        firsts: Any,
        features: Features,
    ) -> None:
        """A feature that tells more of the arm than its propensity does would give it away."""
        rows = np.arange(len(arms))[firsts][:_ROWS_CHECKED]
        groupings = [
            Grouping(quarters(values), partial(_where, quoted(name), _QUARTERS))
            for name, values in zip(features.names, features.values[rows].T, strict=False)
        ]
        if uneven := Draws(arms[rows], propensities[rows], len(names)).imbalance_among(groupings):
            raise self._refusal(uneven, names, _IF_SETTLED_LATER)

    def _imbalance_by_numbers(self, names: tuple[str, ...]) -> Imbalance | None:
        """From the first rows alone, since reading every column's numbers would be slow."""
        known, person = {identity(name): arm for arm, name in enumerate(names)}, self.roles.person
        shown = {
            row.cell(person.index) if person else row.line: (row, known[name])
            for row in reversed(self.table.sample if self.many_valued else [])
            if (name := identity(row.cell(self.roles.arm.index))) in known
        }.values()
        if not shown:
            return None
        groupings = []
        for column in self.many_valued:
            cells = (numeral(row.cell(column.index)) for row, _ in shown)
            mark = self.table.decimal_mark(column) or "."
            values = np.array([cell.value(mark) if cell else np.nan for cell in cells])
            groupings.append(Grouping(quarters(values), partial(_where, column, _QUARTERS)))
        arms = np.array([arm for _, arm in shown])
        return Draws(arms, np.full(len(arms), 1 / len(names)), len(names)).imbalance_among(
            groupings
        )

    def _refusal(self, uneven: Imbalance, names: tuple[str, ...], otherwise: str) -> InputError:
        arm = f"{quoted(names[uneven.arm])} in {self.roles.arm}"
        if column := self.roles.propensity:
            return self.table.sheet.fault(
                f"{column} does not fit the log: divided by their propensities, the rows of {arm} "
                f"should add up to {uneven.where}, but make {uneven.weighted:.0%} of them. It must "
                "hold the chance that each row's own arm had, and every arm must always have some."
                + otherwise
            )
        return self.table.sheet.fault(
            f"its arms were not drawn evenly: {arm} has {percent(uneven.share)} of {uneven.where}, "
            f"not {percent(1 / len(names))}. A replay would be biased. Name a column with each "
            f"row's chance of getting its arm, with --propensity-column.{otherwise}"
        )

    def _notes(self, names: tuple[str, ...]) -> Iterator[str]:
        roles, used = self.roles, list(map(str, self.features.numbers + self.features.categories))
        parts = {
            "arms": roles.arm, "outcomes": roles.reward, "propensities": roles.propensity,
            "segments": roles.segment, "features": used and words.some_of(used),
        }  # fmt: skip
        found = listed([f"{meaning} in {where}" for meaning, where in parts.items() if where])
        yield from self.rows.notes(f"a log, with {found}")
        yield from self.remarks
        if self.own.wants_features and not (self.own.feature_column or roles.segment):
            if roles.passed_over:
                passed = words.some_of(list(map(str, roles.passed_over)))
                yield f"Not used, in case it came after the draw: {passed}. See --feature-column."
            if not used:
                yield "No column describes the visitors, so policies see them all alike."
        numbered = [f"{arm} {quoted(name)}" for arm, name in enumerate(names, 1)]
        yield f"The arms are {words.some_of(numbered)}."
        if roles.period and not _ascending(self.table, roles.period):
            yield f"Rows are replayed in the file's order, which is not that of {roles.period}."


def _where(column: Column | str, values: Any, group: int) -> str:
    return f"the rows where {column} is {values[group]}"


def _ascending(table: Table, period: Column) -> bool:
    """As far as the first rows show, and only for dates that sort as text."""
    cells = (row.cell(period.index)[:10] for row in table.sample)
    days = [cell for cell in cells if re.fullmatch(r"\d{4}-\d\d-\d\d|\d{10}", cell)]
    return days == sorted(days)
