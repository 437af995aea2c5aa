"""Amounts in different currencies can be neither summed nor compared."""

from tui_bandit.data import words
from tui_bandit.data.numerals import currency_of, numeral
from tui_bandit.data.options import NO_COLUMN
from tui_bandit.data.rows import Rows
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import MONEY, Role
from tui_bandit.data.words import quoted

_HEADERS = ("currency", "currency code", "ccy")


def currency_columns(table: Table) -> list[Column]:
    """`Rows` needs them among its texts."""
    return [column for column in table.columns if words.plain(column.header) in _HEADERS]


def refuse_mixed_currencies(rows: Rows, money: Column, seen: set[str]) -> None:
    """`seen` holds the signs in earlier files, and gains this one's."""
    table = rows.table
    signs = set(map(currency_of, filter(numeral, rows.cells(money)))) - {""}
    seen |= signs
    if len(seen) > 1:
        across = "" if signs == seen else ", with the other files,"
        raise table.sheet.fault(
            f"{money}{across} mixes {words.some_of(sorted(seen))}. "
            "Convert the amounts to one currency."
        ).upgraded_by(revenue_column=NO_COLUMN)
    converted = currency_of(money.header.upper())  # as in revenue_usd
    if converted or money.role not in (*MONEY, Role.PRICE):
        return
    for column in currency_columns(table):
        if len(names := rows.pooled(column)) > 1:
            raise table.sheet.fault(
                f"{column} holds {words.some_quoted(names)}, so {money} cannot be "
                f"summed. Choose one, as in --where {quoted(f'{column.header}={names[0]}')}; or if "
                "the amounts are converted, put their currency in the header, as in 'revenue USD'."
            ).upgraded_by(revenue_column=NO_COLUMN)
