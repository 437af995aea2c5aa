"""Settings on their way to becoming a scenario, which may not make sense together yet."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from tui_bandit.core.errors import InputError, about
from tui_bandit.policies.epsilon import EpsilonGreedy
from tui_bandit.scenario import specs
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.overlay import overlay
from tui_bandit.scenario.readers import FRESH_SEED
from tui_bandit.scenario.settings import DATA_OPTIONS, LOG_OPTIONS, SETTINGS
from tui_bandit.scenario.specs import PARTS, Spec


@dataclass(frozen=True, eq=False)
class Draft:
    running: Scenario  # the scenario on screen
    origin: str
    settings: Mapping[str, Any]
    error: InputError | None = None  # why the settings are not the ones running

    @classmethod
    def of(cls, scenario: Scenario, origin: str) -> Self:
        # A game must not come round again with odds that its player has seen.
        fresh = scenario.random_seed and scenario.human is not None
        return cls(scenario, origin, scenario.given | ({"seed": FRESH_SEED} if fresh else {}))

    def value(self, name: str) -> Any:
        """What is given for a setting, or else what it comes to."""
        if name in self.settings:
            given = self.settings[name]
            return given if name == "seed" else SETTINGS[name].read(given)
        same_data = self.settings.get("data", ()) == self.running.data
        derived = same_data and name not in self.running.given
        return getattr(self.running if derived else Scenario, name)

    def words(self, name: str) -> list[str]:
        return SETTINGS[name].words(self.value(name))

    def spec(self, name: str, index: int = 0) -> Spec[Any] | None:
        """The part that a setting names, if it is known. No user's file is run to find out."""
        text = self.words(name)[index]
        if specs.code_file(text)[0]:
            return self.running_specs(name).get(text)
        try:
            return specs.parse_built_in(text, name, PARTS[name])
        except InputError:
            return None

    def running_specs(self, name: str) -> dict[str, Spec[Any]]:
        """The parts on screen that a setting names, by their text."""
        scenario = self.running
        if name != "agents":
            return {getattr(scenario, name): getattr(scenario, f"{name}_spec")}
        return {text: one.spec for text, one in zip(scenario.agents, scenario.lineup, strict=True)}

    @property
    def trusted(self) -> list[str]:
        """Code that the user has named already, which a file that they load may run too."""
        return [text for name in PARTS for text in self.running_specs(name)]

    def with_text(self, name: str, index: int, text: str) -> Self:
        """A copy with one value written. Empty text removes it, or brings back the default."""
        given: Any = text
        if SETTINGS[name].repeatable:
            given = self.words(name)
            given[index : index + 1] = [text] if text else []
        if not given and name != "agents":
            stale = {name, *DATA_OPTIONS, *LOG_OPTIONS} if name == "data" else {name}
            kept = {key: value for key, value in self.settings.items() if key not in stale}
            if name == "means" and self.value("means") and not self.value("data"):
                kept["arms"] = len(self.value("means"))
            return replace(self, settings=kept)
        value = SETTINGS[name].read(given)
        changes = {name: FRESH_SEED if (name, text) == ("seed", FRESH_SEED) else value}
        return replace(self, settings=overlay(self.settings, changes))

    def with_parameter(self, name: str, index: int, key: str, text: str) -> Self:
        spec = self.spec(name, index)
        assert spec
        if key == "epsilon" and self._sole_taker_of_epsilon == index:
            return self.with_text("epsilon", 0, text)
        with about(name, index):
            others = {other: value for other, value in spec.values.items() if other != key}
            spec = spec.with_value(key, text) if text else spec._replace(values=others)
        words = self.words(name)
        words[index] = str(spec)
        value = tuple(words) if SETTINGS[name].repeatable else words[0]
        return replace(self, settings={**self.settings, name: value})

    def takes_epsilon(self, index: int) -> bool:
        """Whether an agent gets its ε from the setting `epsilon`."""
        spec = self.spec("agents", index)
        return spec is not None and spec.kind is EpsilonGreedy and "epsilon" not in spec.values

    @property
    def _sole_taker_of_epsilon(self) -> int | None:
        takers = list(filter(self.takes_epsilon, range(len(self.words("agents")))))
        return takers[0] if len(takers) == 1 else None
