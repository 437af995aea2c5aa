"""Presets and scenario files, which are both TOML."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tui_bandit.core.errors import InputError, about, unknown
from tui_bandit.core.files import is_same_file, reason, write_whole
from tui_bandit.core.plugins import ClassName
from tui_bandit.data.options import Frame
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.overlay import overlay
from tui_bandit.scenario.readers import FRESH_SEED
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.scenario.specs import PARTS, code_file

FORMAT = 2
DEFAULT = "classic"
_DATA_FILE = re.compile(r".*\.(csv|tsv|txt|xls[xmb]?|ods|jsonl?|ndjson|parquet)", re.IGNORECASE)
_MAX_BYTES = 1_000_000


class Preset(NamedTuple):
    description: str
    settings: Mapping[str, Any]


@cache
def presets() -> dict[str, Preset]:
    tables = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))
    return {name: Preset(table.pop("description"), table) for name, table in tables.items()}


def load(
    source: str | os.PathLike[str] = DEFAULT, *, trust: Iterable[str] = (), **changes: Any
) -> Scenario:
    """The preset or TOML file `source`, with `changes` on top.

    A file runs code only if `trust` names that code too.
    """
    changes = {name: value for name, value in changes.items() if value is not None}
    return Scenario(**overlay(stored_settings(source, trust, changes), changes))


def stored_settings(
    source: str | os.PathLike[str], trust: Iterable[str], changes: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The settings of a preset, a scenario file or a data file.

    A file's code needs no trust in the settings that `changes` will replace.
    """
    if str(source) in presets():
        return dict(presets()[str(source)].settings)
    if is_data_file(str(source)):
        return {"data": (str(source),)}
    (stored, version), changes = _read_file(source), changes or {}
    for name in PARTS.keys() & changes.keys():
        stored.pop(name, None)
    _require_trust(stored, trust)
    if version == "1" and "data" in stored and "data" not in changes:
        from tui_bandit.scenario.migration import stated_guesses

        return stored | stated_guesses(overlay(stored, changes))
    return stored


def is_data_file(name: str) -> bool:
    return bool(_DATA_FILE.fullmatch(name))


def read_toml(source: str | os.PathLike[str]) -> tuple[dict[str, Any], str]:
    """A file's table, and its text."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111  (Path's own raises on ~nobody)
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise InputError("larger than the 1 MB that a scenario or a lesson may be")
        text = content.decode("utf-8-sig")
        return tomllib.loads(text), text
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: {reason(error)}") from error


def _read_file(source: str | os.PathLike[str]) -> tuple[dict[str, Any], str]:
    """A scenario file's settings, with paths that work from here, and its format. Runs no code."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    with about("scenario"):
        if not path.suffix and len(path.parts) < 2 and not os.path.lexists(path):
            raise InputError(unknown("preset", str(source), presets()))
        if path.suffix.lower() == ".py":
            raise InputError(f"{path} is code; name it with --agent, --bandit or --dynamics")
        table, text = read_toml(path)
        if "page" in table:
            raise InputError(f"{path} is a lesson; open it with `tui-bandit tour`, or T in the app")
        version = str(table.get("format", FORMAT))
        try:
            return _from_folder(_settings(table, text), path.parent), version
        except InputError as error:
            raise InputError(f"{path}: {error.message}") from error


def embedded_settings(table: dict[str, Any], folder: Path, trust: Iterable[str]) -> dict[str, Any]:
    """The settings in a table of some other file, which is in `folder`."""
    settings = _from_folder(_settings(table, ""), folder) if table else {}
    _require_trust(settings, trust)
    return settings


