"""From a summary's or a log's rows to numbers: whose they are, when, and what came of them."""

import re
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.errors import InputError
from tui_bandit.core.limits import MAX_ARMS
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import count, exact
from tui_bandit.data import words
from tui_bandit.data.currencies import currency_columns, refuse_mixed_currencies
from tui_bandit.data.needs import Needs
from tui_bandit.data.options import NO_COLUMN, Options
from tui_bandit.data.outcomes import is_yes_or_no, outcomes_in, require_yes_or_no
from tui_bandit.data.register import Register
from tui_bandit.data.roles import Roles
from tui_bandit.data.rows import Rows
from tui_bandit.data.segments import refuse_identifiers
from tui_bandit.data.selection import crosses, refuse_stacked_tests, select
from tui_bandit.data.sheet import Row
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import MEASURES, Role, goal_of, has_word, is_running
from tui_bandit.data.words import identity
from tui_bandit.inference import running
from tui_bandit.inference.evidence import NO_ARM, Measure, Records

_MEASURED = (*MEASURES, Role.IGNORED)


class RecordReader:
    """Reads one table. `name` is its variant, if it has no column of them."""

    def __init__(
        self, table: Table, roles: Roles, options: Options, register: Register, name: str
    ) -> None:
        self.table, self.roles, self.options, self.register = table, roles, options, register
        outcome = roles.outcome
        self.worded = bool(outcome and (outcome.text or options.success))
        self.events = self.worded and roles.person is not None
        texts = [c for c in (roles.arm, roles.price, roles.segment) if c]
        if roles.segment:
            refuse_identifiers(table, roles.segment, roles.summary)
        texts += [outcome] if outcome and self.worded else []
        numbers = [column for column in roles.results if column not in texts]
        texts += currency_columns(table)
        # What a row of a dated summary is about, as opposed to what it measures.
        others = [c for c in table.columns if c not in roles.results and c.role not in _MEASURED]
        self.subject = (
            [roles.period, *others] if roles.summary and roles.period and not roles.person else []
        )
        self.rows = Rows(
            table, Needs(numbers, texts, roles.person, roles.period, (), roles.labels, self.subject)
        )
        self.prices: dict[int, float] = {}
        self.title = outcome or roles.mean or roles.revenue
        self.judged_by = self.title.header if self.title else ""
        select(self.rows, roles, self.worded)
        if options.period_column.lower() != NO_COLUMN:
            refuse_stacked_tests(table)
        self.records = self._read(name)

    def _read(self, name: str) -> Records:
        rows, roles, register = self.rows, self.roles, self.register
        arm_of = cache(lambda cell: register.arm(cell) if cell else NO_ARM)
        arm = rows.each(lambda row: arm_of(row.cell(roles.arm.index) if roles.arm else name), "i2")
        records = Records(arm, self._periods(), rows.people() if roles.person else None)
        if segment := roles.segment:
            segment_of = cache(register.segment)
            own = rows.each(lambda row: segment_of(row.cell(segment.index)), "i2")
            records = records._replace(segment=own)
        if roles.trials:
            records = records._replace(trials=rows.numbers(roles.trials, whole=True))
        if roles.outcome:
            records = self._with_outcomes(records, roles.outcome)
        elif roles.mean:
            records = self._with_means(records, roles.mean)
        if roles.revenue and (records.wins is not None or records.amount is None):
            records = self._with_revenue(records, roles.revenue)
        elif roles.price and records.wins is not None and self.goal != "lower":
            records = self._with_prices(records, roles.price)
        if not roles.summary:
            return records
        records = self._without_running_totals(records)
        return self._without_repeats(records) if self.subject else records

    def _without_repeats(self, records: Records) -> Records:
        repeats = self.register.repeats.among(records, self.rows.hashes())
        reason = "they repeat earlier rows exactly; --period-column none sums them"
        self.rows.note_left_out(reason, repeats)
        return records.take(np.delete(np.arange(len(records.arm)), repeats))

    def _amounts(self, column: Column) -> Floats:
        refuse_mixed_currencies(self.rows, column, self.register.currencies)
        return self.rows.numbers(column)

    def _periods(self) -> NDArray[np.int32]:
        """Rows that belong together: by date, by segment, and by file if files differ so."""
        period, periods = self.roles.period, self.register.periods
        segments = [
            column.index for column in self.roles.labels if crosses(self.rows, self.roles, column)
        ]
        # A file of one variant says nothing of when it ran.
        contest = self.roles.arm and len(set(map(identity, self.rows.cells(self.roles.arm)))) > 1
        undated = not period and self.options.period_column.lower() != NO_COLUMN
        own = self.table.sheet.label if contest and undated else ""
        day_of = cache(words.day_of)

        def key(row: Row) -> tuple[str, ...]:
            day = day_of(row.cell(period.index)) if period else own
            return day, *(identity(row.cell(index)) for index in segments)

        keys = list(dict.fromkeys(map(key, self.rows.kinds.values())))
        if all(re.fullmatch(r"\d{4}\D\d+\D\d+|\d*", day) for day, *_ in keys):
            keys.sort(key=lambda key: list(map(int, re.findall(r"\d+", key[0]))))
        for found in keys:
            periods.setdefault(found, len(periods))
        return self.rows.each(lambda row: periods[key(row)], "i4")

    def _with_outcomes(self, records: Records, column: Column) -> Records:
        rows, roles, trials = self.rows, self.roles, records.trials
        if self.worded:
            found = outcomes_in(
                rows, column, self.options.success, bool(roles.person or roles.tallied)
            )
            self.judged_by = found.name
            won = rows.each(lambda row: row.cell(column.index) in found.successes, "?")
            if trials is not None and found.exposures:  # so many views, of which so many clicks
                seen = rows.each(lambda row: row.cell(column.index) in found.exposures, "?")
                return records._replace(trials=trials * seen, wins=trials * won)
            return records._replace(wins=won if trials is None else trials * won)
        if roles.summary and not roles.tallied:
            return self._with_counts(records, column)
        values = self._amounts(column)
        counts = column.role in (Role.OUTCOME, Role.SETBACK) and column.whole
        free = has_word(column.header, "reward rewards result outcome response") or roles.person
        may_be_amounts = self.options.outcome_column or (not column.binary and (free or not counts))
        if may_be_amounts and not roles.tallied and not is_yes_or_no(values).all():
            return records._replace(amount=values)
        otherwise = "or if these are counts, name the visitors with --trials-column; "
        require_yes_or_no(rows, column, values, otherwise)
        return records._replace(wins=values == 1 if trials is None else trials * values)

    def _with_counts(self, records: Records, column: Column) -> Records:
        roles = self.roles
        if column.role is Role.AMOUNT:
            if not has_word(column.header, "total sum"):
                raise self.table.sheet.fault(
                    f"{column} could hold each row's total or its mean. "
                    "Put 'total' or 'mean' in its name."
                )
            return records._replace(amount=self._amounts(column))
        wins = self.rows.numbers(column, whole=True)
        trials = (
            wins + self.rows.numbers(roles.failures, whole=True)
            if roles.failures
            else records.trials
        )
        assert trials is not None
        self.rows.require(
            wins <= trials,
            lambda at: (
                f"there are more conversions than visitors: {wins[at]:,.0f} in {column} and "
                f"{trials[at]:,.0f} in {roles.trials}. Correct the row, or choose other columns "
                "with --trials-column and --outcome-column."
            ),
        )
        self._note_if_total(trials, wins)
        return records._replace(trials=trials, wins=wins)

    def _note_if_total(self, *columns: Floats) -> None:
        if len(columns[0]) > 2 and all(each[:-1].sum() == each[-1] > 0 for each in columns):
            self.rows.remarks.append(
                "The last row is the sum of the others; if a total, label it Total."
            )

    def _with_means(self, records: Records, column: Column) -> Records:
        means, trials, spread = self._amounts(column), records.trials, self.roles.spread
        if trials is None:
            return records._replace(amount=means)
        of_amounts = column.role is not Role.RATE or has_word(column.header, "mean average avg")
        rates = (means >= 0) & (means <= 1)
        if spread and of_amounts:
            sizes = self.rows.numbers(spread)
            self.rows.require(sizes >= 0, lambda _: f"{spread} cannot be below zero.")
            variance = sizes if has_word(spread.header, "variance") else sizes**2
            if has_word(spread.header, "se sem stderr error"):
                variance = variance * trials
            return records._replace(amount=means * trials, variance=variance)
        if of_amounts and (column.role is not Role.RATE or not rates.all()):
            return records._replace(amount=means * trials)
        self.rows.require(
            rates,
            lambda at: (
                f"'{exact(float(means[at]))}' in {column} is not a rate from 0 to 1, "
                "or from 0% to 100%. If it holds percentages, put % in its header."
            ),
        )
        self.rows.remarks.append("Rates give conversions to the nearest whole number.")
        wins = (means * trials).round()
        if abs(wins[:-1].sum() - wins[-1:].sum()) <= 0.02 * wins[-1:].sum():  # as rates are rounded
            self._note_if_total(trials)
        return records._replace(wins=wins)

    def _with_revenue(self, records: Records, column: Column) -> Records:
        amount, wins, trials = self._amounts(column), records.wins, records.trials
        if wins is None:
            if trials is None:  # a visitor who bought nothing
                np.nan_to_num(amount, copy=False)
            self.rows.require(~np.isnan(amount), lambda _: f"{column} is blank. Write 0 for none.")
            return records._replace(amount=amount)
        self.judged_by = column.header if self.goal == "higher" else self.judged_by
        if trials is not None and not self.roles.tallied:
            of_orders = column.role is Role.REVENUE and words.plain(column.header) == "order value"
            if of_orders and (amount > 5 * wins).any() and not self.options.revenue_column:
                raise self.table.sheet.fault(
                    f"{column} could be each row's total or its average order. For a total, say "
                    f"--revenue-column {column}; otherwise put 'average' in its name."
                ).upgraded_by(revenue_column=column.header)
            if column.role is Role.ORDER_VALUE or (of_orders and not self.options.revenue_column):
                amount = amount * wins
                self.rows.remarks.append(
                    f"{column} is taken as the revenue of an average conversion."
                )
            elif column.role is Role.VISITOR_VALUE:
                amount = amount * trials
                self.rows.remarks.append(f"{column} is taken as the revenue of an average visitor.")
        elif self.worded or has_word(column.header, "order cart basket"):
            amount = self._of_conversions(amount, wins, column)
        amount[np.isnan(amount) & (wins == 0)] = 0
        return records._replace(amount=amount)

    def _of_conversions(self, amount: Floats, wins: NDArray[Any], column: Column) -> Floats:
        """A cart has a value too, and earns nothing. A refund below zero does count."""
        unearned = (amount > 0) & (wins == 0)
        if not (unearned.any() and (amount[wins > 0] > 0).any()):
            return amount
        others = count(int(unearned.sum()), "other row")
        how = " --success names more events that count." if self.worded else ""
        self.rows.remarks.append(f"{column} counts for conversions, and not in {others}.{how}")
        return np.where(unearned, 0, amount)

    def _with_prices(self, records: Records, column: Column) -> Records:
        assert records.wins is not None
        prices = self._amounts(column)
        self.rows.require(prices > 0, lambda _: f"{column} needs a price above zero in each row.")
        own = np.zeros(len(self.register.names))
        own[records.arm] = prices
        if (own[records.arm] == prices).all():
            self.prices = {arm: price for arm, price in enumerate(own.tolist()) if price}
            return records
        variance = None if records.trials is None else np.zeros(len(prices))
        return records._replace(amount=prices * records.wins, variance=variance)

    def _without_running_totals(self, records: Records) -> Records:
        trials, said = records.trials, self.options.running_totals
        assert trials is not None
        if said == "no" or self.roles.tallied or self.roles.person or not len(trials):
            return records
        labels = [c.index for c in (*self.roles.labels, self.roles.segment) if c and c.repeats]
        groups: dict[tuple[str, ...], int] = {}
        segment = self.rows.each(
            lambda row: groups.setdefault(tuple(map(row.cell, labels)), len(groups)), "i8"
        )
        series = running.series_of(segment * MAX_ARMS + records.arm, records.period)
        try:
            named = said or any(is_running(column.header) for column in self.roles.results)
            if not named and (
                records.wins is None or not running.look_running(series, trials, records.wins)
            ):
                return records
        except InputError as error:
            raise self.table.sheet.fault(error.problem) from None
        totals = {
            k: v for k in ("trials", "wins", "amount") if (v := getattr(records, k)) is not None
        }
        own: Any = {
            key: running.increments(series, trials, values) for key, values in totals.items()
        }
        self.rows.require(
            own.get("wins", trials) >= 0,
            lambda _: "a running total falls here. Correct it, or say --running-totals no.",
        )
        self.rows.remarks.append(
            "Its counts are running totals, so each variant's last one counts; "
            "--running-totals no sums them."
        )
        return records._replace(**own)

    @property
    def goal(self) -> str:
        if self.worded:  # what the user calls a success is good, unless it is plainly not
            return goal_of(self.judged_by) or "higher"
        return goal_of(self.judged_by)

    @property
    def measure(self) -> Measure:
        records = self.records
        paid, counted = records.amount is not None, records.wins is not None
        lumped = paid and counted and records.trials is not None and records.variance is None
        return Measure(words.tidy(self.judged_by), self.goal, counted, paid, lumped)

    @property
    def notes(self) -> list[str]:
        roles = self.roles
        shape = "a summary" if roles.summary else "a log of events" if self.events else "a log"
        return self.rows.notes(f"{shape}, with {roles}")
