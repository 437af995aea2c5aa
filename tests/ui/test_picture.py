import random
import re
import subprocess
import sys

import pytest

from tests.ui.pictures import drawn, moved, text_of, view_at
from tui_bandit import load, run
from tui_bandit.display.lines import plain, width_of
from tui_bandit.display.look import look_of
from tui_bandit.ui.picture.cabinet import (
    DOMED,
    GRAND,
    ROLLING,
    SHORT,
    TALL,
    Look,
    Machine,
    draw_cabinet,
)
from tui_bandit.ui.picture.floor import Floor
from tui_bandit.ui.picture.floor_plan import floor_plan
from tui_bandit.ui.picture.lights import SETTLED_S, Animation, Light, lights
from tui_bandit.ui.picture.run_picture import RunPicture, Surround
from tui_bandit.ui.state.chart_view import RUN_TABS, ChartView
from tui_bandit.ui.widgets.bars import tab_line
from tui_bandit.ui.widgets.panels import log_lines, why_lines

EIGHT = ["epsilon-greedy", "ucb", "thompson", "exp3", "greedy", "softmax", "random", "even-split"]
BESIDE_SETTINGS = (94, 39)


def floor_of(view, width=80, animation=None):
    plan = floor_plan(view, width, 12, 15)
    return Floor(view, plan, width, animation or Animation(), Look()).lines()


def test_drawing_needs_no_textual():
    code = "import sys, tui_bandit.ui.picture.run_picture; sys.exit('textual' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("preset", ["classic", "showdown", "switch"])
def test_a_frame_does_not_depend_on_the_frames_before_it(preset):
    wandering, moment = view_at(0, preset), Animation(0.05, 7)
    picture = RunPicture(wandering)
    for step in (30, 200, 118, 119, 120):
        moved(wandering, step, playing=True)
        lines = picture.lines(134, 44, Surround("test"), moment)
    assert lines == drawn(moved(view_at(0, preset), 120, playing=True), (134, 44), moment)


@pytest.mark.parametrize("speed", [4, 8, 30, 1000])
def test_every_number_belongs_to_the_step_in_the_header(speed):
    view = view_at(0, speed=speed)
    picture = RunPicture(view)
    for step in range(20, 28):
        moved(view, step, playing=True)
        text = text_of(picture.lines(*BESIDE_SETTINGS, Surround(""), Animation(0.01, step)))
        machines, charts = text.split("Win rate", 1)
        assert f"step {step}/250" in machines
        for agent in run(load("classic", steps=step)).to_dict()["agents"]:
            wins = int(agent["reward"])
            assert f"wins {wins} · {100 * wins / step:.0f}%" in machines
            assert f" {100 * wins / step:.0f}%" in charts
        assert sum(map(int, re.findall(r"(?<!explored )\b(\d+)×(?! pulls)", machines))) == 2 * step


@pytest.mark.parametrize("speed", [1, 4, 8, 30])
def test_won_stands_only_beside_three_sevens(speed):
    view, seen = view_at(0, agents="thompson", speed=speed), set()
    view.tab = "log"
    for step in range(1, 30):
        moved(view, step, playing=True)
        won = view.frame.decisions[0].pull.reward > 0
        for age in (0, 0.05, 0.1, 0.3, 0.9):
            text = text_of(drawn(view, animation=Animation(age, age)))
            sevens = text.count("7 7 7")
            assert sevens <= won
            assert "Won." not in text or sevens
            assert "Lost." not in text or not won
        assert sevens == won
        seen.add(won)
    assert seen == {False, True}


def test_reels_stop_in_turn_and_the_picture_then_rests():
    view = view_at(5)
    ages = [age / 100 for age in range(100)]
    rolling = [
        tuple(map(bool, light.to_roll))
        for age in ages
        for light in lights(view, 0, Animation(age)).values()
    ]
    assert list(dict.fromkeys(rolling)) == [(1, 1, 1), (0, 1, 1), (0, 0, 1), (0, 0, 0)]
    for step in range(5, 12):
        moved(view, step)
        assert floor_of(view, animation=Animation(SETTLED_S - 0.02, 3)) == floor_of(view)


def test_a_fast_run_glows_steadily():
    view, glowing = view_at(0, agents="epsilon-greedy", steps=10**4, speed=2000), []
    for frame in range(60):
        moved(view, 5000 + 71 * frame, playing=True)
        glowing.append([arm for arm, one in lights(view, 0, Animation()).items() if one.lit])
    assert glowing == [[4]] * 60


@pytest.mark.parametrize("agents", range(1, 9))
@pytest.mark.parametrize("size", [(80, 23), BESIDE_SETTINGS])
def test_cabinets_stay_and_every_agent_has_its_score(agents, size):
    view = view_at(30, agents=EIGHT[:agents])
    view.agent = agents - 1
    text = text_of(drawn(view, size))
    assert len(re.findall(r"wins \d+ · \d+%", text)) == agents
    assert re.search(rf"{view.scenario.lineup[-1].label}.*\n(.*\n){{1,3}}(.*●){{10}}", text)
    assert re.search("estimate.*pulls.*how sure", text)
    assert "Win rate" in text


