"""The table that ranks a comparison's agents."""

from collections.abc import Iterable

from tui_bandit.core.text import percent
from tui_bandit.display.lines import Line, Span, agent_tag, shortened, with_shape
from tui_bandit.engine.many.standings import Record
from tui_bandit.results.tables import fitted_table
from tui_bandit.results.verdict import Verdicts
from tui_bandit.scenario.sweep import value_label
from tui_bandit.scenario.units import regret_noun, reward_noun

RUN_KINDS = ("worst", "median", "best")
_RANKED_COLUMNS = {
    "regret": "",
    "simple-regret": "simple regret",
    "ended-wrong": "ends wrong",
    "stopped-at": "stops at",
}


class Ranking(Verdicts):
    def ranking_lines(
        self, width: int, by_family: bool, chosen: tuple[Record, str] | None = None
    ) -> list[Line]:
        """A heading and a line for each agent, with as many columns as fit. Runs come last.

        Agents are marked as in the chart beside them: each on its own, or `by_family` in a study.
        `chosen` is an agent and a kind of run. With no kind, the runs are left out.
        """
        scenario = self.scenario
        columns: dict[str, list[Span]] = {}

        def add(title: str, cells: Iterable[object], style: str = "text") -> None:
            columns[title] = [(title, "dim"), *((str(cell), style) for cell in cells)]

        groups = self.families.values() if by_family else [[record] for record in self.agents]
        marks = {record: index for index, group in enumerate(groups) for record in group}
        tags = [agent_tag(marks[record], record.label) for record in self.ranking]
        columns["agent"] = [
            ("agent", "dim"),
            *((shortened(t, width // 3), style) for t, style in tags),
        ]
        for key in self.agents[0].entrant.world:
            add(f"{key} ", (f"{value_label(r.entrant.world[key])} " for r in self.ranking), "gold")
        add(reward := reward_noun(scenario), (record.reward for record in self.ranking))
        add(regret := regret_noun(scenario), (record.regret for record in self.ranking))
        if scenario.moving:
            add("fixed regret", (record.fixed_regret for record in self.ranking))
        if self.seeks_best_arm:
            add("simple regret", (record.simple_regret for record in self.ranking))
            add("stops at", (r.stopped_at if r.stopped else "the end" for r in self.ranking))
        if len(self.agents) > len(self.worlds) or len(self.worlds) == 1:
            leaders = [world.ranking[0] for world in self.worlds]
            add(
                "behind first",
                ("–" if r in leaders else self.behind_first(r) for r in self.ranking),
            )
        add("ends wrong", (percent(record.ended_wrong) for record in self.ranking))
        if chosen and not chosen[1]:
            row = self.ranking.index(chosen[0]) + 1
            lit = f"[{columns['agent'][row][0]}]", "black bold on jackpot"
            columns["agent"][row] = with_shape(lit, marks[chosen[0]])
        for kind in () if chosen and not chosen[1] else RUN_KINDS:
            numbers = [getattr(record, f"{kind}_run") for record in self.ranking]
            size = len(str(scenario.runs)) + 2
            add(f"{kind} run", (f"#{run} ".rjust(size + 1) for run in numbers), "dim")
            if chosen and chosen[1] == kind:
                row = self.ranking.index(chosen[0])
                columns[f"{kind} run"][row + 1] = (f"[#{numbers[row]}]", "black bold on jackpot")
        spare = (
            [reward, "behind first"] if scenario.names else ["ends wrong", reward, "behind first"]
        )
        if not scenario.shared_bandit:
            spare = ["ends wrong", "fixed regret", regret]
        if self.seeks_best_arm:
            ranked = _RANKED_COLUMNS[scenario.rank_by]
            spare = [
                reward,
                "behind first",
                "fixed regret",
                "simple regret",
                "ends wrong",
                "stops at",
            ]
            spare.sort(key=lambda title: title == ranked)
        runs = [f"{kind} run" for kind in ("best", "worst") if not chosen or chosen[1] != kind]
        return fitted_table(columns, [*spare, "fixed regret", "ends wrong", *runs], width)
