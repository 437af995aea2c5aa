"""Numbers and users' words as people read them."""

import math
import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text without the characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def spreadsheet_safe(text: str) -> str:
    """Users' text as a CSV cell that no spreadsheet takes for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).removesuffix(".0")


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, with thousands separators."""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if math.isnan(value):
        return "–"
    if value == int(value) and abs(value) < 1e15:
        return f"{int(value):,}"
    if not 1e-5 <= abs(value) < 1e15:
        return f"{value:.{digits - 1}e}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    return f"{value:,.{decimals}f}"


def brief(value: float) -> str:
    """A parameter's value, with small powers of two as textbooks write them."""
    halved = 1e-4 < value < 0.2 and math.log2(value).is_integer()
    return f"1/{1 / value:.0f}" if halved else f"{value:.4g}"


def percent(share: float) -> str:
    """Whole percent, or a decimal more where rates are small or nearly certain."""
    value = 100 * share
    if 0 < abs(value) < 0.995:
        return f"{number(value, 2)}%"
    if 0 < abs(value) < 9.95 or 99.5 <= value < 99.95:
        return f"{value:.1f}%"
    return f"{value:.0f}%"


def squeezed(value: float, width: int) -> str:
    """The most precise form of a number that fits in `width` cells."""
    if not math.isfinite(value):
        return number(value)
    for size, suffix in ((1, ""), (1e3, "k"), (1e6, "M"), (1e9, "G")):
        part = value / size
        most = 0 if part == int(part) else 3 if abs(part) < 0.1 else 2 if abs(part) < 100 else 0
        for decimals in range(most, -1, -1):
            text = f"{part:.{decimals}f}{suffix}"
            for form in (text, re.sub(r"^(-?)0\.", r"\1.", text)):
                if len(form) <= width and not (suffix and abs(part) < 0.05):
                    return form
    return "#" * width


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def time_left(elapsed: float, done: float) -> str:
    """How long the rest will take, if the share `done` took `elapsed` seconds."""
    seconds = elapsed * (1 - done) / done
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def listed(words: list[str], most: int | None = None) -> str:
    """Those past the first `most` are only counted."""
    if most is not None and len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def signed_percent(share: float) -> str:
    return f"{share:+,.0%}" if abs(share) >= 0.0995 else f"{share:+z.1%}"


def chance(share: float) -> str:
    """A chance of being best. 94.6% must not pass for 95%."""
    return (
        "over 99%"
        if share > 0.99
        else "under 1%"
        if share < 0.01
        else percent(min(share, 0.94) if share < 0.95 else share)
    )
