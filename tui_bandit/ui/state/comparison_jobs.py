"""Comparisons that fill in on a thread of their own."""

from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from tui_bandit.core.errors import InputError
from tui_bandit.engine.many.runner import ComparisonRunner
from tui_bandit.results.comparison import Comparison
from tui_bandit.scenario.model import Scenario


class ComparisonJob:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.notes: list[str] = []
        self.runner = ComparisonRunner(scenario, self.notes.append, watched=True)
        self.began = monotonic()
        self._latest: Comparison | None = None
        worker = ThreadPoolExecutor(1, "compare")
        self._work = worker.submit(self.runner.play, progress=self._time)
        worker.shutdown(wait=False)

    def _time(self, done: float) -> None:
        if not done:
            self.began = monotonic()

    @property
    def running(self) -> bool:
        return not self._work.done()

    @property
    def error(self) -> str:
        try:
            if not self.running:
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
