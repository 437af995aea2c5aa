"""Looking at any step of a history, by playing up to it again."""

import math
from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_bandit.bandits.contexts import SegmentVisitors
from tui_bandit.core.faults import attribute_errors, unrepeatable
from tui_bandit.core.parts import Floats
from tui_bandit.engine.checkpoints import Checkpoint
from tui_bandit.engine.logs.run import LoggedRun
from tui_bandit.engine.single.experiment import Pull, last_pull
from tui_bandit.engine.single.history import History
from tui_bandit.engine.step import Run
from tui_bandit.policies.explanation import Explanation, evidence, explain
from tui_bandit.policies.segmented import acting
from tui_bandit.scenario.model import Scenario


class SegmentGrid(NamedTuple):
    """A row for each segment of visitors, and a column for each arm."""

    estimates: Floats  # the same in every row, if the agent does not tell visitors apart
    tried: NDArray[np.bool_]
    pulls: Floats
    values: Floats  # the truth, which is NaN for a log
    mix: Floats  # how common each segment is

    @property
    def known(self) -> Floats:
        """The estimates, with NaN where no result has arrived."""
        return np.where(self.tried, self.estimates, np.nan)

    @property
    def right(self) -> NDArray[np.bool_]:
        """For each segment, whether the arm that looks best has been tried, and is."""
        held = np.arange(len(self.values)), self.estimates.argmax(axis=1)
        return np.asarray(self.tried[held] & (self.values[held] == self.values.max(axis=1)))


class Standing(NamedTuple):
    """Where one agent stands after a step."""

    reward: float
    regret: float
    fixed_regret: float
    possible: float  # the expected reward of always pulling the best arm
    explored: int
    pulls: Floats
    tried: NDArray[np.bool_]  # whether any result has arrived
    evidence: Floats  # how many results each estimate rests on
    estimates: Floats
    means: Floats
    values: Floats  # the means times the payouts
    # Where visitors differ, `tried` to `values` are for the latest one, who is described here.
    context: Floats
    segment: int  # -1 without segments, and before the first step
    grid: SegmentGrid | None
    tells_apart: bool  # whether its estimates depend on the visitor
    rows_read: int  # of a log

    @property
    def favourite(self) -> int:
        return int(self.estimates.argmax())

    @property
    def best(self) -> int:
        return int(self.values.argmax())

    def most_pulled(self, most: int, always: Sequence[int]) -> list[int]:
        """In arm order, `most` arms: those in `always`, then the most pulled."""
        rank = self.pulls.copy()
        rank[list(always)] = math.inf
        return sorted(np.argsort(-rank, kind="stable")[:most].tolist())


class Decision(NamedTuple):
    """One pull, and the values that the policy chose it by."""

    pull: Pull
    explanation: Explanation


class Frame(NamedTuple):
    """Everything about one step."""

    step: int
    standings: Sequence[Standing]
    decisions: Sequence[Decision]  # empty at step 0


def standing_of(run: Run, scenario: Scenario) -> Standing:
    policy, bandit = acting(run.policy), run.bandit
    fixed_regret = float(run.fixed_regret())
    tried, results, grid = policy.pulls > 0, evidence(policy), _grid_of(run, scenario)
    apart = run.visitors.differ and run.policy.tells_visitors_apart()
    if grid and apart and policy is run.policy:
        # One learner for everyone counts the results of all segments together.
        segment = run.visitors.segment
        tried, results = grid.tried[segment], np.minimum(results, grid.pulls[segment])
    return Standing(
        float(run.reward),
        float(run.regret),
        # A difference of long sums, which would seldom be exactly 0.
        0.0 if abs(fixed_regret) < 1e-12 * abs(run.expected) else fixed_regret,
        run.expected + run.regret if run.moving else bandit.best_reward * run.step,
        run.explored,
        run.pulls.copy(),
        tried,
        results,
        run.units.of(policy.estimates),
        bandit.means.copy(),
        bandit.means * bandit.payouts,
        run.visitors.context.copy(),
        run.visitors.segment,
        grid,
        apart,
        run.rows_read if isinstance(run, LoggedRun) else 0,
    )


