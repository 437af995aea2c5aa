"""Drawing a view's run into a file."""

import asyncio
from collections.abc import Callable
from copy import copy
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from tui_bandit.core.errors import InputError
from tui_bandit.core.exports import refuse_to_replace, write_results
from tui_bandit.core.text import printable
from tui_bandit.display.look import look_of
from tui_bandit.display.palette import Palette
from tui_bandit.display.segments import segments_of
from tui_bandit.engine.single.replay import Cursor
from tui_bandit.ui.picture.lights import Animation
from tui_bandit.ui.picture.run_picture import RunPicture, Surround
from tui_bandit.ui.recording.cast import Cast
from tui_bandit.ui.recording.cells import Rows, Shot
from tui_bandit.ui.recording.clip import Clip, Moment
from tui_bandit.ui.recording.glyphs import report_undrawn
from tui_bandit.ui.recording.raster import Gif, png
from tui_bandit.ui.recording.svg import svg
from tui_bandit.ui.state.run_view import RunView
from tui_bandit.ui.widgets.bars import note_lines

CLIPS, STILLS = (".gif", ".cast"), (".png", ".svg")
_IN_PIXELS = (".gif", ".png")
_TURN_S = 0.03  # the longest that replaying keeps the event loop to itself


class Camera(NamedTuple):
    origin: str
    size: tuple[int, int]
    palette: Palette
    ascii: bool = False
    motion: bool = True


def check_target(path: Path, view: RunView, kinds: tuple[str, ...] = CLIPS + STILLS) -> None:
    if path.suffix.lower() not in kinds:
        raise InputError(f"the name must end in {', '.join(kinds[:-1])} or {kinds[-1]}")
    refuse_to_replace([path], list(view.scenario.data))


class Recorder:
    """Shows what `view` shows now, and has a place in the run of its own."""

    def __init__(self, view: RunView, camera: Camera) -> None:
        self._playback = copy(view.playback)
        self._cursor = Cursor(self._playback.history)
        self._picture, self._camera = RunPicture(view.of(self._playback)), camera
        self._characters: set[str] = set()  # in the frames so far
        self._title = printable(view.scenario.title or camera.origin)
        self._surround = Surround(
            self._title,
            caption=note_lines(view.scenario.notes, *camera.size),
            look=look_of(camera.palette.colours, camera.ascii),
            keys=False,
        )

    async def record(self, path: Path, clip: Clip, progress: Callable[[float], None]) -> None:
        """The name's ending says which kind of file. A still shows the clip's last step."""
        kind = path.suffix.lower()
        if kind in STILLS:
            moment = Moment(clip.last, False, Animation(), 0)
            rows = await self._rows(moment, lambda step: progress(step / max(1, clip.last)))
            content = png(rows) if kind == ".png" else svg(rows, self._title)
        else:
            size = self._camera.size
            film = Gif(size) if kind == ".gif" else Cast(size, self._title)
            await self._shoot(clip, film.add, progress)
            content = film.content()
        write_results({path: content}, self._playback.scenario.data)
        if kind in _IN_PIXELS:
            report_undrawn(self._characters)

    async def _shoot(
        self, clip: Clip, add: Callable[[Shot], None], progress: Callable[[float], None]
    ) -> None:
        self._playback.speed = float(f"{clip.speed:.2g}")
        self._playback.history.experiment.prepare_for(clip.last)
        held: Shot | None = None
        for moment in clip.moments():
            rows = await self._rows(moment, lambda step: progress(step / clip.last))
            if held and held.rows == rows:
                held = Shot(rows, held.hundredths + moment.hundredths)
                continue
            if held:
                add(held)
            held = Shot(rows, moment.hundredths)
        assert held
        add(held)

    async def _rows(self, moment: Moment, reached: Callable[[int], None]) -> Rows:
        playback, history, step = self._playback, self._playback.history, moment.step
        while history.length < step:
            history.extend(step, perf_counter() + _TURN_S)
            reached(history.length)
            await asyncio.sleep(0)
        if playback.step != step:
            while not self._cursor.seek(max(0, step - 1), perf_counter() + _TURN_S):
                await asyncio.sleep(0)
            playback.frame = self._cursor.frame(step)
        reached(step)
        await asyncio.sleep(0)
        playback.go_to(step)
        playback.playing = moment.playing
        _, size, palette, ascii, motion = self._camera
        animation = moment.animation if motion else Animation()
        lines = self._picture.lines(*size, self._surround, animation)
        rows = [segments_of(line, size[0], palette, ascii) for line in lines]
        self._characters.update(*(segment.text for row in rows for segment in row))
        return rows
