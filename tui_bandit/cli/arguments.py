"""Commands and flags. The scenario's flags come from the list of settings."""

import argparse
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from tui_bandit.core.errors import InputError, unknown
from tui_bandit.scenario.settings import DATA_OPTIONS, LOG_OPTIONS, SETTINGS, Setting

APP = "app"
SHELLS = ("bash", "zsh", "tcsh")
COMMANDS = {
    APP: "open the app and start playing (the default)",
    "run": "play one run without a screen and print its summary",
    "compare": "play thousands of runs, and rank the agents",
    "data": "read your results, and say which variant they support",
    "replay": "estimate what each policy would have earned on your log",
    "record": "write a GIF or an asciicast of a run, or a PNG or SVG of one frame",
    "tour": "take a five-minute lesson, or list them",
    "new": "write a starter for your own policy, bandit or lesson",
    "list": "presets, policies, bandits and dynamics, with their parameters",
}
_REPLAY_SETTINGS = (
    *("agents", "seed", "batch", "delay", "arm_column", "outcome_column", "segment_column"),
    *("revenue_column", "user_column", "success", "where", "sheet", "encoding", "goal"),
    *LOG_OPTIONS,
)
_EXAMPLES = {
    APP: """\
  tui-bandit                              greedy against epsilon-greedy
  tui-bandit fifteen-arms --seed 7 --speed 30
  tui-bandit --agent ucb --agent thompson --means 0.3,0.5,0.55""",
    "run": """\
  tui-bandit run --seed 32
  tui-bandit run decay --figures figures
  tui-bandit run --agent epsilon-greedy:epsilon=0.2 --format csv > pulls.csv""",
    "compare": """\
  tui-bandit compare testbed --figures figures
  tui-bandit compare --agent epsilon-greedy --sweep epsilon=0.01,0.03,0.1,0.3
  tui-bandit compare --data banners.csv""",
    "data": """\
  tui-bandit data banners.csv
  tui-bandit data visits.xlsx --outcome-column purchased --format json""",
    "replay": """\
  tui-bandit replay visits.csv --agent thompson --agent random
  tui-bandit replay log.csv --propensity-column p --segment-column device --agent linucb
  tui-bandit replay visits.csv --watch""",
    "record": """\
  tui-bandit record --output run.gif
  tui-bandit record --span 1-30 --speed 4 --size 80x24 --output pulls.cast
  tui-bandit record showdown --chart regret --theme light --output slide.png""",
    "tour": """\
  tui-bandit tour                         choose from the list
  tui-bandit tour thompson
  tui-bandit tour week-3.toml""",
    "new": """\
  tui-bandit new policy mine.py
  tui-bandit new lesson week-3.toml""",
    "list": "  tui-bandit list",
}
_WORLD = ("agents", "arms", "means", "steps", "seed")
_COMMON = {
    APP: (*_WORLD, "speed", "paused", "theme"),
    "run": (*_WORLD, "bandit", "dynamics", "format", "figures"),
    "compare": (*_WORLD, "bandit", "dynamics", "runs", "sweep", "format", "figures"),
    "record": ("output", "size", "span", "seconds", "chart", "theme", *_WORLD),
}


class _HelpAll(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        print(argparse.ArgumentParser.format_help(parser), end="")
        parser.exit()


class _Parser(argparse.ArgumentParser):
    def __init__(self, command: str, prog: str) -> None:
        listing = "".join(f"  {name:9}{text}\n" for name, text in COMMANDS.items() if name != APP)
        super().__init__(
            prog=prog,
            usage="%(prog)s [options]",
            description=COMMANDS[command],
            epilog=f"examples:\n{_EXAMPLES[command]}",
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, max_help_position=28),
            allow_abbrev=False,
        )
        if command == APP:
            self.description = f"A multi-armed bandit lab for the terminal.\n\ncommands:\n{listing}"
        self._common = _COMMON.get(command, ())
        if self._common:
            self.add_argument("--help-all", action=_HelpAll, nargs=0, help="show every option")
        # So that `--means -1,0.5` is a value, not an unknown flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def format_help(self) -> str:
        from tui_bandit.cli.help import short_help

        return short_help(self, self._common) if self._common else super().format_help()

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parse(words: Sequence[str]) -> argparse.Namespace:
    named = bool(words) and words[0] in COMMANDS and words[0] != APP
    command = words[0] if named else APP
    parser = parser_for(command)
    options, extra = parser.parse_known_intermixed_args(words[named:])
    if extra and extra[0].startswith("-"):
        flags = [flag for action in parser._actions for flag in action.option_strings]
        raise InputError(unknown("option", extra[0].partition("=")[0], flags))
    if extra:
        parser.error(f"unexpected {extra[0]!r}; a list is written with commas and no spaces")
    options.command = command
    return options


def settings_in(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in SETTINGS if (value := getattr(options, name, None)) is not None}


