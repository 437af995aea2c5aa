"""How a run ended, in a sentence."""

from tui_bandit.core.text import count, listed, number
from tui_bandit.engine.single.history import History
from tui_bandit.engine.single.replay import Frame
from tui_bandit.results.perfect_play import review_words
from tui_bandit.results.visitors import solo_outcome
from tui_bandit.scenario.units import (
    mean_noun,
    shown_mean,
)

_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def outcome(history: History, frame: Frame) -> str:
    return f"{result_words(history, frame)} {review_words(history)}".strip()


def result_words(history: History, frame: Frame) -> str:
    """Who won, and since which step it has led."""
    scenario = history.scenario
    totals = [standing.reward for standing in frame.standings]
    labels = [agent.label for agent in scenario.lineup]
    if len(totals) == 1:
        standing = frame.standings[0]
        best = standing.values[standing.favourite] == standing.values.max()
        mean = shown_mean(scenario, standing.reward / frame.step)
        if scenario.log:
            return f"{labels[0]}'s {mean_noun(scenario)} was {mean} on the rows that it kept."
        if scenario.contextual:
            return solo_outcome(scenario, standing, frame.step)
        if scenario.human is not None:
            pulls = standing.pulls[standing.values == standing.values.max()].sum()
            share = f"{number(pulls)} of your {count(frame.step, 'pull')} went to the best arm"
            return f"Your {mean_noun(scenario)} was {mean}, and {share}."
        return (
            f"{labels[0]} settled on {scenario.arm_name(standing.favourite)}, "
            f"{'the' if best else 'not the'} best, and its {mean_noun(scenario)} was {mean}."
        )
    leader, since = history.lead(frame.step)
    if (you := scenario.human) is not None:
        rank = 1 + sum(total > totals[you] for total in totals)
        place = ("joint " if totals.count(totals[you]) > 1 else "") + _PLACES[rank - 1]
        best = max((i for i in range(len(totals)) if i != you), key=totals.__getitem__)
        return (
            f"You came {place} of {len(totals)} with {number(totals[you], 4)}; "
            f"{labels[best]} had {number(totals[best], 4)}."
        )
    first, second = (number(total, 4) for total in sorted(totals, reverse=True)[:2])
    if leader is None:
        level = [label for label, total in zip(labels, totals, strict=True) if total == max(totals)]
        return f"A tie at {first} between {listed(level)}."
    return f"{labels[leader]} won, {first} to {second}, leading since step {since:,}."
