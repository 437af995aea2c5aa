"""Comparisons that fill in on a thread of their own."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic
from typing import TypeVar

from tui_bandit.core.errors import InputError
from tui_bandit.engine.many.runner import ComparisonRunner
from tui_bandit.results.comparison import Comparison
from tui_bandit.scenario.model import Scenario

Result = TypeVar("Result")


def in_background(work: Callable[..., Result], **keywords: object) -> Future[Result]:
    worker = ThreadPoolExecutor(1, "compare")
    future = worker.submit(work, **keywords)
    worker.shutdown(wait=False)
    return future


class ComparisonJob:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.notes: list[str] = []
        self.runner = ComparisonRunner(scenario, self.notes.append, watched=True)
        self.began = monotonic()
        self._latest: Comparison | None = None
        self._work: Future[None] | None = None

    def start(self) -> None:
        """Unless it has been started before."""
        self._work = self._work or in_background(self.runner.play, progress=self._time)

    def _time(self, done: float) -> None:
        if not done:
            self.began = monotonic()

    @property
    def running(self) -> bool:
        return not (self._work and self._work.done())

    @property
    def error(self) -> str:
        try:
            if self._work and not self.running:
                self._work.result()
        except InputError as error:
            return error.in_form()
        return ""

    @property
    def result(self) -> Comparison | None:
        results, latest = self.runner.results, self._latest
        if results.runs and (
            not latest or (latest.runs, latest.scenario) != (results.runs, self.scenario)
        ):
            self._latest = Comparison(self.scenario, self.runner.entrants, results)
        return self._latest


class ComparisonJobs:
    """Keeps the last finished comparison, so that coming back from one of its runs is instant."""

    def __init__(self) -> None:
        self.latest: ComparisonJob | None = None
        self.opened: Scenario | None = None  # the run that was opened from it

    def for_scenario(self, scenario: Scenario) -> ComparisonJob:
        job = self.latest
        if job and scenario is self.opened and job.runner.results.runs == job.scenario.runs:
            job.scenario = job.scenario.replace(run=scenario.run)
            return job
        if scenario.human is not None:
            rivals = [name for index, name in enumerate(scenario.agents) if index != scenario.human]
            if not rivals:
                raise InputError("You cannot play thousands of runs. Press e, and add a policy.")
            scenario = scenario.replace(agents=rivals)
        self.latest = ComparisonJob(scenario)
        return self.latest
