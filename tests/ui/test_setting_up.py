"""Changes whose run takes a while to set up."""

import asyncio
import threading
from pathlib import Path

import pytest

from tests.ui.user import opened
from tui_bandit import load
from tui_bandit.tour.lesson import load_lesson

# Its `prepare` goes on for as long as there is a file named hold.
HELD = """
import os, time
from tui_bandit import Policy

class Held(Policy):
    def prepare(self):
        while os.path.exists("hold"):
            time.sleep(0.005)
        if os.path.exists("fail"):
            raise ValueError("no table")

    def choose(self, rng):
        return 0
"""
# The same, in a bandit, which every new scenario builds.
SLOW = """
import os, time
from tui_bandit import Bandit

class Slow(Bandit):
    def outcome(self, arm, rng):
        while os.path.exists("hold"):
            time.sleep(0.005)
        return float(rng.random() < self.means[arm])
"""
HOLD = Path("hold")


@pytest.fixture(autouse=True)
def _held_policy(_in_an_empty_folder, _runs_are_set_up_at_once, monkeypatch):
    monkeypatch.setattr("tui_bandit.ui.screens.setting_up._AT_ONCE_S", 0.01)
    Path("held.py").write_text(HELD)
    Path("slow.py").write_text(SLOW)
    yield
    HOLD.unlink(missing_ok=True)


def held():
    return opened(size=(120, 40), agents=["epsilon-greedy", "held.py"])


async def threads_end():
    for _ in range(1500):
        if all(thread.name != "setup" for thread in threading.enumerate()):
            return
        await asyncio.sleep(0.02)
    pytest.fail("it is still being set up")


async def test_keys_work_meanwhile_and_the_latest_change_is_the_one_that_runs():
    async with held() as user:
        HOLD.touch()
        await user.press("k k right right")
        await user.sees(r"step 2/250(?s:.*)Setting up the new run")
        assert user.scenario.epsilon == 0.1
        HOLD.unlink()
        await threads_end()
        assert "Setting up" not in await user.settled()
        screen = user.app.run_screen
        assert (user.scenario.epsilon, screen.playback.step) == (0.2, 2)
        assert screen.view.ghost.label == "ε-greedy 0.1"


@pytest.mark.parametrize("keys", ["k escape", "k u", "r escape", "n escape"])
async def test_an_endless_setup_is_called_off_and_leaves_all_as_it_was(keys):
    async with held() as user:
        before = user.scenario
        HOLD.touch()
        await user.press(keys)
        await user.sees("The new run was called off")
        await threads_end()
        assert user.scenario is before
        assert user.app.run_screen.settings.form.draft.value("epsilon") == 0.1


async def test_saving_waits_for_the_new_run():
    async with held() as user:
        HOLD.touch()
        await user.press("k s")
        HOLD.unlink()
        await user.sees("Save the scenario")
        await user.press("'mine enter")
        assert load("mine.toml", trust=["held.py"]).epsilon == 0.15


@pytest.mark.parametrize("key", "kr")
async def test_a_late_error_is_shown_and_the_old_run_stays(key):
    async with held() as user:
        before = user.scenario
        HOLD.touch()
        await user.press(key)
        Path("fail").touch()
        HOLD.unlink()
        await user.sees("no table")
        assert user.scenario is before


async def test_a_data_file_that_loads_late_still_asks_its_question(monkeypatch):
    monkeypatch.setattr("tui_bandit.ui.screens.setting_up._AT_ONCE_S", 0)
    rows = [f"{'ab'[n % 2]},{n % 3 % 2},{n % 5 % 2}" for n in range(400)]
    Path("two.csv").write_text("\n".join(["variant,foo,bar", *rows]))
    async with opened() as user:
        await user.press("l 'two.csv enter")
        await user.sees("Which column")
        await user.press("enter")
        await user.sees(r"777 +two.csv")


async def test_keys_pressed_while_a_comparison_is_set_up_go_to_it_and_escape_calls_it_off():
    async with opened(runs=3, bandit="slow.py") as user:
        HOLD.touch()
        await user.press("w")
        await user.sees("Setting up the sweep")
        await user.press("escape")
        await user.sees("The sweep was called off")
        await threads_end()
        await user.press("w 2")
        assert user.app.run_screen.view.tab == "win-rate"
        HOLD.unlink()
        await user.sees("Mean regret so far")


async def test_a_lessons_page_is_turned_once_the_next_is_ready():
    Path("mine.toml").write_text(
        "[[page]]\ntext = 'One'\n[[page]]\ntext = 'Two'\nscenario.agents = 'held.py'\nstop = 9"
    )
    async with opened(tour=load_lesson("mine.toml", ["held.py"])) as user:
        await user.sees(r"step [1-9]")
        HOLD.touch()
        await user.press("> enter")
        await user.sees(r"One(?s:.*)Setting up the page")
        HOLD.unlink()
        await user.sees(r"step 9/(?s:.*)Two")
