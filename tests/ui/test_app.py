"""The app, driven by its keys."""

import re

import pytest

from tests.ui.user import opened
from tui_bandit import compare
from tui_bandit.ui import keymap


async def test_it_opens_playing_and_closes_with_a_summary():
    async with opened(paused=False, seed=32) as user:
        await user.sees(r"step [2-9]/250")
        await user.press("end")
        await user.sees("ε-greedy 0.1 won, 213 to 205, leading since step 169")
        await user.press("9")
        await user.sees(r"step 245 +◆ ε-greedy 0.1 +arm 7 looks best")


async def test_steps_are_computed_only_as_they_fall_due():
    async with opened() as user:
        await user.press("right right right left")
        await user.sees("paused.*step 2/250")
        assert user.app.run_screen.playback.history.length == 3


@pytest.mark.parametrize("tab", "135689")
async def test_rewinding_shows_the_whole_screen_as_it_was(tab):
    async with opened(size=(160, 45), agents=["thompson", "epsilon-greedy"], steps=900) as user:
        await user.press(f"{tab} g '332 enter")
        then = await user.settled()
        assert "step 332/900" in then
        await user.press("end")
        await user.sees("finished")
        await user.press("g '333 enter left")
        assert await user.settled() == then


async def test_exploring_has_another_shape_than_exploiting():
    async with opened(seed=32) as user:
        await user.press("g '9 enter")
        text = await user.settled()
        assert re.search(r"exploits arm 9(?s:.*)●9(?s:.*)explores arm 6(?s:.*)\?◆6\?", text)
        assert re.search(r"Explored: drew 0\.0\d+ < ε = 0\.1, so took arm 6 at random\. Won", text)


async def test_odds_zoom_full_screen_and_escape():
    async with opened() as user:
        await user.sees("★92%")
        await user.press("o")
        assert "92%" not in await user.settled()
        await user.press("end z '999 enter")
        await user.sees("not a whole number from 1 to 250")
        await user.press("backspace backspace backspace '32 enter f")
        await user.sees(r"0─+5─+10─+15─+20─+25─+30")
        assert "wins" not in user.text
        await user.press("escape escape escape")
        assert re.search(r"wins 196(?s:.*)─250", await user.settled())


async def test_many_arms_and_agents_scroll():
    async with opened(arms=1000, agents=["greedy"] * 7 + ["ucb"]) as user:
        await user.sees(r"□ ucb .*arms 1–10 of 1,000")
        await user.press("comma down")
        await user.sees(r"● greedy .*arms 991–1000 of 1,000")


async def test_a_newcomer_sees_the_tour_and_the_game():
    async with opened(paused=False) as user:
        await user.sees(r"e settings.*T tour +p game +\? help +q quit")
        await user.press("p")
        await user.sees(r"your turn(?s:.*)1-5 pull")


@pytest.mark.parametrize("table", [keymap.RUN, keymap.COMPARE, keymap.SWEEP])
@pytest.mark.parametrize("mode", keymap.Mode)
def test_no_key_has_two_meanings(table, mode):
    keys = [key for row in keymap.applying(table, mode) for key in row.keys.split(",")]
    assert len(keys) == len(set(keys))


async def test_saving_asks_before_it_overwrites(tmp_path):
    path = tmp_path / "classic.toml"
    path.write_text("seed = 7")
    async with opened(seed=32) as user:
        await user.press("s enter")
        await user.sees("exists. Overwrite")
        await user.press("enter")
        assert path.read_text() == "seed = 7"
        await user.press("s enter y enter n")
        assert user.scenario.seed != 32
        await user.press("l 'classic.toml enter")
        await user.sees("classic.toml · seed 32")


async def test_exports(tmp_path):
    (tmp_path / "taken").touch()
    async with opened(agents="greedy", runs=20) as user:
        await user.press("right x up enter 'taken enter")
        await user.sees(r"step 1/250(?s:.*)cannot write")
        await user.press("x 'charts enter enter")
        await user.sees("Wrote 11 files")
        await user.press("x enter enter")
        await user.sees("Wrote figures/classic-seed-18-step-1.png")
        await user.press("x down enter 'run.txt enter")
        await user.sees("must end in .gif or .cast")
        await user.press("ctrl+u 'run.cast enter")
        await user.sees("Wrote run.cast")
        await user.press("c")
        await user.sees("20/20 runs")
        await user.press("x enter")
        await user.sees("Wrote 7 files")
    assert (tmp_path / "figures/classic-seed-18/greedy-win-rate.png").exists()
    assert (tmp_path / "figures/compare-seed-18/compare.csv").read_text().count("\n") == 21


async def test_a_command_is_found_by_name():
    async with opened() as user:
        await user.press("ctrl+p 'four-mach")
        await user.sees("Four machines")
        await user.press("enter")
        await user.sees("four-machines · seed")


