"""Live values in a lesson's text: `{step}`, `{wins}`, `{ucb.regret}`, `{2.pulls.3:pull}`."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from tui_bandit.core.errors import InputError, unknown
from tui_bandit.core.parts import Range
from tui_bandit.core.text import listed, number, percent
from tui_bandit.engine.many.standings import Record, Standings
from tui_bandit.engine.single.replay import Frame, Standing
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.units import segment_names, shown_mean

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_UNKNOWN = "…"  # of a comparison that has no runs yet


class Source(NamedTuple):
    """What a quote reads: the step on screen, and the comparison if there is one."""

    scenario: Scenario
    frame: Frame
    runs: Standings | None = None
    agent: int = 0
    arm: int = 0

    @property
    def standing(self) -> Standing:
        return self.frame.standings[self.agent]

    def mean(self, value: float) -> str:
        return shown_mean(self.scenario, value)

    def arms(self, values: np.ndarray, among: np.ndarray | bool = True) -> str:
        """The arm with the most, or all that tie for it, so that none is singled out falsely."""
        among = np.broadcast_to(among, values.shape)
        top = np.flatnonzero(among & (values == values.max(where=among, initial=-np.inf)))
        names = self.scenario.names
        return _few(names[arm] if names else str(arm + 1) for arm in top)


def _few(names: Iterable[str]) -> str:
    found = list(names)
    return listed(found if len(found) <= 5 else [*found[:3], "others"]) if found else "none"


def _leader(source: Source) -> str:
    totals = [standing.reward for standing in source.frame.standings]
    ahead = totals.index(max(totals))
    return source.scenario.lineup[ahead].label if totals.count(max(totals)) == 1 else "nobody"


def _visitor(source: Source) -> str:
    segment = source.standing.segment
    return segment_names(source.scenario)[segment] if segment >= 0 else "nobody"


def _ahead(runs: Standings, record: Record) -> str:
    rivals = [other.rewards for other in runs.agents if other is not record]
    return percent(float((record.rewards > np.max(rivals, axis=0)).mean()) if rivals else 1)


Quote = Callable[[Source], str]
_OF_A_RUN: Mapping[str, Quote] = {
    "step": lambda s: number(s.frame.step),
    "steps": lambda s: number(s.scenario.steps),
    "left": lambda s: number(s.scenario.steps - s.frame.step),
    "arms": lambda s: number(s.scenario.arms),
    "leader": _leader,
    "visitor": _visitor,
    "best": lambda s: s.arms(s.standing.values),
    "best_odds": lambda s: s.mean(s.standing.values.max()),
    "name": lambda s: s.scenario.lineup[s.agent].label,
    "wins": lambda s: number(s.standing.reward),
    "rate": lambda s: s.mean(s.standing.reward / max(1, s.frame.step)),
    "regret": lambda s: number(s.standing.regret),
    "explored": lambda s: number(s.standing.explored),
    "favourite": lambda s: s.arms(s.standing.estimates, s.standing.tried),
    "most_pulled": lambda s: s.arms(s.standing.pulls, s.standing.pulls > 0),
    "best_pulls": lambda s: number(
        s.standing.pulls[s.standing.values == s.standing.values.max()].sum()
    ),
}
_OF_AN_ARM: Mapping[str, Quote] = {
    "pulls": lambda s: number(s.standing.pulls[s.arm]),
    "estimate": lambda s: s.mean(s.standing.estimates[s.arm]) if s.standing.tried[s.arm] else "–",
    "odds": lambda s: s.mean(s.standing.values[s.arm]),
}
_OF_MANY_RUNS: Mapping[str, Callable[[Standings, Record], str]] = {
    "runs": lambda runs, _: number(runs.runs),
    "winner": lambda runs, _: runs.ranking[0].label,
    "mean_wins": lambda _, record: number(record.reward.mean),
    "mean_regret": lambda _, record: number(record.regret.mean),
    "ends_wrong": lambda _, record: percent(record.ended_wrong),
    "ahead": _ahead,
}


def agent_named(scenario: Scenario, name: str) -> int:
    """An agent by its place in the list, from 1, or by its policy if no other has that."""
    if name.isdecimal():
        place: int = Range(1, len(scenario.lineup), int).read(name)
        return place - 1
    lineup = scenario.lineup
    names = [{one.name, one.spec.name, one.label.split()[0]} for one in lineup]
    found = [index for index, own in enumerate(names) if name in own or name.lower() in own]
    if not found:
        raise InputError(unknown("agent", name, [one.spec.name for one in lineup]))
    if len(found) > 1:
        raise InputError(f"{len(found)} agents are {name}; give its place, such as {found[0] + 1}")
    return found[0]


class Text:
    """Words with quotes in them. Each quote is checked against the page as it is read."""

    def __init__(self, words: str, scenario: Scenario, agent: int, compares: bool) -> None:
        self._scenario, self._agent, self._compares = scenario, agent, compares
        self._parts: list[str | Quote] = []
        done = 0
        for found in _BRACES.finditer(words):
            if found[0] in "{}" and found[1] is None:
                raise InputError(f"a {found[0]} stands alone; to show one, write it twice")
            try:
                quote = found[0][0] if found[1] is None else self._quote(found[1])
            except InputError as error:
                raise InputError(f"{found[0][:40]}: {error.message}") from None
            self._parts += [words[done : found.start()], quote]
            done = found.end()
        self._parts.append(words[done:])

    def __bool__(self) -> bool:
        return any(self._parts)

    def filled(self, source: Source) -> list[tuple[str, bool]]:
        """Its pieces, and whether each is a live value."""
        return [
            (part, False) if isinstance(part, str) else (part(source), True) for part in self._parts
        ]

    def _quote(self, inside: str) -> Quote:
        path, _, noun = inside.partition(":")
        words = [word.strip() for word in path.split(".")]
        agent, arm = self._agent, 0
        if len(words) > 1 and words[-2] in _OF_AN_ARM:
            arm = Range(1, self._scenario.arms, int).read(words.pop()) - 1
        elif words[-1] in _OF_AN_ARM:
            raise InputError(f"say of which arm, as in {{{words[-1]}.1}}")
        if len(words) > 1:
            agent = agent_named(self._scenario, ".".join(words[:-1]))
        read = self._reader(words[-1], agent)

        def quote(source: Source) -> str:
            value = read(source._replace(agent=agent, arm=arm))
            return f"{value} {noun.strip()}{'' if value == '1' else 's'}" if noun else value

        return quote

    def _reader(self, name: str, agent: int) -> Quote:
        if of_one := _OF_A_RUN.get(name) or _OF_AN_ARM.get(name):
            return of_one
        if of_many := _OF_MANY_RUNS.get(name):
            if not self._compares:
                raise InputError("this needs compare = true on the page")
            return lambda s: of_many(s.runs, s.runs.agents[agent]) if s.runs else _UNKNOWN
        declared = self._scenario.lineup[agent].spec.parameters
        if name not in declared:
            known = [*_OF_A_RUN, *_OF_AN_ARM, *_OF_MANY_RUNS, *declared]
            raise InputError(unknown("value", name, known))

        def parameter(source: Source) -> str:
            value = source.scenario.lineup[agent].spec.values.get(name, declared[name].default)
            if callable(value):
                return declared[name].unset
            return number(value) if value == int(value) else f"{value:.4g}"

        return parameter
