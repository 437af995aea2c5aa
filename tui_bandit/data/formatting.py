"""What a worksheet shows besides its values. Calamine reads those alone."""

import io
import re
import warnings
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

Place = tuple[int, int]  # a row and a column, from 0

_HIDDEN_ROW = re.compile(rb'row [^>]*hidden="(?:1|true)"')
_UNCOMPUTED = re.compile(rb"f>(?:<(?:\w+:)?v ?/>|<v></v>)?</(?:\w+:)?c>")
_ODS_FORMATTED = re.compile(rb'"percentage"|rows-spanned|visibility=')
_TABLE, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{space}:1.0}}" for space in ("table", "office")
)


@dataclass
class Formatting:
    percentages: set[Place] = field(default_factory=set)  # cells that show 0.04 as 4%
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # first and last cells
    hidden_rows: int = 0
    uncomputed: bool = False  # whether some formulas have no saved value


def of_xlsx(path: Path, name: str, xml: bytes, percentages: bool) -> Formatting:
    """Finding the `percentages` takes many times as long as reading the values."""
    found = Formatting(
        hidden_rows=len(_HIDDEN_ROW.findall(xml)), uncomputed=bool(_UNCOMPUTED.search(xml))
    )
    if percentages:
        import openpyxl

        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            page = openpyxl.load_workbook(file, read_only=True, data_only=True)[name]
            page.reset_dimensions()  # which some programs understate
            for y, cells in enumerate(page.iter_rows()):
                shown = (x for x, cell in enumerate(cells) if _scales(cell.number_format or ""))
                found.percentages.update((y, x) for x in shown)
    return found


def of_xls(path: Path, name: str) -> Formatting:
    import xlrd

    with xlrd.open_workbook(path, io.StringIO(), formatting_info=True, on_demand=True) as book:
        page = book.sheet_by_name(name)
        scaled = [_scales(book.format_map[xf.format_key].format_str or "") for xf in book.xf_list]
        places = product(range(page.nrows), range(page.ncols))
        return Formatting(
            {place for place in places if scaled[page.cell_xf_index(*place)]},
            hidden_rows=sum(row.hidden for row in page.rowinfo_map.values()),
        )


def _scales(number_format: str) -> bool:
    """A sign that is quoted or escaped is only shown: such a cell holds 4 for 4%."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", number_format)


def of_ods(name: str, xml: bytes, height: int, width: int) -> Formatting:
    """Of the `height` rows and `width` columns with values; empty ones repeat by the million."""
    found, top = Formatting(), 0
    for _, node in ElementTree.iterparse(io.BytesIO(xml)) if _ODS_FORMATTED.search(xml) else ():
        if node.tag == f"{_TABLE}table":
            if node.get(f"{_TABLE}name") == name:
                break
            found, top = Formatting(), 0
        elif node.tag == f"{_TABLE}table-row":
            rows = range(top, min(height, top := top + _number(node, "rows-repeated")))
            _add_ods_rows(found, node, rows, width)
            node.clear()
    return found


def _add_ods_rows(found: Formatting, node: ElementTree.Element, rows: range, width: int) -> None:
    if node.get(f"{_TABLE}visibility", "visible") != "visible":
        found.hidden_rows += len(rows)
    left = 0
    for cell in node:
        columns = range(left, min(width, left := left + _number(cell, "columns-repeated")))
        if cell.get(f"{_OFFICE}value-type") == "percentage":
            found.percentages.update(product(rows, columns))
        if below := _number(cell, "rows-spanned") - 1:
            found.merged += [((y, x), (y + below, x)) for y, x in product(rows, columns)]


def _number(node: ElementTree.Element, of: str) -> int:
    return int(node.get(f"{_TABLE}number-{of}", 1))
