"""The visible sheets of an xlsx, xls or ods workbook."""

import re
import zipfile
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any

from tui_bandit.core.errors import InputError
from tui_bandit.core.text import count, printable
from tui_bandit.data import formatting
from tui_bandit.data.numerals import numeral
from tui_bandit.data.options import MAX_UNPACKED_BYTES
from tui_bandit.data.sheet import Sheet, first_rows
from tui_bandit.data.words import identity, plain, quoted, some_quoted

Grid = list[list[Any]]
_TOP_ROWS = 100
# The parts of its archive that hold each format's cells. An xls file is no archive.
_PARTS = {
    "ods": r"content\.xml",
    "xlsb": r"xl/worksheets/.*\.bin",
    "xlsx": r"xl/worksheets/.*\.xml",
}


def worksheets(path: Path, label: str, wanted: str) -> list[Sheet]:
    import python_calamine as calamine

    try:
        kind, xml = _contents(path, label)
        with path.open("rb") as file:
            book = calamine.load_workbook(file)
        names = [
            page.name
            for page in book.sheets_metadata
            if page.typ == calamine.SheetTypeEnum.WorkSheet
            and (wanted or page.visible == calamine.SheetVisibleEnum.Visible)
        ]
        chosen = [name for name in names if not wanted or identity(name) == identity(wanted)]
        pages = [book.get_sheet_by_name(name, load_merged_cells=kind != "ods") for name in chosen]
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise _damaged(label, error) from error
    if not pages:
        shown = some_quoted(names)
        raise InputError(f"{label}: --sheet {quoted(wanted)} is none of its sheets: {shown}.")
    titles = [f"{label}, sheet {quoted(name)}" if len(names) > 1 else label for name in chosen]
    return [_sheet(title, page, path, kind, xml) for title, page in zip(titles, pages, strict=True)]


def _damaged(label: str, error: Exception) -> InputError:
    return InputError(
        f"{label}: this is an archive, or a locked or damaged workbook "
        f"({printable(str(error))[:80]}). Save it as CSV."
    )


def _sheet(label: str, page: Any, path: Path, kind: str, xml: bytes) -> Sheet:
    grid: Grid = page.to_python(skip_empty_area=False)
    if (percent := _speaks_of_percent(grid)) and kind == "xlsb":
        raise InputError(
            f"{label}: under a header with %, a cell's format tells 4% from 0.04%, and formats "
            "cannot be read from xlsb. Save it as xlsx."
        )
    try:
        if kind == "ods":
            shown = formatting.of_ods(page.name, xml, len(grid), max(map(len, grid), default=0))
        elif kind == "xls":
            shown = formatting.of_xls(path, page.name)
        else:
            shown = formatting.of_xlsx(path, page.name, xml, percent)
    except Exception as error:  # these libraries have no one error for a damaged file
        raise _damaged(label, error) from error
    _fill_merged(grid, shown.merged if kind == "ods" else page.merged_cell_ranges)
    _show_percentages(label, grid, shown.percentages if percent else ())
    rows, _ = first_rows(label, (list(map(_text, row)) for row in grid), whole=True)
    hiding = f"The workbook hides {count(shown.hidden_rows, 'row')}, and hidden rows count."
    remarks = (hiding, "--where leaves rows out.") if shown.hidden_rows else ()
    return Sheet(label, rows, name=page.name, remarks=remarks, uncomputed=shown.uncomputed)


def _contents(path: Path, label: str) -> tuple[str, bytes]:
    """The workbook's format, and the source of all its sheets."""
    if not zipfile.is_zipfile(path):
        return "xls", b""
    with zipfile.ZipFile(path) as archive:
        if (size := sum(member.file_size for member in archive.infolist())) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{label}: it unpacks to {size:,} bytes, over the limit of "
                f"{MAX_UNPACKED_BYTES // 10**6} MB for a workbook. Save it as CSV."
            )
        for kind, pattern in _PARTS.items():
            if parts := [name for name in archive.namelist() if re.fullmatch(pattern, name)]:
                return kind, b"".join(map(archive.read, parts))
    return "xlsx", b""


def _fill_merged(grid: Grid, merged: list[tuple[formatting.Place, formatting.Place]]) -> None:
    """A name that is merged down several rows belongs to each of them."""
    for (top, left), (bottom, _) in merged:
        for row in grid[top + 1 : bottom + 1]:
            if left < len(row) and not isinstance(grid[top][left], float | int):
                row[left] = grid[top][left]


def _show_percentages(label: str, grid: Grid, places: Iterable[formatting.Place]) -> None:
    for y, x in sorted(places):
        cell = grid[y][x] if y < len(grid) and x < len(grid[y]) else None
        if type(cell) in (float, int):
            grid[y][x] = f"{100 * grid[y][x]:.15g}%"
        elif (
            isinstance(cell, str) and "%" not in cell and (found := numeral(cell)) and found.value()
        ):
            raise InputError(
                f"{label}, line {y + 1}: {quoted(cell)} is text in a cell that is formatted as a "
                "percentage, so it may be one or a fraction. Type it again, with its %."
            )


def _speaks_of_percent(grid: Grid) -> bool:
    """Under "rate (%)", only the cell's format tells whether 0.042 is 4.2% or 0.042%."""
    words = " ".join(plain(cell) for row in grid[:_TOP_ROWS] for cell in row if type(cell) is str)
    return bool(re.search(r"\b(percent|pct)\b", words))


def _text(value: object) -> str:
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if not isinstance(value, float):
        return str(value)
    text = f"{value:.15g}"
    # A workbook's 1.234 is never 1,234, and a fourth decimal says so.
    return f"{text}0" if text[-4:-3] == "." else text