def parser_for(command: str) -> argparse.ArgumentParser:
    parser = _Parser(command, "tui-bandit" if command == APP else f"tui-bandit {command}")
    if command in (APP, "run", "compare", "record"):
        _add_scenario(parser, command)
    if command == "data":
        parser.usage = "%(prog)s FILE... [options]"
        parser.add_argument(
            "data", nargs="+", metavar="FILE", help="CSV, workbook, JSON or Parquet"
        )
        for name in DATA_OPTIONS:
            _add_setting(parser, SETTINGS[name], hidden=name == "fresh")
        _add_setting(parser, SETTINGS["payouts"])
        parser.add_argument(
            "--bandit", metavar="table", help="each column is an arm, each row a step"
        )
    if command == "replay":
        _add_replay(parser)
    if command == APP:
        parser.usage = "%(prog)s [COMMAND] [SCENARIO] [options]"
        parser.add_argument("--version", action="store_true", help="show the version and exit")
        parser.add_argument("--paused", action="store_true", help="open at step 0, paused")
        parser.add_argument("--completion", choices=SHELLS, help="print a completion script")
    if command == "tour":
        parser.usage = "%(prog)s [LESSON] [options]"
        parser.add_argument("lesson", nargs="?", metavar="LESSON", help="a name, or a TOML file")
        _add_trust(parser)
    if command == "new":
        from tui_bandit.cli.starter import STARTERS

        parser.usage = f"%(prog)s {'|'.join(STARTERS)} FILE"
        parser.add_argument("kind", choices=STARTERS, help="what to write")
        parser.add_argument("file", metavar="FILE", help="where; it must not exist yet")
    if command == "record":
        _add_recording(parser)
    if command in (APP, "tour", "record", "replay"):
        parser.add_argument(
            "--theme", choices=["dark", "light"], default="dark", help="the colours"
        )
        parser.add_argument(
            "--no-animation", action="store_true", help="keep the reels and bulbs still"
        )
    if command in ("run", "compare", "data", "replay"):
        parser.add_argument(
            "--format", choices=["text", "json", "csv"], default="text", help="what to print"
        )
    if command in ("run", "compare"):
        parser.add_argument("--figures", metavar="DIR", help="write the charts there")
    if command == "compare":
        parser.add_argument("--jobs", metavar="N", help="threads (default: one for each core)")
        parser.add_argument("--dask", metavar="ADDRESS", help="use this Dask scheduler's cluster")
    parser.add_argument("--ascii", action="store_true", help="use only ASCII characters")
    return parser


def _add_recording(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", required=True, metavar="FILE", help="ending in .gif, .cast, .png or .svg")
    add("--size", default="100x30", metavar="COLUMNSxROWS", help="(default: 100x30)")
    add("--span", default="", metavar="FIRST-LAST", help="which steps; a still shows the last")
    add("--seconds", metavar="N", help="a clip's length (default: 8, or as --speed makes it)")
    add("--highlight", metavar="N", help="which agent to explain, counting from 1")


def _add_replay(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [options]"
    parser.add_argument("scenario", metavar="FILE", help="a log, or a saved scenario of one")
    parser.add_argument("--watch", action="store_true", help="watch one replay in the app")
    parser.add_argument("--paused", action="store_true", help=argparse.SUPPRESS)
    _add_trust(parser)
    for name, setting in SETTINGS.items():
        _add_setting(parser, setting, hidden=name not in _REPLAY_SETTINGS)


def _add_scenario(parser: argparse.ArgumentParser, command: str) -> None:
    parser.usage = "%(prog)s [SCENARIO] [options]"
    parser.add_argument(
        "scenario", nargs="?", metavar="SCENARIO", help="a preset, or a TOML or data file"
    )
    _add_trust(parser)
    unused = {"run": ("Screen", "Compare"), "compare": ("Screen",), "record": ("Compare",)}.get(
        command, ()
    )
    groups: dict[str, Any] = {}
    for setting in SETTINGS.values():
        if setting.group not in groups:
            groups[setting.group] = parser.add_argument_group(setting.group.lower())
        # Accepted everywhere, so that a replay command works under any command.
        _add_setting(groups[setting.group], setting, hidden=setting.group in unused)


def _add_trust(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trust", action="append", default=[], metavar="FILE.py",
        help="let the file run this code",
    )  # fmt: skip


def _add_setting(parser: Any, setting: Setting, hidden: bool = False) -> None:
    help = setting.help.replace("ε", "epsilon") + ("; repeatable" if setting.repeatable else "")
    how: dict[str, Any] = {"action": "store_const", "const": True}
    if not setting.is_switch:
        how = {"action": "append" if setting.repeatable else "store", "metavar": setting.metavar}
    parser.add_argument(
        setting.flag, dest=setting.name, help=argparse.SUPPRESS if hidden else help, **how
    )
