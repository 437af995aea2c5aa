"""A verdict says no more than the data supports."""

import json

import numpy as np
import pytest
from scipy import stats

from benchmarks.verdicts import KINDS, shipped
from tui_bandit import InputError, compare, read_data

HEADER = "variant,visitors,conversions\n"
RAMP = (
    "date,variant,visitors,conversions\n2026-11-27,control,9000,900\n2026-11-27,new,1000,115\n"
    "2026-12-01,control,5000,200\n2026-12-01,new,5000,255\n"
)


@pytest.fixture
def read(path):
    return lambda text, **options: read_data(path(text), **options)


@pytest.mark.parametrize("kind", KINDS)
def test_identical_variants_are_seldom_shipped_and_a_winner_is(kind, tmp_path):
    write, gain = KINDS[kind]
    # Of 60 files, a sound rule ships 6; the unsound ones shipped 20 to 32.
    assert sum(map(bool, shipped(write, 1, 60, tmp_path))) <= 11
    assert list(shipped(write, gain, 10, tmp_path)).count("B") >= 8


@pytest.mark.parametrize("visitors", [3, 5, 10])
def test_tiny_samples_of_identical_variants_are_shipped_no_more_often(read, visitors):
    ships = np.zeros((visitors + 1, visitors + 1))
    for a, b in zip(*np.triu_indices(visitors + 1, 1), strict=True):
        found = read(f"{HEADER}A,{visitors},{a}\nB,{visitors},{b}\n").decision.ship
        ships[a, b] = ships[b, a] = bool(found)
    for rate in (0.05, 0.15, 0.3, 0.5, 0.7):
        chances = stats.binom.pmf(range(visitors + 1), visitors, rate)
        assert chances @ ships @ chances < 0.12
    assert ships[0, visitors]


def test_rates_match_integration_under_the_shared_prior(read):
    result = read(HEADER + "A,1000,42\nB,1100,55\n")
    others = 2101 / 97.5 - 1
    a, b = stats.beta(43, 958 + others), stats.beta(56, 1045 + others)
    assert result.arms[1].chance_best == pytest.approx(b.expect(a.cdf), abs=0.006)
    assert result.arms[0][-2:] == pytest.approx(a.interval(0.95), rel=0.01)


def test_an_arm_cannot_win_by_being_untested(read):
    result = read(HEADER + "control,10000,300\nB,10000,380\nC,0,0\n")
    assert (result.decision.ship, result.arms[2].chance_best) == ("B", 0)
    for header in (HEADER, "variant,visitors,errors\n"):
        barely = read(header + "control,20000,100\nnew,5,0\n")
        assert barely.decision[:2] == ("control", None)
        assert barely.arms[1].high < 0.02
    assert "nothing to compare" in read(HEADER + "A,900,30\nB,0,0\n").decision.reason


def test_one_big_order_is_no_proof(read):
    rows = ["oak,1,20"] * 30 + ["oak,0,0"] * 170 + ["elm,1,20"] * 24 + ["elm,0,0"] * 175
    result = read("\n".join(["variant,converted,revenue", *rows, "elm,1,900"]))
    assert result.decision[:2] == ("elm", None)
    assert 0.78 < result.arms[1].chance_best < 0.9


def test_a_person_counts_once(read):
    rows = [f"{n},{'oak' if n < 30 else 'elm'},{int(n % 30 < 3)}" for n in range(60)]
    result = read("\n".join(["user_id,variant,converted", *rows, *["30,elm,1"] * 29]))
    assert [arm[1:3] for arm in result.arms] == [(30, 3)] * 2
    assert result.decision.ship is None
    text = "\n".join(["user_id,variant,converted", *rows, "0,elm,1", "1,elm,0"])
    assert "Left out 2 people who saw both" in read(text).notes[-1]
    assert [arm.trials for arm in read(text).arms] == [28, 30]
    assert [arm.trials for arm in read(text, user_column="none").arms] == [30, 32]