async def test_compare_opens_exactly_the_chosen_run():
    greedy = compare(runs=300).agents[0]
    async with opened(runs=300) as user:
        await user.press("c")
        await user.sees(r"300/300 runs(?s:.*)is best on average(?s:.*)In run 1, ε-greedy")
        await user.press("down left enter")
        await user.sees(f"run {greedy.worst_run} ")
        await user.press("end")
        await user.sees("finished")
        assert user.app.run_screen.playback.frame.standings[0].regret == greedy.regrets.max()
        await user.press("c down")
        await user.sees(rf"In run {greedy.worst_run}, greedy .* worse than \S+ of runs: unlucky")


async def test_a_cell_of_a_grid_opens_in_its_own_world():
    settings = {"sweep": {"epsilon": [0.1, 0.5], "arms": [2, 4]}, "grid": True, "runs": 9}
    last = compare(**settings).ranking[-1]
    async with opened(**settings) as user:
        await user.press("c")
        await user.sees(r"9/9 runs(?s:.*)Mean final regret")
        await user.press("up left enter end")
        await user.sees("finished")
        (standing,) = user.app.run_screen.playback.frame.standings
        assert (len(standing.pulls), standing.regret) == (4, last.regrets.max())
        await user.press("c")
        await user.sees(r"9/9 runs(?s:.*)Mean final regret")


async def test_compare_stops_and_keeps_what_it_has():
    async with opened(runs=1_000_000, steps=5000) as user:
        await user.press("c")
        await user.sees(r"left +[1-9]")
        await user.press("space")
        await user.sees(r"stopped +[1-9][\d,]*/1,000,000 runs(?s:.*)Mean regret")


async def test_playing_keeps_secrets_until_the_end():
    async with opened("play", (160, 45), seed=18, steps=4) as user:
        await user.press("5 left enter 5")
        for _ in range(9):
            await user.press("tab")
            text = await user.settled()
            assert not re.search(
                r"92%|★(?! best)|(greedy|thompson)[ \d.]*(explo|arm \d)"
                r"|: . (greedy|thompson)|regret \d",
                text,
            )
        await user.press("5")
        await user.sees(r"★true 92%(?s:.*)You came [\w ]+ of 4")
        assert user.app.run_screen.playback.frame.standings[3].pulls.tolist() == [0, 0, 0, 1, 3]
        await user.press("left left")
        await user.sees("You pulled arm 4")


async def test_a_broken_policy_is_reported_and_restart_reloads_it(tmp_path):
    source = "from tui_bandit import Policy\nclass Mine(Policy):\n  def choose(self, rng):\n"
    source += "    return {}\n"
    (tmp_path / "mine.py").write_text(source.format("0 // (3 - self.seen)"))
    async with opened(agents="mine.py") as user:
        await user.press("end")
        await user.sees(r"step 3/250(?s:.*)mine.py, line 4: ZeroDivisionError")
        (tmp_path / "mine.py").write_text(source.format("("))
        await user.press("r")
        await user.sees("mine.py, line 4: '\\(' was never closed")
        (tmp_path / "mine.py").write_text(source.format("sum(0 for _ in iter(int, 1))"))
        await user.press("r")
        await user.sees("mine.py, line 4: TimeoutError")
        (tmp_path / "mine.py").write_text(source.format("4"))
        await user.press("r end")
        await user.sees("mine settled on arm 5, the best")


async def test_a_spreadsheet_loads_and_gives_its_answer(tmp_path):
    (tmp_path / "ads.csv").write_text("variant,visitors,conversions\nRed,10,3\nTeal,10,4\n")
    async with opened() as user:
        await user.press("l 'ads.csv enter")
        await user.sees(r"ads.csv · seed(?s:.*)Read ads.csv as a summary")
        await user.press("c 6")
        await user.sees(r"2,000/2,000 runs(?s:.*)too close to call(?s:.*)Teal +10 +4")


async def test_an_arm_has_no_estimate_until_a_result_arrives():
    async with opened(agents="fixed", delay=5) as user:
        await user.press("right right")
        assert not re.search(r"[┃│] *\d+% *[┃│]", await user.settled())


async def test_long_names_keep_the_words_that_tell_them_apart():
    names = [f"Summer sale with a {colour} button on the left" for colour in ("red", "blue")]
    async with opened(arms=2, names=names) as user:
        await user.sees(r" 1 red .* 2 blue ")


async def test_names_stay_text():
    async with opened(arms=2, names=["[/b]", "\x1b[31m[x"]) as user:
        await user.press("right e escape 2")
        text = await user.settled()
        assert "[/b]" in text
        assert "\x1b" not in text