def _from_folder(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    return _with_paths(settings, lambda name: os.path.normpath(folder / name))


def _settings(table: dict[str, Any], text: str) -> dict[str, Any]:
    if not table:
        raise InputError("holds no settings")
    version = table.pop("format", FORMAT)
    if str(version) not in ("1", str(FORMAT)):
        raise InputError(f"format {version!r} is unknown; this version reads up to format {FORMAT}")
    settings = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        try:
            if name not in SETTINGS:
                raise InputError(unknown("setting", key, SETTINGS))
            if name in settings:
                raise InputError(f"{name} is given twice")
            read = SETTINGS[name].read(value)
            settings[name] = value if (name, value) == ("seed", FRESH_SEED) else read
        except InputError as error:
            lines = enumerate(text.split("\n"), 1)
            found = (n for n, line in lines if line.lstrip(" \t[\"'").startswith(key))
            place = f"line {next(found, 1)}: " if text else ""
            raise InputError(place + error.message) from None
    return settings


def _require_trust(stored: Mapping[str, Any], trust: Iterable[str]) -> None:
    """Refuse a file's settings if they would run code that the user has not named."""
    named = {os.path.realpath(code_file(spec)[0] or spec) for spec in trust}
    for name in filter(stored.__contains__, PARTS):
        for spec in SETTINGS[name].words(stored[name]):
            code = code_file(spec)[0]
            if code and ("\0" in code or os.path.realpath(code) not in named):
                problem = (
                    f"this scenario would run the code in {code}. Read it, then name it yourself"
                )
                role = "as an agent" if name == "agents" else f"with {SETTINGS[name].flag}"
                raise InputError(f"{problem}, with --trust {code} or {role}", name)


def save(scenario: Scenario, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write `scenario` as TOML. An existing file is replaced only if `overwrite` says so."""
    import tomli_w

    target = Path(os.path.expanduser(path))  # noqa: PTH111
    if any(isinstance(name, Frame) for name in scenario.data):
        raise InputError("a DataFrame cannot be saved in a scenario; save it as a file", "data")
    parts = [*scenario.agents, scenario.bandit, scenario.dynamics]
    if any(isinstance(part, ClassName) for part in parts):
        raise InputError(
            "a class cannot be saved in a scenario; put it in a .py file, and name that"
        )
    inputs = [*scenario.data, *filter(None, (code_file(part)[0] for part in parts))]
    if target.exists() and any(is_same_file(target, name) for name in inputs):
        raise InputError(f"{target} is read by this scenario; choose another name")
    if not overwrite and os.path.lexists(target):
        raise FileExistsError(f"{target} exists already")
    # Defaults are written out too, so that the file means the same if they ever change.
    from_data = {"arms", "means", "names", "payouts"} - set(scenario.given) if scenario.data else ()
    if scenario.log and "steps" not in scenario.given:
        from_data = {*from_data, "steps"}  # so that it still reads a log that has grown
    settings = {
        name: value
        for name in SETTINGS
        if name not in from_data
        and (value := getattr(scenario, name)) is not None
        and ((value not in ((), "") and value is not False) or name in scenario.given)
        and not (name == "arms" and (scenario.means or scenario.segment))
    }
    folder = os.path.abspath(target.parent)  # noqa: PTH100
    settings = _with_paths(settings, lambda name: _relative(name, folder))
    write_whole(target, tomli_w.dumps({"format": FORMAT, **settings}).encode())


def _relative(name: str, folder: str) -> str:
    path = Path(name)
    return path.as_posix() if path.anchor else Path(os.path.relpath(path, folder)).as_posix()


def _with_paths(settings: dict[str, Any], move: Callable[[str], str]) -> dict[str, Any]:
    def moved(name: str) -> str:
        return move(os.path.expanduser(name))  # noqa: PTH111

    def part(spec: str) -> str:
        code = code_file(spec)[0]
        return moved(code) + spec.removeprefix(code) if code else spec

    settings = dict(settings)
    for name, mover in ({"data": moved} | dict.fromkeys(PARTS, part)).items():
        if (value := settings.get(name)) is not None:
            settings[name] = tuple(map(mover, value)) if isinstance(value, tuple) else mover(value)
    return settings
