"""Advancing one agent's runs: interpreted at first, and compiled once that is ready and sound."""

import threading
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from tui_bandit.core.faults import attribute_errors
from tui_bandit.engine.advance import Job
from tui_bandit.engine.checkpoints import Checkpoint
from tui_bandit.engine.jit.packed_state import layout_of, obstacle_in, pack, unpack
from tui_bandit.engine.jit.reasons import NotCompiled
from tui_bandit.engine.recording import Log
from tui_bandit.engine.step import Run
from tui_bandit.engine.stopping import Stop
from tui_bandit.scenario.model import Agent, Scenario

if TYPE_CHECKING:
    from tui_bandit.engine.jit.requests import KernelRequest

_WORTH_PACKING = 800  # of `work`, below which interpreting is quicker
_PATIENCE_S = 1.5


def work(steps: int, effort: int) -> int:
    """About how many half microseconds so many steps take interpreted. See `Scenario.effort`."""
    return steps * (effort + 10)


def slow_note(scenario: Scenario, agent: Agent, reason: str) -> str:
    return f"{scenario.code_name(agent)} runs interpreted, which is slower: {reason}"


def _obstacle(run: Run) -> str:
    parts = zip((run.policy, run.bandit, run.dynamics), run.kinds, strict=True)
    own = (part for part, kind in parts if kind.by_user)
    return next(filter(None, map(obstacle_in, own)), "")


class Stepper:
    def __init__(self, run: Run) -> None:
        """`run` shows how this agent's runs are laid out as they start."""
        self._kinds, self._layout = run.kinds, layout_of(Job([run], 0))
        self._interactive = run.policy.interactive
        self.own = any(kind.by_user for kind in run.kinds)
        self.reason = _obstacle(run)  # why it stays interpreted
        self.request: KernelRequest | None = None

    def prepare(self) -> None:
        """Start getting the kernel."""
        if self.request is None and not self.reason and not self._interactive:
            from tui_bandit.engine.jit.requests import request_kernel

            self.request = request_kernel(self._layout)

    @property
    def waiting(self) -> bool:
        return self.request is not None and not self.request.done.is_set()

    @property
    def compiled(self) -> bool:
        return self.request is not None and not self.waiting and not self.reason

    def advance(
        self, run: Run, until: int, log: Log | None = None, stop: Stop | None = None
    ) -> None:
        job = Job([run], until, log, stop=None if stop is None else stop.flag)
        if self.compiled and work(until - run.step, run.effort) >= _WORTH_PACKING:
            try:
                with run.feedback.undone_on_error(run.step, until):
                    unpack(job, self._layout, self.play(job, stop, in_place=True))
                return
            except NotCompiled as error:
                self.reason = str(error)
        with attribute_errors(*self._kinds):
            job.advance()

    def play(self, job: Job, stop: Stop | None, in_place: bool = False) -> Any:
        """Play a job compiled, and return its block. Its runs stay as they were, but see `pack`."""
        assert self.request
        if obstacle := _obstacle(job.runs[0]):
            raise NotCompiled(obstacle)
        if self.own and layout_of(job) != self._layout:
            raise NotCompiled("its state changes its types as it runs")
        kernel, memory = self.request.kernel, pack(job, self._layout, in_place)
        # Python can take no signal while compiled code runs, so an endless loop needs a thread.
        timer = threading.Timer(_PATIENCE_S, kernel.interrupt)
        timer.daemon = True
        if self.own and stop is None:
            timer.start()
        try:
            with nullcontext() if stop is None else stop.guarding(kernel.interrupt):
                kernel.play(memory)
        finally:
            timer.cancel()
        return memory

    def cross_check(self, run: Run, steps: int, stop: Stop | None = None) -> None:
        """Play a user's code on both ways. If the steps differ at all, it stays interpreted."""
        if not (self.own and self.compiled):
            return
        saved = Checkpoint([run], level=0)
        one, other = (Job(saved.restored(), run.step + steps, Log(run.step, steps)) for _ in "12")
        try:
            self.play(one, stop)
        except NotCompiled as error:
            self.reason = str(error)
            return
        with attribute_errors(*self._kinds):
            other.advance()
        differs = (one.log.choices // 2 != other.log.choices // 2) | (
            one.log.paid != other.log.paid
        )
        differs |= ~np.isclose(one.log.estimates, other.log.estimates, 1e-9, 0, equal_nan=True)
        if differs.any():
            self.reason = (
                f"compiled, it plays differently at step {run.step + differs.argmax() + 1:,}"
            )
