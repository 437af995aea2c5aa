"""What a run has done so far, in at most 16 bytes a pull.

Each pull keeps its arm and two running totals (10 bytes). All else about a past step is replayed
from the checkpoint before it, and checkpoints are spaced so that they cost 4 bytes a pull at most.
Where that puts them far apart, a few bookmarks near the viewer keep stepping back quick.
"""

import math
from array import array
from bisect import bisect_right, insort
from collections.abc import Iterator
from itertools import cycle
from operator import attrgetter
from time import perf_counter
from typing import NamedTuple

import numpy as np

from tui_bandit.core.errors import InputError, PolicyError
from tui_bandit.core.limits import MAX_PULLS
from tui_bandit.core.text import count
from tui_bandit.engine.checkpoints import Checkpoint
from tui_bandit.engine.recording import Log
from tui_bandit.engine.single.experiment import Experiment, Step
from tui_bandit.engine.step import Run
from tui_bandit.engine.stepper import work
from tui_bandit.policies.choosing import first_best
from tui_bandit.policies.segmented import learners
from tui_bandit.policies.sentences import Units
from tui_bandit.scenario.model import Scenario

MAX_ARM_PULLS = 20_000_000_000
_CHECKPOINT_BYTES_A_PULL = 4
_CHECKPOINT_OVERHEAD = 200
_MAX_BOOKMARKS, _BOOKMARK_BYTES, _BOOKMARK_WORK = 24, 100_000_000, 30_000


class Change(NamedTuple):
    """An agent changing its mind about the best arm."""

    step: int
    arm: int  # from 0
    estimate: float
    segment: int = -1  # if it is the best arm for that segment only


class Changes:
    """One agent's changes of mind, in order. It has one for each segment that it tells apart."""

    def __init__(self, run: Run) -> None:
        self.steps, self.arms, self.estimates = array("I"), array("H"), array("d")
        self.segments = array("b")
        apart = run.visitors.differ and run.policy.tells_visitors_apart()
        # A plan that starts from users' data has its favourites before its first pull.
        firsts = cycle(first_best(learner.estimates) for learner in learners(run.policy))
        segments = range(run.visitors.segments) if apart else [-1]
        self._favourites = dict(zip(segments, firsts, strict=False))

    def add(self, log: Log, units: Units) -> None:
        found = np.zeros(len(log.favourites), dtype=bool)
        segments = np.full(len(found), -1) if -1 in self._favourites else log.segments
        for segment, favourite in self._favourites.items():
            if len(steps := np.flatnonzero(segments == segment)):
                found[steps] = np.diff(log.favourites[steps], prepend=favourite) != 0
                self._favourites[segment] = int(log.favourites[steps[-1]])
        changed = np.flatnonzero(found)
        self.steps.extend((log.start + 1 + changed).tolist())
        self.arms.extend(log.favourites[changed].tolist())
        self.estimates.extend(units.of(log.estimates[changed]).tolist())
        self.segments.extend(segments[changed].tolist())

    def count(self, until: int) -> int:
        return bisect_right(self.steps, until)

    def latest(self, until: int, most: int) -> Iterator[Change]:
        end = self.count(until)
        for index in range(max(0, end - most), end):
            columns = self.steps, self.arms, self.estimates, self.segments
            yield Change(*(column[index] for column in columns))  # type: ignore[arg-type]


