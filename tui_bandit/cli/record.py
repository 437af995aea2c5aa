"""`tui-bandit record`."""

import asyncio
import re
from argparse import Namespace
from pathlib import Path

from tui_bandit.cli.output import Output
from tui_bandit.core.errors import InputError, about
from tui_bandit.core.parts import Range
from tui_bandit.display.palette import Palette
from tui_bandit.engine.single.experiment import refuse_human
from tui_bandit.scenario.model import Scenario
from tui_bandit.ui.recording.clip import MAX_SECONDS, Clip
from tui_bandit.ui.recording.recorder import CLIPS, Camera, Recorder, check_target
from tui_bandit.ui.state.chart_view import read_span
from tui_bandit.ui.state.playback import Playback
from tui_bandit.ui.state.run_view import RunView

_COLUMNS, _ROWS = Range(60, 300, int), Range(18, 100, int)
_SECONDS = Range(0.5, MAX_SECONDS)


def record(scenario: Scenario, origin: str, options: Namespace, output: Output) -> None:
    refuse_human(scenario)
    path, view = Path(options.output).expanduser(), RunView(Playback(scenario, paused=True))
    with about("output"):
        check_target(path, view)
    clip = _clip(scenario, options, moving=path.suffix.lower() in CLIPS)
    if options.highlight:
        with about("highlight"):
            view.agent = Range(1, len(scenario.lineup), int).read(options.highlight) - 1
    # Only the flag asks for ASCII: the file must not depend on this terminal's locale.
    palette = Palette(options.theme == "dark")
    camera = Camera(origin, _size(options.size), palette, options.ascii, not options.no_animation)
    with output.progress() as progress:
        asyncio.run(Recorder(view, camera).record(path, clip, progress))
    output.note(f"Wrote {path} ({path.stat().st_size / 1000:,.0f} kB)")


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(\d+) *[xX×] *(\d+)", text.strip())):
        raise InputError(f"{text!r} is not columns and rows, as in 100x30", "size")
    with about("size"):
        return _COLUMNS.read(found[1]), _ROWS.read(found[2])


def _clip(scenario: Scenario, options: Namespace, moving: bool) -> Clip:
    with about("span"):
        span = read_span(options.span, scenario.steps, least=1)
    if options.seconds is not None:
        with about("seconds"):
            return Clip(*span, _SECONDS.read(options.seconds))
    if options.speed is None or not moving:
        return Clip(*span)
    clip = Clip.at_speed(*span, scenario.speed)
    if not _SECONDS.low <= clip.seconds <= _SECONDS.high:
        raise InputError(
            f"the clip would last {clip.seconds:,.1f} seconds, and may last {_SECONDS.low} to "
            f"{MAX_SECONDS}. Give another speed, or --span or --seconds",
            "speed",
        )
    return clip
