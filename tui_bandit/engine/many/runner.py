"""Thousands of runs, spread over an executor. The numbers depend only on the scenario."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from itertools import islice
from typing import NamedTuple

from tui_bandit.core.errors import InputError, about
from tui_bandit.core.limits import usable_cores
from tui_bandit.core.parts import Range
from tui_bandit.core.text import count
from tui_bandit.engine.many.blocks import Block, Played, new_totals, play_block, play_in_slices
from tui_bandit.engine.many.cluster import cluster
from tui_bandit.engine.recording import RunTotals
from tui_bandit.engine.single.experiment import (
    begun_run,
    check_determinism,
    refuse_human,
    refuse_log,
)
from tui_bandit.engine.stepper import Stepper, slow_note, work
from tui_bandit.engine.stopping import Stop, Stopped
from tui_bandit.scenario.model import Agent, Scenario
from tui_bandit.scenario.sweep import Entrant, entrants

MAX_RESULTS = 10_000_000  # runs × agents, at 56 bytes each
MAX_BY_ARM = 10_000_000  # runs × agents × arms, at 16 bytes each
MAX_ARM_PULLS = 2 * 10**13
_ARM_PULLS_A_BLOCK = 20_000_000
_MIN_BLOCKS = 4
# In units of `work`: jobs that need no compiling, and that may well be over before it is.
_TINY, _SMALL = 50_000, 3_000_000
_CHECKED_RUNS, _CHECKED_WORK, _CHECKED_STRETCHES = 4, 100_000, 10


class PartialResults(NamedTuple):
    """The first `runs` runs of every agent."""

    runs: int
    totals: list[RunTotals]


class ComparisonRunner:
    """`play` may run in one thread while others watch `results` or call `cancel`."""

    def __init__(
        self,
        scenario: Scenario,
        note: Callable[[str], object] = lambda _: None,
        watched: bool = False,
        by_arm: bool = False,
    ) -> None:
        """If `watched`, results come from the interpreter for as long as compiling takes.

        `by_arm` keeps each run's means and pulls, where they are not too many.
        """
        refuse_log(scenario, "many runs need true odds to draw from")
        refuse_human(scenario)
        self.scenario, self.entrants = scenario, entrants(scenario)
        _check_size(scenario.runs, self.entrants)
        self.done = 0.0  # the share of the work
        self.compiling = ""  # which policy
        self.results = PartialResults(0, [])
        self._note, self._watched, self._stop = note, watched, Stop()
        self._slow: set[str] = set()
        self._may_interpret = threading.Event()
        self._may_interpret.set()
        cells = scenario.runs * sum(entrant.scenario.arms for entrant in self.entrants)
        self._by_arm = by_arm and cells <= MAX_BY_ARM
        self._totals = self._new_totals(scenario.runs)
        most = _ARM_PULLS_A_BLOCK // max(map(_arm_pulls, self.entrants))
        size = max(1, min(most, 10_000, -(-scenario.runs // _MIN_BLOCKS)))
        self._unplayed = deque(
            range(first, min(first + size, scenario.runs + 1))
            for first in range(1, scenario.runs + 1, size)
        )

    def _new_totals(self, runs: int) -> list[RunTotals]:
        return [new_totals(entrant.scenario, runs, self._by_arm) for entrant in self.entrants]

    def cancel(self) -> None:
        self._stop.set()

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Hold the interpreter up. Beside it, a thread that often lets go of the GIL crawls."""
        self._may_interpret.clear()
        try:
            yield
        finally:
            self._may_interpret.set()

    def play(
        self,
        jobs: int | None = None,
        dask: str | None = None,
        executor: Executor | None = None,
        progress: Callable[[float], object] | None = None,
        on_compile: Callable[[str], object] | None = None,
    ) -> None:
        """Play until done or cancelled: on `executor`, else on a cluster, else on threads."""
        with about("jobs"):
            workers = usable_cores() if jobs is None else Range(1, 1024, int).read(jobs)
        if not (executor is None or hasattr(executor, "submit")):
            raise InputError("give a concurrent.futures.Executor, or a number as jobs", "executor")
        self._progress, self._on_compile = progress or (lambda _: None), on_compile
        with ExitStack() as stack, suppress(Stopped):
            stack.callback(self.cancel)
            local, check_alive = executor is None and dask is None, lambda: None
            if executor is None and dask is not None:
                executor, workers, check_alive = stack.enter_context(cluster(dask))
            elif executor is None:
                executor = ThreadPoolExecutor(workers, "runs")
                stack.callback(executor.shutdown, wait=False, cancel_futures=True)
            with self._stop.guarding():
                self._prepare(local)
            self._gather(executor, workers, check_alive)

    def _prepare(self, local: bool) -> None:
        """Get the kernels, and see that they play users' policies as the interpreter does."""
        scenario = self.scenario
        check_determinism(scenario)
        if scenario.probe.doubt:
            self._note(scenario.probe.doubt)
        steppers = [Stepper(begun_run(one.scenario, one.agent, 1)) for one in self.entrants]
        size = scenario.runs * sum(work(e.scenario.steps, e.scenario.effort) for e in self.entrants)
        for stepper in steppers:
            if stepper.own or (local and size > _TINY):
                stepper.prepare()

        def waiting() -> bool:
            self._stop.check()
            busy = (
                entrant.agent.spec.name
                for entrant, stepper in zip(self.entrants, steppers, strict=True)
                if stepper.request and stepper.request.compiling
            )
            name = next(busy, "")
            if name and not self.compiling and self._on_compile:
                self._on_compile(name)
            self.compiling = name
            self._progress(0)
            return any(stepper.waiting for stepper in steppers)

        while waiting() and not self.compiling:  # a look in the cache
            time.sleep(0.002)
        if local and (size <= _TINY or (self.compiling and (self._watched or size <= _SMALL))):
            self._interpret(lambda: waiting() or size <= _TINY)
        # Why a user's policy is not compiled is worth waiting for.
        while waiting() and (self._unplayed or any(s.own and s.waiting for s in steppers)):
            time.sleep(0.01)
        self.compiling = ""
        for entrant, stepper in zip(self.entrants, steppers, strict=True):
            if stepper.own:
                self._cross_check(entrant, stepper)
                self._say_why_slow(entrant.agent, stepper.reason)

    def _interpret(self, go_on: Callable[[], bool]) -> None:
        """Play blocks a run at a time, showing each run. An unfinished block is played again."""
        began = time.monotonic()
        while self._unplayed:
            runs = self._unplayed[0]
            block = self._new_totals(len(runs))
            for row, number in enumerate(runs):
                for entrant, totals in zip(self.entrants, block, strict=True):
                    for _ in play_in_slices(entrant.scenario, entrant.agent, number, totals, row):
                        self._may_interpret.wait()
                        if not go_on():
                            return
                        if number > 1 and time.monotonic() > began + 2:
                            time.sleep(0.04)  # the compiler needs the processor more
                if self._watched:
                    self._show([copy(totals) for totals in self._totals], block, runs.start, number)
            self._finish_block(block)

    def _cross_check(self, entrant: Entrant, stepper: Stepper) -> None:
        """Short runs are replayed whole, and a long one at stretches from its start to its end."""
        scenario, agent = entrant.scenario, entrant.agent
        budget = _CHECKED_WORK // work(1, scenario.effort)
        whole = scenario.steps <= budget
        checked = scenario.steps if whole else max(1, budget // _CHECKED_STRETCHES)
        spacing = max(checked, (scenario.steps - checked) // (_CHECKED_STRETCHES - 1))
        for number in range(
            1, 1 + max(1, min(_CHECKED_RUNS, scenario.runs, budget // scenario.steps))
        ):
            run = begun_run(scenario, agent, number)
            for start in range(0, scenario.steps - checked + 1, spacing):
                if stepper.compiled:
                    stepper.advance(run, start, stop=self._stop)
                    stepper.cross_check(run, checked, self._stop)

    def _gather(self, executor: Executor, workers: int, check_alive: Callable[[], object]) -> None:
        """Results are added up in order, however they arrive."""
        blocks = (
            Block(one.scenario, one.agent, runs, one.agent.name not in self._slow, self._by_arm)
            for runs in list(self._unplayed)
            for one in self.entrants
        )
        stop = [self._stop] if isinstance(executor, ThreadPoolExecutor) else []
        pending, finished = deque[tuple[Block, Future[Played]]](), []
        try:
            while self._unplayed and not self._stop:
                for block in islice(blocks, 8 * workers - len(pending)):
                    pending.append((block, executor.submit(play_block, block, *stop)))
                if not wait([pending[0][1]], timeout=0.1).done:
                    check_alive()
                elif not self._stop:
                    block, future = pending.popleft()
                    finished.append(future.result().totals)
                    self._say_why_slow(block.agent, future.result().slow_because)
                    played = (
                        block.runs.start - 1 + len(block.runs) * len(finished) / len(self.entrants)
                    )
                    self.done = max(self.done, played / self.scenario.runs)
                    if len(finished) == len(self.entrants):
                        self._finish_block(finished)
                        finished = []
                self._progress(self.done)
        finally:
            for _, future in pending:
                future.cancel()

    def _finish_block(self, block: list[RunTotals]) -> None:
        runs = self._unplayed.popleft()
        self._show(self._totals, block, runs.start, runs.stop - 1)

    def _show(self, before: list[RunTotals], block: list[RunTotals], first: int, last: int) -> None:
        for totals, more in zip(before, block, strict=True):
            totals.add(more, first - 1)
        if last >= self.results.runs:
            self.results = PartialResults(last, [totals.head(last) for totals in before])
            self.done = max(self.done, last / self.scenario.runs)

    def _say_why_slow(self, agent: Agent, reason: str) -> None:
        name = self.scenario.code_name(agent)
        if reason and name not in self._slow:
            self._note(slow_note(self.scenario, agent, reason))
        self._slow |= {agent.name, name} if reason else set()


def _arm_pulls(entrant: Entrant) -> int:
    return entrant.scenario.steps * max(10, entrant.scenario.effort)


def _check_size(runs: int, field: list[Entrant]) -> None:
    most = min(MAX_RESULTS // len(field), MAX_ARM_PULLS // sum(map(_arm_pulls, field)))
    if runs > most:
        world = max(field, key=_arm_pulls).scenario
        size = f"{count(len(field), 'agent')}, {world.arms:,} arms and {world.steps:,} steps"
        raise InputError(f"{runs:,} is too many for {size}; the most is {most:,}", "runs")
    world = min((entrant.scenario for entrant in field), key=lambda world: world.steps)
    if (world.score_last or 0) > world.steps:
        problem = f"{world.score_last:,} is more than the {world.steps:,} steps"
        raise InputError(problem, "score_last")
