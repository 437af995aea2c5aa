"""How a scenario's numbers read: as wins and percentages, or as rewards."""

from collections.abc import Sequence
from functools import lru_cache

from tui_bandit.core.text import count, listed, number, percent
from tui_bandit.display.lines import abridged
from tui_bandit.scenario.charts import CHARTS
from tui_bandit.scenario.model import Scenario


def shown_mean(scenario: Scenario, value: float) -> str:
    """An expected reward, or an estimate of one."""
    return percent(value) if scenario.rates else number(value)


def reward_noun(scenario: Scenario) -> str:
    if lesser := _lesser(scenario):
        return f"{lesser} avoided" if scenario.wins else f"minus {lesser}"
    if scenario.labelled_rows and scenario.rates:
        return "right answers"
    if scenario.names and scenario.wins:
        return "revenue" if scenario.payouts else "conversions"
    return "wins" if scenario.rates else "reward"


def _lesser(scenario: Scenario) -> str:
    """What users' data measures, if less of it is better."""
    if scenario.log and scenario.log.lower:
        return abridged(scenario.log.measure, 14)
    if not (scenario.evidence and scenario.decision and scenario.decision.lower):
        return ""
    return abridged(scenario.evidence.measure.name, 14) or "outcome"


def mean_noun(scenario: Scenario) -> str:
    return "win rate" if scenario.rates else "average reward"


def odds_noun(scenario: Scenario) -> str:
    return "true odds" if scenario.rates else "true value" if scenario.payouts else "true mean"


def change_words(scenario: Scenario) -> str:
    return "odds changed" if scenario.wins else "means changed"


def segment_names(scenario: Scenario) -> Sequence[str]:
    if scenario.log:
        return scenario.log.segment_names
    return scenario.segments.names if scenario.segments else ()


def charts_of(scenario: Scenario) -> list[str]:
    """The charts that its run has."""
    return [name for name, kind in CHARTS.items() if not (kind.secret and scenario.log)]


def for_visitor(scenario: Scenario, segment: int) -> str:
    """Words to add to anything that holds only for the latest visitor."""
    if segment >= 0:
        return f" for {abridged(segment_names(scenario)[segment], 14)}"
    return " for this visitor" if scenario.contextual else ""


def yardstick(scenario: Scenario) -> str:
    """What regret is against, where the best arm is not always the same."""
    return "each visitor's best" if scenario.contextual else "each step's best"


def arm_label(scenario: Scenario, arm: int, width: int = 24) -> str:
    """An arm's number, and its name if it has one."""
    if not scenario.names or scenario.names[arm] == str(arm + 1):
        return f"{arm + 1}"
    name = scenario.names[arm]
    place = f"{arm + 1}:" if name.isdecimal() and width > len(name) + 4 else f"{arm + 1}"
    room = width - len(place) - 1
    if max(map(len, scenario.names)) > room:
        name = _telling_parts(scenario.names)[arm]
    return f"{place} {abridged(name, room)}".rstrip()


@lru_cache(2)
def _telling_parts(names: tuple[str, ...]) -> list[str]:
    """Names without the words that they all begin or end with."""
    words = [name.split() for name in names]
    for end in (0, -1):
        while all(len(name) > 1 and name[end] == words[0][end] for name in words):
            for name in words:
                name.pop(end)
    return [" ".join(name) for name in words]


def headline(scenario: Scenario) -> str:
    facts = [f"{scenario.arms:,} {scenario.bandit} arms", f"{scenario.steps:,} steps"]
    facts += [scenario.dynamics] if scenario.dynamics != "still" else []
    facts += [count(len(scenario.change), "change")] if scenario.change else []
    facts += [count(len(scenario.segments.names), "segment")] if scenario.segments else []
    facts += [f"batches of {scenario.batch:,}"] if scenario.batch > 1 else []
    facts += [f"delay {scenario.delay:,}"] if scenario.delay else []
    return " · ".join([*facts, f"seed {scenario.seed}"])


def data_notes(scenario: Scenario) -> list[str]:
    """How users' files were read, and what the plans assume."""
    if not (scenario.evidence and scenario.decision):
        return []
    return [*scenario.evidence.notes, *scenario.decision.notes, *plan_notes(scenario)]


def plan_notes(scenario: Scenario) -> list[str]:
    notes = []
    if lesser := _lesser(scenario):
        notes.append(
            f"A win is a visitor who adds nothing to '{lesser}'."
            if scenario.wins
            else f"Rewards are minus '{lesser}'."
        )
    if rows := scenario.labelled_rows:
        notes.append("Each row is a visitor, in a shuffled order, and only its own label wins.")
        if scenario.steps > len(rows.labels):
            notes.append(f"After {len(rows.labels):,} steps the rows come round again.")
    if not scenario.arm_facts.forecast:
        return notes
    afresh = [one.label for one in scenario.lineup if not one.spec.kind.has_throughout("catch_up")]
    start = "Plans start from what the data shows" + (
        f", except {listed(afresh)}" if afresh else ""
    )
    chosen = "" if "steps" in scenario.given else " (--steps changes it)"
    return [
        *notes,
        "Each run draws its true values from their posterior.",
        "Plans start afresh." if scenario.fresh else f"{start}.",
        f"The horizon is {scenario.steps:,} more visitors{chosen}.",
    ]


def regret_noun(scenario: Scenario) -> str:
    """Where arms are variants with names, regret is put in their terms."""
    if scenario.labelled_rows and scenario.rates:
        return "wrong answers"
    steady = scenario.contextual or not scenario.moving
    if (lesser := _lesser(scenario)) and steady:
        return f"extra {lesser}"
    if scenario.names and scenario.wins and steady:
        return "revenue lost" if scenario.payouts else "conversions lost"
    return "regret"
