"""Taking lessons."""

from pathlib import Path

import pytest

from tests.ui.user import opened
from tui_bandit import run
from tui_bandit.display.palette import Palette
from tui_bandit.tour.lesson import built_in, load_lesson


def lesson_of(text):
    Path("mine.toml").write_text(text, "utf-8")
    return load_lesson("mine.toml")


@pytest.mark.parametrize("name", built_in())
async def test_each_lesson_can_be_taken_to_its_end_at_80_by_24(name):
    lesson = load_lesson(name)
    async with opened(tour=lesson) as user:
        for number, page in enumerate(lesson.pages, 1):
            await user.sees(f"{number}/{len(lesson.pages)}  ")
            if page.question:
                await user.press(str(page.question.answer + 1))
            if page.scenario.human is not None:
                await user.press("1 " * page.stop)
            elif not page.compare and page.start < page.stop:
                await user.press(f"g '{page.stop} enter")
            await user.sees(r" ([\d,]+)/\1 runs" if page.compare else f"step {page.stop}/")
            await user.sees("✓ Right" if page.question else "enter next page")
            if not page.compare:
                assert len(user.app.screen.caption(80)) <= 4
            await user.press("enter")
        await user.sees(r"That is the end. You had (\d) of \1 questions right")


async def test_the_list_opens_lessons_and_escape_leaves_them():
    lesson_of("summary = 'Week three'\n[[page]]\ntext = 'Not [b]bold[/b] \\u001b'")
    async with opened() as user:
        await user.press("T")
        await user.sees(r"explore +Start here(?s:.*)mine.toml +Week three")
        await user.press("up enter")
        await user.sees(r"1/1  mine.*\n Not \[b\]bold\[/b\]")
        await user.press("escape")
        await user.sees("classic · seed 18")


async def test_a_question_holds_the_run_which_then_pauses_at_the_stop():
    lesson = lesson_of(
        "[scenario]\nspeed = 500\n[[page]]\nquestion = 'Who?'\nchoices = ['Greedy', 'The other']\n"
        "answer = 'the other'\nstop = 101\nodds = false\ntext = 'Wait.'\nthen = 'It has {2.wins}.'"
    )
    async with opened(tour=lesson) as user:
        await user.press("space end 7")
        await user.sees(r"step 0/250(?s:.*)Who\?")
        assert "92%" not in user.text
        await user.press("enter")
        wins = run(steps=101).agents[1].reward
        await user.sees(
            rf"paused.*step 101/(?s:.*)The answer: The other. It has {wins}\.(?s:.*)92%"
        )
        await user.press("left")
        await user.sees(r"step 100/(?s:.*)Wait\.")


async def test_the_knob_keeps_the_words_and_any_other_change_withdraws_them():
    lesson = lesson_of(
        "[[page]]\nagent = 2\nknob = 'epsilon'\nstart = 250\ntext = 'At {epsilon}: {wins}.'"
    )
    async with opened(tour=lesson) as user:
        await user.press("k")
        await user.sees(rf"At 0.15: {run(epsilon=0.15).agents[1].reward}\.")
        assert "--epsilon 0.15" in user.app.replay_command()
        await user.press("n")
        await user.sees("your own experiment")
        await user.press("r")
        await user.sees(r"At 0.1: ")


async def test_nothing_false_is_said_of_a_player_who_tried_every_arm_alike():
    async with opened(tour=load_lesson("explore")) as user:
        await user.press("1 2 3 4 5 " * 4)
        await user.sees(r"gave\s+it\s+4\s+pulls(?s:.*)4 of your 20 pulls went to the best arm")
        assert "settled" not in user.text


async def test_an_agent_is_drawn_in_its_colour_from_the_page_before():
    lesson = lesson_of(
        "[[page]]\ntext = 'a'\n[[page]]\ntext = 'b'\nscenario.agents = 'epsilon-greedy'"
    )

    def colours():
        strips = user.app.screen._compositor.render_strips()
        named = [part for strip in strips for part in strip if "ε-greedy 0.1" in part.text]
        return {part.style.color for part in named}

    async with opened(tour=lesson) as user:
        await user.sees(r"1/2(?s:.*)ε-greedy 0.1")
        before = colours()
        await user.press("greater_than_sign")
        await user.sees(r"2/2(?s:.*)◆ ε-greedy 0.1")
        assert colours() <= before
        await user.press("escape")
        assert user.app.palette == Palette(colours=user.app.palette.colours)


@pytest.mark.parametrize("colourless", ["", "1"])
async def test_agents_that_change_places_keep_their_shapes_everywhere(colourless, monkeypatch):
    monkeypatch.setenv("NO_COLOR", colourless)
    lesson = lesson_of(
        "[[page]]\ntext = 'a'\nscenario.agents = ['greedy', 'ucb', 'random', 'softmax']\n"
        "[[page]]\ntext = 'b'\nstart = 250\nscenario.agents = ['random', 'softmax']\n"
        "agent = 2\nscenario.runs = 5\n"
        "[[page]]\ntext = 'c'\ncompare = true\n"
        "scenario = {agents = ['random', 'softmax'], runs = 6}"
    )
    async with opened(tour=lesson, size=(120, 40)) as user:
        await user.press("greater_than_sign")
        await user.sees("step 250/")
        for key in "1234789ec":
            await user.press(key)
            await user.sees("5/5 runs" if key == "c" else "■ softmax")
            await user.settled()
            # No agent here has ◆, which is the second one's shape unless a lesson says otherwise.
            assert "◆" not in user.text
            assert "▲ random" in user.text
        await user.press("escape escape >")
        await user.sees(r"6/6 runs(?s:.*)\[■ softmax\]")
