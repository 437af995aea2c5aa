"""The shell command that replays a scenario."""

import os
import shlex
import subprocess

from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.overlay import overlay
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.scenario.storage import DEFAULT, presets


def replay_command(scenario: Scenario, origin: str = DEFAULT, **shown: object) -> str:
    """Names the preset `origin` where flags can get from it to `scenario`, else flags alone.

    `shown` holds settings that have been changed on screen, such as the speed.
    """
    given = scenario.given | shown
    base = presets()[origin if origin in presets() else DEFAULT].settings
    flags = {
        name: value
        for name, value in given.items()
        if name not in base or name == "seed" or SETTINGS[name].read(base[name]) != value
    }
    switched_off = any(SETTINGS[name].is_switch and name in base for name in flags)
    if not base or switched_off or set(overlay(base, flags)) != set(given):
        origin, flags = "", given
    words = ["tui-bandit", *filter(None, [origin])]
    for name, setting in SETTINGS.items():
        value = shown.get(name, getattr(scenario, name))
        plain = not origin and not scenario.data and value == getattr(Scenario, name)
        if setting.is_switch:
            words += [setting.flag] if value and name in flags else []
        elif name == "seed" or (name in flags and not plain):
            for word in setting.words(value) or [""]:
                joined = word.startswith("-")
                words += [f"{setting.flag}={word}"] if joined else [setting.flag, word]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
