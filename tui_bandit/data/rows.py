"""A table's rows: which of them are data, what their cells are worth, and what was left out.

Everything is decided once for each kind of row. In a short table, each row is a kind of its own.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import filterfalse
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.errors import InputError
from tui_bandit.core.parts import HUGE, Floats
from tui_bandit.core.text import count, exact, listed
from tui_bandit.data import scan, words
from tui_bandit.data.needs import Needs, wanted_of
from tui_bandit.data.numerals import marks_in, numeral
from tui_bandit.data.options import NO_COLUMN
from tui_bandit.data.sheet import Row
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import in_percent
from tui_bandit.data.words import quoted

TOTALS, REMARKS = "totals are not data", "remarks are not data"
_LINES_SHOWN = 5


class Rows:
    """First say what to leave out, then ask for columns."""

    def __init__(self, table: Table, needs: Needs) -> None:
        self.table, self._needs = table, needs
        if table.complete:
            kind = np.arange(len(table.rows), dtype="i4")
            self._scan = scan.Scan(table.rows, kind, {}, None, {})
        else:
            self._scan = scan.scan(table.sheet, wanted_of(table, needs))
        self.remarks: list[str] = []  # for the notes
        self._reasons: dict[str, list[int]] = {}  # the kinds that are left out
        self._also_left_out: dict[str, NDArray[np.intp]] = {}  # places
        self.kinds = dict(sorted(enumerate(self._scan.kinds), key=lambda kind: kind[1].line))
        self._leave_out_asides()
        if table.filters:
            self.leave_out("they do not fit --where", lambda row: not table.chooses(row))
            if not self.kinds:
                raise table.sheet.fault("no row fits --where. " + self._choices())

    def _leave_out_asides(self) -> None:
        table, needs = self.table, self._needs
        self.leave_out("empty rows are not data", lambda row: not any(row.cells))
        if headed := [column for column in (*needs.numbers, *needs.texts) if column.header]:
            self.leave_out(
                "the header is repeated",
                lambda row: all(words.tidy(row.cell(c.index)) == c.header for c in headed),
            )
        values = *needs.numbers, *needs.categories
        labels = {0, *(column.index for column in table.columns if column not in values)}
        self.leave_out(TOTALS, lambda row: any(words.is_total(row.cell(at)) for at in labels))
        self.leave_out(REMARKS, lambda row: row.cells[0].startswith("# "))

    def __len__(self) -> int:
        return len(self._kept(self._scan.kind))

    def _choices(self) -> str:
        columns = [c for c in self.table.columns if (c.index, True) in self.table.filters]
        return " ".join(f"{c} holds {words.some_quoted(c.cells)}." for c in columns)

    def leave_out(self, reason: str, unfit: Callable[[Row], object]) -> None:
        for kind in [kind for kind, row in self.kinds.items() if unfit(row)]:
            self._reasons.setdefault(reason, []).append(kind)
            del self.kinds[kind]

    def cells(self, column: Column) -> list[str]:
        """The distinct ones among the kinds that are kept."""
        return list(dict.fromkeys(row.cell(column.index) for row in self.kinds.values()))

    def pooled(self, column: Column) -> list[str]:
        """The column's different names, unless --where has asked for them."""
        if (column.index, True) in self.table.filters:
            return []
        names = filterfalse(words.is_nameless, self.cells(column))
        return list({words.identity(name): name for name in names}.values())

    def leave_out_cells(self, reason: str, column: Column, unfit: Callable[[str], bool]) -> None:
        if found := set(filter(unfit, self.cells(column))):
            self.leave_out(reason, lambda row: row.cell(column.index) in found)

    def leave_out_blanks(self, columns: Iterable[Column]) -> None:
        for column in columns:
            if self.table.sheet.uncomputed and any(map(words.is_blank, self.cells(column))):
                raise uncomputed(self.table, column)
            reason = f"{column} is blank, and a blank is not a zero"
            self.leave_out_cells(reason, column, words.is_blank)

    def check_widths(self) -> None:
        width, mark = self.table.width, self.table.sheet.delimiter
        for row in self.kinds.values():
            if extra := "".join(row.cells[width:]):
                raise self._fault(
                    f"{quoted(extra)} stands beyond the table's {count(width, 'column')}. "
                    f"Remove it, or put quotes around cells that hold {mark or ','!r}.",
                    row,
                )

    def _kept(self, values: NDArray[Any]) -> NDArray[Any]:
        if not self._reasons:
            return values
        kept = np.zeros(len(self._scan.kinds), dtype=bool)
        kept[list(self.kinds)] = True
        return values[kept[self._scan.kind]]

    def each(self, value: Callable[[Row], Any], dtype: str) -> NDArray[Any]:
        """`value` of every row that is kept. Kinds are met in the order of the file."""
        values = np.zeros(len(self._scan.kinds), dtype)
        for kind, row in self.kinds.items():
            try:
                values[kind] = value(row)
            except InputError as error:
                raise self._fault(self.table.shift_in(row) or error.problem, row) from None
        return np.asarray(values[self._kept(self._scan.kind)])

    def numbers(self, column: Column, whole: bool = False) -> Floats:
        """NaN where a cell is blank. With `whole`, they are counts."""
        cells = self.cells(column)
        proven = marks_in(() if self.table.complete else cells)
        mark = self.table.decimal_mark(column) or "".join(proven if len(proven) == 1 else ())
        worth = cache(lambda cell: _number(cell, column, mark, whole))
        if (plain := self._scan.numbers.pop(column.index, None)) is None:
            values = self.each(lambda row: worth(row.cell(column.index)), "f8")
        else:
            values = self._kept(plain)
            if cells != ["0"]:
                awkward = self.each(lambda row: worth(row.cell(column.index)), "f8")
                np.copyto(values, awkward, where=np.isnan(values))
        if whole:
            self.require(
                (values >= 0) & (values == values.round()),
                lambda at: (
                    f"'{exact(float(values[at]))}' in {column} is not a count. Write a "
                    "whole number, 0 or more, or choose columns with --trials-column and "
                    "--outcome-column."
                ),
            )
        return values

    def categories(self, column: Column) -> scan.Categories:
        """In alphabetical order, with all spellings of a name as one, and any blank as ""."""
        if found := self._scan.categories.get(column.index):
            cells, codes = found.names, self._kept(found.codes)
        else:
            seen: dict[str, int] = {}
            codes = self.each(lambda row: seen.setdefault(row.cell(column.index), len(seen)), "i4")
            cells = list(seen)
        sizes = np.bincount(codes, minlength=len(cells))
        cells = ["" if words.is_nameless(cell) else words.tidy(cell) for cell in cells]
        commonest = sorted(zip(sizes.tolist(), cells, strict=True))
        names = dict(sorted({words.identity(c): c for size, c in commonest if size}.items()))
        places = {key: place for place, key in enumerate(names)}
        merged = np.array([places.get(words.identity(cell), 0) for cell in cells], "i4")
        return scan.Categories(list(names.values()), merged[codes])

    def people(self) -> NDArray[Any]:
        """Who each row is about: a name, or in a long table its hash. Nameless rows differ."""
        assert self._needs.person
        index = self._needs.person.index
        if self._scan.hashes is None:
            label = self.table.sheet.label
            return self.each(
                lambda row: (
                    f"{label} {row.line}" if words.is_blank(row.cell(index)) else row.cell(index)
                ),
                "O",
            )
        people = self._kept(self._scan.hashes)
        nameless = np.flatnonzero(self.each(lambda row: not row.cell(index), "?"))
        people[nameless] = np.random.default_rng(len(people)).integers(
            2**64, size=len(nameless), dtype="u8"
        )
        return people

    def moments(self) -> Floats:
        """Numbers that sort as the rows' times do, if those are written year first."""
        assert self._needs.moment
        if (at := self._needs.moment.index) in self._scan.numbers:
            return self._kept(self._scan.numbers[at])
        places = {cell: place for place, cell in enumerate(sorted(self.cells(self._needs.moment)))}
        return self.each(lambda row: places[row.cell(at)], "f8")

    def hashes(self) -> NDArray[np.uint64]:
        """Of each row's cells in the columns that are `hashed`."""
        if self._scan.hashes is not None:
            return self._kept(self._scan.hashes)
        indices = [column.index for column in self._needs.hashed]
        return self.each(lambda row: hash(tuple(map(row.cell, indices))) % 2**64, "u8")

    def note_left_out(self, reason: str, positions: NDArray[np.intp]) -> None:
        """Tell of some of the kept rows that the caller has dropped."""
        self._also_left_out[reason] = self._places()[positions]

    def _places(self) -> NDArray[np.intp]:
        return self._kept(np.arange(len(self._scan.kind)))

    def require(self, sound: NDArray[np.bool_], problem: Callable[[int], str]) -> None:
        """Refuse the first of the kept rows that is not `sound`."""
        if not sound.all():
            place = int(self._places()[at := int(sound.argmin())])
            shift = self.table.complete and self.table.shift_in(self.table.rows[place])
            raise self.table.sheet.fault(shift or problem(at), self._lines([place])[place])

    def _fault(self, problem: str, kind: Row) -> InputError:
        line = kind.line if self.table.complete else self._lines([kind.line])[kind.line]
        return self.table.sheet.fault(problem, line)

    def _lines(self, places: list[int]) -> dict[int, int]:
        table = self.table
        if table.complete:
            return {place: table.rows[place].line for place in places}
        return scan.lines_of(table.sheet, table.lines_above, places, self._scan.line_breaks)

    def notes(self, shape: str) -> list[str]:
        sheet, titles = self.table.sheet, [row.line for row in self.table.titles]
        places = {
            reason: np.flatnonzero(np.isin(self._scan.kind, kinds, kind="table"))
            for reason, kinds in self._reasons.items()
        } | self._also_left_out
        firsts = {reason: own[:_LINES_SHOWN].tolist() for reason, own in places.items()}
        lines = self._lines([place for own in firsts.values() for place in own])
        left_out = {"text above the table is not data": (titles[:_LINES_SHOWN], len(titles))}
        for reason, own in firsts.items():
            left_out[reason] = [lines[place] for place in own], len(places[reason])
        return [
            " ".join((f"Read {sheet.label} as {shape}.", *sheet.remarks)),
            *(
                f"Left out {count(size, 'row')} of {sheet.label} "
                f"({_listed(shown, size)}): {reason}."
                for reason, (shown, size) in left_out.items()
                if size
            ),
            *self.remarks,
        ]


