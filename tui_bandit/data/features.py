"""A table's columns as numbers that describe each visitor."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tui_bandit.core.limits import MAX_FEATURES
from tui_bandit.core.parts import Floats
from tui_bandit.data import words
from tui_bandit.data.options import MAX_NUMBERS
from tui_bandit.data.rows import Rows
from tui_bandit.data.scan import Categories
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import Role

_FARTHEST = 5.0  # standard deviations, so that one typing error does not outweigh the rest


class Features(NamedTuple):
    names: tuple[str, ...]  # "constant", then such as "age" and "device=mobile"
    values: Floats  # [row, feature]; a row's length is about 1
    notes: tuple[str, ...]


class FeatureColumns:
    """Those of `columns` that can describe a visitor. `Rows` needs `numbers` and `categories`."""

    def __init__(self, table: Table, columns: Sequence[Column]) -> None:
        self.table = table
        self.numbers: list[Column] = []
        self.categories: list[Column] = []
        self._unused: dict[str, list[Column]] = {}
        for column in columns:
            if reason := _unfit(table, column):
                self._unused.setdefault(reason, []).append(column)
            else:
                (self.numbers if column.numeric else self.categories).append(column)
        self.used = self.numbers + self.categories
        self._check(dict.fromkeys(self.numbers, 1) | {c: c.distinct for c in self.categories})

    def _check(self, widths: dict[Column, int], rows: int = 0) -> None:
        if (total := sum(widths.values())) > MAX_FEATURES:
            widest = max(widths, key=widths.__getitem__)
            most = f" {widest} alone makes {widths[widest]:,}." if widths[widest] > 2 else ""
            raise self.table.sheet.fault(
                f"its columns make {total:,} features or more, and the limit is {MAX_FEATURES}."
                f"{most} Remove some columns, or merge rare categories."
            )
        if rows * total > MAX_NUMBERS:
            raise self.table.sheet.fault(
                f"{rows:,} rows of {total} features are too many to hold. "
                f"Keep at most {MAX_NUMBERS // total:,} rows, or fewer columns."
            )

    def read(self, rows: Rows) -> Features:
        """Of the rows that are kept. Numbers are standardised, and each category is 1 or 0."""
        categories = {column: rows.categories(column) for column in self.categories}
        widths = dict.fromkeys(self.numbers, 1) | {c: len(k.names) for c, k in categories.items()}
        self._check(widths, size := len(rows))
        values = np.ones((size, 1 + sum(widths.values())))
        names, unused = ["constant"], dict(self._unused)
        filled: list[Column] = []
        for column in sorted(widths, key=lambda column: column.index):
            title, before = column.header or str(column), len(names)
            if found := categories.get(column):
                own = _one_hot(title, found)
            else:
                numbers = rows.numbers(column)
                filled += [column] if np.isnan(numbers).any() else []
                own = _standardised(title, numbers)
            for name, feature in own:
                values[:, len(names)] = feature
                names.append(name)
            if len(names) == before:
                unused["constant"] = [*unused.get("constant", ()), column]
        values = np.ascontiguousarray(values[:, : len(names)])
        values /= np.sqrt(np.vdot(values, values) / size) if size else 1
        values.flags.writeable = False  # callers share it through the cache
        notes = [
            f"Not used, as {reason}: {words.some_of(columns)}."
            for reason, columns in unused.items()
        ]
        notes += [f"A blank is taken as the average in {words.some_of(filled)}."] if filled else []
        return Features(tuple(names), values, tuple(notes))


def _unfit(table: Table, column: Column) -> str:
    if not column.cells:
        return "empty"
    if column.dates or (column.epochs and column.role is Role.PERIOD):
        return "dates"
    cells = column.cells.total()
    many = column.distinct > min(MAX_FEATURES, cells / 2)
    if column.numeric:
        named = column.role in (Role.PERSON, Role.ID) or not (column.header or not table.header)
        counts_up = cells > 9 and not column.repeats and np.ptp(column.numbers) == cells - 1
        return "identifiers" if column.whole and many and (named or counts_up) else ""
    if column.role in (Role.PERSON, Role.ID) and many:
        return "identifiers"
    return "identifiers or free text" if column.distinct > max(10, cells / 2) else ""


def _standardised(name: str, numbers: Floats) -> Iterator[tuple[str, Floats]]:
    known = numbers[~np.isnan(numbers)]
    if len(known) and np.ptp(known):
        # Measured again without the outliers, which would flatten all the rest.
        tame = known[np.abs(known - known.mean()) <= _FARTHEST * known.std()]
        known = tame if np.ptp(tame) else known
        yield (
            name,
            np.nan_to_num((numbers - known.mean()) / known.std()).clip(-_FARTHEST, _FARTHEST),
        )


def _one_hot(title: str, found: Categories) -> Iterator[tuple[str, Floats]]:
    for code, name in enumerate(found.names if len(found.names) > 1 else ()):
        yield f"{title}={name or '(blank)'}", 1.0 * (found.codes == code)
