import pytest

from tui_bandit.core.errors import InputError
from tui_bandit.data.reading import read_files

HEADER = "variant,visitors,conversions\n"
ROWS = "Red,1200,30\nTeal,1500,60\n"


def counts(evidence):
    return list(zip(evidence.names, evidence.trials, evidence.successes, strict=True))


SAME_SUMMARY = {
    "clean": HEADER + ROWS,
    "no header": ROWS,
    "unknown names": "colour,foo,bar\nRed,30,1200\nTeal,60,1500\n",
    "many rows": HEADER + "Red,200,10\nTeal,1500,60\n red ,1000,20\n",
    "totals below": HEADER + ROWS + "Grand Total,2700,90\n",
    "totals above": HEADER + "TOTAL:,2700,90\n" + ROWS,
    "totals without a label": HEADER + ROWS + ",2700,90\n",
    "subtotals": HEADER + "Red,200,10\nRed,1000,20\nRed total,1200,30\nTeal,1500,60\n",
    "segments": "device," + HEADER + "pc,Red,200,10\ntv,Red,1000,20\nAll,Red,1200,30\n"
    "pc,Teal,1500,60\nTotal,Teal,1500,60\n",
    "long preamble": "Report\nYear,2026\nWeek,9\nDays,7\n\n" + HEADER + ROWS,
    "footers": HEADER + ROWS + "\nSource: shop, web, app, post\nExported on,2026-03-01\n",
    "repeated header": HEADER + "Red,1200,30\n" + HEADER + "Teal,1500,60\n",
    "empty columns": ",variant,,visitors,conversions,\n,Red,,1200,30,\n,Teal,,1500,60,\n",
    "sep line": "sep=;\n" + (HEADER + ROWS).replace(",", ";"),
    "tabs": (HEADER + ROWS).replace(",", "\t"),
    "carriage returns": (HEADER + ROWS).replace("\n", "\r"),
    "comma thousands": HEADER + 'Red,"1,200",30\nTeal,"1,500",60\n',
    "German": "Variante;Besucher;Käufe\nRed;1.200;30\nTeal;1.500;60\nSumme;2.700;90\n",
    "French": "Groupe;Visiteurs;Achats\nRed;1\u202f200;30\nTeal;1\xa0500;60\n",
    "floats": HEADER + "Red,1200.000,30.000\nTeal,1500.000,60.000\n",
    "rate": "variant,visitors,conversion rate\nRed,1200,2.5%\nTeal,1500,0.04\n",
    "percent in the header": "variant,visitors,CVR (%)\nRed,1200,2.5\nTeal,1500,4\n",
    "rate beside counts": "ad,impressions,clicks,ctr,cost\nRed,1200,30,2%,9\nTeal,1500,60,4%,8\n",
    "failures": "arm,successes,failures\nRed,30,1170\nTeal,60,1440\n",
    "across": "metric,Red,Teal,Total\nVisitors,1200,1500,2700\nConversions,30,60,90\n",
    "across, blank corner": ",Red,Teal\nVisitors,1200,1500\nConversions,30,60\n",
    "side by side": "date,Red visitors,Red clicks,Teal visitors,Teal clicks\n"
    "2026-03-01,200,10,500,20\n2026-03-02,1000,20,1000,40\n",
    "tallied": "group,converted,count\nRed,1,30\nRed,0,1170\nTeal,0,1440\nTeal,1,60\n",
    "id and name": "variant_id,variant_name,users,orders\n7,Red,1200,30\n9,Teal,1500,60\n",
    "row numbers": ",variant,visitors,conversions\n0,Red,1200,30\n1,Teal,1500,60\n",
}


