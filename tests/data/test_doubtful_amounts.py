"""Numbers that would add up to a confident and wrong answer."""

from datetime import date, timedelta

import pytest

from tui_bandit.core.errors import InputError
from tui_bandit.data.options import Options
from tui_bandit.data.reading import read_files

SUMMARY = "variant,visitors,orders,{}\nA,5000,200,{}\nB,5000,205,{}\n"
DATED = "date,variant,visitors,conversions\n"


def test_mixed_currency_signs_are_refused(read, refusal):
    assert "'revenue' mixes $ and ¥" in refusal(SUMMARY.format("revenue", "$800", "¥90000"))
    assert read(SUMMARY.format("revenue", "$800", "900 USD")).names == ("A", "B")


def test_they_are_found_far_down_a_long_log(refusal):
    assert "mixes $ and €" in refusal("variant,revenue\n" + "A,$5\nB,$7\n" * 6000 + "B,€9\n")


def test_a_column_of_currencies_must_hold_one(read, refusal):
    cells = ("800,USD", "90000,JPY")
    assert "--where 'currency=USD'" in refusal(SUMMARY.format("revenue,currency", *cells))
    assert read(SUMMARY.format("revenue_usd,currency", *cells)).names == ("A", "B")
    assert read(SUMMARY.format("revenue,currency", *cells), revenue_column="none").names


def days(first, last):
    return "".join(
        f"{date(2000, 1, 1) + timedelta(day)},{name},1000,{wins + day % 7 * 3 % 5}\n"
        for day in range(first, last)
        for name, wins in (("A", 50), ("B", 65))
    )


@pytest.mark.parametrize("length", [2, 3000])
def test_days_that_are_pasted_in_twice_count_once(read, length):
    text = DATED + days(0, length) + days(0, 1)
    evidence = read(text)
    assert evidence.trials == (1000 * length,) * 2
    assert f"(lines {2 * length + 2} and {2 * length + 3}): they repeat" in evidence.notes[-1]
    assert read(text, period_column="none").trials == (1000 * length + 1000,) * 2


def test_so_do_days_that_two_exports_share(write):
    assert read_files([write(DATED + days(0, 4)), write(DATED + days(2, 6))]).trials == (6000, 6000)


def test_parts_of_a_day_may_be_alike(read):
    parts = "".join(f"2024-01-01,{name},500,{n}\n" for name in "AB" for n in (9, 9, 12, 14, 7))
    assert read(DATED + parts).trials == (2500, 2500)
    hours = "".join(f"2024-01-01 {hour}:00,{name},500,9\n" for name in "AB" for hour in (10, 11))
    assert read(DATED + hours).trials == (1000, 1000)


def test_currencies_may_not_differ_between_means_or_files(refusal, write):
    assert "mixes $ and ¥" in refusal("variant,n,mean,sd\nA,100,$5,2\nB,100,¥500,200\n")
    files = [write("visitors,orders,revenue\n" + row) for row in ("50,2,$80", "50,2,¥8000")]
    with pytest.raises(InputError, match="with the other files, mixes"):
        read_files(files, Options())


def test_only_successes_earn_but_a_refund_costs(read):
    events = "1,A,cart,90 1,A,purchase,10 1,A,refund,-4 2,A,cart,70 3,B,purchase,20 4,B,view,"
    text = "user_id,variant,event,revenue\n" + events.replace(" ", "\n")
    evidence = read(text, success=("purchase",))
    assert evidence.revenue == (6, 20)
    assert "not in 2 other rows" in " ".join(evidence.notes)
    assert read(text, success=("view",)).revenue[0] == 166  # which itself has no amounts


@pytest.mark.parametrize(("header", "earned"), [("order value", 10), ("revenue", 110)])
def test_an_order_that_was_not_placed_is_no_revenue(read, header, earned):
    rows = "A,no,100\nA,yes,10\nB,yes,20\nB,no,"
    assert read(f"variant,converted,{header}\n{rows}").revenue == (earned, 20)
