"""The scenario: settings that have been read, completed and checked against each other."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

from tui_bandit.bandits import BANDITS
from tui_bandit.bandits.base import Arms, Bandit
from tui_bandit.bandits.contexts import (
    LinearVisitors,
    RowVisitors,
    Segments,
    SegmentVisitors,
    Visitors,
)
from tui_bandit.bandits.dynamics import DYNAMICS, Dynamics, Scheduled, Still
from tui_bandit.bandits.logged import LoggedVisitors
from tui_bandit.bandits.measured import MeasuredAmounts, MeasuredRates
from tui_bandit.bandits.probe import Probe, probe
from tui_bandit.bandits.rewards import Bernoulli, Linear
from tui_bandit.core.errors import InputError, about, unknown
from tui_bandit.core.faults import attribute_errors
from tui_bandit.core.parts import Part
from tui_bandit.policies import built_in
from tui_bandit.policies.base import Policy, Problem
from tui_bandit.policies.epsilon import EpsilonGreedy
from tui_bandit.scenario import checks, logs, specs
from tui_bandit.scenario.overlay import overlay
from tui_bandit.scenario.readers import FRESH_SEED, read_change, read_segment
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.scenario.specs import Spec
from tui_bandit.scenario.visitors import given_segments

if TYPE_CHECKING:  # what reads and weighs data is imported only once there is some
    from tui_bandit.inference.decision import Decision
    from tui_bandit.inference.evidence import Evidence, LabelledRows
    from tui_bandit.inference.pull_log import PullLog
    from tui_bandit.scenario.evidence import Measured


class Agent(NamedTuple):
    name: str  # the spec, for files and scripts
    label: str  # for screens and charts
    spec: Spec[Policy]


@dataclass(frozen=True, init=False)
class Scenario:
    """An experiment. Each setting takes a value or its text; the defaults are `classic`."""

    agents: tuple[str, ...] = ("greedy", "epsilon-greedy")
    epsilon: float = 0.1
    arms: int = 10
    means: tuple[float, ...] = ()
    steps: int = 250
    seed: int = 18
    run: int = 1
    bandit: str = "bernoulli"
    dynamics: str = "still"
    change: tuple[str, ...] = ()
    sds: tuple[float, ...] = ()
    payouts: tuple[float, ...] = ()
    names: tuple[str, ...] = ()
    segment: tuple[str, ...] = ()
    mix: tuple[float, ...] = ()
    batch: int = 1
    delay: int = 0
    data: tuple[str, ...] = ()
    arm_column: str = ""
    outcome_column: str = ""
    trials_column: str = ""
    revenue_column: str = ""
    user_column: str = ""
    period_column: str = ""
    segment_column: str = ""
    label_column: str = ""
    propensity_column: str = ""
    feature_column: tuple[str, ...] = ()
    success: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    running_totals: str = ""
    sheet: str = ""
    encoding: str = ""
    goal: str = ""
    control: str = ""
    split: tuple[float, ...] | str = ()
    fresh: bool = False
    runs: int = 2000
    sweep: tuple[str, ...] = ()
    grid: bool = False
    score_last: int | None = None
    rank_by: str = "regret"
    log_x: bool = False
    figure_format: str = "png"
    speed: float = 4.0
    chart: str = "win-rate"
    hide_odds: bool = False
    title: str = ""
    notes: str = ""

    if TYPE_CHECKING:  # not settings, so not fields
        _given: dict[str, Any] = field(init=False)
        _measured: Measured | None = None
        _log: PullLog | None = None
        _random: bool = False

    def __init__(self, **settings: Any) -> None:
        for name in settings:
            if name not in SETTINGS:
                raise InputError(unknown("setting", name, SETTINGS))
        given = {
            name: SETTINGS[name].read(value)
            for name, value in settings.items()
            if value is not None
        }
        log = logs.read_log(given) if logs.replays_log(given) else None
        measured = None if log else _measured(given)
        defaults = logs.defaults_for(log) if log else measured.defaults if measured else {}
        values = defaults | given
        if values.get("means"):
            values.setdefault("arms", len(values["means"]))
        if values.get("segment"):
            values.setdefault("arms", len(read_segment(values["segment"][0])[1]))
        random = settings.get("seed") == FRESH_SEED
        vars(self).update(values, _given=given, _measured=measured, _log=log, _random=random)
        checks.check(self, measured)

    @property
    def given(self) -> dict[str, Any]:
        """The settings that were given, without the defaults."""
        return dict(self._given)

    @property
    def evidence(self) -> "Evidence | None":
        """What the files in `data` hold."""
        return self._measured.evidence if self._measured else None

    @property
    def log(self) -> "PullLog | None":
        """The log in `data`, if that is replayed. The arms' true means are then unknown."""
        return self._log

    def to_end_of_log(self) -> Self:
        """With enough steps for agents to run out of rows, unless it is meant to stop early."""
        assert self.log
        if self.steps < self.log.fewest_pulls:
            return self
        longer = copy(self)
        vars(longer).update(steps=max(self.steps, self.log.most_pulls))
        del vars(longer)["problem"]
        checks.check_agents([agent.spec for agent in self.lineup], self.bandit_spec, longer.problem)
        return longer

    @property
    def random_seed(self) -> bool:
        """Whether the seed was left to chance."""
        return self._random

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed. Users' files of code are read again."""
        return type(self)(**overlay(self.given, changes))

    @cached_property
    def lineup(self) -> tuple[Agent, ...]:
        parsed = []
        for index, text in enumerate(self.agents):
            with about("agents", index):
                parsed.append(specs.parse(text, Policy, built_in()))
        return self.agents_from(parsed)

    def agents_from(self, given: Iterable[Spec[Policy]]) -> tuple[Agent, ...]:
        """Agents with the scenario's ε filled in, and with names that differ."""
        agents: list[Agent] = []
        names: Counter[str] = Counter()
        labels: Counter[str] = Counter()
        for spec in given:
            name = str(spec)
            if spec.kind is EpsilonGreedy and "epsilon" not in spec.values:
                spec = spec.with_value("epsilon", self.epsilon)
            agents.append(Agent(_numbered(name, names), _numbered(spec.label, labels), spec))
        return tuple(agents)

    @cached_property
    def bandit_spec(self) -> Spec[Bandit]:
        with about("bandit"):
            return specs.parse(self.bandit, Bandit, BANDITS)

    @cached_property
    def dynamics_spec(self) -> Spec[Dynamics]:
        with about("dynamics"):
            spec = specs.parse(self.dynamics, Dynamics, DYNAMICS)
        if self.change and spec.kind is not Still:
            raise InputError(f"{spec.name} moves the means already; use one or the other", "change")
        return Spec(Scheduled.name, {}, Scheduled) if self.change else spec

    @cached_property
    def arm_facts(self) -> Arms:
        changes = list(map(read_change, self.change))
        arms = Arms(self.arms, self.means, self.payouts, self.sds, changes, log=self.log)
        if self.segment and self.segments:
            arms = arms._replace(visitors_means=self.segments.means.reshape(-1).tolist())
        return self._measured.arms(arms) if self._measured else arms

    @property
    def decision(self) -> "Decision | None":
        """What the data says by itself, before any plan is tried."""
        return self._measured.decision if self._measured else None

    def new_bandit(self) -> Bandit:
        kind = self.bandit_spec.kind
        if self.arm_facts.forecast:
            kind = MeasuredRates if kind is Bernoulli else MeasuredAmounts
        with about("bandit"), attribute_errors(kind):
            return kind(self.arm_facts, self.bandit_spec.values)

    @cached_property
    def probe(self) -> Probe:
        """What agents and reports are told of the bandit's noise, and of how it behaves."""
        if not (bandit := self.new_bandit()).by_user:
            return Probe(bandit.reward_sd)
        with about("bandit"), attribute_errors(type(bandit)):
            return probe(bandit)

    @cached_property
    def problem(self) -> Problem:
        """What a policy may know before its first pull."""
        bandit, visitors = self.new_bandit(), self.new_visitors()
        known = bandit.rewards, self.probe.reward_sd, bandit.worth, len(visitors.context)
        mix = self.segments.mix.tolist() if self.segments else ()
        problem = Problem(self.arms, self.steps, *known, segments=visitors.segments, mix=mix)
        if self._measured and (forecast := self.arm_facts.forecast):
            return self._measured.problem(problem, forecast, bandit)
        return problem

    def new_dynamics(self) -> Dynamics:
        kind = self.dynamics_spec.kind
        with about("dynamics"), attribute_errors(kind):
            return kind(self.arm_facts, self.steps, self.dynamics_spec.values)

    @cached_property
    def segments(self) -> Segments | None:
        apart = self._measured and not self.segment and self._measured.segments(self.arm_facts)
        return apart or given_segments(self.segment, self.mix)

    @cached_property
    def labelled_rows(self) -> "LabelledRows | None":
        return self.evidence.labelled if self.evidence else None

    def new_visitors(self) -> Visitors:
        if self.log and (self.log.segment_names or self.log.feature_names):
            return LoggedVisitors(self.log)
        if self.segments:
            return SegmentVisitors(self.segments)
        if self.labelled_rows:
            return RowVisitors(self.labelled_rows)
        if issubclass(self.bandit_spec.kind, Linear):
            return LinearVisitors(cast(Linear, self.new_bandit()).features, self.arms)
        return Visitors()

    @cached_property
    def contextual(self) -> bool:
        """Whether visitors differ."""
        return self.new_visitors().differ

    @cached_property
    def effort(self) -> int:
        """What a pull costs the dearest agent, in arms of a simple policy."""
        problem = self.problem
        return problem.features + max(agent.spec.kind.effort(problem) for agent in self.lineup)

    def kinds(self, agent: Agent) -> tuple[type[Part], ...]:
        """The classes in an agent's run that may be a user's."""
        return agent.spec.kind, self.bandit_spec.kind, self.dynamics_spec.kind

    def own_code(self, agent: Agent) -> str:
        """The names of the user's files or classes in an agent's run, if there are any."""
        parts: list[Spec[Any]] = [agent.spec, self.bandit_spec, self.dynamics_spec]
        return " with ".join(dict.fromkeys(spec.name for spec in parts if spec.is_own))

    def code_name(self, agent: Agent) -> str:
        """What a note on an agent's code calls it."""
        return self.own_code(agent) or agent.spec.name

    @property
    def runs_users_code(self) -> bool:
        return any(map(self.own_code, self.lineup))

    @cached_property
    def wins(self) -> bool:
        """Whether each pull is a win or a loss."""
        return self.new_bandit().rewards == "binary"

    @property
    def rates(self) -> bool:
        """Whether rewards are plain wins, so that their means are percentages."""
        return self.wins and not self.payouts

    @property
    def moving(self) -> bool:
        """Whether an arm's expected reward can change from step to step."""
        still = self.dynamics_spec.kind.stationary and self.bandit_spec.kind.stationary
        return not still or self.probe.moves or self.contextual

    @property
    def shared_bandit(self) -> bool:
        """Whether all agents face the same means."""
        kind = self.bandit_spec.kind
        worn_by_pulls = self.probe.moves or (kind.by_user and not kind.stationary)
        return not (self.dynamics_spec.kind.reacts or worn_by_pulls)

    @property
    def human(self) -> int | None:
        """Which agent is the person at the keyboard."""
        return next((i for i, agent in enumerate(self.lineup) if agent.spec.kind.interactive), None)

    def arm_name(self, arm: int) -> str:
        return self.names[arm] if self.names else f"arm {arm + 1}"


def _measured(given: dict[str, Any]) -> "Measured | None":
    if not given.get("data"):
        checks.check_no_data_options(given)
        return None
    from tui_bandit.scenario.evidence import Measured

    return Measured(given)


def _numbered(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else f"{name} #{seen[name]}"
