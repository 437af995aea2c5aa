"""What only shows far down a file is seen all the same."""

import pytest

from tui_bandit import InputError, Scenario

PAIRS = 2600  # of rows, which is past those that give columns their roles


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("comment", ["x", '"two\nlines"'])
def test_empty_lines_count_as_lines(read, refusal, end, comment):
    lines = ["Title", "", "group,bought,comment", "", *["A,0,x", "", "B,1,x"] * PAIRS]
    lines += [f"A,1,{comment}", "", ""]
    at = len(lines) + 1
    assert f"(line {at}): 'bought' is blank" in read(end.join([*lines, "B,,x"])).notes[-1]
    for wrong in ("B,maybe,x", "B,2,x", "B,1,x,more"):
        assert f"line {at}:" in refusal(end.join([*lines, wrong]))


def test_a_fault_that_is_met_in_the_middle_of_a_scan(refusal):
    said = refusal("group,bought\n" + "A,0\nB,1\n" * 400_000 + "A,1,2,3,4\n")
    assert ".csv: CSV Error on Line: 800002" in said


@pytest.mark.parametrize(("name", "cell"), [("user_id", ""), ("device", "tv"), ("row", "7")])
def test_late_remarks_and_totals(read, name, cell):
    rows = f"{cell},A,0\n{cell},B,1\n" * PAIRS + "# old,A,1\nTotal,B,1\n"
    assert read(f"{name},variant,converted\n{rows}").trials == (PAIRS, PAIRS)


def test_a_long_pivot_table_is_refused_rather_than_cut_short(refusal):
    days = "".join(f",{day},50,2\n" for day in range(2, PAIRS))
    text = f"variant,day,visitors,orders\nA,1,50,1\n{days}B,1,50,3\n{days}"
    assert "Fill the names down" in refusal(text)


def test_a_late_currency(refusal):
    text = "variant,revenue,currency\n" + "A,5,USD\nB,7,USD\n" * PAIRS + "B,900,JPY\n"
    assert "'USD' and 'JPY'" in refusal(text)


def test_a_late_first_conversion_in_a_column_that_only_says_yes(read):
    evidence = read("variant,converted\n" + "A,\nB,\n" * PAIRS + "A,1\nB,1\nB,1\n")
    assert (evidence.trials, evidence.successes) == ((PAIRS + 1, PAIRS + 2), (1, 2))


@pytest.mark.parametrize("towns", [2, 500])
def test_a_long_summarys_totals_are_left_out(read, towns):
    rows = "".join(f"town {n % towns},A,10,1\ntown {n % towns},B,10,2\n" for n in range(PAIRS))
    totals = "All,A,26000,2600\n(all),B,26000,5200\n"
    assert read("town,variant,visitors,orders\n" + rows + totals).trials == (26_000, 26_000)


def test_a_replay_sees_people_who_come_back_late(write):
    rows = "".join(f"{n},{'AB'[n % 2]},{n % 3 // 2}\n" for n in range(2 * PAIRS))
    once, twice = (
        Scenario(data=write("user_id,arm,reward\n" + rows * times), bandit="log").log
        for times in (1, 2)
    )
    assert once.people is None
    assert len(set(twice.people)) == 2 * PAIRS


@pytest.mark.parametrize("pairs", [20, PAIRS])
def test_a_replay_chooses_rows_as_a_decision_does(write, pairs):
    def log(text):
        return Scenario(data=write(text), bandit="log").log

    assert log("arm,clicked\n" + "A,1\nB,\n" * pairs).rewards.tolist() == [1, 0] * pairs
    with pytest.raises(InputError, match="must not be pooled"):
        log("experiment,arm,clicked\n" + "one,A,1\none,B,0\n" * pairs + "two,A,0\ntwo,B,1\n")
    with pytest.raises(InputError, match="'USD' and 'JPY'"):
        log("arm,revenue,currency\n" + "A,5,USD\nB,7,USD\n" * pairs + "B,900,JPY\n")
