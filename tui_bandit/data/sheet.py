"""Any file, or a DataFrame, as rows of text."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from tui_bandit.core.errors import InputError
from tui_bandit.core.limits import MAX_ARMS
from tui_bandit.core.text import printable

# Longer files are left to DuckDB, which takes as long to start as Python takes for this much.
HEAD_ROWS, HEAD_CELLS = 5000, 100_000
_MAX_COLUMNS = 5 * MAX_ARMS


class Row(NamedTuple):
    line: int  # from 1
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> set[int]:
        return set(compress(range(len(self.cells)), self.cells))


class Source(NamedTuple):
    """Where DuckDB finds all the rows of a long sheet."""

    format: str  # csv, json, parquet or frame
    path: Path | None = None
    encoding: str = "utf-8"
    frame: Any = None


@dataclass(frozen=True)
class Sheet:
    label: str  # how messages name it
    rows: list[Row]  # without the empty ones; only the first if there is a `source`
    source: Source | None = None
    delimiter: str = ""
    name: str = ""  # in its workbook
    typed: bool = False  # whether the first row is surely a header, and numbers are stored as such
    remarks: tuple[str, ...] = ()
    uncomputed: bool = False  # whether some formulas have no saved value

    def fault(self, problem: str, line: int = 0) -> InputError:
        return InputError(f"{self.label}{f', line {line}' if line else ''}: {problem}")


def first_rows(label: str, records: Iterable[list[str]], whole: bool) -> tuple[list[Row], bool]:
    """The rows that are not empty, up to the size of a head unless `whole`; and if that is all."""
    rows: list[Row] = []
    size = 0
    for line, record in enumerate(records, 1):
        if not any(cells := list(map(str.strip, record))):
            continue
        if any(cells[_MAX_COLUMNS:]):
            raise InputError(f"{label}: it has too many columns; the limit is {MAX_ARMS:,} arms.")
        del cells[_MAX_COLUMNS:]
        if not whole and (len(rows) == HEAD_ROWS or size > HEAD_CELLS):
            return rows, False
        rows.append(Row(line, cells))
        size += len(cells)
    return rows, True


def records(file: Iterator[str], label: str, delimiter: str) -> Iterator[list[str]]:
    # Strictness stops a stray quotation mark from swallowing rows.
    lines = (line.removeprefix("\ufeff") for line in file)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(
            f"{label}, line {reader.line_num}: a cell cannot be read ({printable(str(error))}). "
            "Look for a stray quotation mark on this line or above it."
        ) from error
