"""Tables without visitors: a list of means, and a reward table. Neither is ever a last resort."""

import math
import re
from collections import Counter
from itertools import pairwise

import numpy as np

from tui_bandit.core.limits import MAX_ARMS, MAX_STEPS
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import count
from tui_bandit.data import words
from tui_bandit.data.header import holds_data
from tui_bandit.data.needs import Needs
from tui_bandit.data.options import MAX_NUMBERS
from tui_bandit.data.roles import RoleFinder
from tui_bandit.data.rows import REMARKS, TOTALS, Rows
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import MEASURES, Role, goal_of, has_word, role_of
from tui_bandit.inference.evidence import Evidence, Measure

_ELSEWHERE = ". If this is one variant, give one file for each variant, or one sheet for each"


def read_without_variants(table: Table, finder: RoleFinder) -> Evidence:
    outcome = finder.given.get("outcome")
    values = [c for c in table.columns if (c.numeric or c.worded) and not _numbers_rows(table, c)]
    values = [outcome] if outcome else values
    vouched = finder.options.bandit == "table"
    measures = {column.role for column in values} & set(MEASURES)
    mixed = measures and len({column.role for column in values}) > 1
    if not values:
        raise finder.missing("the outcome", "outcome")
    if finder.given.keys() - {"outcome"} or (mixed and not vouched):
        raise finder.missing("the variants", "arm", _ELSEWHERE)
    if len(values) == 1:
        if len(table.columns) > 1 or (values[0].binary and values[0].cells.total() > 2):
            raise finder.missing("the variants", "arm", _ELSEWHERE)
        return read_means(table, finder, values[0], None)
    if not vouched and (doubt := _doubt(table, values)):
        raise table.sheet.fault(
            f"it has no column of variants, and {doubt}. "
            "If each column is an arm and each row a step, say --bandit table. "
            "Otherwise name the variants with --arm-column, or give a file for each."
        )
    return _read_rewards(table, values)


def _numbers_rows(table: Table, column: Column) -> bool:
    first, numbers = column is table.columns[0], column.numbers
    counts_up = not column.repeats and all(b == a + 1 for a, b in pairwise(numbers))
    if column.role in (Role.STEP, Role.PERIOD, Role.PERSON, Role.ID):
        return not column.binary or counts_up
    if words.is_total(column.header) or (first and table.header and not column.header):
        return True
    # Without a name to go by, only a long count from the start is taken for one.
    return (
        first
        and counts_up
        and numbers[:1] in ([0], [1])
        and len(numbers) > 3
        and len(table.columns) > 2
    )


def _doubt(table: Table, arms: list[Column]) -> str:
    """Why these columns may be no arms, unless their names are alike, as "Ad 1" and "Ad 2" are."""
    first = table.sample[0]
    pairs = all(len(row.cells) == 2 and "".join(row.cells).isdecimal() for row in table.sample)
    if not table.header and pairs and table.sheet.delimiter == "," and not arms[1].binary:
        return f"{words.quoted(','.join(first.cells))} could be one mean or the rewards of two arms"
    names = [re.sub(r"\d+|\b\w\b", "", words.plain(column.header)).split() for column in arms]
    if all(name == names[0] for name in names):
        return ""
    if described := [c for c in arms if c.role in (Role.IGNORED, Role.PRICE, *MEASURES)]:
        return f"{described[0]} sounds like a measure"
    if worded := [c for c in table.columns if c.text and c.repeats]:
        return f"{worded[0]} holds words"
    ranges = [(min(c.numbers, default=0), max(c.numbers, default=1)) for c in arms]
    apart = max(low for low, _ in ranges) > min(high for _, high in ranges)
    unlike = len({column.binary for column in arms}) > 1 and len(table.sample) > 20
    if len(table.sample) > 1 and (apart or unlike) and not all(c.binary for c in arms):
        return "its columns are on different scales"
    return ""


def _data_rows(table: Table, numbers: list[Column], texts: list[Column]) -> Rows:
    rows = Rows(table, Needs(numbers, texts))
    full = len(table.columns) > 1
    rows.leave_out(REMARKS, lambda row: not holds_data(row) and (full or " " in row.cells[0]))
    rows.leave_out(TOTALS, lambda row: words.is_overall(row.cells[0]))
    rows.check_widths()
    rows.leave_out_blanks(numbers)
    return rows


