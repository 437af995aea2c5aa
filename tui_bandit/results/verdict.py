"""What may be said of many runs' standings."""

from collections.abc import Callable
from functools import cached_property

from tui_bandit.charts.study import ranked_measure
from tui_bandit.core.text import count, listed, number, percent
from tui_bandit.engine.many.standings import Record, Standings
from tui_bandit.numerics.intervals import Interval
from tui_bandit.scenario.sweep import point_label
from tui_bandit.scenario.units import regret_noun, reward_noun

_MIN_RUNS = 30  # with fewer, no interval covers a skewed regret as often as it should
_NAMED_WORLDS = 3
_MEASURES = {
    "simple-regret": "has the least simple regret",
    "ended-wrong": "ends wrong least often",
    "stopped-at": "stops soonest",
}


class Verdicts(Standings):
    @cached_property
    def verdict(self) -> str:
        decision = self.scenario.decision if self.scenario.arm_facts.forecast else None
        if decision and decision.withheld:
            return f"{decision.reason} The plans rest on the same data, so none is advised."
        if len(self.worlds) > 1:
            worlds = self._verdict_on_worlds()
            return f"{decision.reason} {worlds}" if decision else worlds
        agents = self._verdict_on_agents()
        if decision:
            return f"{decision.reason} For the next {self.scenario.steps:,} visitors, {agents}"
        return (
            agents[:1].upper() + agents[1:] if agents.startswith(("with ", "between ")) else agents
        )

    @property
    def _close(self) -> list[Record]:
        """The agents that may be as good as the leader."""
        return [record for record in self.ranking[1:] if self.behind[record].low <= 0]

    @property
    def _too_few_runs(self) -> str:
        return f"with {count(self.runs, 'run')} it is too close to call; {_MIN_RUNS} are needed."

    def _verdict_on_worlds(self) -> str:
        first, last = self.worlds[0].agents[0], self.worlds[-1].agents[0]
        if len(self.agents) == len(self.worlds):
            measure = ranked_measure(self)
            ends = (
                f"{measure.shown(measure.of(record).mean)} at {point_label(record.entrant.world)}"
                for record in (first, last)
            )
            return f"{measure.title} for {first.label}: {', and '.join(ends)}."
        if self.runs < _MIN_RUNS:
            return self._too_few_runs.capitalize()
        places: dict[str, list[str]] = {}
        for world in self.worlds:
            leader = world.ranking[0]
            claim = f"{leader.label} {_MEASURES.get(self.scenario.rank_by, 'is best')} on average"
            claim = "It is too close to call" if world._close else claim
            places.setdefault(claim, []).append(point_label(leader.entrant.world))
        return " ".join(f"{claim} {self._where(labels)}." for claim, labels in places.items())

    def _where(self, labels: list[str]) -> str:
        if len(labels) == len(self.worlds):
            return f"in each of the {len(labels)} worlds"
        if len(labels) > _NAMED_WORLDS:
            return f"in {len(labels)} of the {len(self.worlds)} worlds"
        return f"at {listed(labels)}"

    def _verdict_on_agents(self) -> str:
        leader, *others = self.ranking
        if not others and self.scenario.rank_by == "regret":
            return f"{leader.label}: {regret_noun(self.scenario)} {leader.regret}."
        if not others:
            return f"{leader.label} {self._pick(leader)}."
        if self.runs < _MIN_RUNS:
            return self._too_few_runs
        if close := [record.label for record in self._close]:
            more = [f"{len(close) - 2} more"] if len(close) > 2 else []
            names = [leader.label, *close[:2], *more]
            basis = (
                "on one table"
                if self.scenario.arm_facts.table is not None
                else f"after {self.runs:,} runs"
            )
            return f"between {listed(names)} it is too close to call {basis}."
        second = others[0]
        if measure := _MEASURES.get(self.scenario.rank_by):
            gap = self.behind_first(second, Interval.as_lead)
            return f"{leader.label} {measure} on average, ahead of {second.label} by {gap}."
        gap = f"{self.behind[second].as_lead()} {reward_noun(self.scenario)} a run"
        verdict = f"{leader.label} is best on average, ahead of {second.label} by {gap}."
        if self.scenario.arm_facts.forecast:
            return verdict
        won, lost = (
            (leader.rewards > second.rewards).mean(),
            (leader.rewards < second.rewards).mean(),
        )
        return f"{verdict} It is ahead in {percent(won)} of runs, and behind in {percent(lost)}."

    def behind_first(self, record: Record, show: Callable[[Interval], str] = str) -> str:
        gap = self.behind[record]
        if self.scenario.rank_by == "ended-wrong":
            return f"{show(Interval(*(100 * end for end in gap)))} points"
        return f"{show(gap)} pulls" if self.scenario.rank_by == "stopped-at" else show(gap)

    @property
    def seeks_best_arm(self) -> bool:
        """Whether the arm that each agent ends with is of special interest."""
        return self.scenario.rank_by != "regret" or any(
            record.stopped or record.entrant.agent.spec.kind.identifies for record in self.agents
        )

    def price_of_knowing(self) -> str:
        """What the agent that finds the best arm most surely pays for that in regret."""
        rivals = len(self.worlds) == 1 < len(self.agents)
        if not (self.seeks_best_arm and rivals) or self.runs < _MIN_RUNS:
            return ""
        earner = min(self.agents, key=lambda record: record.regret.mean)
        others = [record for record in self.ranking if record is not earner]
        finder = (
            others[0]
            if self.scenario.rank_by != "regret"
            else min(others, key=lambda record: (not record.stopped, record.simple_regret.mean))
        )
        price, noun = finder.extra_regret(earner), regret_noun(self.scenario)
        cost = f"{price.as_lead()} more" if price.low > 0 else "not clearly more"
        return (
            f"{finder.label} {self._pick(finder)}; {earner.label} {self._pick(earner)}. "
            f"{finder.label}'s {noun} is {cost}."
        )

    def _pick(self, record: Record) -> str:
        share = "for {} of visitors" if self.scenario.contextual else "in {} of runs"
        wrong = f"ends wrong {share.format(percent(record.ended_wrong))}"
        if not record.stopped:
            return wrong
        if record.stopped < 1:
            return f"stops early in {percent(record.stopped)} of runs, and {wrong}"
        return f"stops after {record.stopped_at} pulls, and {wrong}"

    def watched(self, record: Record) -> str:
        """Where the scenario's own run falls among this agent's."""
        run = self.scenario.run
        if run > self.runs or self.runs < 10:
            return ""
        regret, regrets = record.regrets[run - 1], record.regrets
        worse, better = float((regrets > regret).mean()), float((regrets < regret).mean())
        if not worse and not better:
            place = "the same as in every run"
        elif worse + better < 0.5:
            place = f"the same as in {percent(1 - worse - better)} of runs"
        else:
            luck = "lucky" if worse > 0.75 else "unlucky" if better > 0.75 else "typical"
            side = (
                f"better than {percent(worse)}"
                if worse >= better
                else f"worse than {percent(better)}"
            )
            place = f"{side} of runs: {luck}"
        return f"In run {run:,}, {record.label} had regret {number(regret)}, {place}."
