"""From a user's file to a log of pulls that can be replayed without bias."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.limits import MAX_ARMS, MAX_SEGMENTS
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import exact, listed
from tui_bandit.data import words
from tui_bandit.data.currencies import currency_columns, refuse_mixed_currencies
from tui_bandit.data.fairness import Fairness
from tui_bandit.data.features import FeatureColumns, Features
from tui_bandit.data.log_roles import log_roles
from tui_bandit.data.needs import Needs
from tui_bandit.data.options import Frame, LogOptions, Options
from tui_bandit.data.outcomes import is_yes_or_no, outcomes_in, require_yes_or_no
from tui_bandit.data.reading import File, find_file, only_table
from tui_bandit.data.register import Register
from tui_bandit.data.roles import Roles
from tui_bandit.data.rows import Rows
from tui_bandit.data.scan import Categories
from tui_bandit.data.selection import select
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import MONEY, goal_of
from tui_bandit.data.words import quoted
from tui_bandit.inference.evidence import LOWER_BY_NAME
from tui_bandit.inference.pull_log import PullLog

_LEAST_PROPENSITY = 1e-12
_NO_FEATURES = Features((), np.zeros((0, 0)), ())
_NO_SEGMENTS = Categories([], np.zeros(0, dtype=np.int32))


def read_pull_log(path: str, options: Options, own: LogOptions) -> PullLog:
    """Anything wrong with the file is an InputError."""
    return _read(find_file(path), options, own)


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
        self.fairness = Fairness(roles, self.features.numbers)
        texts = [roles.arm, roles.reward] if self.worded else [roles.arm]
        numbers = [roles.reward, roles.propensity, *self.features.numbers]
        categories = [*self.features.categories, *self.fairness.categories]
        self.unsorted = (
            roles.period if roles.period and not _ascending(table, roles.period) else None
        )
        needs = Needs(
            [column for column in numbers if column and column not in texts],
            [*texts, *roles.experiments, *currency_columns(table)],
            roles.person,
            categories=list(dict.fromkeys(categories)),
            moment=self.unsorted,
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
            rewards = is_yes_or_no(rewards).all() - rewards
            self.remarks.append(LOWER_BY_NAME)
        propensities = self._propensities(len(arms), len(names))
        segments = self._segments()
        features = self.features.read(rows) if self.features.used else _NO_FEATURES
        order = self._order()
        people, firsts = self._people(order)
        self.fairness.check(rows, names, arms, propensities, features, firsts)
        arms, rewards, propensities, segment, described = (
            np.ascontiguousarray(own[order] if len(own) else own)
            for own in (arms, rewards, propensities, segments.codes, features.values)
        )
        return PullLog(
            names, arms, rewards, propensities, measure, lower, people,
            tuple(name or "(blank)" for name in segments.names), segment.astype(np.int16),
            features.names, described, (*self._notes(names), *features.notes),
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
        if revenue := self.roles.unused_revenue:
            self.remarks.append(
                f"Agents are scored on {reward}; for revenue, say --revenue-column {revenue}."
            )

    def _rewards(self) -> tuple[Floats, str]:
        rows, column = self.rows, self.roles.reward
        if not self.worded:
            rewards = np.nan_to_num(rows.numbers(column), copy=False)
            if column.binary and not self.options.outcome_column:
                require_yes_or_no(rows, column, rewards)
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

    def _order(self) -> Any:
        """An index that puts the rows in order of time."""
        if self.unsorted is None:
            return slice(None)
        moments = self.rows.moments()
        if (moments[1:] <= moments[:-1]).all():  # the newest first, and so within each moment too
            return slice(None, None, -1)
        return np.argsort(moments, kind="stable")

    def _people(self, order: Any) -> tuple[NDArray[np.int64] | None, Any]:
        """In `order`: whose each row is, if people come back; and where an arm was drawn anew."""
        if self.roles.person is None:
            return None, order
        names = self.rows.people()[order]
        if ((ordered := np.sort(names))[1:] != ordered[:-1]).all():
            return None, order
        _, firsts, people = np.unique(names, return_index=True, return_inverse=True)
        self.remarks.append(f"Intervals allow for people who come back, by {self.roles.person}.")
        return people, np.arange(len(names))[order][np.sort(firsts)]

    def _notes(self, names: tuple[str, ...]) -> Iterator[str]:
        roles, used = self.roles, self.features.used
        parts = {
            "arms": roles.arm, "outcomes": roles.reward, "propensities": roles.propensity,
            "segments": roles.segment, "features": used and words.some_of(used),
        }  # fmt: skip
        found = listed([f"{meaning} in {where}" for meaning, where in parts.items() if where])
        yield from self.rows.notes(f"a log, with {found}")
        yield from self.remarks
        if self.own.wants_features and not (self.own.feature_column or roles.segment):
            if roles.passed_over:
                passed = words.some_of(roles.passed_over)
                yield f"Not used, in case it came after the draw: {passed}. See --feature-column."
            if not used:
                yield "No column describes the visitors, so policies see them all alike."
        numbered = [f"{arm} {quoted(name)}" for arm, name in enumerate(names, 1)]
        yield f"The arms are {words.some_of(numbered)}."
        if self.unsorted:
            yield f"Rows are replayed in order of {self.unsorted}, unless --period-column is none."


def _ascending(table: Table, period: Column) -> bool:
    """As far as the first rows show, and only for dates that sort as text."""
    cells = (row.cell(period.index) for row in table.sample)
    moments = [cell for cell in cells if re.match(r"\d{4}-\d\d-\d\d|\d{10}", cell)]
    return moments == sorted(moments)