def test_no_size_or_look_overflows():
    chance = random.Random(1)
    views = [view_at(40, name) for name in ("classic", "pricing", "adversary", "gradient")]
    views += [
        view_at(9, arms=300, agents=EIGHT),
        view_at(0, arms=2, names=["日本語のとても長い名前", "b"]),
    ]
    for view in views * 25:
        view.tab = "log"
        size = chance.randint(36, 200), chance.randint(12, 60)
        look = Look(chance.random() < 0.5, chance.random() < 0.5)
        lines = drawn(view, size, Animation(chance.random()), look=look)
        assert len(lines) == size[1]
        assert max(map(width_of, lines)) <= size[0], text_of(lines)


def test_a_tie_is_called_one_and_has_no_favourite():
    view = view_at(5)
    text = text_of(drawn(view))
    assert "10 arms tie" in text
    assert not re.search(r"[●◆]\d", text_of(floor_of(view)))


def test_the_sentence_and_why_name_the_same_top_bound():
    view = view_at(15, agents="ucb", means=[0.3, 0.5, 0.55, 0.7, 0.2])
    arm, bound = re.search(r"Arm (\d) .* = (\d+%)", text_of(drawn(view))).groups()
    assert re.search(rf"►{arm} .* {bound}", text_of(why_lines(view, 40, 12)))


def test_a_change_in_the_world_is_announced_for_a_while_and_logged():
    view = view_at(499, "switch")
    assert "changed" not in text_of(floor_of(view))
    text = text_of(floor_of(moved(view, 510)))
    assert "The odds changed after step 500: arm 4 is now best, not arm 3." in text
    assert re.search("▲true 30% +▼true 20% +▼true 50% +▲true 80%", text)
    assert re.search("step 500 +odds changed +arm 4 is best", text_of(log_lines(view, 78, 9)))
    view.wants_odds = False
    assert not re.search("[▲▼]true|best", text_of(floor_of(view)))
    assert "is best" not in text_of(log_lines(view, 78, 9))
    assert "changed" not in text_of(floor_of(moved(view, 800)))


def test_an_agent_that_forgets_stays_less_sure():
    def lamps(agent):
        view = view_at(900, agents=agent, means=[0.9, 0.1], steps=1000)
        return max(map(len, re.findall("•+(?=·* +[0-9]+×)", text_of(floor_of(view)))))

    assert lamps("sliding-ucb:window=20") < lamps("ucb") == 5


def test_eliminated_machines_go_dark_and_a_stopped_agent_says_so():
    def dark(view):
        return sum(style == "faint bold on panel" for _, style in floor_of(view)[-3])

    view = view_at(4, agents="successive-halving:budget=40", means=[0.2, 0.4, 0.8, 0.5])
    assert (dark(view), dark(moved(view, 30)), dark(moved(view, 60))) == (0, 2, 3)
    assert re.search(r"has stopped: arm \d it is", text_of(floor_of(view)))


@pytest.mark.parametrize("width", [58, 80, 93, 130])
def test_every_tab_on_show_has_its_key_and_its_whole_name(width):
    titles = [f"{n % 10} {tab.replace('-', ' ').capitalize()}" for n, tab in enumerate(RUN_TABS, 1)]
    for tab, title in zip(RUN_TABS, titles, strict=True):
        text = plain(tab_line(ChartView(RUN_TABS, tab, 1), width))
        assert title in text
        assert " ".join(text.strip("‹› ").split()) in " ".join(titles)
        assert ("‹" in text, "›" in text) == (titles[0] not in text, titles[-1] not in text)


def test_agents_with_long_labels_can_be_told_apart():
    text = text_of(drawn(view_at(30, "gradient")))
    assert text.count("α=0.1") == text.count("α=0.4") == 2


def test_a_recorded_chart_does_not_depend_on_where_checkpoints_fell():
    def recorded(stride):
        view = view_at(0, agents="even-split", steps=40_000, dynamics="walk", chart="estimates")
        for step in range(0, 40_000, stride):
            view.playback.history.extend(step)
        return drawn(moved(view, 40_000).of(view.playback), (160, 60))

    assert recorded(170) == recorded(290)


@pytest.mark.parametrize("height", [SHORT, ROLLING, DOMED, TALL, GRAND])
def test_every_row_of_a_cabinet_is_as_wide_as_its_pitch(height):
    machine = Machine(0, 0, "1", "50%", "2×", 0.5, 0, Light())
    for pitch in range(5, 41):
        rows = draw_cabinet(machine, pitch, height, look_of(256, False))
        assert set(map(width_of, rows)) == {pitch}
