"""Which rows of a summary or a log are data: not footers, totals, or rows without a result."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from tui_bandit.data import words
from tui_bandit.data.header import is_value
from tui_bandit.data.numerals import numeral
from tui_bandit.data.options import NO_COLUMN
from tui_bandit.data.roles import Roles
from tui_bandit.data.rows import REMARKS, TOTALS, Rows, uncomputed
from tui_bandit.data.sheet import HEAD_ROWS, Row
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import Role
from tui_bandit.data.words import quoted

_TEST_TITLE = re.compile(r"(a/?b )?(test|experiment)\b(?! results)", re.IGNORECASE)


def select(rows: Rows, roles: Roles, worded: bool) -> None:
    """Leave the others out. `worded` says that outcomes are words, of which some are successes."""
    arm, outcome, segment = roles.arm, roles.outcome, roles.segment if roles.summary else None
    _leave_out_remarks(rows, roles, worded)
    rows.check_widths()
    if arm and roles.summary:
        for column in filter(None, (arm, segment)):
            _fill_names_down(rows, roles, column)
    if arm and not (worded and roles.person):  # an event takes the variant of its person
        rows.leave_out_cells(f"{arm} names no variant", arm, words.is_nameless)
    for column in filter(None, (arm, *roles.labels, roles.period, segment)):
        _leave_out_totals(rows, roles, column)
    for column in roles.labels:
        _refuse_pooling(rows, roles, column)
    needed = [column for column in roles.results if column is not roles.revenue]
    if outcome and not roles.summary and _only_says_yes(rows.cells(outcome)):
        rows.remarks.append(f"{outcome} never says no, so a blank is taken as no.")
    elif outcome and worded:
        rows.leave_out_cells(f"{outcome} is blank", outcome, lambda cell: not cell)
        rows.leave_out_blanks(column for column in needed if column is not outcome)
    else:
        rows.leave_out_blanks(needed)
    if roles.revenue and rows.table.sheet.uncomputed and "" in rows.cells(roles.revenue):
        raise uncomputed(rows.table, roles.revenue)


def _leave_out_remarks(rows: Rows, roles: Roles, worded: bool) -> None:
    """A footer has no results, and names no variant that other rows have results for."""
    results, arm, table = [c.index for c in roles.results], roles.arm, rows.table

    def has_results(row: Row) -> bool:
        cells = list(map(row.cell, results))
        return any(map(is_value, cells)) or (worded and all(cells))

    def is_remark(row: Row) -> bool:
        if has_results(row) or (arm and row.cell(arm.index) in known):
            return False
        alone = len(row.filled) == 1 < len(table.columns)
        return alone or len(row.cells) < table.width or ": " in row.cells[0]

    known = set()
    if arm:
        known = {row.cell(arm.index) for row in rows.kinds.values() if has_results(row)}
        known |= {cell for cell, times in arm.cells.items() if times > 1}
    if arm or table.complete:
        rows.leave_out(REMARKS, is_remark)


def _fill_names_down(rows: Rows, roles: Roles, column: Column) -> None:
    """A pivot table names each variant, or segment, once, and then lists what it holds."""
    at, name = column.index, ""
    inner = [c.index for c in (*roles.labels, roles.period, roles.segment, roles.arm) if c]
    if column.repeats:
        return
    for kind, row in rows.kinds.items():
        name = row.cell(at) or name
        if not row.cell(at) and any(map(row.cell, inner)):
            if not rows.table.complete:
                raise rows.table.sheet.fault(
                    f"{column} names each group of rows only once, which a file this long "
                    "cannot do. Fill the names down."
                )
            cells = [*row.cells[:at], name, *row.cells[at + 1 :]]
            rows.kinds[kind] = row._replace(cells=cells)
            noun = "variant" if column is roles.arm else "segment"
            rows.remarks.append(f"A row without a {noun} belongs to the one above it.")


def _only_says_yes(cells: list[str]) -> bool:
    said = {words.answer(cell) or cell in ("1", "1.0") for cell in cells if cell}
    return "" in cells and said == {True}


def _leave_out_totals(rows: Rows, roles: Roles, column: Column) -> None:
    """Those that one word does not give away, such as "Blue total" or the device "All"."""
    cells = rows.cells(column)
    totals = {cell for cell in cells if words.is_overall(cell)}
    if column is roles.arm:
        names = set(map(words.plain, cells))
        totals |= {c for c in cells if words.without_total(c) in names - {words.plain(c)}}
    elif column in (roles.period, roles.segment) and roles.summary:
        totals |= {""} if _blank_rows_sum_the_rest(rows, roles, column) else set()
    if len(totals) < len(cells):
        rows.leave_out_cells(TOTALS, column, totals.__contains__)


def _blank_rows_sum_the_rest(rows: Rows, roles: Roles, column: Column) -> bool:
    sums: defaultdict[bool, float] = defaultdict(float)
    for row in rows.kinds.values():
        found = numeral(row.cell(roles.results[0].index))
        sums[not row.cell(column.index)] += max(found.value("."), found.value(",")) if found else 0
    return sums[True] == sums[False] > 0


def _refuse_pooling(rows: Rows, roles: Roles, column: Column) -> None:
    names = rows.pooled(column) if column.role is Role.EXPERIMENT else []
    if len(names) > 1 and crosses(rows, roles, column):
        raise rows.table.sheet.fault(
            f"{column} holds {words.some_quoted(names)}, which must not be "
            f"pooled. Choose one, as in --where {quoted(f'{column.header}={names[0]}')}."
        ).upgraded_by(period_column=column.header)


def refuse_stacked_tests(table: Table) -> None:
    """Exports that follow each other are one test, unless a title says that another begins."""
    titles = {row.cells[0] for row in table.titles}
    for title, row in pairwise(table.rows[:HEAD_ROWS]):
        name = title.cells[0]
        repeated = table.header and row.cells == table.header.cells and title.filled == {0}
        if repeated and _TEST_TITLE.match(name) and name not in titles:
            raise table.sheet.fault(
                f"{quoted(name)} begins another test, and tests must not be pooled. "
                "Give each a sheet or a file of its own; --period-column none sums them.",
                title.line,
            ).upgraded_by(period_column=NO_COLUMN)


def crosses(rows: Rows, roles: Roles, column: Column) -> bool:
    """Whether the column's values each hold several variants, as segments do."""
    arm = roles.arm.index if roles.arm else 0
    pairs = {(row.cell(column.index), row.cell(arm)) for row in rows.kinds.values()}
    sizes = Counter(value for value, _ in pairs).values()
    return 2 * sum(size > 1 for size in sizes) >= len(sizes)
