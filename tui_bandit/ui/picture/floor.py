"""The casino floor: the true odds, each agent's machines, and a key to their numbers."""

import math

from tui_bandit.core.text import number, percent, squeezed
from tui_bandit.display.lines import (
    Line,
    abridged,
    agent_glyph,
    agent_style,
    agent_tag,
    centred,
    condensed,
    fitted,
    plain,
    spread,
    width_of,
)
from tui_bandit.display.look import Look
from tui_bandit.scenario.units import arm_label, odds_noun, reward_noun, shown_mean
from tui_bandit.ui.picture.cabinet import (
    Machine,
    cabinet_width,
    draw_cabinet,
    draw_tile,
    text_room,
)
from tui_bandit.ui.picture.floor_plan import FloorPlan
from tui_bandit.ui.picture.lights import Animation, Light, lights
from tui_bandit.ui.picture.news import fresh_switch, switch_words
from tui_bandit.ui.state.run_view import RunView

_SURE_AFTER = 400  # results, which pin a win rate down to five points either way
_DARK = Light()
_TRUE = "true "


class Floor:
    def __init__(
        self, view: RunView, plan: FloorPlan, width: int, animation: Animation, look: Look
    ) -> None:
        self._view, self._plan, self._width = view, plan, width
        self._animation, self._look = animation, look
        self._scenario, self._frame = view.scenario, view.frame
        self._switch = fresh_switch(view)
        self._whole = len(plan.arms) == view.scenario.arms
        used = plan.pitch * (len(plan.arms) - 1) + cabinet_width(plan.pitch) + 1
        self._margin = (
            " " * max(0, min((width - used) // 2, width - plan.pitch * len(plan.arms))),
            "text",
        )

    def lines(self) -> list[Line]:
        plan, shared = self._plan, self._scenario.shared_bandit
        lines = [self._odds(0)] if shared else []
        lines = [self._place_in_log()] if self._scenario.log else lines
        for agent in plan.rows:
            lines.append(self._heading(agent))
            lines += [] if shared else [self._odds(agent)]
            cabinets = [
                draw_cabinet(machine, plan.pitch, plan.height, self._look)
                for machine in self._machines(agent)
            ]
            lines += [
                [self._margin, *(span for part in row for span in part)]
                for row in zip(*cabinets, strict=True)
            ]
        for agent in plan.lanes:
            lines += self._lane(agent)
        if plan.key:
            lines.append(self._key(any(_TRUE in plain(line) for line in lines[:2])))
        return lines

    def _odds(self, agent: int) -> Line:
        view, scenario, pitch = self._view, self._scenario, self._plan.pitch
        if view.fast and scenario.contextual:
            return [
                (centred(f"{odds_noun(scenario)}: different for each visitor", self._width), "dim")
            ]
        standing, width = self._frame.standings[agent], cabinet_width(pitch)
        values = []
        for arm in self._plan.arms:
            mean = standing.means[arm]
            value = percent(mean) if scenario.wins else squeezed(mean, 5 if width > 7 else 4)
            payout = f"×{squeezed(scenario.payouts[arm], 5)}" if scenario.payouts else ""
            values.append((value if view.odds else "?") + payout)
        prefix = _TRUE if width >= len(_TRUE) + (10 if scenario.payouts else 5) else ""
        line, top = [self._margin], standing.values.max()
        for arm, value in zip(self._plan.arms, values, strict=True):
            best = view.odds and standing.values[arm] == top
            words, style = (f"★{prefix}{value}", "gold bold") if best else (prefix + value, "dim")
            if view.odds and scenario.labelled_rows and self._frame.step:
                words = ("★ right" if width >= 7 else "★") if best else ""
            if self._switch:
                style = "black bold on jackpot" if best else "paper on alert"
                if view.odds and (before := self._switch.before[arm]) != standing.values[arm]:
                    words = ("▲" if standing.values[arm] > before else "▼") + prefix + value
            words = centred(words, width if len(words) <= width else pitch)
            line += [(words, style), (" " * (pitch - len(words)), "text")]
        return line if prefix or scenario.labelled_rows or len(values) < 2 else _headed(line)

    def _place_in_log(self) -> Line:
        """A log has no true odds, so their line says how far into it the agent has got."""
        log, agent, step = self._scenario.log, self._view.agent, self._frame.step
        assert log
        standing = self._frame.standings[agent]
        facts = [f"has read {standing.rows_read:,} of {len(log):,} rows", f"kept {step:,}"]
        if step and log.segment_names:
            facts.append(f"now {abridged(log.segment_names[standing.segment], 16)}")
        left = [(f" {agent_glyph(agent)} ", agent_style(agent)), (" · ".join(facts), "text")]
        right = [(f"a log has no {odds_noun(self._scenario)} ", "dim")]
        return spread(left, right if width_of(left + right) + 3 <= self._width else [], self._width)

    def _heading(self, agent: int) -> Line:
        view, plan, scenario = self._view, self._plan, self._scenario
        tag, style = agent_tag(agent, scenario.lineup[agent].label)
        chosen = agent == view.agent and len(view.open_agents) > 1
        left: Line = [(f" {tag} ", f"{style} on raised" if chosen else style)]
        asides = []
        if agent == plan.rows[0] and not self._whole:
            page = f"{plan.arms[0] + 1}–{plan.arms[-1] + 1} of {scenario.arms:,}"
            asides.append(f" arms {page} (keys , .)" if self._width >= 78 else f" {page}")
        if hidden := len(scenario.lineup) - len(plan.rows) - len(plan.lanes):
            asides.append(f"{hidden} more ↑↓")
        if self._width >= 90 and not asides and view.odds and not view.fast:
            asides.append(f"regret {number(self._frame.standings[agent].regret, 2)}".ljust(11))
        right = [("  ".join([*asides, ""]), "dim"), *self._score(agent)]
        # A lane's tiles say it already, unless the pull may be on another page.
        deed = [] if agent in plan.lanes and self._whole else self._deed(agent)
        if width_of([*left, *deed, *right]) < self._width:
            left += deed
        return spread(left, right, self._width)

    def _deed(self, agent: int) -> Line:
        if not self._frame.step:
            return []
        pull, explanation = self._frame.decisions[agent]
        if explanation.stopped:
            return [(f" has stopped: {self._scenario.arm_name(pull.arm - 1)} it is", "gold")]
        if self._view.fast or self._view.playback.finished:
            return [(f" explored {self._frame.standings[agent].explored:,}×", "dim")]
        verb, style = ("explore", "explore bold") if pull.explored else ("exploit", "dim")
        verb += "" if agent == self._scenario.human else "s"
        reward = "" if self._scenario.rates else f", gets {number(pull.reward)}"
        return [(f" {verb} {self._scenario.arm_name(pull.arm - 1)}", style), (reward, "dim")]

    def _score(self, agent: int) -> Line:
        scenario, reward = self._scenario, self._frame.standings[agent].reward
        total = number(reward, 3)
        score: Line = [(f"{reward_noun(scenario)} ", "dim"), (total, "text bold")]
        if self._frame.step:
            score.append((f" · {shown_mean(scenario, reward / self._frame.step)}", "text"))
        # Its left end stays put, so that a longer number moves nothing else.
        room = len(score[0][0]) + len(f"{scenario.steps:,}") + (7 if scenario.rates else 11)
        return fitted(score, max(room, width_of(score) + 1))

    def _lane(self, agent: int) -> list[Line]:
        plan, lineup = self._plan, self._scenario.lineup
        if plan.aligned:
            tiles = [
                self._tile(machine, plan.pitch, self._tile_words(machine))
                for machine in self._machines(agent)
            ]
            return [self._heading(agent), [self._margin, *(span for one in tiles for span in one)]]
        room, pitch, score = self._lane_layout(self._score(agent))
        label = lineup[agent].label
        name = label.partition(" ")[0]
        if len(label) > room - 3 and sum(one.label.startswith(name) for one in lineup) == 1:
            label = name  # which is enough to tell it by
        tag = agent_tag(agent, condensed(label, room - 3))
        left = fitted([(" ", "text"), tag], room + 1)
        if agent not in self._view.open_agents:
            left.append((" plays unseen until the end", "dim"))
        elif self._whole and pitch >= 2:
            for machine in self._machines(agent):
                words = str(machine.arm + 1)[1 - pitch :]
                longer = f"{words}: {machine.estimate}"
                roomy = pitch > 7 and len(longer) <= cabinet_width(pitch)
                left += self._tile(machine, pitch, longer if roomy else words)
        else:
            left += self._deed(agent)
        return [spread(left, score, self._width)]

    def _lane_layout(self, score: Line) -> tuple[int, int, Line]:
        """The room for a label, the pitch of the tiles, and as much of the score as fits."""
        arms, margin = len(self._plan.arms), len(self._margin[0])
        wanted = 3 + max(len(one.label) for one in self._scenario.lineup)
        beside = self._width - 3 - min(8, 30 // arms) * arms  # the tiles, at their smallest
        if wanted + width_of(score) > beside and not self._scenario.rates and arms <= 10:
            score = [("", "dim"), *score[1:]]
        room = min(wanted, max(self._width // 4 + 2, beside - width_of(score) if arms <= 10 else 0))
        if not self._view.playback.in_game and margin > max(min(room, 20), width_of(score[1:])):
            # Each tile stands under its cabinet.
            return margin - 1, self._plan.pitch, score if width_of(score) <= margin else score[1:]
        return room, min(10, (self._width - room - width_of(score) - 3) // arms), score

    def _tile(self, machine: Machine, pitch: int, words: str) -> Line:
        pulls = self._frame.standings[machine.agent].pulls[machine.arm]
        share = pulls / max(1, self._frame.step)
        many, some = share > 0.4 and not self._view.fast, share > 0.3 / self._scenario.arms
        return draw_tile(machine, pitch, words, 2 if many else 1 if some else 0)

    def _tile_words(self, machine: Machine) -> str:
        width = cabinet_width(self._plan.pitch) if self._plan.pitch > 5 else 4
        words = machine.estimate
        if machine.favourite and len(words) < width:
            words = agent_glyph(machine.agent) + words
        return f"{words} {machine.pulls}" if width >= 11 else words

    def _machines(self, agent: int) -> list[Machine]:
        view, scenario, pitch = self._view, self._scenario, self._plan.pitch
        standing, lit = view.standing(agent), lights(view, agent, self._animation)
        counts, blurred = standing.pulls, view.blurred(agent)
        if standing.grid and standing.tells_apart and not blurred:
            counts = standing.grid.pulls[standing.segment]  # those that the estimates rest on
        room = text_room(pitch) if self._look.colour else cabinet_width(pitch) - 2
        estimates, tried = standing.estimates.tolist(), standing.tried
        # In a tie there is no favourite.
        top = max(estimates)
        favourite = estimates.index(top) if estimates.count(top) == 1 else -1
        optimistic = scenario.lineup[agent].spec.values.get("initial")
        explanation = self._frame.decisions[agent].explanation if self._frame.step else None
        fast, selected, machines = view.fast, view.pointed_arm, []
        for arm in self._plan.arms:
            pulls, known = int(counts[arm]), tried[arm] or optimistic
            machines.append(
                Machine(
                    agent,
                    arm,
                    arm_label(scenario, arm, cabinet_width(pitch) - 3),
                    _fitting(estimates[arm], scenario.rates, room) if known else "–",
                    _times(pulls, room - 1 if 3 < room < 7 else room),
                    self._sureness(standing.evidence[arm]),
                    (7 * arm + 5 * agent + (0 if fast else 11 * pulls)) % 24,
                    lit.get(arm, _DARK),
                    arm == favourite and bool(known),
                    arm == selected,
                    explanation is not None and bool(explanation.eliminated[arm]),
                )
            )
        if blurred:
            words = "varies" if room >= 6 else "~"
            return [one._replace(estimate=words, sureness=0, favourite=False) for one in machines]
        return machines

    def _sureness(self, results: float) -> float:
        """Each halving of the margin of error fills as much again."""
        return round(min(1, math.log1p(results) / math.log(_SURE_AFTER / self._view.rarity)), 2)

    def _key(self, odds_named: bool) -> Line:
        view, scenario = self._view, self._scenario
        if self._switch:
            words = switch_words(view, self._switch)
            return [(centred(words, self._width), "paper bold on alert")]
        # The samples stay the same from step to step, so that the key is not taken for a reading.
        estimate = "70%" if scenario.rates else "0.7"
        meanings = [
            (estimate, "estimate", "text bold"),
            ("9×", "pulls", "text"),
            ("••·", "how sure", "text"),
            ("?", "explores", "explore bold"),
            (agent_glyph(view.agent), "favourite", agent_style(view.agent)),
        ]
        if view.odds:
            meanings.append(("★", "best", "gold"))
        items = [[(sample, style), (f" {words}", "dim")] for sample, words, style in meanings]
        if scenario.log:
            del items[-1]
        elif not (odds_named or scenario.labelled_rows):
            items.insert(3, [("top row", "text"), (f" {odds_noun(scenario)}", "dim")])
        if not scenario.wins:
            items.insert(3, [("777", "gold"), (" above its average", "dim")])
        while sum(width_of(item) + 2 for item in items) > self._width + 1:
            items.pop()
        line = [span for item in items for span in (*item, ("  ", "text"))][:-1]
        return [(" " * ((self._width - width_of(line)) // 2), "text"), *line]


def _headed(odds: Line) -> Line:
    """The row of odds with one word at its start, if the gaps round the first two leave room."""
    margin, (first, style), _, (second, next_style), _, *rest = odds
    indent = max(0, len(margin[0]) + len(first) - len(first.lstrip()) - len(_TRUE))
    head = [(" " * indent + _TRUE, "dim"), (first.strip(), style)]
    gap = max(1, width_of(odds[:3]) + len(second) - len(second.lstrip()) - width_of(head))
    head += [(" " * gap, "text"), (second.strip(), next_style)]
    room = width_of(odds[:5])
    return [*fitted(head, room), *rest] if width_of(head) < room else odds


def _times(pulls: int, room: int) -> str:
    if len(full := f"{pulls:,}×") <= room:
        return full
    short = squeezed(pulls, room - 1)
    return f"{short}×" if room > 3 and short[0].isdigit() else squeezed(pulls, room)


def _fitting(estimate: float, is_rate: bool, room: int) -> str:
    full = percent(estimate) if is_rate else number(estimate)
    if len(full) <= room:
        return full
    if is_rate and 0 <= estimate <= 1:
        return "100" if estimate >= 0.995 else squeezed(round(100 * estimate, 1), room - 1) + "%"
    return squeezed(estimate, room)
