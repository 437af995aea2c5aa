"""A replay in the app, in a saved scenario and in a recording."""

import re
from pathlib import Path

from tests.replay.conftest import logged, saved
from tests.ui.user import opened
from tui_bandit import Scenario, load, replay, save
from tui_bandit.scenario.command import replay_command


def settings():
    log = saved(logged(700, [[0.9, 0.1], [0.1, 0.9]], [[0.6, 0.4], [0.5, 0.5]]))
    columns = {"propensity_column": "p", "segment_column": "device"}
    return {"data": log, "agents": ["thompson:by_segment=true", "random"], "runs": 8} | columns


async def test_the_screen_claims_no_truth_and_rewinds():
    async with opened(**settings()) as user:
        await user.press("g '50 enter")
        await user.sees(r"has read \d+ of 700 rows · kept 50 · now (phone|desktop)")
        place = user.text.splitlines()[1]
        await user.press("end")
        for tab in "1234567890":
            await user.press(tab)
            text = (await user.settled()).replace("no true odds", "")
            assert not any(word in text for word in ("★", "true", "regret 0", "best 0"))
        await user.press("g '50 enter")
        await user.sees("kept 50 ")
        assert user.text.splitlines()[1] == place
        await user.press("o")
        await user.sees("no true odds to show")
        await user.press("c")
        await user.sees("would have done best")


def test_a_saved_replay_gives_the_same(cli):
    scenario = Scenario(**settings())
    save(scenario, "saved.toml")
    expected = replay(scenario).to_dict()
    assert replay(load("saved.toml")).to_dict() == expected
    assert expected["verdict"] in cli("replay", "saved.toml", "--format", "csv").err
    assert "--propensity-column p" in replay_command(scenario)


def test_it_is_recorded(cli):
    save(Scenario(**settings()), "saved.toml")
    assert cli("record", "saved.toml", "--span", "1-3", "--output", "log.cast").status == 0
    assert "700 rows" in Path("log.cast").read_text("utf-8")


async def test_it_has_estimates_by_segment_and_no_regret():
    async with opened(size=(100, 30), chart="regret", **settings()) as user:
        await user.press("end 7")
        await user.sees("6 Share +8 Why(?s:.*)Win rate so far")
        await user.press("5")
        await user.sees("finished(?s:.*)Estimates by segment")
        rows = re.findall(r"(?:phone|desktop) +(\d+)% +(\d+)%", user.text)
        assert sorted(int(first) > int(second) for first, second in rows) == [False, True]