def test_people_who_see_both_variants_are_their_own_control(read):
    rng = np.random.default_rng(1)
    scores = rng.normal(50, 10, (80, 1)) + rng.normal([0, 1], 2, (80, 2))
    rows = [f"{n},{'AB'[arm]},{row[arm]:.2f}" for n, row in enumerate(scores) for arm in (0, 1)]
    lift = read("\n".join(["user,variant,score", *rows])).decision.lift
    paired = stats.ttest_rel(scores[:, 1], scores[:, 0]).confidence_interval()
    assert lift[1:3] == pytest.approx(np.array(paired) / scores[:, 0].mean(), abs=0.004)


@pytest.mark.parametrize("prefix", ["cumulative_", ""])
@pytest.mark.parametrize("order", [1, -1])
def test_running_totals_are_not_summed(read, prefix, order):
    wins = {"A": [17, 40, 57, 78, 99, 114], "B": [27, 46, 67, 89, 111, 130]}
    rows = [
        f"{day + 1}/3/2026,{arm},{400 * day + 400},{wins[arm][day]}"
        for day in range(6)
        for arm in "AB"
    ]
    text = "\n".join([f"date,variant,{prefix}visitors,{prefix}conversions", *rows[::order]])
    assert sorted(arm[1:3] for arm in read(text).arms) == [(2400, 114), (2400, 130)]
    assert read(text, running_totals=False).arms[0].trials == 8400


def test_growing_traffic_is_summed_and_a_doubtful_case_is_asked_about(read):
    def days(*counts):
        rows = [f"{day},{arm},{n},{wins}" for day, (n, wins) in enumerate(counts) for arm in "AB"]
        return "\n".join(["day,variant,visitors,conversions", *rows])

    assert read(days((1000, 41), (1050, 57), (1100, 58), (1150, 72))).arms[0].trials == 4300
    with pytest.raises(InputError, match="running_totals"):
        read(days((100, 5), (200, 11), (300, 15)))


def test_variants_are_compared_within_periods(read):
    result = read(RAMP)
    assert result.decision.ship == "new"
    # The Mantel–Haenszel difference, whose weights are 900 and 2,500.
    gap = result.arms[1].estimate - result.arms[0].estimate
    assert gap == pytest.approx((900 * 0.015 + 2500 * 0.011) / 3400)
    assert read(RAMP, period_column="none", split="any").decision.leader == "control"
    segments = (
        RAMP.replace("date", "device").replace("2026-11-27", "pc").replace("2026-12-01", "tv")
    )
    assert read(segments).decision.ship == "new"
    assert read(RAMP + "2026-11-27,dropped,1000,20\n").decision.ship == "new"


def test_variants_that_never_ran_together_get_no_advice(read):
    decision = read("week," + HEADER + "1,old,5000,200\n2,new,5000,300\n").decision
    assert decision.ship is None
    assert "same time" in decision.reason


def test_experiments_are_not_pooled(read):
    text = "experiment," + HEADER + "cart,A,2000,400\ncart,B,500,110\nad,A,2000,40\nad,B,4000,100\n"
    with pytest.raises(InputError, match=r"'cart' and 'ad'.*where="):
        read(text)
    assert read(text, where={"experiment": "ad"}).arms[1].trials == 4000
    assert read(text, where={"experiment": ["ad", "cart"]}).decision.leader == "B"


def test_a_mismatch_in_the_split_withholds_the_advice(read, path):
    text = HEADER + "control,50000,2500\nnew,45000,2500\n"
    assert read(text).decision.ship is None
    assert f"p = {stats.chisquare([50000, 45000]).pvalue:.0e}" in read(text).decision.reason
    assert "none is advised" in compare(data=path(text), steps=10, runs=2).verdict
    for meant in ("50000,45000", "10:9", "any"):
        assert read(text, split=meant).decision.ship == "new"
    assert read(HEADER + "A,90000,4500\nB,10000,600\n", split="50/50").decision.ship is None
    with pytest.raises(InputError, match="split: 3 given for 2"):
        read(text, split=[1, 1, 1])


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "A,90100,4500\nB,9900,600\n",
        HEADER + "A,55020,2750\nB,44980,2700\n",
        "ad,impressions,clicks\nA,50000,2500\nB,45000,2700\n",
    ],
)
def test_what_is_no_mismatch(read, text):
    assert read(text).decision.ship == "B"