@pytest.mark.parametrize("text", SAME_SUMMARY.values(), ids=SAME_SUMMARY)
def test_every_form_gives_the_same_arms(read, text):
    assert counts(read(text)) == [("Red", 1200, 30), ("Teal", 1500, 60)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(read, encoding):
    text = "Été\r\nName;Users;Orders;Revenue\r\nCafé;10;2;1.020,50 €\r\nThé;9;1;1.200 €\r\n"
    evidence = read(text.encode(encoding))
    assert (evidence.names, evidence.revenue) == (("Café", "Thé"), (1020.5, 1200))


def test_notes_name_the_shape_the_columns_and_the_rows_left_out(read):
    notes = " ".join(read(HEADER + ROWS + "Red,50,\nTotal,2750,90\n").notes)
    assert "a summary, with variants in 'variant', visitors in 'visitors'" in notes
    assert "(line 4): 'conversions' is blank" in notes
    assert "(line 5): totals" in notes


def test_a_name_that_only_mentions_totals_is_an_arm(read):
    assert read(HEADER + ROWS + "Total Care,10,1\n").names[-1] == "Total Care"


def test_a_last_row_that_sums_the_others_is_pointed_out(read):
    assert "last row is the sum" in read(HEADER + ROWS + "Yhteensä,2700,90\n").notes[-1]


def test_blank_revenue_is_not_zero(read):
    evidence = read("arm,users,orders,revenue\nA,50,2,20\nA,50,3,\nB,50,1,7\n")
    assert (evidence.trials, evidence.payouts) == ((100, 50), (10, 7))
    assert "blank for 3 conversions" in evidence.notes[-1]


def test_an_arm_with_no_known_revenue_earns_the_average(read):
    assert read("arm,users,orders,revenue\nA,50,2,n/a\nB,50,4,20\n").revenue == (10, 20)


def test_names_that_look_alike_are_pointed_out(read):
    evidence = read(HEADER + "Buy now,9,2\nBuy now!,9,3\n")
    assert len(evidence.names) == 2
    assert "look alike" in evidence.notes[-1]


def test_files_with_nothing_but_outcomes(write):
    paths = [write("converted\n0\n1\n0\n", "a.csv"), write("no\nyes\n", "b.csv")]
    assert counts(read_files(paths)) == [("a", 3, 1), ("b", 2, 1)]


def test_names_cannot_drive_the_terminal(read):
    assert read(HEADER + "A\x1b[2J,5,1\nB,5,2\n").names == ("A [2J", "B")


def test_options_choose_columns_by_name_or_number(read):
    text = "ad,views,clicks,orders\nA,900,90,9\nB,800,40,8\n"
    evidence = read(text, trials_column="Clicks", outcome_column="4")
    assert counts(evidence) == [("A", 90, 9), ("B", 40, 8)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "A,90,7\nB,8,10\n", ["line 3", "more conversions than visitors"]),
        (HEADER + "A,90,7\nB,8o,1\n", ["line 3", "'8o'", "not a number"]),
        (HEADER + "A,90,-7\nB,8,1\n", ["line 2", "'-7'"]),
        (HEADER + "A,90,7\nB,8.5,1\n", ["line 3", "'8.5'"]),
        (HEADER + "A,1e13,7\nB,8,1\n", ["line 2", "1e12"]),
        (HEADER + "A,900,7\nB,1,200,30\n", ["line 3", "quotes"]),
        (HEADER + 'A,9,7\nB,8,1\n"C,5,1\nD,5,1\n', ["quotation mark"]),
        (HEADER + "A,9,7\n", ["only one arm"]),
        ("ad,views,clicks,orders\nA,9,5,1\nB,9,4,2\n", ["'clicks' and 'orders'", "--outcome-"]),
        ("ad,users,views,orders\nA,9,15,3\nB,9,14,2\n", ["'users' and 'views'", "--trials-"]),
        ("hue,font,users,orders\nA,x,9,3\nB,z,9,2\n", ["'hue' and 'font'", "--arm-column"]),
        ("arm,users,orders,revenue\nA,9,3,1.234\nB,9,2,50\n", ["line 2", "1234 or 1.234"]),
        ("arm,users,rate\nA,90,4.2\nB,90,5\n", ["line 2", "'4.2'", "%"]),
        ("visitors,conversions\n90,7\n80,5\n", ["--arm-column", "one file for each"]),
        (HEADER + "".join(f"v{n},9,2\n" for n in range(1001)), ["1,000"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_messages(refusal, text, words):
    message = refusal(text)
    assert [word for word in ["1.csv", *words] if word not in message] == []


def test_an_unknown_column_lists_the_real_ones(refusal):
    message = refusal(HEADER + ROWS, arm_column="team")
    assert "--arm-column 'team'" in message
    assert "'variant', 'visitors' and 'conversions'" in message


def test_one_file_for_each_variant(write):
    old = write("date,visitors,orders\n2026-03-01,10,2\n2026-03-02,30,3\n,40,5\n", "old.csv")
    new = write("user_id,country,bought\n1,FR,yes\n2,DE,no\n3,FR,no\n", "new.csv")
    assert counts(read_files([old, new])) == [("old", 40, 5), ("new", 3, 1)]


def test_files_with_one_stem_are_told_apart_by_folder(write):
    paths = [write("visitors,orders\n10,2\n", f"{folder}/day.csv") for folder in "ab"]
    assert read_files(paths).names == ("a/day", "b/day")


def test_files_that_name_their_variants_are_summed(write):
    paths = [write(HEADER + ROWS), write(HEADER + "TEAL,5,2\n")]
    assert counts(read_files(paths)) == [("Red", 1200, 30), ("Teal", 1505, 62)]


def test_means_do_not_mix_with_counts(write):
    with pytest.raises(InputError, match="cannot be combined"):
        read_files([write(HEADER + ROWS), write("name,mean\nA,0.1\nB,0.2\n")])


@pytest.mark.parametrize("label", ["All variations", "Total: account"])
def test_a_tools_own_name_for_the_total(read, label):
    text = f"variant,sessions,conversion rate\nOld,1000,5%\nTotal redo,1000,8%\n{label},2000,6.5%"
    assert read(text).names == ("Old", "Total redo")


def test_tests_under_titles_are_not_pooled(read, refusal):
    table = "variant,visitors,conversions\nA,100,5\nB,100,9\n"
    stacked = f"Test 1: headline\n{table}\nTest 2: button\n{table}"
    assert "line 6: 'Test 2: button' begins another test" in refusal(stacked)
    assert read(stacked, period_column="none").trials == (200, 200)
    assert read(f"Test 1: headline\n{table}" * 2).trials == (200, 200)


def test_a_scenario_is_not_read_as_data(cli, tmp_path):
    (tmp_path / "saved.toml").write_text("format = 2\nsteps = 500\n")
    assert "this is a scenario" in cli("data", "saved.toml").err
