"""Which of a column's words count as a success."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.parts import Floats
from tui_bandit.core.text import exact
from tui_bandit.data import words
from tui_bandit.data.numerals import numeral
from tui_bandit.data.rows import Rows
from tui_bandit.data.table import Column
from tui_bandit.data.vocabulary import EXPOSURES, Role, is_negation, role_of
from tui_bandit.data.words import identity, quoted


class Outcomes(NamedTuple):
    successes: set[str]
    exposures: set[str]  # events that only say that a variant was seen
    name: str


def outcomes_in(
    rows: Rows, column: Column, success: tuple[str, ...], counted: bool = False
) -> Outcomes:
    """`success` is the user's choice. With `counted`, a view and its click are one visitor."""
    cells, fault = rows.cells(column), rows.table.sheet.fault
    values = list(dict.fromkeys(map(_value, filter(None, cells))))
    shown = words.some_quoted(values)
    seen = {value for value in values if EXPOSURES.intersection(words.plain(value).split())}
    if unknown := [value for value in success if _value(value) not in values]:
        raise fault(f"--success {quoted(unknown[0])} is not in {column}, which holds {shown}.")
    chosen = set(map(_value, success))
    if not chosen:
        misses = seen if counted else set()
        misses = misses | {v for v in values if is_negation(v) or words.is_blank(v)}
        hits = [value for value in values if value not in misses]
        paired = any(f" {words.plain(hits[0])} " in f" {words.plain(v)} " for v in misses if hits)
        if len(hits) != 1 or not misses or not (paired or role_of(hits[0]) is Role.OUTCOME):
            raise fault(f"{column} holds {shown}. Say which count with --success, once for each.")
        chosen = set(hits)
    successes = {cell for cell in cells if _value(cell) in chosen}
    name = " or ".join(sorted(set(map(identity, successes))))
    rows.remarks.append(f"A success is {quoted(name)} in {column}.")
    return Outcomes(successes, {cell for cell in cells if _value(cell) in seen - chosen}, name)


def _value(cell: str) -> str:
    found = numeral(cell)
    return f"{found.value():g}" if found else identity(cell)


def require_yes_or_no(rows: Rows, column: Column, values: Floats, otherwise: str = "") -> None:
    rows.require(
        is_yes_or_no(values),
        lambda at: (
            f"'{exact(float(values[at]))}' in {column} is neither yes nor no. Correct it; "
            f"{otherwise}or if these are amounts, say --outcome-column {column}."
        ),
    )


def is_yes_or_no(values: Floats) -> NDArray[np.bool_]:
    """A blank passes too."""
    return np.asarray((values == 0) | (values == 1) | np.isnan(values))
