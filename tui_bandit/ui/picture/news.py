"""Announcing that the world has changed."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from tui_bandit.core.parts import Floats
from tui_bandit.scenario.units import change_words
from tui_bandit.ui.state.run_view import RunView

_ANNOUNCED_S = 3


class Switch(NamedTuple):
    step: int  # after which it happened
    before: Floats  # each arm's true value
    after: Floats


def switches_so_far(view: RunView, until: int) -> Sequence[int]:
    return view.switches[: bisect_right(view.switches, until)]


def switch_at(view: RunView, step: int) -> Switch:
    return Switch(step, view.true_values(step - 1), view.true_values(step))


def fresh_switch(view: RunView) -> Switch | None:
    """The latest switch, for a few seconds' worth of steps."""
    step = view.frame.step
    if not (past := switches_so_far(view, step)):
        return None
    following = view.switches[len(past)] if len(past) < len(view.switches) else view.scenario.steps
    lasts = min(_ANNOUNCED_S * view.playback.speed, (following - past[-1]) / 2)
    return switch_at(view, past[-1]) if step < past[-1] + lasts else None


def switch_words(view: RunView, switch: Switch) -> str:
    changed = f"The {change_words(view.scenario)} after step {switch.step:,}"
    if not view.odds:
        return f"{changed}."
    was, now = (
        view.scenario.arm_name(int(values.argmax())) for values in (switch.before, switch.after)
    )
    return f"{changed}: {now} is " + ("still best." if was == now else f"now best, not {was}.")
