"""Scenarios of format 1, whose data was read on guesses that must now be stated."""

from collections.abc import Mapping
from typing import Any

from tui_bandit.core.errors import InputError
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.settings import DATA_OPTIONS


def stated_guesses(settings: Mapping[str, Any]) -> dict[str, str]:
    """The settings that such a scenario needs besides its own, for its data to be read."""
    # No more than reading takes, so that no user's code runs.
    reading = {name: settings[name] for name in ("data", *DATA_OPTIONS) if name in settings}
    if settings.get("bandit") in ("bernoulli", "gaussian", "table"):
        reading["bandit"] = settings["bandit"]
    stated: dict[str, str] = {}
    while reading.get("data"):
        try:
            Scenario(**reading | stated)
            break
        except InputError as error:
            if error.upgrade.keys() <= stated.keys():
                return {}  # the file has a fault of its own, which opening it will name
            stated |= error.upgrade
    return stated
