"""What a data file offers to pick from: its columns, its sheets and its variants."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from rich.cells import cell_len

from tui_bandit.core.errors import InputError
from tui_bandit.core.text import printable
from tui_bandit.data.formats import sheets_in
from tui_bandit.data.options import NO_COLUMN
from tui_bandit.data.roles import ColumnNeeded
from tui_bandit.data.table import Column, Table
from tui_bandit.display.lines import Line, shortened, table
from tui_bandit.ui.state.draft import Draft
from tui_bandit.ui.state.fields import Choice

_OPTIONAL = ("revenue_column", "user_column", "period_column", "propensity_column")
_PREVIEW_ROWS, _CELL = 4, 16


def data_choices(draft: Draft, setting: str) -> list[Choice]:
    if setting == "control":
        return [Choice(name, name) for name in draft.value("names")]
    if setting == "sheet":
        headers = {
            one.sheet.name: ", ".join(filter(None, (column.header for column in one.columns)))
            for one in _tables_of(draft, "")
        }
        return [Choice(name, name, line) for name, line in headers.items() if name]
    found = table_of(draft)
    choices = column_choices(found, found.columns) if found else []
    return [*choices, Choice(NO_COLUMN, "none", "Use none.")] if setting in _OPTIONAL else choices


def table_of(draft: Draft) -> Table | None:
    if isinstance(draft.error, ColumnNeeded):
        return draft.error.table
    return next(iter(_tables_of(draft, draft.value("sheet"))), None)


def column_choices(found: Table, columns: Iterable[Column]) -> list[Choice]:
    return [
        Choice(_name(found, column), column.header or str(column), ", ".join([*column.cells][:6]))
        for column in columns
    ]


def preview(found: Table, chosen: str, width: int) -> list[Line]:
    """The first rows, with the `chosen` column lit and in view."""
    columns = found.columns
    at = next((n for n, column in enumerate(columns) if _name(found, column) == chosen), 0)
    rows = [[column.header or str(column) for column in columns]]
    rows += [[row.cell(column.index) for column in columns] for row in found.sample[:_PREVIEW_ROWS]]
    rows = [[shortened(printable(cell), _CELL) for cell in row] for row in rows]
    widths = [2 + max(map(cell_len, cells)) for cells in zip(*rows, strict=True)]
    first = next((n for n in range(at) if sum(widths[n : at + 1]) <= width), at)
    lit = [_name(found, column) == chosen for column in columns]
    cells = [
        [
            (cell, "gold bold" if lit[n] else "dim" if y else "text")
            for n, cell in enumerate(row[first:], first)
        ]
        for y, row in enumerate(rows)
    ]
    return table(cells, "<" * len(cells[0]))


def _name(found: Table, column: Column) -> str:
    """Its header, or its number where that would not tell it from the others."""
    alone = sum(other.header == column.header for other in found.columns) == 1
    return column.header if column.header and alone else str(column.index + 1)


def _tables_of(draft: Draft, sheet: str) -> list[Table]:
    # A file that cannot be read offers nothing; the error at its own field says why.
    try:
        path = Path(draft.value("data")[0]).expanduser()
        if not path.is_file():
            return []
        return _tables(path, path.stat().st_mtime_ns, draft.value("encoding"), sheet)
    except (InputError, OSError, ValueError, RuntimeError, IndexError):
        return []


@lru_cache(2)
def _tables(path: Path, _modified: int, encoding: str, sheet: str) -> list[Table]:
    return [Table(one) for one in sheets_in(path, path.name, encoding, sheet) if one.rows]
