"""The footer, the help and the settings offer what applies now."""

import re

import pytest
from textual import events

from tests.ui.user import opened
from tui_bandit import Scenario, compare, load
from tui_bandit.display.lines import plain
from tui_bandit.scenario.sweep import entrants
from tui_bandit.ui import keymap
from tui_bandit.ui.screens.help import help_rows
from tui_bandit.ui.screens.sweep import swept
from tui_bandit.ui.state.draft import Draft
from tui_bandit.ui.state.fields import Place, fields

SEGMENTS = ["phone=0.9,0.1", "desk=0.1,0.9"]


def fields_of(scenario):
    return {field.place: field for field in fields(Draft.of(scenario, "classic"))}


def footer(text):
    return text.splitlines()[-1]


def test_by_segment_is_in_sight_just_where_there_are_segments():
    place = Place("agents", 0, "by_segment")
    assert place not in fields_of(Scenario())
    assert fields_of(Scenario(segment=SEGMENTS))[place].fold == ""


@pytest.mark.parametrize("settings", [{"segment": SEGMENTS}, {"bandit": "linear"}])
def test_what_visitors_rule_out_is_not_offered(settings):
    ruled_out = {Place("dynamics"), Place("means"), Place("change")}
    assert ruled_out <= fields_of(Scenario()).keys()
    assert ruled_out.isdisjoint(fields_of(Scenario(**settings)))


def test_a_grid_is_offered_once_there_is_a_sweep():
    assert Place("grid") not in fields_of(Scenario())
    assert Place("grid") in fields_of(Scenario(sweep="delay=1,2"))


@pytest.mark.parametrize("preset", ["classic", "switch", "testbed", "visitors"])
def test_every_slider_of_the_world_sweeps_values_that_can_run(preset):
    scenario = load(preset, steps=60, runs=2, agents="epsilon-greedy")
    sliders = [f for f in fields_of(scenario).values() if f.sweepable and f.agent is None]
    assert {"steps", "delay", "batch"} <= {field.sweep_key for field in sliders}
    for field in sliders:
        worlds = [one.world[field.sweep_key] for one in entrants(swept(scenario, field))]
        assert len(worlds) > 1
        assert not field.chosen.number or field.chosen.number in worlds


async def test_w_sweeps_the_delay_for_every_agent_and_enter_uses_the_value():
    async with opened(size=(120, 40), runs=20) as user:
        await user.press("e")
        await user.move_to("delay")
        await user.press("w")
        await user.sees(r"by delay\?.*20/20 runs")
        await user.press("down down")
        name, delay, wins = (await user.sees(r"\[. (.*?)\] +(\d+) +([\d.]+) ±")).groups()
        await user.press("enter")
        assert user.scenario == Scenario(runs=20, delay=int(delay))
    record = next(one for one in compare(runs=20, delay=int(delay)).agents if one.label == name)
    assert str(record.reward).startswith(wins)


async def test_the_footer_names_what_j_and_k_turn():
    async with opened(agents=["ucb", "random"]) as user:
        assert "jk tune c" in footer(await user.settled())
        await user.press("k")
        assert re.search("c compare.*u undo.*w sweep", footer(await user.settled()))
        await user.press("down")
        assert not re.search("jk|sweep", footer(await user.settled()))


async def test_segments_can_be_given_in_the_settings():
    async with opened(size=(120, 40)) as user:
        await user.press("end e")
        await user.move_to("segment")
        await user.press(f"'{SEGMENTS[0]} down '{SEGMENTS[1]} enter")
        text = await user.settled()
        assert user.scenario == Scenario(segment=SEGMENTS)
        assert "by segment" in text
        assert "segment add" not in text  # as the ghost's name
        assert "space again" in footer(text)
        assert not re.search("c compare|q quit", footer(text))  # letters would type here


async def test_broken_code_offers_a_reload_until_it_is_mended(tmp_path):
    code = "from tui_bandit import Policy\nclass P(Policy):\n    def choose(self, rng): return {}\n"
    (tmp_path / "mine.py").write_text(code.format("self.nothing"))
    async with opened(paused=False, agents="mine.py") as user:
        await user.sees("r reload")
        assert not re.search("space|compare", footer(user.text))
        (tmp_path / "mine.py").write_text(code.format(0))
        await user.press("r")
        await user.sees("space pause")


@pytest.mark.parametrize(
    ("settings", "keys", "said", "unsaid"),
    [
        ({}, "", "truly best", "Pull that arm|Next setting"),
        ({}, "e", "Next setting", "One step"),
        ({"preset": "play"}, "", "Pull that arm", "Compare thousands|Play or pause"),
        ({"data": "log.csv", "bandit": "log"}, "", "A log shows", "★|Regret|true odds|Sweep"),
    ],
)
async def test_help_keeps_to_what_applies(tmp_path, settings, keys, said, unsaid):
    (tmp_path / "log.csv").write_text("arm,reward\n" + "a,1\nb,0\nb,1\na,0\n" * 100)
    async with opened(size=(120, 50), **settings) as user:
        await user.press(f"{keys} question_mark")
        await user.sees(said)
        assert not re.search(unsaid, user.text)


async def test_keys_that_arrive_together_run_one_command():
    async with opened() as user:
        for key in ("ctrl+p", *"end", "enter", "enter", "left"):
            user.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await user.sees("step 249/250")


def test_each_line_of_help_fits_its_column_at_80():
    maps = (keymap.RUN, keymap.SWEEP, keymap.COMPARE, keymap.LESSON, keymap.LESSON_COMPARE)
    for groups in maps:
        lines = [line for rows in groups.values() for line in help_rows(rows)]
        assert [plain(line) for line in lines if len(plain(line)) > 38] == []


async def test_a_message_names_the_forms_fields_and_help_has_all_the_notes(tmp_path):
    (tmp_path / "test.csv").write_text("arm,visitors,conversions\na,900,50\nb,900,60\n")
    async with opened(size=(120, 60), data="test.csv") as user:
        await user.press("question_mark")
        await user.sees(r"How your data was read(?s:.*)\(\[steps\] changes it\)")
        await user.press("escape e")
        await user.move_to("sweep")
        await user.press("'steps=5,9 enter down 'batch=1,2 enter")
        await user.sees(r"\[grid\]")
        assert "--" not in user.text


async def test_a_game_is_reviewed_and_its_settings_keep_the_odds_hidden():
    async with opened(size=(120, 60), agents="you", means="0.17,0.6", steps=2) as user:
        await user.sees("1-2 pull")
        await user.press("1 2")
        await user.sees("Perfect play expects")
    async with opened(size=(120, 60), agents="you", segment="old=0.17,0.6") as user:
        await user.press("e")
        await user.move_to("segment")
        await user.press("enter")
        assert "0.17" not in await user.settled()
