"""Rules that span several settings."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

from tui_bandit.bandits.base import Arms, Bandit
from tui_bandit.bandits.dynamics import Dynamics
from tui_bandit.bandits.measured import Table
from tui_bandit.bandits.probe import Probe
from tui_bandit.bandits.rewards import Gaussian, Linear
from tui_bandit.core.errors import InputError, PolicyError, about
from tui_bandit.core.faults import attribute_errors, place_of
from tui_bandit.core.limits import MAX_AGENTS, MAX_ARMS, MAX_QUEUED
from tui_bandit.core.text import count, exact
from tui_bandit.policies.base import Policy, Problem
from tui_bandit.policies.forcing import Forcing
from tui_bandit.policies.segmented import Segmenting
from tui_bandit.scenario import logs
from tui_bandit.scenario.settings import DATA_OPTIONS
from tui_bandit.scenario.specs import Spec

if TYPE_CHECKING:
    from tui_bandit.scenario.evidence import Measured
    from tui_bandit.scenario.model import Scenario


def check(scenario: "Scenario", measured: "Measured | None") -> None:
    if scenario.log:
        logs.check_length(scenario.log, scenario.steps, scenario.runs)
    lists = {name: getattr(scenario, name) for name in ("means", "payouts", "names", "sds")}
    if scenario.segment and scenario.segments:
        check_lengths(scenario.arms, segment=scenario.segments.means[0, 0].tolist())
    check_lengths(scenario.arms, **lists)
    if measured:
        measured.check(scenario.bandit_spec, scenario.payouts)
    check_arms(scenario.arm_facts, scenario.bandit_spec, scenario.dynamics_spec)
    check_bandit(scenario.arm_facts, scenario.bandit_spec, scenario.new_bandit())
    check_switches(scenario.new_dynamics())
    if scenario.contextual:
        check_visitors(scenario.given, scenario.bandit_spec, scenario.dynamics_spec, scenario.probe)
    problem = scenario.problem  # a mistake in the bandit shows here, and is none of the agents'
    for index, agent in enumerate(scenario.lineup):
        with about("agents", index):
            check_agents([agent.spec], scenario.bandit_spec, problem)
    check_agents([agent.spec for agent in scenario.lineup], scenario.bandit_spec, problem)
    check_queue(min(scenario.steps, scenario.batch + scenario.delay), scenario.problem.features)
    check_steps(scenario.steps, scenario.arm_facts, chosen="steps" in scenario.given)


def check_no_data_options(given: Mapping[str, Any]) -> None:
    for name in filter(given.get, DATA_OPTIONS):
        raise InputError("is about your data, so it needs --data", name)


def check_lengths(arms: int, **settings: Sequence[object]) -> None:
    if not 2 <= arms <= MAX_ARMS:
        raise InputError(f"{arms:,} given; give 2 to {MAX_ARMS:,}", "means")
    for setting, values in settings.items():
        if values and len(values) != arms:
            raise InputError(
                f"{len(values):,} given for {arms:,} arms; give one for each arm", setting
            )


def check_arms(arms: Arms, bandit: Spec[Bandit], dynamics: Spec[Dynamics]) -> None:
    if (bandit.kind is Table) != (arms.table is not None):
        problem = "table goes with --data that has a column for each arm and a row for each step"
        raise InputError(problem, "bandit")
    if bandit.kind is Table and not dynamics.kind.stationary:
        raise InputError(f"{dynamics.name} cannot move a table's rewards; use still", "dynamics")
    if arms.changes and (arms.forecast or arms.table is not None):
        raise InputError("arms from a file have the means that it shows", "change")
    if arms.sds and (arms.forecast or not issubclass(bandit.kind, Gaussian)):
        raise InputError("they go with --bandit gaussian, and no data", "sds")
    if arms.sds and "sd" in bandit.values:
        raise InputError("give these or the bandit's sd, not both", "sds")
    for change in arms.changes:
        check_lengths(arms.number, change=change.means or [0])


def check_bandit(arms: Arms, spec: Spec[Bandit], bandit: Bandit) -> None:
    if bandit.rewards not in ("binary", "bounded", "unbounded"):
        raise InputError(f"{spec.name}: rewards is binary, bounded or unbounded", "bandit")
    if len(bandit.means) != arms.number:
        problem = f"{spec.name} sets {count(len(bandit.means), 'mean')} for {arms.number:,} arms"
        raise InputError(f"{problem}; give --arms {len(bandit.means)}", "bandit")
    if arms.payouts and bandit.rewards != "binary":
        raise InputError("these rewards are not wins; payouts need a bernoulli bandit", "payouts")
    allowed = "a chance from 0 to 1" if bandit.wins_only else "from 0 to 1"
    for mean in arms.all_means if arms.table is None else ():
        if not bandit.least_mean <= mean <= bandit.most_mean:
            problem = f"{exact(mean)} is not {allowed if bandit.within_one else '0 or more'}"
            setting = "segment" if arms.visitors_means else "change"
            setting = "means" if mean in arms.means else setting
            raise InputError(f"{problem} (any mean suits --bandit gaussian)", setting)


def check_visitors(
    given: Mapping[str, Any], bandit: Spec[Bandit], dynamics: Spec[Dynamics], probe: Probe
) -> None:
    """Visitors who differ set the means, so nothing else may."""
    clash = "each visitor sets the means here"
    if given.get("segment") and (given.get("data") or bandit.kind is Linear):
        other = "--data; there, use --segment-column" if given.get("data") else "a linear bandit"
        raise InputError(f"segments cannot be added to {other}", "segment")
    for setting in filter(given.get, ("means", "change")):
        raise InputError(f"{clash}; leave these out", setting)
    if not dynamics.kind.stationary:
        raise InputError(f"{clash}, so {dynamics.name} cannot move them; use still", "dynamics")
    if probe.moves or not bandit.kind.stationary:
        raise InputError(f"{clash}, so {bandit.name} cannot change them", "bandit")


def check_agents(agents: Sequence[Spec[Policy]], bandit: Spec[Bandit], problem: Problem) -> None:
    if not 1 <= len(agents) <= MAX_AGENTS:
        raise InputError(f"{len(agents):,} given; give 1 to {MAX_AGENTS}", "agents")
    if sum(spec.kind.interactive for spec in agents) > 1:
        raise InputError("'you' can play only once", "agents")
    for spec in agents:
        if problem.rewards == "unbounded" and (other := spec.kind.unbounded_alternative):
            need = f"{spec.name} needs rewards from 0 to 1, and {bandit.name} has no bounds"
            declare = ', or declare rewards = "bounded" in its class' if bandit.is_own else ""
            raise InputError(f"{need}; use {other}{declare}", "agents")
        try:
            spec.kind.check_problem(spec.values, problem)
            Forcing(spec.kind, spec.values).check(problem.arms)
            if Segmenting(spec.kind, spec.values).by_segment and not problem.segments:
                raise InputError("there are no segments; give --segment or --segment-column")
        except InputError as error:
            raise InputError(f"{spec}: {error.message}", "agents") from None


def check_queue(waiting: int, features: int) -> None:
    """Each result that is on its way keeps its visitor's features."""
    if waiting * features > MAX_QUEUED:
        most = f"{MAX_QUEUED // features:,} results may be on their way"
        raise InputError(f"with {features} features, {most}: batch plus delay", "delay")


def check_steps(steps: int, arms: Arms, chosen: bool) -> None:
    # Steps that were chosen may well be meant to end before a change.
    if not chosen and arms.changes and (first := arms.changes[0].step) >= steps:
        raise InputError(
            f"step {first:,} is not within the {steps:,} steps; give --steps", "change"
        )
    if arms.table is not None and steps > len(arms.table):
        rows = count(len(arms.table), "row")
        raise InputError(f"{steps:,} is more than the table's {rows}", "steps")


def check_switches(dynamics: Dynamics) -> None:
    """Only the screen and the charts ask for them, long after the scenario is accepted."""
    if not dynamics.by_user:
        return
    with about("dynamics"), attribute_errors(type(dynamics)):
        steps: object = dynamics.switches()
    if not isinstance(steps, Sequence) or not all(isinstance(step, Integral) for step in steps):
        place = place_of(type(dynamics), "switches")
        raise PolicyError(f"{place}: switches must return a list or range of steps", "dynamics")
