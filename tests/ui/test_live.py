"""Changes to a run as it plays."""

import shlex

from tests.ui.user import opened
from tui_bandit import Scenario, compare, load, run
from tui_bandit.cli.arguments import parse, settings_in


async def test_a_change_replays_to_the_same_step_and_leaves_a_ghost():
    async with opened() as user:
        await user.press("g '120 enter")
        before = await user.settled()
        await user.press("k k")
        wins = run(epsilon=0.2, steps=120).agents[1].reward
        await user.sees(rf"paused.*step 120/250(?s:.*)wins {wins}\b")
        ghost = user.app.run_screen.view.ghost
        assert (ghost.label, ghost.agent) == ("ε-greedy 0.1", 1)
        await user.press("end")
        await user.settled()
        assert ghost.history.rewards[1, 250] == run().agents[1].reward
        await user.press("g '120 enter u")
        assert await user.settled() == before


async def test_keys_are_answered_while_a_long_run_catches_up():
    async with opened(steps=10_000_000, arms=500, agents="ucb") as user:
        await user.press("end k k j")
        await user.press("question_mark")
        await user.sees("Help")
        playback = user.app.run_screen.playback
        assert playback.step < playback.goal == 10_000_000


async def test_an_agent_without_a_parameter_says_so():
    async with opened(agents="random") as user:
        await user.press("k")
        await user.sees("random has no parameter to tune")


async def test_the_file_and_the_command_are_what_is_on_screen():
    async with opened("fifteen-arms") as user:
        await user.press("j up k 7 plus s 'mine enter")
        await user.sees("Saved mine.toml")
        agents = ["greedy:initial=0.1", "epsilon-greedy"]
        shown = load("fifteen-arms", agents=agents, epsilon=0.15, chart="regret", speed=15)
        assert load("mine.toml") == shown
        options = parse(shlex.split(user.app.replay_command())[1:])
        assert load(options.scenario, **settings_in(options)) == shown


async def test_a_sweep_finds_the_best_value_and_enter_uses_it():
    async with opened(runs=40) as user:
        await user.press("w")
        best = float((await user.sees(r"40/40 runs(?s:.*)The best ε tried is ([\d.]*\d)"))[1])
        await user.press("enter")
        assert user.scenario == Scenario(runs=40, epsilon=best)
    agents = [f"epsilon-greedy:epsilon={value}" for value in (best, 0.001, 0.1, 0.8)]
    regrets = [agent.regrets.mean() for agent in compare(agents=agents, runs=40).agents]
    assert regrets[0] == min(regrets)


async def test_the_settings_give_no_game_away():
    async with opened("play", (120, 40), means=[0.123, 0.789], seed=1) as user:
        await user.press("1 e")
        await user.move_to("means")
        await user.press("enter")
        assert "789" not in await user.settled()
