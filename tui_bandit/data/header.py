"""Which of a sheet's first rows is the header, if any is."""

from collections import Counter
from itertools import pairwise

from tui_bandit.data import words
from tui_bandit.data.numerals import numeral
from tui_bandit.data.sheet import Row
from tui_bandit.data.vocabulary import Role, role_of

_TOP_ROWS = 100
_ORDER = (Role.STEP, Role.PERIOD)


def is_value(cell: str) -> bool:
    return numeral(cell) is not None or words.answer(cell) is not None


def holds_data(row: Row) -> bool:
    return not row.cells[0].startswith("# ") and any(map(is_value, reversed(row.cells)))


def top_of_table(rows: list[Row], heading: str = "") -> tuple[int, bool]:
    """The position of the table's first row, and whether that is a header."""
    rows = rows[:_TOP_ROWS]
    for position, row in enumerate(rows if heading and not heading.isdecimal() else ()):
        if len(row.filled) > 1 and words.plain(heading) in map(
            words.plain, filter(None, row.cells)
        ):
            return position, True
    for position, (row, following) in enumerate(pairwise(rows if rows[1:] else rows * 2)):
        wide = len(row.filled) + 1 >= len(following.filled)
        if wide and _roles_named(row) >= max(2, _roles_named(following)):
            return position, True
    data = [position for position, row in enumerate(rows) if holds_data(row)]
    # Wide rows weigh more, since a report's preamble may be longer than its table.
    sizes = Counter(len(rows[position].filled) for position in data or range(len(rows)))
    usual = max(sizes, key=lambda size: (sizes[size] * size**2, size))
    first = next(at for at in data or range(len(rows)) if len(rows[at].filled) >= usual)
    if not data:
        return first, True
    above = [position for position in range(first) if _could_head(rows[position], rows[first])]
    if above:
        # A row of units may stand between the header and the data.
        distinct = [at for at in above if len({*rows[at].cells} - {""}) == len(rows[at].filled)]
        return (distinct or above)[-1], True
    while first and holds_data(rows[first - 1]) and rows[first - 1].line + 1 == rows[first].line:
        first -= 1
    below = list(filter(holds_data, rows[first + 1 :]))
    if not below and len(rows) == _TOP_ROWS:  # "variant, converted" above blanks
        return first, not any(map(numeral, rows[first].cells))
    return first, _has_values_for_names(rows[first], below)


def _could_head(row: Row, data: Row) -> bool:
    needed = data.filled
    # The corner above a column of labels is often blank.
    covers = len(row.filled) >= len(needed) or row.filled == needed - {min(needed)}
    return covers and not (
        holds_data(row) or _is_remark(row) or all(map(words.is_blank, row.cells))
    )


def _is_remark(row: Row) -> bool:
    start = row.cells[min(row.filled)]
    return start.lower().startswith(("sep=", "# ")) or start.endswith(":")


def _roles_named(row: Row) -> int:
    if any(map(numeral, row.cells)) or any(map(words.is_date, row.cells)) or _is_remark(row):
        return 0
    names = [cell for cell in row.cells if len(cell) < 40 and words.answer(cell) is None]
    return len(set(map(role_of, names)) - {None})


def _has_values_for_names(row: Row, below: list[Row]) -> bool:
    """Whether a row that looks like data is a header, such as "group, y" or "step, 9.99, 14.99"."""
    for index in row.filled if below else ():
        cell, under = row.cells[index], {other.cell(index).casefold() for other in below} - {""}
        if numeral(cell) or words.is_blank(cell) or words.is_date(cell) or cell.casefold() in under:
            continue
        said_otherwise = words.answer(cell) and role_of(cell) and any(map(words.answer, under))
        over_numbers = all(numeral(value) or words.is_date(value) for value in under)
        if said_otherwise or over_numbers or (role_of(cell) in _ORDER and not is_value(cell)):
            return True
    numbers = [found.value() for found in map(numeral, row.cells) if found]
    if not below or len(set(numbers)) < max(2, len(row.filled)):
        return False
    rest = {cell for other in below for cell in other.cells if cell}
    counts_up = numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
    corner = min(row.filled) > max(min(other.filled) for other in below)
    fractions = len(below) > 2 and not any(cell.lstrip("-").isdigit() for cell in rest)
    only_wins = len(below) > 2 and rest <= {"0", "1"}
    return (counts_up and (corner or fractions)) or (only_wins and max(numbers) > 1)
