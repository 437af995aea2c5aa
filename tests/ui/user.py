"""Someone at the app's keyboard."""

import asyncio
import re
from contextlib import asynccontextmanager
from time import monotonic

import pytest
from textual import events
from textual.keys import _character_to_key, key_to_character

from tui_bandit import load
from tui_bandit.ui.app import BanditApp
from tui_bandit.ui.state.display_options import DisplayOptions
from tui_bandit.ui.state.fields import Kind, Place
from tui_bandit.ui.state.playback import Playback

_STILL_S, _LONGEST_S = 60, 240


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def scenario(self):
        return self.app.run_screen.playback.scenario

    async def press(self, keys):
        """Keys by name; a word that starts with ' is typed."""
        for word in keys.split():
            for key in word[1:] if word[0] == "'" else [word]:
                await self._strike(key)
        await self.pilot.pause(0.005)

    async def _strike(self, key):
        """Returns once the app has dealt with it. The pilot would wait for an idle processor."""
        name = _character_to_key(key) if len(key) == 1 else key
        character = key if len(key) == 1 else key_to_character(key)
        done = asyncio.Event()
        if self.app.post_message(events.Key(name, character)) and self.app.call_later(done.set):
            await asyncio.wait_for(done.wait(), _STILL_S)

    async def move_to(self, *place):
        """Go down the settings to a field, unfolding on the way."""
        form = self.app.run_screen.settings.form
        for _ in range(120):
            if form.field.place == Place(*place):
                return
            await self.press("right down" if form.field.kind is Kind.FOLD else "down")
        pytest.fail(f"no field {place}")

    async def sees(self, pattern):
        """On a busy machine a comparison takes its time, so only a still screen is given up on."""
        began = changed_at = monotonic()
        before = ""
        while not (found := re.search(pattern, text := self.text)):
            changed_at, before = changed_at if text == before else monotonic(), text
            if monotonic() > min(changed_at + _STILL_S, began + _LONGEST_S):
                pytest.fail(f"no {pattern!r} on:\n{text}")
            await asyncio.sleep(0.02)
        return found

    async def settled(self):
        await asyncio.sleep(0.1)
        while self.app.run_screen.setup or not self.app.run_screen.settled:
            await asyncio.sleep(0.05)
        await self.pilot.pause(0.1)
        return self.text


@asynccontextmanager
async def opened(preset="classic", size=(80, 24), paused=True, tour=None, **settings):
    app = BanditApp(
        Playback(load(preset, **settings), paused), preset, DisplayOptions(motion=False), tour
    )
    async with app.run_test(size=size) as pilot:
        yield User(pilot)
