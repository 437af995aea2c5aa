"""Layouts that are read one way only, or refused with a way forward."""

import json

import duckdb
import pandas as pd
import pytest

from tests.data.test_files import xlsx
from tests.data.test_summaries import counts
from tui_bandit import InputError, compare, read_data, save
from tui_bandit.data.reading import read_files
from tui_bandit.data.sheet import HEAD_ROWS

HEADER = ["variant", "visitors", "conversions"]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in (("oak", 100, 4), ("elm", 100, 9))]
EXPECTED = [("oak", 100, 4), ("elm", 100, 9)]
MEASURES = [["Impression", "Click", "Signup"], [900, 40, 3], [1100, 50, 4]]


@pytest.mark.parametrize(
    "text",
    [
        "oak (Visitors),oak (Clicks),elm (Visitors),elm (Clicks)\n100,4,100,9\n",
        "title,outcome,count\noak,Click,4\noak,No click,96\nelm,Click,9\nelm,No click,91\n",
        "variant,event,count\noak,view,100\noak,purchase,4\nelm,view,100\nelm,purchase,9\n",
        "variant,visitors,conversions,bounces\noak,100,4,50\nelm,100,9,60\n",
        "variant,day,visitors,conversions\noak,1,50,1\n,2,50,3\nelm,1,50,4\n,2,50,5\n",
        json.dumps([*RECORDS, {"variant": "ash", "visitors": "n/a"}]),
        json.dumps(RECORDS),
        "\ufeff" + json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_more_forms_of_a_summary(read, text):
    assert counts(read(text)) == EXPECTED


def test_parquet_and_dataframes(tmp_path):
    frame = pd.DataFrame(RECORDS)
    duckdb.from_df(frame).write_parquet(str(tmp_path / "plain.parquet"))
    odd = (tmp_path / "plain.parquet").rename(tmp_path / "it's [1]*.parquet")
    assert counts(read_files([str(odd)])) == EXPECTED
    for given in (frame, frame.set_index("variant")):
        assert [arm[:3] for arm in read_data(given).arms] == EXPECTED


def test_a_dataframe_is_read_as_it_is_now_and_cannot_be_saved(tmp_path):
    frame = pd.DataFrame(RECORDS)
    result = compare(data=frame, runs=2, agents="ship-now")
    frame.loc[0, "conversions"] = 50
    assert (result.data.decision.leader, read_data(frame).decision.leader) == ("elm", "oak")
    with pytest.raises(InputError, match="DataFrame"):
        save(result.scenario, tmp_path / "s.toml")


def test_events_belong_to_people(read, refusal):
    text = "visitor,variant,event\n1,oak,view\n2,oak,view\n2,,click\n2,oak,click\n3,elm,view\n"
    assert counts(read(text)) == [("oak", 2, 1), ("elm", 1, 0)]
    text += "3,elm,purchase\n"
    assert "'view', 'click' and 'purchase'" in refusal(text)
    assert counts(read(text, success=("Purchase",))) == [("oak", 2, 0), ("elm", 1, 1)]
    assert "--success 'buy' is not in" in refusal(text, success=("buy",))


def test_success_values(read, refusal):
    text = "treatment,result\ndrug,marked\ndrug,none\ndrug,some\npill,none\npill,none\npill,some\n"
    assert "--success" in refusal(text)
    assert counts(read(text, success=("marked", "some"))) == [("drug", 3, 2), ("pill", 3, 1)]
    stars = "variant,rating\nA,5\nA,3\nB,4.0\nB,5\n"
    assert read(stars, success=("4", "5")).successes == (1, 2)


def test_ids_and_actions_have_one_reading(read):
    text = "promo_id,action\nB,1\nA,0\nB,0\nA,1\nB,1\nA,0\n"
    assert counts(read(text)) == [("B", 3, 2), ("A", 3, 1)]


def test_a_column_that_only_says_yes(read):
    assert counts(read("id,group,bought\n1,A,yes\n2,A,\n3,B,\n")) == [("A", 2, 1), ("B", 1, 0)]


def test_row_filters(read, refusal):
    text = "device,variant,users,orders\npc,A,9,2\npc,B,9,3\ntv,A,5,1\ntv,B,5,0\ncar,A,1,1\n"
    assert read(text, where=("Device=PC",)).trials == (9, 9)
    assert read(text, where=("device=pc", "device=tv")).trials == (14, 14)
    assert read(text, where=("device!=pc",)).trials == (6, 5)
    assert "'device' holds 'pc', 'tv' and 'car'" in refusal(text, where=("device=fax",))
    assert "COLUMN=VALUE" in refusal(text, where=("pc",))


def test_a_shifted_row(read, refusal):
    text = "campaign,age,impressions,clicks,spent\noak,30-34,50,1,2.5\nelm,30-34,40,2,4.2\n"
    text += "35-39,60,9,1,\n"
    assert "line 4: this row looks shifted" in refusal(text)
    assert "--where 'spent!='" in refusal(text)
    assert read(text, where=("spent!=",)).trials == (50, 40)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Impression,Click,Signup,Takings\n900,40,3,61.5\n1100,50,4,79\n", "one file for each"),
        ("metric,value\noak_users,400\noak_conv_rate,0.05\np_value,0.07\n", "lists measures"),
        ("height,weight\n180,75\n165,60\n172,81\n", "--bandit table"),
        ("age,tenure\n18,20\n65,60\n17,8\n", "--bandit table"),
        ("variant,conversions\nA,40\nB,55\n", "--trials-column"),
        ("variant,gizmos\nA,4.5\nB,5.5\n", "--outcome-column 'gizmos'"),
        ("variant,n,mean\nA,400,5\nB,400,5.5\n", "standard deviations"),
        ("date,variant,clicks\n2026-03-01,A,4\n2026-03-01,B,7\n2026-03-02,A,9\n", "--trials-"),
        ("variant,users,orders,order value\nA,900,30,1500\nB,900,20,1200\n", "total or its av"),
    ],
)
def test_what_is_not_understood_is_no_table_and_no_list(refusal, text, words):
    assert words in refusal(text)


