"""What `x` asks on the main screen: which kind of export, and where to write it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tui_bandit.core.errors import InputError, unknown
from tui_bandit.core.files import free_name
from tui_bandit.results.run import RunResult
from tui_bandit.ui.recording.clip import Clip
from tui_bandit.ui.recording.recorder import CLIPS, STILLS, Camera, Recorder, check_target
from tui_bandit.ui.screens.dialogs import Picker, Question
from tui_bandit.ui.screens.exporting import folder_question, reported
from tui_bandit.ui.state.fields import Choice
from tui_bandit.ui.state.line_editor import paths_after

if TYPE_CHECKING:
    from tui_bandit.ui.screens.live import LiveScreen


def export_question(screen: "LiveScreen") -> Question:
    """The run may play on meanwhile; what is written is the step at which this was asked."""
    view, host = screen.view, screen.host
    step, (first, last) = view.frame.step, view.window
    span = Clip(first, min(last, step)) if first <= step else Clip(1, step)
    name = f"{Path(screen.origin).stem or 'run'}-seed-{view.scenario.seed}"
    palette = host.palette._replace(colours=256)
    size = screen.run_layout.size
    recorder = Recorder(view, Camera(screen.origin, size, palette, motion=host.options.motion))

    def charts(folder: str) -> list[Path]:
        return RunResult(view.playback.history, step).save_figures(folder, view.window, view.odds)

    def recording(clip: Clip, stem: str, kinds: tuple[str, str]) -> Question:
        def start(text: str) -> None:
            check_target(path := Path(os.path.expanduser(text)), view, kinds)  # noqa: PTH111
            screen.run_worker(_write(recorder, path, clip, screen.say))

        suggestion = free_name(f"figures/{stem}", kinds[0])
        return Question(f"Write which file? {' or '.join(kinds)}", start, suggestion, paths_after)

    figures = view.scenario.figure_format.upper()
    choices = [
        Choice("frame", "This frame", f"Step {step:,}, as PNG or SVG."),
        Choice("clip", "A clip", f"Steps {span.first:,} to {span.last:,}, as GIF or asciicast."),
        Choice("charts", "The charts", f"Every chart up to this step, as {figures} files."),
    ]

    def choose(kind: str) -> Question:
        if kind == "frame":
            return recording(Clip(step, step), f"{name}-step-{step}", STILLS)
        if kind == "clip":
            return recording(span, name, CLIPS)
        if kind == "charts":
            return folder_question(screen, name, charts)
        raise InputError(unknown("export", kind, [choice.text for choice in choices]))

    return Picker("Export what?", choose, lambda typed: [c for c in choices if typed in c.text])


async def _write(recorder: Recorder, path: Path, clip: Clip, say: Callable[..., None]) -> None:
    with reported(say) as words:
        await recorder.record(path, clip, lambda done: say(f"Writing {path}: {done:.0%}"))
        words.append(f"Wrote {path}")