def uncomputed(table: Table, column: Column) -> InputError:
    return table.sheet.fault(
        f"{column} has blanks, and the workbook has formulas with no saved values. "
        "Open it in a spreadsheet program and save it again."
    ).upgraded_by(revenue_column=NO_COLUMN)


def _number(cell: str, column: Column, mark: str, whole: bool) -> float:
    if words.is_blank(cell):
        return math.nan
    if (found := numeral(cell)) is None:
        if (answer := words.answer(cell)) is None:
            raise InputError(
                f"{quoted(cell)} in {column} is not a number. Correct it or leave it blank."
            )
        return float(answer)
    if found.ambiguous:
        small, large = sorted((found.value("."), found.value(",")), key=abs)
        if whole and not (mark and small.is_integer()):
            return large
        if not mark:
            raise InputError(
                f"{quoted(cell)} in {column} could mean {exact(large)} or {exact(small)}. "
                f"Write {exact(large)} without a separator, or add a decimal: {small:.4f}."
            )
    if not abs(value := found.value(mark)) <= HUGE:
        raise InputError(f"{quoted(cell)} in {column} is too large; the limit is 1e12.")
    return value / 100 if in_percent(column.header) and "%" not in cell else value


def _listed(first: Sequence[int], total: int) -> str:
    more = [f"{total - len(first):,} more"] if total > len(first) else []
    return f"line{'s' if total > 1 else ''} {listed([*map(str, first), *more])}"
