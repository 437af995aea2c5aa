"""The two panels of text: why an agent chose its arm, and when agents changed their minds."""

import numpy as np
from rich.cells import cell_len

from tui_bandit.display.lines import (
    Line,
    Span,
    abridged,
    agent_style,
    agent_tag,
    condensed,
    meter,
    paragraph,
    side_by_side,
    spread,
    table,
)
from tui_bandit.engine.single.history import Change
from tui_bandit.scenario.units import (
    arm_label,
    change_words,
    for_visitor,
    segment_names,
    shown_mean,
)
from tui_bandit.ui.picture.news import switches_so_far
from tui_bandit.ui.state.run_view import RunView

_NO_FAVOURITE = "None. An agent that reads features has no one favourite arm to change."
_COLUMN = 24
_BESIDE_A_LABEL = 28  # columns that the rest of a row of the log may need
_WORDY_FROM = 64  # columns


def why_lines(view: RunView, width: int, height: int) -> list[Line]:
    scenario, agent = view.scenario, view.agent
    policy = scenario.lineup[agent].spec.kind
    tag = agent_tag(agent, scenario.lineup[agent].label)
    lines = [spread([("Why that arm?  ", "text bold"), tag], [], width)]
    lines += paragraph(policy.formula, width, "gold2")[:3] if policy.formula else []
    if not view.frame.step:
        return [*lines, [("No arm has been pulled yet.", "dim")]]
    decision = view.frame.decisions[agent]
    scores, chosen = decision.explanation.scores, decision.pull.arm - 1
    score_name = decision.explanation.score_name
    standing = view.frame.standings[agent]
    whose = for_visitor(scenario, standing.segment) if standing.tells_apart else ""
    columns = max(1, min((width + 2) // (_COLUMN + 2), 6))
    room = max(1, height - len(lines) - 1)
    columns = min(columns, -(-len(scores) // room))
    arms, heading = np.arange(len(scores)), f"{score_name}{whose} before this pull"
    if len(scores) > room * columns:
        order = np.lexsort((-scores, arms != chosen))
        page, paging = (view.scroll, " (pgup, pgdn)") if view.tab == "why" else (0, "")
        first = min(page * room * columns, len(scores) - room * columns)
        arms, heading = order[first:][: room * columns], f"top {score_name}s{whose}{paging}"
    finite = scores[np.isfinite(scores)]
    low, high = finite.min(initial=0), finite.max(initial=0)
    each = min(60, (width + 2) // columns - 2)
    labels = [arm_label(scenario, int(arm), each // 3) for arm in arms]
    values = [decision.explanation.show_score(scores[arm]) for arm in arms]
    label_width, value_width = max(map(cell_len, labels)), max(6, *map(len, values))
    rows: list[Line] = []
    for arm, label, value in zip(arms, labels, values, strict=True):
        style = f"{agent_style(agent)} bold" if arm == chosen else "dim"
        share = np.nan_to_num((scores[arm] - low) / ((high - low) or 1), posinf=1, neginf=0)
        bar = meter(share, max(0, each - label_width - value_width - 3), style.split()[0], "panel")
        mark = "►" if arm == chosen else " "
        rows.append(
            [
                (f"{mark}{' ' * (label_width - cell_len(label))}{label} ", style),
                bar[0],
                (" " * len(bar[1][0]), "text"),
                (f" {value:>{value_width}}", style),
            ]
        )
    tall = -(-len(rows) // columns)
    blocks = [rows[start : start + tall] for start in range(0, len(rows), tall)]
    return [*lines, [(heading, "dim")], *side_by_side(blocks, each)]


def log_lines(view: RunView, width: int, height: int) -> list[Line]:
    """Newest first: agents' changes of mind, and changes in the world."""
    logs, until = view.playback.history.changes, min(view.frame.step, view.window[1])
    room, switches = max(1, height - 1), switches_so_far(view, until)
    changes = sum(logs[agent].count(until) for agent in view.open_agents)
    total = changes + len(switches)
    page = view.scroll if view.tab == "log" else 0
    skipped = min(page * room, max(0, total - room))
    most = room + skipped
    events: list[tuple[int, int, Change | None]] = [
        (change.step, agent, change)
        for agent in view.open_agents
        for change in logs[agent].latest(until, most)
    ]
    # The odds change once every agent has made its pull.
    events += [(step, len(logs), None) for step in switches[-most:]]
    rows = [
        _change_row(view, agent, change, width) if change else _switch_row(view, step, width)
        for step, agent, change in sorted(events, reverse=True)[skipped:most]
    ]
    paging = " (pgup, pgdn)" if total > room and view.tab == "log" else ""
    title = spread([("Changes of mind", "text bold")], [(f"{changes:,}{paging}", "dim")], width)
    if view.scenario.contextual and not segment_names(view.scenario) and not rows:
        return [title, *paragraph(_NO_FAVOURITE, width, "dim")]
    return [title, *(table(rows, "><<>") or [[("None yet.", "dim")]])]


def _change_row(view: RunView, agent: int, change: Change, width: int) -> list[Span]:
    scenario, wide = view.scenario, width >= _WORDY_FROM
    room = width // 3 if wide else width - _BESIDE_A_LABEL
    # Its shape says more of an agent than a scrap of its label would.
    named = wide or all(len(one.label) <= room for one in scenario.lineup)
    tag, _ = agent_tag(agent, condensed(scenario.lineup[agent].label, room) if named else "")
    arm = abridged(scenario.arm_name(change.arm), width // 3 - 2)
    estimate = shown_mean(scenario, change.estimate)
    words = f"{arm} looks best" if wide else arm
    if change.segment >= 0:
        name = abridged(segment_names(scenario)[change.segment], max(9, width // 6))
        words = f"{words} for {name}" if wide else f"{name}: {arm_label(scenario, change.arm, 0)}"
    return [
        (f"step {change.step:,}" if wide else f"{change.step:,}", "dim"),
        (tag.rstrip(), agent_style(agent)),
        (words, "text"),
        (f"estimate {estimate}" if wide else estimate, "dim"),
    ]


def _switch_row(view: RunView, step: int, width: int) -> list[Span]:
    scenario, wide = view.scenario, width >= _WORDY_FROM
    best = value = ""
    if view.odds:
        values = view.true_values(step)
        best = abridged(scenario.arm_name(int(values.argmax())), width // 3 - 2)
        value = shown_mean(scenario, values.max())
        best, value = (f"{best} is best", f"true {value}") if wide else (best, f"★{value}")
    return [
        (f"step {step:,}" if wide else f"{step:,}", "alert bold"),
        (change_words(scenario), "alert bold"),
        (best, "gold"),
        (value, "gold"),
    ]
