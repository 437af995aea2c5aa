"""The one tidy table that every sheet becomes: named columns, and the rows that were asked for."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest

from tui_bandit.core.errors import InputError
from tui_bandit.data import words
from tui_bandit.data.header import holds_data, top_of_table
from tui_bandit.data.numerals import marks_in, numeral
from tui_bandit.data.sheet import HEAD_ROWS, Row, Sheet
from tui_bandit.data.vocabulary import Role, names_people, role_of
from tui_bandit.data.words import identity, quoted, some_of


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    header: str
    cells: Counter[str]  # those of the first rows that are not blank

    def __str__(self) -> str:
        return quoted(self.header) if self.header else f"column {self.index + 1}"

    @cached_property
    def role(self) -> Role | None:
        role = role_of(self.header)
        if self.dates or (self.epochs and role in (Role.AMOUNT, Role.PERIOD)):
            return role if role is Role.ARM else Role.PERIOD  # a test of when to send has arms
        if role is Role.PERIOD and words.plain(self.header) == "time":
            return Role.AMOUNT
        # "day_7" is an outcome, or an arm, and "user_type" names nobody.
        numbered = role is Role.PERIOD and re.search(r"\d", self.header)
        return None if numbered or (role is Role.PERSON and not names_people(self.header)) else role

    @cached_property
    def numbers(self) -> list[float]:
        """A first impression of its distinct values, in which 1,234 and 1.234 are both whole."""
        found = filter(None, map(numeral, self.cells))
        return [max(number.value("."), number.value(","), key=abs) for number in found]

    @cached_property
    def numeric(self) -> bool:
        return self._mostly([cell for cell in self.cells if numeral(cell)])

    @cached_property
    def whole(self) -> bool:
        return self.numeric and all(value.is_integer() for value in self.numbers)

    @cached_property
    def worded(self) -> bool:
        """Whether it holds yes and no in words."""
        answers = [cell for cell in self.cells if words.answer(cell) is not None]
        return bool(answers) and self._mostly([*answers, *filter(numeral, self.cells)])

    @cached_property
    def binary(self) -> bool:
        return (self.numeric or self.worded) and set(self.numbers) <= {0, 1}

    @cached_property
    def dates(self) -> bool:
        return self._mostly(list(filter(words.is_date, self.cells)))

    @cached_property
    def epochs(self) -> bool:
        return self._mostly(list(filter(words.is_epoch, self.cells)))

    @property
    def text(self) -> bool:
        return bool(self.cells) and not (self.dates or self.numeric or self.worded)

    @cached_property
    def distinct(self) -> int:
        return len(set(map(str.casefold, self.cells)))

    @property
    def repeats(self) -> bool:
        return self.distinct < self.cells.total()

    def _mostly(self, cells: list[str]) -> bool:
        # A typing error must not change what a column is; it is reported when its row is read.
        return bool(cells) and 2 * sum(self.cells[cell] for cell in cells) >= self.cells.total()


class Table:
    def __init__(self, sheet: Sheet, where: tuple[str, ...] = (), heading: str = "") -> None:
        """`heading` is a name that the header is known to hold."""
        if not sheet.rows:
            raise sheet.fault("it is empty.")
        first, has_header = (0, True) if sheet.typed else top_of_table(sheet.rows, heading)
        self.sheet, self.titles = sheet, sheet.rows[:first]
        self.header = sheet.rows[first] if has_header else None
        self.rows = sheet.rows[first + has_header :]
        self.lines_above = sheet.rows[first].line - (not has_header)
        self.complete = sheet.source is None
        firsts = Counter(row.cells[0] for row in self.rows[:HEAD_ROWS])
        self.sample = [row for row in self.rows[:HEAD_ROWS] if not self._is_aside(row, firsts)]
        widths = Counter(
            len(row.cells) if row.cells[-1] else max(row.filled) + 1 for row in self.sample
        )
        usual = max(widths, key=lambda width: (widths[width], width), default=1)
        self.width = (
            min(len(self.header.cells), max(usual, *self.header.filled) + 1)
            if self.header
            else usual
        )
        self.columns = self._columns()
        self.filters = self._filters(where)
        if where and (chosen := list(filter(self.chooses, self.sample))):
            self.sample = chosen
            self.columns = self._columns()

    def _is_aside(self, row: Row, firsts: Counter[str]) -> bool:
        """Whether the row would give a false impression of the columns."""
        if self.header is None:
            return not holds_data(row) or words.is_total(row.cells[0])
        alone = len(row.cells) - row.cells.count("") == 1 < len(self.header.filled)
        # Of two columns, one may well be blank: "B," is a visitor who did not convert.
        alone = alone and not (len(self.header.filled) == 2 and firsts[row.cells[0]] > 2)
        return alone or row.cells == self.header.cells or any(map(words.is_total, row.cells[:3]))

    def _columns(self) -> list[Column]:
        columns = []
        by_column = zip_longest(*(row.cells for row in self.sample), fillvalue="")
        for index in range(self.width):
            cells = Counter(next(by_column, ()))
            filled = Counter({cell: n for cell, n in cells.items() if not words.is_blank(cell)})
            header = words.tidy(self.header.cell(index)) if self.header else ""
            columns += [Column(index, header, filled)] if header or filled else []
        return columns

    def column(self, name: str, flag: str) -> Column:
        matches = (
            [column for column in self.columns if column.header == words.tidy(name)]
            or [c for c in self.columns if c.header and words.plain(c.header) == words.plain(name)]
            or [column for column in self.columns if str(column.index + 1) == name.strip()]
        )
        if len(matches) > 1:
            numbers = some_of(column.index + 1 for column in matches)
            raise self.sheet.fault(
                f"{flag} {quoted(name)} fits columns {numbers}. Give its number."
            )
        if not matches:
            raise self.sheet.fault(f"{flag} {quoted(name)} is none of its columns: {self.listing}.")
        return matches[0]

    @property
    def listing(self) -> str:
        return some_of(self.columns)

    def _filters(self, where: tuple[str, ...]) -> dict[tuple[int, bool], set[str]]:
        """The values that each column must be one of, or none of."""
        filters = defaultdict(set)
        for text in where:
            if not (parts := re.fullmatch(r"(.+?)(!?=)(.*)", text, re.DOTALL)):
                raise InputError(f"{quoted(text)} is not COLUMN=VALUE or COLUMN!=VALUE", "where")
            filters[self.column(parts[1], "--where").index, parts[2] == "="].add(identity(parts[3]))
        return dict(filters)

    def chooses(self, row: Row) -> bool:
        """Whether --where takes the row. A date stands for any moment of that day."""
        return all(
            (identity(row.cell(at)) in values or words.day_of(row.cell(at)) in values) == wanted
            for (at, wanted), values in self.filters.items()
        )

    def decimal_mark(self, column: Column) -> str:
        """The mark that the column's cells prove, or else the table's; empty if none is proven."""
        marks = marks_in(column.cells)
        many = len(column.cells) > 20 or not self.complete
        if self.sheet.typed or (self.sheet.delimiter == "," and many):
            marks = marks or {"."}
        for other in [] if marks else self.columns:
            if other.role not in (Role.ARM, Role.STEP, Role.PERIOD, Role.ID) and other.numeric:
                marks |= marks_in(other.cells)
                if other.role is Role.TRIALS:  # 1.200 visitors are 1200
                    unclear = [cell for cell in other.cells if (n := numeral(cell)) and n.ambiguous]
                    marks |= {"," if "." in cell else "." for cell in unclear}
        return marks.pop() if len(marks) == 1 else ""

    def shift_in(self, row: Row) -> str:
        """The problem, if the row lacks a cell so that numbers have slid into a column of words."""
        last = self.columns[-1]
        if row.cell(last.index) or 2 * last.cells.total() <= len(self.sample):
            return ""
        unshifted = quoted(f"{last.header or last.index + 1}!=")
        for column, following in pairwise(self.columns):
            cell = row.cell(column.index)
            if column.text and following.numeric and numeral(cell) and row.cell(following.index):
                return (
                    f"this row looks shifted: {column} holds {quoted(cell)} and {last} is empty. "
                    f"Correct it, or leave such rows out with --where {unshifted}."
                )
        return ""
