"""The words that people put in cells, and what they mean."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from tui_bandit.core.text import listed, printable


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_YES = word_set(
    "true t yes y success converted win won wahr ja oui vrai si sim verdadero vero waar"
)
_NO = word_set("false f no n failure fail loss lost falsch nein non faux nao falso nee onwaar")
_ANSWERS = {
    **dict.fromkeys((*_YES, "clicked", "purchased", "✓", "✔"), True),
    **dict.fromkeys((*_NO, "not converted", "not clicked", "not purchased", "✗", "✘"), False),
}
MISSING = word_set(r"na n/a n.a. #n/a nan null none nil <na> \n - -- – — ? . #div/0! #value! #ref!")
_TOTAL = r"(grand |sub ?)?totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|tota(le|al)|somme"
_TOTALS = re.compile(rf"({_TOTAL})( general)?|totals? (all|of all|for all)\b.*|overall total")
_TOTAL_OF = re.compile(r"totals? ?: .+")  # as in "Total: account"
_OVERALL = re.compile(
    r"all( (variants|variations|versions|groups|arms|ads|campaigns|users|visitors|traffic))?"
    r"|overall|combined|alle|average|mean|avg|mittelwert|moyenne"
)
ANY_TOTAL = rf"(?i)\W*({_TOTALS.pattern}|{_OVERALL.pattern}|{_TOTAL_OF.pattern})\W*"
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2}(\d\d)?(?!\d)|\d\d?:\d\d|\d{4}-w?\d\d$"
    r"|(\d\d?[-. ]+)?(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|(sept?|oct|nov|dec)([eo]m?ber)?)[-. ]+\d"
    r"|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?$|(step|round|day|week) \d+$",
    re.IGNORECASE,
)
_EPOCH = re.compile(r"[12]\d{9}(\d{3})*(\.\d+)?")  # seconds since 1970, or thousandths of them
_SHOWN = 12


@lru_cache(maxsize=4096)
def tidy(cell: str) -> str:
    """A cell as a name: printable, without invisible characters and with single spaces."""
    visible = printable(cell).replace("\ufeff", "").replace("\u200b", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())


@lru_cache(maxsize=4096)
def identity(name: str) -> str:
    """What all spellings of one name have in common."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


def quoted(cell: str) -> str:
    text = tidy(cell)
    return f"'{text if len(text) <= 40 else text[:39] + '…'}'"


def some_of(things: Iterable[object]) -> str:
    return listed(list(map(str, things)) or ["none"], _SHOWN)


def some_quoted(cells: Iterable[str]) -> str:
    return some_of(map(quoted, cells))


@lru_cache(maxsize=4096)
def plain(cell: str) -> str:
    """Lower-case words without accents or punctuation: "Käufe_Total" is "kaufe total"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).replace("%", " percent ")
    letters = "".join(
        mark for mark in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(mark)
    )
    return " ".join(re.findall(r"[^\W_]+|[✓✔✗✘]", letters.casefold()))


def is_blank(cell: str) -> bool:
    return not cell or cell.lower() in MISSING


def is_nameless(cell: str) -> bool:
    """Blank, where a name should be. "None" is a fine name for the group that saw no banner."""
    return is_blank(cell) and cell.lower() != "none"


@lru_cache(maxsize=4096)
def answer(cell: str) -> bool | None:
    """Yes, no, or None for any other cell."""
    return None if cell[:1].isdigit() else _ANSWERS.get(plain(cell))


def is_date(cell: str) -> bool:
    return bool(_DATE.match(cell))


def is_epoch(cell: str) -> bool:
    return bool(_EPOCH.fullmatch(cell))


def day_of(cell: str) -> str:
    """A moment without its time of day. Any other period stays as it is."""
    if is_epoch(cell):
        return str(int(cell[:7]) * 1000 // 86_400)
    return identity(re.sub(r"[ T,]*\d\d?:\d\d.*|(?<=^\d{5})[.,]\d+$", "", cell))


@lru_cache(maxsize=4096)
def is_total(cell: str) -> bool:
    if cell[:1].isdigit():
        return False
    return bool(_TOTALS.fullmatch(plain(cell)) or _TOTAL_OF.fullmatch(cell.lower()))


def is_overall(cell: str) -> bool:
    return not cell[:1].isdigit() and bool(_OVERALL.fullmatch(plain(cell)))


def without_total(cell: str) -> str:
    """What "Blue total" is the total of."""
    return " ".join(re.sub(rf"\b({_TOTAL})\b", "", plain(cell)).split())