def _grid_of(run: Run, scenario: Scenario) -> SegmentGrid | None:
    visitors = run.visitors
    if not visitors.segments:
        return None
    if log := scenario.log:
        contexts, mix = log.segment_contexts, log.segment_mix
        values = np.full(run.segment_pulls.shape, np.nan)
    else:
        assert isinstance(visitors, SegmentVisitors) and scenario.segments
        contexts, mix = np.eye(visitors.segments), scenario.segments.mix
        values = visitors.means[visitors.draw] * run.bandit.payouts
    policy, estimates, tried = run.policy, [], []
    with attribute_errors(*run.kinds):
        for segment, context in enumerate(contexts):
            policy.segment, policy.context[:] = segment, context
            policy.predict()
            estimates.append(run.units.of(policy.estimates))
            apart = policy.tells_visitors_apart() and acting(policy) is policy
            tried.append((run.segment_pulls[segment] if apart else acting(policy).pulls) > 0)
        run.introduce()
    return SegmentGrid(np.array(estimates), np.array(tried), run.segment_pulls.copy(), values, mix)


class Cursor:
    """A second copy of the experiment, which moves freely over the history."""

    def __init__(self, history: History, bookmarks: bool = False) -> None:
        self.history, self._bookmarks = history, bookmarks
        self._experiment = history.experiment.at(history.checkpoint_before(0))
        self._human = history.scenario.human

    def seek(self, step: int, deadline: float = math.inf) -> bool:
        """Move to just after `step`. False if the clock reached `deadline` on the way."""
        experiment, history = self._experiment, self.history
        start = history.checkpoint_before(step)
        if not start.step <= experiment.step <= step:
            experiment.restore(start)
        while (left := step - experiment.step) > 0:
            if perf_counter() > deadline:
                return False
            if self._human is not None:
                self._repeat_human()
                experiment.advance()
                continue
            # Bookmarks come closer together towards the end, where the viewer will step back from.
            marking = self._bookmarks and left > 2 * history.bookmark_spacing
            steps = experiment.stride(step - left // 2 if marking else step)
            experiment.play(steps)
            if marking and 16 * steps >= left:
                history.bookmark(experiment)
        return True

    def standings(self) -> list[Standing]:
        return [standing_of(run, self.history.scenario) for run in self._experiment.runs]

    def meeting(self, agent: int, step: int) -> Standing:
        """Where an agent stands once the visitor after `step` has arrived, before it chooses."""
        self.seek(step)
        run = Checkpoint(self._experiment.runs, level=0).restored()[agent]
        with attribute_errors(*run.kinds):
            run.visitors.arrive(run.bandit, run.world)
            run.introduce()
        return standing_of(run, self.history.scenario)

    def frame(self, step: int) -> Frame:
        self.seek(max(0, step - 1))
        experiment = self._experiment
        decisions = []
        if step:
            if self._bookmarks:
                self.history.bookmark(experiment)
            self._repeat_human()
            decisions = [self._decide(agent, step) for agent in range(len(experiment.runs))]
            experiment.step = step
        return Frame(step, self.standings(), decisions)

    def _repeat_human(self) -> None:
        if self._human is not None:
            choice = self.history.choices[self._human, self._experiment.step + 1]
            self._experiment.offer(int(choice) // 2)

    def _decide(self, agent: int, step: int) -> Decision:
        run, scenario = self._experiment.runs[agent], self.history.scenario
        with attribute_errors(*run.kinds):
            run.choose()
            if run.arm != self.history.choices[agent, step] // 2:
                raise unrepeatable(scenario.own_code(scenario.lineup[agent]))
            rates = scenario.rates
            explanation = explain(acting(run.policy), run.arm, run.units, rates, run.forcing)
            run.pull()
        return Decision(last_pull(run), explanation)
