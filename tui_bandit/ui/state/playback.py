"""Playing, pausing and rewinding one run. Steps come from `simulate` as they fall due."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from time import perf_counter

from tui_bandit.core.errors import InputError, PolicyError
from tui_bandit.core.faults import watchdog
from tui_bandit.core.limits import MAX_SHOWN_AGENTS
from tui_bandit.engine.single.experiment import simulate
from tui_bandit.engine.single.history import History
from tui_bandit.engine.single.replay import Cursor
from tui_bandit.scenario.model import Scenario

_JUMP = 8  # steps; more at once are not worth yielding one by one
_WORTH_A_BOOKMARK = 30  # steps
_PATIENCE_S = 3  # for one step of a user's policy
_SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 2000, 5000, 20_000, math.inf)


Build = Callable[[], "Playback"]


def users_code() -> AbstractContextManager[None]:
    """Wherever a user's code may run: an endless loop in it becomes an error."""
    return watchdog(_PATIENCE_S)


class Playback:
    def __init__(self, scenario: Scenario, paused: bool = False) -> None:
        if len(scenario.lineup) > MAX_SHOWN_AGENTS:
            problem = f"{len(scenario.lineup)} given; the app shows 1 to {MAX_SHOWN_AGENTS}"
            raise InputError(problem, "agents")
        self.scenario = scenario
        self.history = History(scenario)
        self.speed = scenario.speed
        self.stop_at = 0  # a step that playing pauses at
        self.playing = not paused and scenario.human is None
        self.error, self._failed_after = "", 0
        self._steps = simulate(self.history.experiment)
        self._cursor = Cursor(self.history, bookmarks=True)
        self.frame = self._cursor.frame(0)
        self._goal, self._resuming = 0, False
        self._owed = 1.0  # steps that have fallen due; the first is due at once
        self._clock = math.inf  # time counts from the first frame
        self._offers: list[int] = []

    @property
    def step(self) -> int:
        return self.frame.step

    @property
    def finished(self) -> bool:
        return self.step == self.scenario.steps

    @property
    def busy(self) -> bool:
        return self.runs_on or self._goal != self.step

    @property
    def in_game(self) -> bool:
        """Whether a person is playing and has pulls left, so that secrets must be kept."""
        return self.scenario.human is not None and self.history.length < self.scenario.steps

    @property
    def _limit(self) -> int:
        """The furthest step that can be reached now."""
        if self.error:
            return self._failed_after
        return self.history.length + len(self._offers) if self.in_game else self.scenario.steps

    def play(self) -> None:
        if self.finished:
            self._goal = 0
        self.playing, self._owed, self._clock = self._goal < self._limit, 0.9, perf_counter()

    def go_to(self, step: int) -> None:
        self._resuming = False
        self.playing, self._goal = False, max(0, min(step, self._limit))

    def resume_at(self, step: int, playing: bool) -> None:
        """Get to `step` as fast as may be, then play on from there or stay."""
        self.go_to(step)
        self._resuming = playing

    @property
    def goal(self) -> int:
        """The step that the screen is on its way to."""
        return self._goal

    @property
    def runs_on(self) -> bool:
        """Whether it is playing, or will be once it has got to its goal."""
        return self.playing or self._resuming

    def pause(self) -> None:
        self.go_to(self.step)

    def move(self, steps: int) -> None:
        # Keys may come faster than frames; each still counts.
        near = not self.playing and abs(self._goal - self.step) <= 200
        self.go_to((self._goal if near else self.step) + steps)

    def change_speed(self, direction: int) -> None:
        beyond = [
            speed for speed in _SPEEDS[::direction] if speed * direction > self.speed * direction
        ]
        self.speed = beyond[0] if beyond else self.speed

    def pull(self, arm: int) -> None:
        """Pull `arm`, from 0, for the person at the keyboard."""
        if self._limit < self.scenario.steps:
            self._offers.append(arm)
            self.go_to(self._limit)

    async def advance(self, seconds: float) -> None:
        """Work towards the step that is due, for about `seconds` at most."""
        own = self.scenario.runs_users_code
        with users_code() if own else nullcontext():
            await self._advance(seconds)

    async def _advance(self, seconds: float) -> None:
        now = perf_counter()
        if self.playing:
            elapsed = max(1e-9, min(now - self._clock, 0.5))
            self._owed += min(self.scenario.steps, self.speed * elapsed)
            due, self._owed = divmod(self._owed, 1)
            if self._goal < self.stop_at <= self._goal + due:
                self.go_to(self.stop_at)
            else:
                self._goal = min(self._goal + int(due), self._limit)
        self._clock = now
        history = self.history
        try:
            if self._goal - history.length > _JUMP and self.scenario.human is None:
                # A frame replays its own step, and without a bookmark would replay the jump too.
                history.extend(self._goal - 1, now + seconds)
                history.bookmark(history.experiment, within=_WORTH_A_BOOKMARK)
                history.extend(history.length + 1)
            while history.length < self._goal and perf_counter() < now + seconds:
                if self._offers:
                    history.experiment.offer(self._offers[0])
                history.record(await anext(self._steps))
                del self._offers[:1]
        except PolicyError as error:
            self.fail(error, history.length)
        reached = min(self._goal, history.length)
        if self.playing:
            self._goal = reached  # a speed that cannot be met builds up no debt
        try:
            if reached != self.step and self._cursor.seek(max(0, reached - 1), now + 3 * seconds):
                self.frame = self._cursor.frame(reached)
        except PolicyError as error:
            self._cursor = Cursor(history, bookmarks=True)
            self.fail(error, self.step)
        if self._resuming and self.step == self._goal:
            self.playing, self._resuming, self._owed = True, False, 0.0
        self.playing &= self._goal < self._limit

    def fail(self, error: PolicyError, after: int) -> None:
        self.error, self._failed_after = error.problem, after
        self.go_to(after)
