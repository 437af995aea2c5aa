"""A labelled table as a bandit, and its columns as features."""

import numpy as np
import pytest
from scipy import stats

from tui_bandit import InputError, Scenario, load, run
from tui_bandit.inference.labels import linear_accuracy
from tui_bandit.scenario.storage import save


def test_columns_become_features(read):
    rows = [
        f"{n},{[10, 30, ''][n % 3]},{['red', 'Red', 'blue', 'n/a'][n % 4]},remark {n},7,{n % 2}\n"
        for n in range(24)
    ]
    evidence = read("id,size,colour,comment,same,kind\n" + "".join(rows), label_column="kind")
    names, features, labels = evidence.labelled
    assert names == ("constant", "size", "colour=(blank)", "colour=blue", "colour=red")
    expected = [[1, -1, 0, 0, 1], [1, 1, 0, 0, 1], [1, 0, 0, 1, 0], [1, -1, 1, 0, 0]]
    assert np.allclose(features[:4] / features[0, 0], expected)
    assert (features**2).sum(axis=1).mean() == pytest.approx(1)
    assert labels[:4].tolist() == [0, 1, 0, 1]
    assert all(f"'{name}'" in " ".join(evidence.notes) for name in ("id", "comment", "same"))


def test_a_long_table_reads_as_a_short_one_does(read):
    rows = "1.5,red,10\n,Red,9\n-2,,10\n4,blue,\n0.25,blue,2\n"
    short, long = (read("x,colour,y\n" + rows * n, label_column="y") for n in (2, 2000))
    assert short.names == long.names == ("2", "9", "10")
    assert short.labelled.names == long.labelled.names
    assert np.allclose(short.labelled.features, long.labelled.features[:8])
    assert long.labelled.labels[:4].tolist() == [2, 1, 2, 0]
    assert len(long.labelled.labels) == 8000


def test_a_table_of_words_alone(read):
    evidence = read("cap,ring,class\nflat,one,edible\nbell,n,poisonous\n", label_column="class")
    assert evidence.names == ("edible", "poisonous")


def test_linucb_nears_the_best_possible_accuracy(write):
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=3000)
    # Two classes two standard deviations apart, in awkward units, beside noise.
    rows = zip(
        5000 + 300 * (rng.normal(size=3000) + 2 * labels), rng.random(3000), labels, strict=True
    )
    path = write("a,b,y\n" + "".join(f"{a:.1f},{b:.4f},{y}\n" for a, b, y in rows))
    scenario = Scenario(data=path, label_column="y", agents=["linucb", "thompson"])
    reading, blind = (1 - agent["regret"] / 3000 for agent in run(scenario).to_dict()["agents"])
    assert reading == pytest.approx(stats.norm.cdf(1), abs=0.025)
    assert blind == pytest.approx(0.5, abs=0.04)
    assert linear_accuracy(scenario.labelled_rows) == pytest.approx(stats.norm.cdf(1), abs=0.02)


def test_saving_and_reloading(write, tmp_path):
    scenario = Scenario(data=write("x,y\n1,a\n2,b\n5,b\n"), label_column="y")
    save(scenario, tmp_path / "saved.toml")
    again = load(tmp_path / "saved.toml")
    assert again.names == ("a", "b")
    assert again.labelled_rows.names == ("constant", "x")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,a\n2,a\n", "1 label"),
        ("x,y\n" + "".join(f"{n % 3},{n / 7:.4f}\n" for n in range(50)), "not labels"),
        ("x,y\n1,a\n1,b\n", "no column besides"),
        (",".join(f"x{n}" for n in range(101)) + ",y\n" + "1," * 101 + "a\n", "limit is 100"),
        ("x,y\n" + "".join(f"c{n % 150},{n % 2}\n" for n in range(600)), "'x' alone makes 150"),
    ],
)
def test_refusals(refusal, text, cause):
    assert cause in refusal(text, label_column="y")


def test_options_for_a_tests_results_are_refused(write):
    with pytest.raises(InputError, match="label_column"):
        Scenario(data=write("x,y\n1,a\n2,b\n"), label_column="y", segment_column="x")