def read_means(table: Table, finder: RoleFinder, column: Column, arm: Column | None) -> Evidence:
    vouched = "outcome" in finder.given
    if arm and not vouched and len(set(map(role_of, arm.cells)) & {Role.IGNORED, *MEASURES}) > 1:
        raise table.sheet.fault(
            f"{arm} lists measures, not variants. Write a row for each variant, under a header "
            "such as variant,visitors,conversions."
        ).upgraded_by(outcome_column=column.header)
    meant = not column.header or column.role in (Role.RATE, Role.VISITOR_VALUE)
    if not (meant or has_word(column.header, "reward payoff") or vouched):
        raise finder.missing(
            "the visitors" if arm else "the variants",
            "trials" if arm else "arm",
            f"; or if {column} holds each arm's mean, say --outcome-column {column}",
        ).upgraded_by(outcome_column=column.header)
    rows = _data_rows(table, [column], [arm] if arm else [])
    means = rows.numbers(column).tolist()
    if len(means) > MAX_ARMS:
        raise finder.missing("the variants", "arm", _ELSEWHERE)
    names = [f"Arm {number + 1}" for number in range(len(means))]
    if arm:
        names = rows.each(lambda row: words.tidy(row.cell(arm.index)), "O").tolist()
        rows.require(np.array(names) != "", lambda _: f"{arm} names no variant.")
        keys = list(map(words.identity, names))
        rows.require(
            np.array([keys.index(key) == at for at, key in enumerate(keys)], dtype=bool),
            lambda at: (
                f"{words.quoted(names[at])} has a second mean. Give each variant one row, "
                "or name the visitors with --trials-column."
            ),
        )
    shape = f"a list of means, with {f'names in {arm} and ' if arm else ''}means in {column}"
    measure = Measure(column.header, goal_of(column.header), conversions=False, amounts=True)
    return Evidence(tuple(names), tuple(rows.notes(shape)), measure, means=tuple(means))


def _read_rewards(table: Table, arms: list[Column]) -> Evidence:
    if len(arms) > MAX_ARMS:
        raise table.sheet.fault(f"it has {len(arms):,} arms; the limit is {MAX_ARMS:,}.")
    names = _distinct(table, [c.header or f"Arm {at + 1}" for at, c in enumerate(arms)])
    rows = _data_rows(table, arms, [])
    rewards = np.column_stack([rows.numbers(column) for column in arms])
    if len(rewards) > (most := min(MAX_STEPS, MAX_NUMBERS // len(arms))):
        raise table.sheet.fault(f"a table of {len(arms):,} arms has at most {most:,} rows.")
    others = [column for column in table.columns if column not in arms]
    remarks = [f"Not taken as arms: {words.some_of(others)}."] if others else []
    if _ends_with_sums(rewards):
        rewards = rewards[:-1]
        remarks.append("Left out the last row, which is the sum of those above it.")
    if len(rewards) < 2:
        notes = (*rows.notes("a list of means on one line"), *remarks)
        measure = Measure(conversions=False, amounts=True)
        return Evidence(
            names[: rewards.size], notes, measure, means=tuple(rewards.ravel().tolist())
        )
    rewards.flags.writeable = False  # callers share it through the cache
    shape = (
        f"a reward table {'with' if table.header else 'without'} a header, with "
        f"{count(len(rewards), 'step')} and {len(arms):,} arms from {arms[0]} to {arms[-1]}"
    )
    binary = bool(((rewards == 0) | (rewards == 1)).all())
    goal = "lower" if all(goal_of(name) == "lower" for name in names) else "higher"
    measure = Measure("", goal, binary, not binary)
    return Evidence(names, (*rows.notes(shape), *remarks), measure, table=rewards)


def _distinct(table: Table, names: list[str]) -> tuple[str, ...]:
    for name, times in Counter(map(words.identity, names)).most_common(1):
        if times > 1:
            raise table.sheet.fault(
                f"{times} arms are called {words.quoted(name)}. Give each its own name."
            )
    return tuple(names)


def _ends_with_sums(rewards: Floats) -> bool:
    """Whether the last row is an unlabelled total: the sum of those above, and unlike them."""
    if len(rewards) < 4:
        return False
    steps, last = rewards[:-1], rewards[-1]
    if not math.isclose(steps[:, 0].sum(), last[0], abs_tol=1e-9):
        return False
    unlike = (last > steps.max(axis=0)).any() or (last < steps.min(axis=0)).any()
    return bool(unlike) and bool(np.allclose(steps.sum(axis=0), last))
