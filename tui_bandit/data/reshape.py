"""Other arrangements of the same facts, rewritten as a row for each variant."""

import re
from dataclasses import replace

from tui_bandit.data import words
from tui_bandit.data.numerals import numeral
from tui_bandit.data.sheet import Row, Sheet
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import COUNTS, MEASURES, Role, role_of, without_role

_NAME_AND_MEAN = re.compile(r"([^:=]{1,200}?) *[:=] *(\S+(?: %)?)|(\D{1,200}?) +([-\d.]+%?)")
_CUT_AT_ITS_COMMA = re.compile(r"[-−]?0,\d+ ?%?|[-−]?\d+,\d+ ?%")


def retyped(sheet: Sheet) -> Sheet:
    """Lines as people type them: "0.4 0.8 0.25", "Blue: 0.4", or one decimal comma to a line."""
    if sheet.delimiter != "," or sheet.source:
        return sheet
    lines = [",".join(row.cells) for row in sheet.rows]
    cut = [line for line in lines if "," in line]
    if not cut:
        return replace(sheet, rows=[Row(row.line, _cut(row.cells[0])) for row in sheet.rows])
    if all(map(_CUT_AT_ITS_COMMA.fullmatch, cut)) and not {"0,0", "0,1"}.issuperset(cut):
        rows = [Row(row.line, [line]) for row, line in zip(sheet.rows, lines, strict=True)]
        remarks = *sheet.remarks, "Its commas are taken as decimal commas."
        return replace(sheet, rows=rows, remarks=remarks)
    return sheet


def _cut(line: str) -> list[str]:
    if not numeral(line) and all(map(numeral, line.split())):
        return line.split()
    found = _NAME_AND_MEAN.fullmatch(line)
    cells = [cell for cell in found.groups() if cell] if found else []
    return cells if cells and numeral(cells[1]) else [line]


def turned(table: Table) -> Sheet | None:
    """A summary with a row for each measure and the variants across the columns."""
    if not (table.complete and table.header and len(table.columns) > 2):
        return None
    first, *others = table.columns
    roles = {role_of(cell) for cell in first.cells} & set(MEASURES)
    if len(roles) < 2 or roles.isdisjoint((Role.TRIALS, Role.FAILURES)) or first.repeats:
        return None
    if any(column.role in COUNTS and not words.is_total(column.header) for column in others):
        return None
    rows = [["variant", *(row.cell(first.index) for row in table.sample)]]
    rows += [[c.header, *(row.cell(c.index) for row in table.sample)] for c in others]
    label = f"{table.sheet.label} (turned, so that its columns count as lines)"
    return replace(table.sheet, label=label, rows=[Row(*row) for row in enumerate(rows, 1)])


def side_by_side(table: Table) -> dict[str, list[Column]]:
    """Each variant's own columns in a header such as visitors_A, clicks_A, visitors_B, clicks_B."""
    variants: dict[str, list[Column]] = {}
    for column in table.columns:
        if column.role and column.role in (*COUNTS, Role.REVENUE):
            name = without_role(column.header, column.role)
            if not words.is_total(name):
                variants.setdefault(name, []).append(column)
    shapes = {frozenset(column.role for column in own) for own in variants.values()}
    alike = len(shapes) == 1 and len(shapes.pop()) > 1
    return variants if alike and len(variants) > 1 and all(variants) else {}
