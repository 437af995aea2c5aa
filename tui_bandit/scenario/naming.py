"""What each interface calls a setting. Messages are written with flags, and reworded as shown."""

import re
from collections.abc import Callable, Iterable

from tui_bandit.bandits import BANDITS
from tui_bandit.scenario.settings import SETTINGS, Choices, Setting

_QUOTED = r"""(?<!\w)(?:'.*?'|".*?"|`.*?`)(?!\w)"""
_ENDS = r"(?=[.,;:?)]*(?:\s|$))"  # so that a file such as --grid.csv is no flag
_BY_FLAG = {setting.flag: setting for setting in SETTINGS.values()}


def as_fields(message: str, names: Iterable[str] = ()) -> str:
    """For the app: `--goal lower` becomes `[goal: lower]`."""

    def field(setting: Setting, value: str) -> str:
        return f"[{setting.label}: {value}]" if value else f"[{setting.label}]"

    return _reworded(message, field, names)


def as_keywords(message: str, names: Iterable[str] = ()) -> str:
    """For Python: `--goal lower` becomes `goal='lower'`."""

    def keyword(setting: Setting, value: str) -> str:
        if setting.is_switch:
            return f"{setting.name}=True"
        literal = repr(value) if value.isalpha() else value
        return f"{setting.name}={literal}" if value else f"`{setting.name}`"

    return _reworded(message, keyword, names)


def _reworded(message: str, spell: Callable[[Setting, str], str], names: Iterable[str]) -> str:
    """Users' own text stays as it is: whatever is in quotes, and these `names`."""
    if "--" not in message:
        return message
    own = [_QUOTED, *(re.escape(name) for name in names if "--" in name)]
    flags = "|".join(f"{flag}(?: (?:{_values(setting)}))?" for flag, setting in _BY_FLAG.items())

    def reword(found: re.Match[str]) -> str:
        if not found["flag"]:
            return found[0]
        flag, _, value = found["flag"].partition(" ")
        return spell(_BY_FLAG[flag], value)

    return re.sub(rf"{'|'.join(own)}|(?<![^\s(])(?P<flag>{flags}){_ENDS}", reword, message)


def _values(setting: Setting) -> str:
    """A pattern for the words after a flag that are its value, and not the rest of the sentence."""
    if isinstance(setting.takes, Choices):
        return "|".join(filter(None, setting.takes.lines))
    return "|".join(BANDITS) if setting.name == "bandit" else rf"{_QUOTED}|\d+|none"
