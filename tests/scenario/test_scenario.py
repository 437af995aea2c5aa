import errno
import os
import shlex
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_bandit import InputError, Scenario, load, run, save
from tui_bandit.cli.arguments import parse, settings_in
from tui_bandit.core.limits import MAX_PULLS
from tui_bandit.policies import built_in
from tui_bandit.scenario.command import replay_command
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.scenario.storage import presets

numbers = st.one_of(st.integers(-2, 12), st.floats(), st.sampled_from([0.5, 1e-9, 1e12, 10**30]))
words = st.one_of(st.text(max_size=12), numbers.map(str))
specs = st.builds(
    "{}:{}={}".format,
    st.sampled_from(
        [*built_in(), "gaussian", "bernoulli", "walk", "switch", "markov", "adversary"]
    ),
    st.sampled_from(["epsilon", "c", "sd", "every", "initial", "step_size", "gamma", "low", "arm"]),
    numbers,
)
anything = st.one_of(words, numbers, specs, st.lists(numbers, max_size=3), st.none(), st.booleans())
valid = st.fixed_dictionaries(
    {},
    optional={
        "agents": st.lists(
            st.sampled_from(["greedy", "ucb:c=0.3", "gradient:baseline=false"]),
            min_size=1,
            max_size=3,
        ),
        "epsilon": st.floats(0, 1),
        "means": st.lists(st.floats(0, 1), min_size=2, max_size=2),
        "steps": st.integers(1, 10**7),
        "seed": st.integers(0, 2**70),
        "run": st.integers(1, 9),
        "dynamics": st.sampled_from(["still", "walk:sd=0.1"]),
        "speed": st.sampled_from(["max", 2.5]),
        "delay": st.integers(0, 9),
    },
)
names = st.text(
    st.characters(exclude_categories=["C", "Z"], exclude_characters="\\"), min_size=1, max_size=5
)


def test_the_presets_of_the_first_lecture():
    assert load() == Scenario(
        arms=10, steps=250, epsilon=0.1, seed=18, agents=["greedy", "epsilon-greedy"]
    )
    fifteen, decay = load("fifteen-arms"), load("decay")
    assert (fifteen.arms, fifteen.steps, fifteen.epsilon, fifteen.seed) == (15, 700, 0.2, 42)
    assert load("four-machines").means == (0.45, 0.35, 0.85, 0.62)
    assert (decay.chart, decay.steps / decay.speed < 30) == ("share", True)


def test_play_is_fresh_unless_a_seed_is_given():
    assert len({load("play").seed for _ in range(4)}) > 1
    assert (load("play", seed=3).seed, load("play", seed=3).fresh) == (3, False)


def test_changes_replace_what_they_contradict():
    assert (load("pricing", arms=3).means, load("pricing", arms=3).payouts) == ((), ())
    assert load("pricing", means="0.1,0.2,0.3,0.4").payouts == (10, 20, 40, 80)
    assert load("fifteen-arms", means=[0.1, 0.2]).arms == 2


def test_epsilon_reaches_only_agents_that_name_none():
    lineup = Scenario(epsilon=0.3, agents=["epsilon-greedy", "epsilon-greedy:epsilon=0.01"]).lineup
    assert [agent.spec.values["epsilon"] for agent in lineup] == [0.3, 0.01]


def test_numbers_as_people_write_them():
    assert Scenario(steps="10,000", epsilon="1/4", means="5%; 0.2") == Scenario(
        steps=1e4, epsilon=0.25, means=[0.05, 0.2]
    )


@given(st.dictionaries(st.sampled_from(sorted(SETTINGS)), anything, max_size=2))
def test_any_settings_run_or_are_refused_by_name(settings):
    try:
        scenario = Scenario(**settings)
        outcome = run(scenario, steps=min(scenario.steps, 12)).agents
    except InputError as error:
        outcome = error.setting in SETTINGS
    assert outcome


@given(specs, specs, specs)
def test_any_spec_runs_or_gets_a_message(agent, bandit, dynamics):
    for settings in ({"agents": agent}, {"bandit": bandit}, {"dynamics": dynamics}):
        try:
            outcome = list(run(steps=30, **settings).lines(80))
        except InputError as error:
            outcome = error.setting in settings
        assert outcome


@given(st.sampled_from(sorted(presets())), valid, st.lists(names, min_size=2, max_size=2))
def test_saved_files_and_replay_commands_give_the_same_scenario(
    tmp_path, preset, changes, arm_names
):
    scenario = load(preset, **changes, **({"names": arm_names} if "means" in changes else {}))
    save(scenario, tmp_path / "s.toml", overwrite=True)
    assert load(tmp_path / "s.toml") == scenario
    options = parse(shlex.split(replay_command(scenario, preset))[1:])
    assert load(options.scenario or "classic", **settings_in(options)) == scenario


def test_a_file_of_format_1_keeps_its_meaning(tmp_path):
    path = tmp_path / "s.toml"
    path.write_text('format = 1\nagents = ["epsilon-greedy"]\narms = 10\nsteps = 250\nseed = 32\n')
    assert run(str(path)).agents[0].reward == 213
    save(load(path), path, overwrite=True)
    assert tomllib.loads(path.read_text())["format"] == 2


def test_files_as_people_edit_them(tmp_path):
    path = tmp_path / "s.toml"
    path.write_bytes(
        b'\xef\xbb\xbf# mine\r\nSteps = "1,000"\r\n\r\nscore-last = 5\r\nagents = "UCB"\r\n'
    )
    scenario = load(path)
    assert (scenario.steps, scenario.score_last, scenario.lineup[0].name) == (1000, 5, "ucb")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"seed = 1\nstpes = 5", "line 2: unknown setting 'stpes'. Did you mean steps?"),
        (b"\n\narms = 1", "line 3: arms: '1' is not a whole number from 2 to 1,000"),
        (b"seed = 1\nagents = [greedy]", "line 2"),
        (b"", "holds no settings"),
        (b"format = 3", "format 3 is unknown"),
        ("seed = 1".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_file_gets_the_place(tmp_path, content, message):
    (tmp_path / "s.toml").write_bytes(content)
    with pytest.raises(InputError, match=r"s\.toml") as error:
        load(tmp_path / "s.toml")
    assert message in str(error.value)


@given(
    st.one_of(
        st.binary(max_size=40),
        st.builds("{} = {!r}".format, st.sampled_from(sorted(SETTINGS)), anything).map(str.encode),
    )
)
def test_any_file_loads_or_gets_a_message(tmp_path, content):
    (tmp_path / "s.toml").write_bytes(content)
    try:
        outcome = load(tmp_path / "s.toml").lineup
    except InputError as error:
        outcome = error.problem
    assert outcome


def test_saving_never_loses_an_existing_file(tmp_path, monkeypatch):
    path = tmp_path / "s.toml"
    path.write_text("seed = 1")
    with pytest.raises(FileExistsError):
        save(Scenario(), path)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save(Scenario(), path, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["seed = 1"]


def test_the_command_keeps_a_presets_switch_off():
    assert "auer" not in replay_command(load("auer", log_x=False), "auer")


def test_the_plans_for_a_large_file_with_segments_fit_one_run(tmp_path):
    rows = [f"{arm},{device},900000,{9000 + n}" for n, arm in enumerate("ab") for device in "xy"]
    (path := tmp_path / "big.csv").write_text("\n".join(["arm,device,visitors,conversions", *rows]))
    scenario = load(data=path, segment_column="device")
    assert MAX_PULLS / 2 < scenario.steps * len(scenario.lineup) <= MAX_PULLS
