"""Which logs are taken, and what is said of the others."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.replay.conftest import logged, saved
from tui_bandit import InputError, Scenario

ALIKE = [[0.3, 0.3], [0.3, 0.3]]


def read(log, **settings):
    return Scenario(data=log, bandit="log", **settings).log


def by_age(rows):
    rng = np.random.default_rng(0)
    age = rng.uniform(20, 60, rows).round(2)
    return logged(rows, [0.3, 0.3]).assign(age=age, arm=1 * (rng.uniform(20, 60, rows) < age))


@pytest.mark.parametrize("rows", [1000, 8000])
@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda n: logged(n, [0.1, 0.5], [0.9, 0.1]).drop(columns="p"), r"of all [\d,]+ rows"),
        (lambda n: logged(n, [0.1, 0.5]).sort_values("arm"), r"of rows [\d,]+ to"),
        (lambda n: logged(n, ALIKE, [[0.8, 0.2], [0.2, 0.8]]).drop(columns="p"), "'device' is"),
        (by_age, "'age' is in its"),
    ],
)
def test_an_uneven_log_needs_propensities(make, said, rows):
    with pytest.raises(InputError, match=f"not drawn evenly.*{said}.*propensity_column"):
        read(saved(make(rows)))


def test_even_logs_are_taken():
    for seed in range(10):
        assert len(read(logged(300, [[0.2, 0.5, 0.7]] * 2, seed=seed))) == 300


def test_what_came_after_the_draw_is_no_sign_of_bias():
    log = logged(500, [0.1, 0.9])
    log = log.assign(price=log.arm.map({"A": 5, "B": 9}), seconds=30 * log.reward + 2)
    assert len(read(log)) == 500
    log = log.assign(font=log.arm.map({"A": "serif", "B": "sans"}))
    with pytest.raises(InputError, match="feature_column='none'"):
        read(log)
    assert len(read(log, feature_column="none")) == 500


@pytest.mark.parametrize("rows", [100, 6000])
@pytest.mark.parametrize(
    ("cell", "said"),
    [("", "blank"), ("0", "above 0"), ("-0.5", "above 0"), ("50", "put %"), ("half", "not a num")],
)
def test_a_bad_propensity_is_pointed_at(cell, said, rows):
    log = logged(rows, [0.1, 0.5], [0.5, 0.5]).astype(str)
    log.loc[rows - 5, "p"] = cell
    with pytest.raises(InputError, match=f"line {rows - 3}.*{said}"):
        read(saved(log), propensity_column="p")


def test_propensities_must_fit_the_log():
    log = logged(2000, [0.1, 0.5], [0.8, 0.2])
    assert read(log.rename(columns={"p": "propensity"})).least_propensity == 0.2
    late = pd.concat([log, log[log.arm == "A"].assign(p=1)])  # B has no chance in the second part
    for wrong in (log.assign(p=0.5), log.assign(p=0.8), late):
        with pytest.raises(InputError, match="does not fit the log"):
            read(wrong, propensity_column="p")


def test_numbered_arms_are_in_order():
    assert read(pd.DataFrame({"action": [10, 2, 0] * 9, "reward": 1})).names == ("0", "2", "10")


def test_rounded_propensities_fit():
    assert len(read(logged(200_000, [0.1, 0.2, 0.3]).assign(propensity=0.33))) == 200_000


def test_blank_rewards_are_left_out_and_words_are_read():
    Path("log.csv").write_text("variant;outcome\n" + "A;yes\nB;no\n" * 10 + "A;\n;yes\n")
    log = read("log.csv")
    assert (log.names, log.rewards.tolist()) == (("A", "B"), [1, 0] * 10)
    assert "(line 22): 'outcome' is blank" in " ".join(log.notes)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("variant,visitors,conversions\nA,100,5\nB,100,9\n", "looks like a summary"),
        ("arm,reward\nA,1\nA,0\n", "only one arm"),
        ("arm,reward\n" + "A,1\nB,0\n" * 9 + "A,yse\n", "line 20"),
    ],
)
def test_other_files_are_refused(cli, text, said):
    Path("log.csv").write_text(text)
    status, out, err = cli("replay", "log.csv")
    assert (status, out) == (2, "")
    assert said in err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("replay log.csv --means 0.1,0.2", "does not apply"),
        ("replay log.csv --dynamics drift", "does not apply"),
        ("replay log.csv --sweep epsilon=0.1,0.2", "as an --agent"),
        ("replay log.csv --steps 500", "sure to have"),
        ("replay log.csv --agent you", "cannot play a log"),
        ("replay log.csv --propensity-column reward --outcome-column reward", "two options"),
        ("compare log.csv --bandit log", "tui-bandit replay"),
        ("run log.csv --bandit log --format csv", "tui-bandit replay"),
        ("run --bandit log", "needs one log"),
        ("run --bandit gaussian --propensity-column p", "needs --bandit log"),
    ],
)
def test_what_does_not_apply_is_refused(cli, words, said):
    saved(logged(200, [0.1, 0.5]))
    status, _, err = cli(*words.split())
    assert status == 2
    assert said in err


def test_a_feature_that_gives_the_arm_away_is_refused_despite_propensities():
    log = logged(4000, [0.1, 0.4], [0.5, 0.5]).rename(columns={"p": "propensity"})
    log["scrolled"] = 5 * log.reward + log.index % 7 / 7
    with pytest.raises(InputError, match=r"'scrolled' is in its top quarter.*feature_column"):
        Scenario(data=log, bandit="log", agents=["linucb"])
    assert Scenario(data=log, bandit="log", agents=["linucb"], feature_column="device").log


@pytest.mark.parametrize("rows", [400, 6000])
def test_rows_are_replayed_in_order_of_time(rows):
    log = logged(rows, [[0.2, 0.5], [0.6, 0.1]])
    log["date"] = pd.date_range("2026-01-01", periods=rows, freq="h")
    wanted = log.reward.tolist(), (log.device == "phone").tolist()
    for unsorted in (log[::-1], log.sample(frac=1, random_state=0), log.sort_values("arm")):
        found = read(saved(unsorted), segment_column="device")
        assert (found.rewards.tolist(), found.segments.tolist()) == wanted
        assert [found.names[arm] for arm in found.arms] == log.arm.tolist()
    assert read(saved(log[::-1]), period_column="none").rewards.tolist() == wanted[0][::-1]


def test_revenue_beside_conversions_is_offered():
    log = logged(300, [0.3, 0.6]).rename(columns={"reward": "converted"})
    log = log.assign(revenue=7 * log.converted)
    assert "for revenue, say --revenue-column" in " ".join(read(log).notes)
    assert read(log, revenue_column="revenue").rewards.max() == 7