class History:
    def __init__(self, scenario: Scenario) -> None:
        _check_size(scenario)
        self.scenario = scenario
        self.experiment = Experiment(scenario)
        self.length = 0
        # A column for each step, from 0. Memory is only touched as the run reaches it.
        shape = (len(scenario.lineup), scenario.steps + 1)
        self.choices = np.zeros(shape, dtype=np.uint16)  # twice the arm, plus 1 for exploring
        self.rewards = np.zeros(shape, dtype=np.float32)  # running totals, precise enough to draw
        self.regrets = np.zeros(shape, dtype=np.float32)
        self.changes = list(map(Changes, self.experiment.runs))
        self._lead_steps, self._leaders = array("I", [0]), array("h", [-1])
        self._checkpoints: list[Checkpoint] = []
        self._next_checkpoint = 0
        self._bookmarks: list[Checkpoint] = []
        self.bookmark_spacing = max(
            2, _BOOKMARK_WORK // work(len(scenario.lineup), scenario.effort)
        )
        # Keeping a long queue of late results costs as much as playing many steps.
        queued = min(scenario.steps, scenario.batch + scenario.delay)
        self.bookmark_spacing = max(self.bookmark_spacing, queued // 10)
        self._keep_checkpoint()

    def record(self, step: Step) -> None:
        """Add the step that `experiment` has just played."""
        logs = [Log(step.number - 1, 1) for _ in step.pulls]
        for log, run in zip(logs, self.experiment.runs, strict=True):
            log.note(run)
        self._add(logs)

    def extend(self, until: int, deadline: float = math.inf) -> None:
        """Play on to step `until`, as fast as may be, or until the clock reaches `deadline`."""
        experiment = self.experiment
        while self.length < until and perf_counter() < deadline:
            steps = experiment.stride(until)
            try:
                self._add(experiment.play(steps, logged=True))
            except PolicyError:
                # Again a step at a time, to keep all that came before the mistake.
                experiment.restore(self.checkpoint_before(self.length))
                experiment.play(self.length - experiment.step)
                for _ in range(steps):
                    self.record(experiment.advance())
                raise

    def _add(self, logs: list[Log]) -> None:
        steps = slice(self.length + 1, self.length + 1 + len(logs[0].choices))
        for agent, (log, run) in enumerate(zip(logs, self.experiment.runs, strict=True)):
            self.choices[agent, steps] = log.choices
            self.rewards[agent, steps], self.regrets[agent, steps] = log.rewards, log.regrets
            self.changes[agent].add(log, run.units)
        totals = np.array([log.rewards for log in logs])
        ahead = totals == totals.max(axis=0)
        leaders = np.where(ahead.sum(axis=0) == 1, np.arange(len(logs)) @ ahead, -1)
        changed = np.flatnonzero(np.diff(leaders, prepend=self._leaders[-1]))
        self._lead_steps.extend((steps.start + changed).tolist())
        self._leaders.extend(leaders[changed].tolist())
        self.length = steps.stop - 1
        if self.length >= self._next_checkpoint:
            self._keep_checkpoint()
        elif steps.stop - steps.start >= self.bookmark_spacing:
            self.bookmark(self.experiment)

    def lead(self, step: int) -> tuple[int | None, int]:
        """The agent that is ahead at `step` (none in a tie), and since which step."""
        index = bisect_right(self._lead_steps, step) - 1
        leader = self._leaders[index]
        return (None if leader < 0 else leader), self._lead_steps[index]

    def checkpoint_before(self, step: int) -> Checkpoint:
        """The last checkpoint or bookmark at or before `step`."""
        index = bisect_right(self._checkpoints, step, key=attrgetter("step"))
        earlier = (mark for mark in self._bookmarks if mark.step <= step)
        return max([self._checkpoints[index - 1], *earlier], key=attrgetter("step"))

    def bookmark(self, experiment: Experiment, within: int = 0) -> None:
        """Keep a checkpoint for a while, unless one is `within` so many steps, or close by."""
        step, marks = experiment.step, self._bookmarks
        if step - self.checkpoint_before(step).step < (within or self.bookmark_spacing):
            return
        insort(marks, Checkpoint(experiment.runs, level=0), key=attrgetter("step"))
        if len(marks) > max(2, min(_MAX_BOOKMARKS, _BOOKMARK_BYTES // len(marks[-1].state))):
            # They thin out with distance, so a replay is never long beside the way already gone.
            steps = np.array([0, *(mark.step for mark in marks), self.length])
            del marks[((steps[2:] - steps[:-2]) / (abs(steps[1:-1] - step) + 0.01)).argmin()]

    def _keep_checkpoint(self) -> None:
        checkpoint = Checkpoint(self.experiment.runs)
        self._checkpoints.append(checkpoint)
        size = len(checkpoint.state) + _CHECKPOINT_OVERHEAD
        spacing = size // (_CHECKPOINT_BYTES_A_PULL * len(self.changes))
        self._next_checkpoint = self.length + spacing + 1


def _check_size(scenario: Scenario) -> None:
    agents = len(scenario.lineup)
    most = min(MAX_PULLS, MAX_ARM_PULLS // scenario.effort) // agents
    if scenario.steps > most:
        raise InputError(
            f"{scenario.steps:,} is too many for one run of {count(agents, 'agent')} on "
            f"{scenario.arms:,} arms; the most is {most:,}",
            "steps",
        )
