"""Sweeps: an agent for each value of a parameter, or a world for each value of a setting."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from tui_bandit.core.errors import InputError, about, unknown
from tui_bandit.core.limits import MAX_AGENTS
from tui_bandit.core.parts import Range
from tui_bandit.core.text import brief, exact
from tui_bandit.policies.base import Policy
from tui_bandit.scenario import checks
from tui_bandit.scenario.model import Agent, Scenario
from tui_bandit.scenario.overlay import SWEPT_LISTS, SWEPT_NUMBERS, SWEPT_SPECS
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.scenario.specs import Spec, parameter_name

MAX_ENTRANTS = 1024
Sweeps = Mapping[str, Sequence[str]]
Point = Mapping[str, float]  # a value for each key


class Entrant(NamedTuple):
    """One agent in one world."""

    agent: Agent
    scenario: Scenario  # its world
    family: str  # the label of the agent that it was swept from
    tuning: Point  # the agent's parameters that were swept
    world: Point  # the settings that were

    @property
    def swept(self) -> dict[str, float]:
        return {**self.tuning, **self.world}

    @property
    def key(self) -> str:
        """The first key that was swept, if any was."""
        return next(iter(self.swept), "")

    @property
    def value(self) -> float:
        return self.swept[self.key]

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.agent.label, point_label(self.world)]))


def value_label(value: float) -> str:
    if isinstance(value, bool):
        return exact(value)
    return f"{value:,}" if isinstance(value, int) else brief(value)


def point_label(point: Point) -> str:
    return " ".join(f"{key}={value_label(value)}" for key, value in point.items())


def entrants(scenario: Scenario) -> list[Entrant]:
    """The agents to compare, one world after another."""
    if not scenario.sweep:
        return [Entrant(agent, scenario, agent.label, {}, {}) for agent in scenario.lineup]
    with about("sweep"):
        tunings, settings = _sweeps(scenario)
        variants = _variants(scenario, tunings, math.prod(map(len, settings.values())))
        specs = [spec for spec, _, _ in variants]
        found = []
        for point, world in _worlds(scenario, settings):
            for spec in specs:
                checks.check_agents([spec], world.bandit_spec, world.problem)
            found += [
                Entrant(agent, world, family, tuning, point)
                for agent, (_, family, tuning) in zip(
                    world.agents_from(specs), variants, strict=True
                )
            ]
        return found


def unswept(scenario: Scenario) -> Scenario:
    """The scenario as one run plays it: in its own world, with swept agents written out."""
    if not scenario.sweep:
        return scenario
    with about("sweep"):
        specs = [spec for spec, _, _ in _variants(scenario, _sweeps(scenario)[0], 1)]
    return scenario.replace(agents=[str(spec) for spec in specs], sweep=())


def swept_settings(scenario: Scenario) -> list[str]:
    with about("sweep"):
        return list(_sweeps(scenario)[1])


def _sweeps(scenario: Scenario) -> tuple[Sweeps, Sweeps]:
    """The values of agents' parameters, and those of the world's settings."""
    parameters = [key for agent in scenario.lineup for key in agent.spec.parameters]
    known = {parameter_name(key): key for key in (*_world_keys(scenario), *parameters)}
    tunings: dict[str, list[str]] = {}
    settings: dict[str, list[str]] = {}
    for text in scenario.sweep:
        given, _, values = text.partition("=")
        if (key := known.get(parameter_name(given), "")) == "":
            raise InputError(_no_such_key(scenario, given.strip(), list(known.values())))
        if not 1 <= len(words := values.replace(",", " ").split()) <= MAX_AGENTS:
            raise InputError(f"{key} needs 1 to {MAX_AGENTS} values, as in {key}=A,B,C")
        if key in tunings or key in settings:
            raise InputError(f"{key} is given twice; list all its values at once")
        (tunings if key in parameters else settings)[key] = words
    if settings and len(tunings) + len(settings) > 1 and not scenario.grid:
        keys = " and ".join([*tunings, *settings][-2:])
        raise InputError(f"to sweep both {keys}, add --grid")
    return tunings, settings


def _world_keys(scenario: Scenario) -> Iterator[str]:
    yield from SWEPT_NUMBERS
    for name in SWEPT_SPECS:
        yield from (f"{name}.{key}" for key in _spec(scenario, name).parameters)
    for name in SWEPT_LISTS:
        yield from (f"{name}.{arm}" for arm in range(1, len(getattr(scenario, name)) + 1))


def _spec(scenario: Scenario, name: str) -> Spec[Any]:
    return scenario.bandit_spec if name == "bandit" else scenario.dynamics_spec


def _no_such_key(scenario: Scenario, key: str, known: list[str]) -> str:
    name, _, part = key.partition(".")
    if name in SWEPT_LISTS:
        return f"{name}.N sweeps arm N's value among those that --{name} gives; not {key}"
    if name in SWEPT_SPECS and part:
        spec = _spec(scenario, name)
        if not spec.parameters:
            return f"{spec.name} has no parameters; choose another --{name}"
        return f"{spec.name}: {unknown('parameter', part, spec.parameters)}"
    return unknown("parameter or setting", key, known)


def _variants(
    scenario: Scenario, tunings: Sweeps, worlds: int
) -> list[tuple[Spec[Policy], str, Point]]:
    """Each agent takes the first sweep whose parameter it has; in a grid, all that it has."""
    taken = [
        (agent.spec, [key for key in tunings if key in agent.spec.parameters])
        for agent in scenario.lineup
    ]
    taken = taken if scenario.grid else [(spec, keys[:1]) for spec, keys in taken]
    if unused := set(tunings) - {key for _, keys in taken for key in keys}:
        raise InputError(
            f"{min(unused)} would be ignored: each agent sweeps one parameter only, without --grid"
        )
    size = worlds * sum(math.prod(len(tunings[key]) for key in keys) for _, keys in taken)
    if size > MAX_ENTRANTS:
        raise InputError(f"that makes {size:,} agents and worlds; the most is {MAX_ENTRANTS:,}")
    found = {}
    for spec, keys in taken:
        family = spec._replace(values={k: v for k, v in spec.values.items() if k not in keys}).label
        for words in product(*(tunings[key] for key in keys)):
            variant = spec
            for key, word in zip(keys, words, strict=True):
                variant = variant.with_value(key, word)
            found[str(variant)] = variant, family, {key: variant.values[key] for key in keys}
    return list(found.values())


def _worlds(scenario: Scenario, settings: Sweeps) -> Iterator[tuple[Point, Scenario]]:
    if not settings:
        yield {}, scenario
        return
    if "arms" in settings and (scenario.means or scenario.data):
        raise InputError("arms cannot vary while --means or --data says what they are")
    values = [
        dict.fromkeys(_read(scenario, key, word) for word in words)
        for key, words in settings.items()
    ]
    for numbers in product(*values):
        point = dict(zip(settings, numbers, strict=True))
        try:
            yield point, Scenario(**scenario.given | _changes(scenario, point) | {"sweep": ()})
        except InputError as error:
            raise InputError(f"with {point_label(point)}, {error.message}") from None


def _read(scenario: Scenario, key: str, word: str) -> float:
    name, _, part = key.partition(".")
    try:
        if name in SWEPT_SPECS:
            return _spec(scenario, name).with_value(part, word).values[part]
        value: float = (Range() if part else SETTINGS[name]).read(word)
    except InputError as error:
        raise InputError(f"{key}: {error.problem}") from None
    return value


def _changes(scenario: Scenario, point: Point) -> dict[str, Any]:
    specs: dict[str, Spec[Any]] = {}
    changes: dict[str, Any] = {}
    for key, value in point.items():
        name, _, part = key.partition(".")
        if name in SWEPT_SPECS:
            specs[name] = specs.get(name, _spec(scenario, name)).with_value(part, exact(value))
        elif name in SWEPT_LISTS:
            changes.setdefault(name, list(getattr(scenario, name)))[int(part) - 1] = value
        else:
            changes[name] = value
    return changes | {name: str(spec) for name, spec in specs.items()}
