"""One run, a step at a time."""

import asyncio
from collections.abc import AsyncGenerator
from copy import copy
from time import perf_counter
from typing import NamedTuple

from tui_bandit.core.errors import InputError
from tui_bandit.core.faults import attribute_errors, unrepeatable
from tui_bandit.core.parts import Floats
from tui_bandit.engine.advance import Job
from tui_bandit.engine.checkpoints import Checkpoint
from tui_bandit.engine.logs.run import LoggedRun
from tui_bandit.engine.recording import Log
from tui_bandit.engine.step import Run
from tui_bandit.engine.stepper import Stepper, work
from tui_bandit.policies.human import You
from tui_bandit.policies.segmented import learners
from tui_bandit.scenario.model import Agent, Scenario

_DETERMINISM_STEPS, _CHECKED_STEPS = 200, 40
_STRIDE, _COMPILED_STRIDE, _WORTH_COMPILING = 6000, 600_000, 200_000  # in units of `work`
_TURN_S = 0.002  # the longest that `simulate` keeps the event loop to itself


class Pull(NamedTuple):
    agent: str
    arm: int  # from 1
    reward: float
    explored: bool
    estimates: Floats  # after this step, in the units of the reward


class Step(NamedTuple):
    number: int  # from 1
    pulls: tuple[Pull, ...]  # one for each agent


class Experiment:
    """All the agents of a scenario, in step with each other."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.runs = [begun_run(scenario, agent, scenario.run) for agent in scenario.lineup]
        self.steppers = list(map(Stepper, self.runs))
        self.step = 0

    def at(self, checkpoint: Checkpoint) -> "Experiment":
        """A second copy, which shares this one's kernels."""
        other = copy(self)
        other.restore(checkpoint)
        return other

    def restore(self, checkpoint: Checkpoint) -> None:
        self.runs, self.step = checkpoint.restored(), checkpoint.step

    def offer(self, arm: int) -> None:
        """Set the arm, from 0, that the person at the keyboard pulls next."""
        for run in self.runs:
            for policy in learners(run.policy):
                if isinstance(policy, You):
                    policy.choice = arm

    def advance(self) -> Step:
        pulls = []
        for run in self.runs:
            try:
                run.choose()
                run.pull()
            except (Exception, SystemExit):
                with attribute_errors(*run.kinds):
                    raise
            pulls.append(last_pull(run))
        self.step += 1
        return Step._make((self.step, tuple(pulls)))

    def prepare(self) -> None:
        """Start getting the agents' kernels."""
        for stepper in self.steppers:
            stepper.prepare()

    def prepare_for(self, until: int) -> None:
        """Start getting them if they will pay for themselves by step `until`."""
        if len(self.runs) * work(until - self.step, self.scenario.effort) > _WORTH_COMPILING:
            self.prepare()

    def stride(self, until: int) -> int:
        """How many steps towards `until` to play at once, so that it takes a few milliseconds."""
        each, left = len(self.runs) * work(1, self.scenario.effort), until - self.step
        self.prepare_for(until)
        compiled = all(stepper.compiled for stepper in self.steppers)
        return min(left, max(1, (_COMPILED_STRIDE if compiled else _STRIDE) // each))

    def play(self, steps: int, logged: bool = False) -> list[Log]:
        """Play so many steps, one agent after another."""
        logs = [Log(self.step, steps if logged else 0) for _ in self.runs]
        # A check copies the queue of late results, so a long queue is checked less often.
        spacing = self.scenario.batch + self.scenario.delay
        due = self.step // spacing != (self.step + steps) // spacing or not self.step
        checking = logged and steps > 4 * _CHECKED_STEPS and due
        for run, stepper, log in zip(self.runs, self.steppers, logs, strict=True):
            if checking:
                stepper.cross_check(run, _CHECKED_STEPS)
            stepper.advance(run, self.step + steps, log)
        self.step += steps
        return logs


def begun_run(scenario: Scenario, agent: Agent, number: int, watched: bool = True) -> Run:
    with attribute_errors(*scenario.kinds(agent)):
        run = (LoggedRun if scenario.log else Run)(scenario, agent, number, watched)
        run.begin()
    return run


def last_pull(run: Run) -> Pull:
    estimates = run.policy.estimates
    estimates = estimates.copy() if run.units == (1, 0) else run.units.of(estimates)
    # `_make` skips the argument handling of `Pull(...)`, which would cost a tenth of a step.
    return Pull._make((run.name, run.arm + 1, float(run.paid), run.exploring, estimates))


def refuse_human(scenario: Scenario) -> None:
    if scenario.human is not None:
        raise InputError("'you' plays in the app only; name other agents with --agent", "agents")


def refuse_log(scenario: Scenario, reason: str) -> None:
    if scenario.log:
        raise InputError(f"{reason}, and a log has none. Use `tui-bandit replay` to judge agents.")


def check_determinism(scenario: Scenario) -> None:
    """Play users' code briefly, twice: rewinding and comparing both rely on replays."""
    steps = min(scenario.steps, _DETERMINISM_STEPS)
    for agent in filter(scenario.own_code, scenario.lineup):
        runs = [begun_run(scenario, agent, scenario.run) for _ in range(2)]
        with attribute_errors(*runs[0].kinds):
            job = Job(runs, 0)
            for job.until in range(1, steps + 1):
                job.advance(lanes=2)
                if (runs[0].arm, runs[0].paid) != (runs[1].arm, runs[1].paid):
                    raise unrepeatable(scenario.own_code(agent))
    if scenario.dynamics_spec.is_own and scenario.shared_bandit:
        _check_indifference(scenario, steps)


def _check_indifference(scenario: Scenario, steps: int) -> None:
    """Agents are ranked by regret only if their pulls leave the means alone, as was declared."""
    runs = [begun_run(scenario, scenario.lineup[0], scenario.run) for _ in range(2)]
    with attribute_errors(scenario.dynamics_spec.kind):
        for step in range(1, steps):
            for run, pulled in zip(runs, (0, step % scenario.arms), strict=True):
                run.dynamics.advance(run.bandit, step, pulled, run.world)
            if (runs[0].bandit.means != runs[1].bandit.means).any():
                raise ValueError("its means depend on `pulled`, so it cannot say `reacts = False`")


async def simulate(source: Scenario | Experiment) -> AsyncGenerator[Step, None]:
    """Yield a run's steps, each computed only when it is asked for."""
    if isinstance(source, Scenario):
        refuse_human(source)
        source = Experiment(source)
    turn_ends = perf_counter() + _TURN_S
    while source.step < source.scenario.steps:
        if perf_counter() > turn_ends:
            # Without this a tight loop could never be cancelled.
            await asyncio.sleep(0)
            turn_ends = perf_counter() + _TURN_S
        yield source.advance()
