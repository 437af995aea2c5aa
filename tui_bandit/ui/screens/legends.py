"""What the help page says about reading each screen."""

from collections.abc import Iterator

from tui_bandit.display.lines import Line, agent_glyph, agent_style
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.naming import as_fields
from tui_bandit.scenario.units import data_notes
from tui_bandit.ui.state.run_view import RunView

_REGRET = "Regret is the reward expected to be lost by not always pulling the best arm."


def run_legend(view: RunView) -> Iterator[Line]:
    scenario = view.scenario
    yield [("Reading a machine", "text bold")]
    yield [("Each is one arm. From the top: number, reels, estimate and pulls.", "text")]
    win = "a win" if scenario.wins else "a reward above the agent's average"
    yield [("7 7 7", "black bold on jackpot"), (f" is {win}.", "text")]
    yield [
        ("? 3 ?", "paper bold on explore"),
        (" explores: it tries an arm to learn.", "text"),
    ]
    yield [(" ••·  is how sure the agent is: more results light more lamps.", "text")]
    favourite = (f"  {agent_glyph(view.agent)}  ", agent_style(view.agent))
    yield [favourite, (" is the agent's favourite.", "text")]
    if scenario.log:
        yield [("A log shows only what each row's arm paid, so the best is unknown.", "text")]
        return
    whom = " for this visitor" if scenario.contextual else ""
    yield [("  ★  ", "gold"), (f" is truly best{whom}. Agents never see the true odds.", "text")]
    yield [(_REGRET, "text")]


def ranking_legend(with_runs: bool) -> Iterator[Line]:
    yield [("Reading the ranking", "text bold")]
    for words in (
        "Numbers are means over the runs; ± and the bands are 95% intervals.",
        _REGRET,
        "Behind first is the difference from the leader, taken run by run.",
        "Ends wrong is how often an agent ends up favouring an arm that is not best.",
    ):
        yield [(words, "text")]
    if with_runs:
        yield [("Worst, median and best are the numbers of those runs, by regret.", "text")]


def data_legend(scenario: Scenario) -> Iterator[Line]:
    """In full, since the other screens have room for only the start of it."""
    if notes := scenario.log.notes if scenario.log else data_notes(scenario):
        yield from ([], [("How your data was read", "text bold")])
        yield from ([(as_fields(note, scenario.names), "text")] for note in notes)
