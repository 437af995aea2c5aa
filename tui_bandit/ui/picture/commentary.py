"""The line under the machines: why this pull was made, or how the run ended."""

import numpy as np

from tui_bandit.display.lines import Line, agent_glyph, agent_style, width_of
from tui_bandit.scenario.units import for_visitor
from tui_bandit.ui.picture.lights import Animation, recent_steps, to_roll
from tui_bandit.ui.state.run_view import RunView


def commentary(view: RunView, animation: Animation, room: int, keys: bool) -> Line:
    """In at most `room` cells, if that can be done. `keys` says whether there is a keyboard."""
    playback, frame = view.playback, view.frame
    if playback.error:
        return [(playback.error, "error"), ("  Fix it, then press r.", "text")]
    if playback.finished:
        from tui_bandit.results.outcome import result_words  # which the first frame can spare

        hint = "Skill or luck? Press c." if view.scenario.human is None else "Again? Press n."
        ending = [(result_words(playback.history, frame), "gold bold")]
        if view.review:
            ending.append((f" {view.review}", "text"))
        return _with(ending, [(f"  {hint}", "text")] if keys else [], room)
    if not frame.step:
        start = (
            "Press space to play." if view.pointed_arm is None else "Pull an arm: press its number."
        )
        return [(start if keys else "", "dim")]
    tag = (f"{agent_glyph(view.agent)} ", agent_style(view.agent))
    if view.fast and not frame.decisions[view.agent].explanation.stopped:
        hint = " Pause to see why." if keys else ""
        return _with([tag, (_lately(view), "text")], [(hint, "dim")], room)
    pull, explanation = frame.decisions[view.agent]
    fits = len(explanation.detailed) + len("● " + " Lost.") <= room
    words = explanation.detailed if fits else explanation.sentence
    if len(words) + len("● ") > room and "; " in words:
        words = words.rpartition("; ")[0] + "."
    if playback.in_game and view.scenario.contextual:
        # The machines already show the next visitor.
        segment = frame.standings[view.agent].segment
        whose = for_visitor(view.scenario, segment) if segment >= 0 else " for the last visitor"
        words = f"{words.removesuffix('.')}{whose}."
    line = [tag, (words, "text")]
    if view.scenario.wins and not any(to_roll(view, animation)):
        return _with(line, [(" Won.", "gold bold") if pull.reward > 0 else (" Lost.", "dim")], room)
    return line


def _with(line: Line, more: Line, room: int) -> Line:
    return [*line, *more] if width_of([*line, *more]) <= room else line


def _lately(view: RunView) -> str:
    """Single pulls pass too quickly to read, so this sums up those that end at this step."""
    step = view.frame.step
    span = min(step, recent_steps(view))
    choices = view.playback.history.choices[view.agent, step - span + 1 : step + 1]
    pulls = np.bincount(choices // 2)
    arm, explored = view.scenario.arm_name(int(pulls.argmax())), int((choices % 2).sum())
    return f"Of its last {span:,} pulls, {pulls.max():,} went to {arm} and {explored:,} explored."
