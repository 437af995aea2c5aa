"""The changes made to a run: what undoing goes back to, and which curve stays as a ghost."""

from collections import deque
from typing import NamedTuple

from tui_bandit.core.errors import InputError
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.ui.state.draft import Draft
from tui_bandit.ui.state.fields import Field, Kind, Place
from tui_bandit.ui.state.playback import Playback
from tui_bandit.ui.state.run_view import Ghost

_KEPT = 100
_GHOST_LEAD = 200  # steps; the ghost is played in stretches, since each ends in a whole frame


def playback_of(draft: Draft) -> Playback:
    from tui_bandit.scenario.sweep import entrants

    scenario = Scenario(**draft.settings)
    entrants(scenario)  # a faulty sweep is reported at its field, not later by `c`
    return Playback(scenario)


class Revision(NamedTuple):
    scenario: Scenario
    origin: str
    step: int
    pulls: list[int]  # the arms that a person pulled, if one played

    @classmethod
    def of(cls, playback: Playback, origin: str) -> "Revision":
        history, you = playback.history, playback.scenario.human
        choices = [] if you is None else history.choices[you, 1 : history.length + 1].tolist()
        return cls(playback.scenario, origin, playback.goal, [choice // 2 for choice in choices])

    def reach(self, playback: Playback, playing: bool, keep_pulls: bool) -> None:
        """Bring another run to where this one was. A game without its pulls starts afresh."""
        if playback.scenario.human is None:
            playback.resume_at(self.step, playing)
        elif keep_pulls:
            for arm in self.pulls:
                playback.pull(arm)


class Revisions:
    """Turning one control several times in a row counts as one change."""

    def __init__(self) -> None:
        self._earlier: deque[Revision] = deque(maxlen=_KEPT)
        self._turning: Place | None = None
        self._before: Playback | None = None
        self.ghost: Ghost | None = None

    def __bool__(self) -> bool:
        return bool(self._earlier)

    def record(self, old: Playback, origin: str, new: Scenario, field: Field | None = None) -> None:
        """Note that `new` replaces the run `old`, through `field` if through any."""
        if field is None or field.place != self._turning:
            self._earlier.append(Revision.of(old, origin))
            self.ghost = _ghost(old, field) if field else None
            self._before = old if self.ghost else None
        stays = field and field.kind not in (Kind.AGENT, Kind.ADD)
        self._turning = field.place if field and stays else None
        if self._before and not _comparable(self._before.scenario, new):
            self.forget_ghost()

    @property
    def latest(self) -> Revision:
        if not self._earlier:
            raise InputError("There is no change to undo.")
        return self._earlier[-1]

    def undo(self) -> Revision:
        self.forget_ghost()
        return self._earlier.pop()

    def forget_ghost(self) -> None:
        self.ghost = self._before = self._turning = None

    def ghost_behind(self, step: int) -> bool:
        before = self._before
        if before is None or before.error:
            return False
        return before.history.length < min(step, before.scenario.steps)

    async def advance_ghost(self, step: int, seconds: float) -> None:
        """Play the run from before on, so that its curve keeps up with `step`."""
        if self._before and self.ghost_behind(step):
            self._before.go_to(step + _GHOST_LEAD)
            await self._before.advance(seconds)


def _ghost(old: Playback, field: Field) -> Ghost | None:
    name = field.place.setting
    if name not in SETTINGS or field.kind is Kind.ADD or old.scenario.human is not None:
        return None
    if field.agent is not None:
        return Ghost(old.scenario.lineup[field.agent].label, old.history, field.agent)
    if name in ("steps", "names") or SETTINGS[name].group in ("Compare", "Charts", "Screen"):
        return None
    label = "before" if field.kind is Kind.TEXT else f"{field.label} {field.chosen.shown}"
    return Ghost(label[:24], old.history, None)


def _comparable(before: Scenario, after: Scenario) -> bool:
    """Whether two runs' curves belong on one chart."""
    same_agents = len(before.lineup) == len(after.lineup) and after.human is None
    return same_agents and (before.rates, before.data) == (after.rates, after.data)