@pytest.mark.parametrize(
    ("name", "ship"),
    [
        ("bounces", "oak"),
        ("churned", "oak"),
        ("error count", "oak"),
        ("signups", "elm"),
        ("calls", None),
    ],
)
def test_which_way_is_better(read, name, ship):
    text = f"variant,visitors,{name}\noak,1000,400\nelm,1000,550\n"
    assert read(text).decision.ship == ship
    assert ship or "--goal" in read(text).decision.reason
    assert [read(text, goal=goal).decision.ship for goal in ("lower", "higher")] == ["oak", "elm"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("price,visitors,conversions\n5,4000,400\n$9,4000,300\n", [0.5, 0.675]),
        ("variant,price,visitors,orders\nA,5,4000,400\nB,9,4000,300\n", [0.5, 0.675]),
        (HEADER[:-1] + ",Avg. order value\nA,10000,300,52.00\nB,10000,400,44.00\n", [1.56, 1.76]),
        (HEADER[:-1] + ",revenue per visitor\nA,10000,300,1.56\nB,10000,400,1.76\n", [1.56, 1.76]),
        ("variant,day,revenue\n" + "A,1,50\nA,1,\nA,1,\nA,1,\nB,1,30\nB,1,\n" * 30, [12.5, 15]),
    ],
)
def test_prices_and_order_values_count(read, text, values):
    result = read(text)
    assert [arm.revenue / arm.trials for arm in result.arms] == pytest.approx(values)
    assert result.decision.leader == result.arms[1].name


def test_a_summary_does_not_show_how_orders_vary(read):
    header = HEADER[:-1] + ",revenue\n"
    assert read(header + "A,5000,150,4500\nB,5000,150,6000\n").decision.ship is None
    decision = read(header + "A,10000,300,15000\nB,10000,400,20000\n").decision
    assert decision.ship == "B"
    assert "rests on conversions" in decision.reason
    assert read(header + "A,10000,300,20100\nB,10000,400,20000\n").decision.ship is None


@pytest.mark.parametrize("spread", ["sd,2.0", "variance,4", "standard error,0.1"])
def test_means_and_spreads(read, spread):
    name, value = spread.split(",")
    result = read(f"variant,n,mean,{name}\noak,400,5.0,{value}\nelm,400,5.5,{value}\n")
    assert result.decision.ship == "elm"
    assert result.decision.lift[:3] == pytest.approx((0.1, 0.043, 0.16), abs=0.003)


def test_amounts_from_a_log(read):
    result = read("arm,reward\noak,2.5\nelm,-1.0\noak,-3.5\nelm,0.5\noak,2.0\nelm,3.5\n")
    assert [arm.mean for arm in result.arms] == pytest.approx([1 / 3, 1])
    assert (result.decision.ship, result.decision.lift) == (None, None)
    assert read("arm,minutes\n" + "A,7\nB,7\n" * 50).decision.ship is None


def test_lift_is_against_the_control(read):
    text = HEADER + "new,50000,3000\nControl group,50000,2500\nother,50000,2000\n"
    assert read(text).decision.lift[3:] == ("new", "Control group")
    lift = read(text, control="OTHER").decision.lift
    margin = 1.96 * np.sqrt(0.94 / 3000 + 0.96 / 2000)  # of the ratio's logarithm
    assert lift[:3] == pytest.approx(1.5 * np.exp([0, -margin, margin]) - 1, abs=0.004)
    with pytest.raises(InputError, match="control: unknown variant"):
        read(text, control="nobody")


def test_more_visitors_match_a_power_calculation(read):
    more = read(HEADER + "A,5000,250\nB,5000,275\n").decision.more_visitors
    each = (1.645 + 0.842) ** 2 * (0.05 * 0.95 + 0.055 * 0.945) / 0.005**2
    assert more == pytest.approx(2 * each - 10_000, rel=0.06)
    assert read(HEADER + "A,5000,250\nB,5000,350\n").decision.more_visitors is None