def test_the_user_can_vouch_for_a_table(read):
    assert read("height,weight\n180,75\n165,60\n", bandit="table").table.shape == (2, 2)


def test_sheets(read, refusal):
    per_variant = xlsx(Old=MEASURES, New=MEASURES[:2])
    assert counts(read(per_variant, outcome_column="click")) == [
        ("Old", 2000, 90),
        ("New", 900, 40),
    ]
    two = xlsx(Pilot=[HEADER, ["oak", 5, 1], ["elm", 5, 0]], Final=[HEADER, *EXPECTED])
    assert "'Pilot' and 'Final' each hold results. Choose one with --sheet" in refusal(two)
    assert counts(read(two, sheet="final")) == EXPECTED
    assert "'Pilot' and 'Final'" in refusal(two, sheet="last")


def test_formulas_without_values(refusal):
    formulas = [[*HEADER, "revenue"], ["oak", 9, 2, "=C2*3"], ["elm", 9, 2, "=C3*3"]]
    assert "no saved values" in refusal(xlsx(Data=formulas))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp932", ("今すぐ購入する", "無料で試してみる")), ("cp1251", ("Купить", "Попробовать"))],
)
def test_other_code_pages(read, encoding, names):
    text = "variant,visitors,conversions\n" + "".join(f"{name},9,2\n" for name in names)
    assert read(text.encode(encoding)).names == names


def test_an_encoding_can_be_named(read, refusal):
    content = "variant,visitors,conversions\nteď,9,2\nB,9,3\n".encode("cp1250")
    assert read(content, encoding="cp1250").names == ("teď", "B")
    assert "--encoding" in refusal(content, encoding="utf-8")
    assert "unknown" in refusal(content, encoding="klingon")


@pytest.mark.parametrize("padding", range(4))
def test_a_first_accent_at_the_end_of_a_block(read, padding):
    start = "group,converted\n" + "A,0\n" * 16_379
    assert read(f"{start}{' ' * padding}ééé,1\n").names == ("A", "ééé")


LOGS = {
    "people": ("user_id,date,group,bought,revenue", "{who},{moment},{own},{won},{paid}"),
    "both variants": ("user_id,group,clicked", "{who},{any},{won}"),
    "events": ("user_id,group,event", "{who},{own},{event}"),
    "nameless people": ("user_id,group,clicked", "{some},{own},{won}"),
    "epochs": ("ts,group,latency", "{epoch},{any},{n}.125"),
    "line breaks": ("comment,group,bought", '"a\nb, c",{any},{won}'),
    "summary": ("date,group,users,orders", "{moment},{any},{n}1,{won}"),
    "reward table": ("step,A,B", "{n},{won},{paid}1"),
}


@pytest.mark.parametrize(("header", "form"), LOGS.values(), ids=LOGS)
def test_long_and_short_files_are_read_alike(write, monkeypatch, header, form):
    lines = [header]
    for n in range(HEAD_ROWS + 500):
        who, won = n * 7919 % 2003, int(n % 7 == 0)
        cells = {
            "n": n, "who": who, "some": who if n % 3 else "", "own": "AB"[who % 2], "won": won,
            "any": "AB"[n % 11 % 2], "paid": f"{won * (n % 90)}.{won * 25}",
            "moment": f"2026-03-{1 + n // 400:02} 10:{n % 60:02}", "epoch": 1772323200 + 60 * n,
            "event": ["view", "click"][won],
        }  # fmt: skip
        lines.append(form.format(**cells))
    long = read_data(write("\r\n".join(lines)))
    monkeypatch.setattr("tui_bandit.data.sheet.HEAD_ROWS", 10**6)
    short = read_data(write("\n".join(lines)))
    assert [arm[0] for arm in long.arms] == ["A", "B"]
    for one, other in zip(long.arms, short.arms, strict=True):
        assert one[1:] == pytest.approx(other[1:])


def test_a_person_in_a_long_file_and_a_short_one_is_one_person(write):
    header = "user_id,group,bought\n"
    long = write(header + "".join(f"u{n},{'AB'[n % 2]},0\n" for n in range(6000)))
    evidence = read_files([long, write(header + "u0,A,1\nu1,B,0\nnew,B,1\n")])
    assert counts(evidence) == [("A", 3000, 1), ("B", 3001, 1)]


def test_a_stray_quote_deep_in_a_long_file(refusal):
    assert "stray quotation mark" in refusal("group,bought\n" + "A,0\nB,1\n" * 3000 + '"A,1\nB,0\n')
