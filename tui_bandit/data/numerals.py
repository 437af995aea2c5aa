"""Numbers as spreadsheets of any locale write them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₽₩₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|INR|kr\.?|zł)"
_SIGNS = {"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "kr.": "kr"}
_NUMERAL = re.compile(
    rf"'?(?P<sign>[-+−–(]?) ?{_CURRENCY}? ?(?P<late_sign>[-−]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]{0,60}\d)?\.?)(?P<exponent>[eE][-+]?\d{1,3})?"
    rf" ?(?:(?P<percent>%)|{_CURRENCY})?(?P<end>[-)]?)",
    re.ASCII,
)
_BARE = re.compile(r"[0-9]{1,15}(\.([0-9]{1,2}|[0-9]{4,20}))?")
_GROUPS = r"\d*|[1-9]\d{{0,2}}(?:(?:{0}\d{{3}})+|(?:{0}\d\d)+{0}\d{{3}})"  # lakhs too
_WITH_DECIMAL_MARK = {
    ".": re.compile(rf"({_GROUPS.format('[, ]')})(?:\.(\d*))?"),
    ",": re.compile(rf"({_GROUPS.format('[. ]')})(?:,(\d+))?"),
}


class Numeral(NamedTuple):
    """What a cell is worth if the decimal mark is a point, and if it is a comma."""

    with_point: float | None
    with_comma: float | None

    @property
    def mark(self) -> str:
        """The decimal mark, if only one makes sense."""
        return "." if self.with_comma is None else "," if self.with_point is None else ""

    @property
    def ambiguous(self) -> bool:
        return not self.mark and self.with_point != self.with_comma

    def value(self, mark: str = ".") -> float:
        """Its worth. `mark` counts only if the cell is ambiguous."""
        value = self.with_comma if (self.mark or mark) == "," else self.with_point
        assert value is not None
        return value


@lru_cache(maxsize=8192)
def numeral(cell: str) -> Numeral | None:
    if _BARE.fullmatch(cell):  # most are, and this is ten times as quick
        return Numeral(float(cell), None if "." in cell else float(cell))
    found = _NUMERAL.fullmatch(" ".join(unicodedata.normalize("NFKC", cell).split()))
    if not found or (found["sign"] == "(") != (found["end"] == ")"):
        return None
    digits = found["digits"].replace("'", " ").replace("’", " ")
    sign = "-" if found["sign"].strip("+") or found["late_sign"] or found["end"] else ""
    power = int((found["exponent"] or "e0")[1:]) - (2 if found["percent"] else 0)
    values: list[float | None] = []
    for mark, pattern in _WITH_DECIMAL_MARK.items():
        parts = pattern.fullmatch(digits)
        # Nobody groups the thousands of a percentage or a mantissa.
        if not parts or ((found["percent"] or found["exponent"]) and _grouped(parts[1], mark)):
            values.append(None)
        else:
            whole = re.sub(r"\D", "", parts[1])
            values.append(float(f"{sign}0{whole}.{parts[2] or 0}e{power}"))
    return Numeral(*values) if values != [None, None] else None


def _grouped(whole: str, decimal_mark: str) -> bool:
    return ("," if decimal_mark == "." else ".") in whole


def currency_of(cell: str) -> str:
    """The sign or code that an amount is written with, if any."""
    found = re.search(_CURRENCY, unicodedata.normalize("NFKC", cell))
    return _SIGNS.get(found[0], found[0]) if found else ""


def marks_in(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove."""
    return {found.mark for found in map(numeral, set(cells)) if found and found.mark}
