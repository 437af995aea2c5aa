"""Every agent's replays of a log, on threads. The numbers depend only on the scenario."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import cast

from tui_bandit.core.limits import usable_cores
from tui_bandit.engine.logs.run import LoggedRun, Matches
from tui_bandit.engine.single.experiment import begun_run, check_determinism
from tui_bandit.engine.stepper import Stepper, slow_note, work
from tui_bandit.engine.stopping import Stop
from tui_bandit.inference.replay import Score, score_of
from tui_bandit.scenario.model import Agent, Scenario

# In units of `work`: what needs no compiling, and what may well be over before that is.
_TINY, _SMALL = 100_000, 3_000_000
_SLICE, _COMPILED_SLICE = 40_000, 20_000_000  # between reports of progress
_CHECKED_STEPS = 200


class ReplayRunner:
    """`play` may run in one thread while another watches `done` or calls `cancel`."""

    def __init__(self, scenario: Scenario, note: Callable[[str], object]) -> None:
        assert scenario.log
        self._watched, self._scenario, self._log = scenario, scenario.to_end_of_log(), scenario.log
        self._note, self._stop = note, Stop()
        self._numbers = range(scenario.run, scenario.run + scenario.runs)
        self._rows_read = {(one.name, run): 0 for one in scenario.lineup for run in self._numbers}

    @property
    def done(self) -> float:
        """The share of the work."""
        return sum(self._rows_read.values()) / len(self._rows_read) / len(self._log)

    def cancel(self) -> None:
        self._stop.set()

    def play(self, progress: Callable[[float], object] = lambda _: None) -> list[list[Score]]:
        """For each agent, the score of each of its replays. If cancelled, it raises Stopped."""
        lineup, threads = self._scenario.lineup, ThreadPoolExecutor(usable_cores(), "replays")
        try:
            with self._stop.guarding():
                steppers = self._prepare(progress)
            futures = [
                [threads.submit(self._replay, agent, stepper, number) for number in self._numbers]
                for agent, stepper in zip(lineup, steppers, strict=True)
            ]
            pending = {future for own in futures for future in own}
            while pending:
                finished, pending = wait(pending, 0.1, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                progress(self.done)
        finally:
            self.cancel()
            threads.shutdown(wait=False, cancel_futures=True)
        for agent, stepper in zip(lineup, steppers, strict=True):
            if stepper.reason:
                self._note(slow_note(self._scenario, agent, stepper.reason))
        return [[future.result() for future in own] for own in futures]

    def _prepare(self, progress: Callable[[float], object]) -> list[Stepper]:
        """Get the kernels, and see that they play users' policies as the interpreter does."""
        scenario, told = self._scenario, False
        check_determinism(self._watched)
        runs = [self._begun(agent, scenario.run) for agent in scenario.lineup]
        steppers = list(map(Stepper, runs))
        size = len(self._rows_read) * scenario.steps * max(map(_work_of_step, runs))
        for stepper in steppers if size > _TINY else ():
            stepper.prepare()
        while waiting := [stepper for stepper in steppers if stepper.waiting]:
            compiling = any(stepper.request and stepper.request.compiling for stepper in waiting)
            if compiling and size <= _SMALL and not any(stepper.own for stepper in waiting):
                break
            if compiling and not told:
                self._note("Compiling these agents for replays; next time they start at once.")
                told = True
            self._stop.check()
            progress(0)
            time.sleep(0.002)
        for run, stepper in zip(runs, steppers, strict=True):
            stepper.cross_check(run, min(self._watched.steps, _CHECKED_STEPS), self._stop)
        return steppers

    def _replay(self, agent: Agent, stepper: Stepper, number: int) -> Score:
        steps = self._scenario.steps
        with self._stop.guarding():
            run = self._begun(agent, number)
            run.matches = Matches(len(self._log))
            while run.step < steps and not run.ran_out:
                budget = _COMPILED_SLICE if stepper.compiled else _SLICE
                until = min(steps, run.step + 1 + budget // _work_of_step(run))
                stepper.advance(run, until, stop=self._stop)
                self._stop.check()
                self._rows_read[agent.name, number] = run.rows_read
        self._rows_read[agent.name, number] = len(self._log)
        rows = run.matches.rows[: run.matches.count]
        return score_of(self._log, rows, run.step, learns=not agent.spec.kind.blind)

    def _begun(self, agent: Agent, number: int) -> LoggedRun:
        return cast(LoggedRun, begun_run(self._scenario, agent, number, watched=False))


def _work_of_step(run: LoggedRun) -> int:
    """A step reads about 1 / the least propensity rows, and may choose afresh at each."""
    choice = work(1, run.effort)
    rows = min(len(run.logged_arms), round(1 / run.least_propensity))
    return choice + rows if run.waits else choice * rows