def test_every_interface_gives_the_same_decision(cli, path):
    file = path(RAMP)
    expected = read_data(file).to_dict()
    assert json.loads(cli("data", file, "--format", "json").out) == expected
    compared = json.loads(cli("compare", file, "--steps", 9, "--runs", 2, "--format", "json").out)
    assert compared["decision"] == expected["decision"]
    assert compared["verdict"].startswith(expected["decision"]["reason"])
    text = " ".join(cli("data", file).out.split())
    assert all(words in text for words in (expected["decision"]["reason"], "█", "Lift of new"))


def test_tiny_rates_can_be_told_apart(read):
    text = repr(read("ad,impressions,conversions\noak,2000000,90\nelm,2000000,20\n"))
    assert "0.0045%" in text
    assert "0.0010%" in text


@pytest.mark.parametrize("rows", ["A,500,0\nB,500,0\n", "A,50,50\nB,5000,5000\n"])
def test_no_variant_leads_where_every_visitor_did_the_same(read, rows):
    decision = read(HEADER + rows).decision
    assert decision.reason.startswith("No advice yet")
    assert (decision.ship, decision.lift, decision.more_visitors) == (None, None, None)


def test_a_small_variant_that_looks_best_is_named_as_too_small(read):
    result = read(HEADER + "A,100000,0\nB,1000,1\n")
    assert "B has too few visitors to judge" in result.decision.reason
    assert result.notes[-1].endswith("leans on the whole file: B.")


@pytest.mark.parametrize("flipped", [False, True])
def test_the_prior_gives_way_to_a_variant_that_refutes_it(read, flipped):
    a, b = (99_990, 992) if flipped else (10, 8)
    arm = read(HEADER + f"A,100000,{a}\nB,1000,{b}\n").arms[1]
    ends = [1 - arm.high, 1 - arm.low] if flipped else [arm.low, arm.high]
    assert ends == pytest.approx([0.0038, 0.0150], rel=0.1)  # Jeffreys' interval for 8 in 1,000


def test_more_visitors_are_for_the_gap_to_the_closest_rival(read):
    result = read(HEADER + "control,5000,100\nB,5000,200\nC,5000,205\n")
    assert result.answers()[-1].endswith("would settle the gap between C and B.")


def test_no_more_visitors_are_asked_for_once_a_gap_would_have_shown(read):
    result = read(HEADER + "A,100000000,5000000\nB,100000000,5000001\n")
    assert result.decision.more_visitors is None
    assert "would most likely have shown" in result.answers()[-1]


def test_the_frame_has_a_row_for_each_variant(read):
    result = read(HEADER + "A,100,5\nB,200,20\n")
    assert result.to_frame().to_dict("records") == result.to_dict()["arms"]


def test_files_that_each_name_one_variant_are_compared(tmp_path):
    def files(*bodies):
        paths = [tmp_path / f"{len(bodies[0])}-{n}.csv" for n in range(len(bodies))]
        for file, body in zip(paths, bodies, strict=True):
            file.write_text(HEADER + body)
        return paths

    assert read_data(files("A,5000,200\n", "B,5000,300\n")).decision.ship == "B"
    apart = files("A,5000,200\nB,5000,200\n", "C,5000,300\nD,5000,200\n")
    assert "--period-column none" in read_data(apart).decision.reason
    assert read_data(apart, period_column="none").decision.ship == "C"


def test_equal_variants_are_level_and_neither_is_favoured_in_a_segment(read):
    assert read(HEADER + "A,5000,5\nB,5000,5\n").decision.reason.endswith("A and B are level.")
    rows = "".join(f"{device},{arm},3000,0\n" for device in "md" for arm in "AB")
    segments = read("device," + HEADER + rows, segment_column="device").segments
    assert [segment.chance_best for segment in segments] == pytest.approx([0.5, 0.5], abs=0.03)


def test_an_interval_for_revenue_stops_at_zero(read):
    result = read("variant,visitors,orders,revenue\nA,5000,200,8000\nB,5000,205,900000\n")
    assert result.arms[0].low == 0
