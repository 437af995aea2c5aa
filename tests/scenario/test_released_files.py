"""Files as the first release saved them, with the results that it gave."""

from pathlib import Path

import openpyxl
import pytest

from tui_bandit import InputError, load, run, save

FOLDER = Path(__file__).with_name("format-1")


def test_every_setting_opens_and_plays_the_same_run():
    scenario = load(FOLDER / "every-setting.toml")
    assert (scenario.names[0], scenario.score_last, scenario.chart) == ("Oak, old", 100, "share")
    assert [(agent.reward, agent.pulls) for agent in run(scenario).agents] == [
        (155, [83, 161, 156]),
        (171, [95, 80, 225]),
        (154, [119, 104, 177]),
    ]


def test_a_scenario_with_data_keeps_its_plans_and_horizon():
    scenario = load(FOLDER / "with-data.toml")
    assert (scenario.agents, scenario.steps) == (
        ("thompson", "even-split", "test-then-ship"),
        20_000,
    )
    assert len(scenario.names) == 2


def saved_with(tmp_path, data, bandit="bernoulli", version=1):
    text = (FOLDER / "with-data.toml").read_text().replace("format = 1", f"format = {version}")
    text = text.replace("bounces.csv", data).replace("bernoulli", bandit)
    (path := tmp_path / "saved.toml").write_text(text)
    return path


COUNTS = "variant,visitors,conversions"
GUESSED = {
    "period_column=experiment": f"experiment,{COUNTS}\nx,A,90,9\nx,B,20,3\ny,A,90,1\ny,B,200,4",
    "revenue_column=none": f"{COUNTS},revenue\nA,100,5,$50\nB,100,7,€80",
    "revenue_column=order value": f"{COUNTS},order value\nA,100,5,500\nB,100,7,800",
    "outcome_column=quality": "name,quality\noak,0.3\nelm,0.5",
    "outcome_column=value": "metric,value\noak_users,400\nelm_users,500\noak_conv_rate,0.05",
    "bandit=bernoulli": "Oak (Visitors),Oak (Clicks),Elm (Visitors),Elm (Clicks)\n200,10,250,20",
}


@pytest.mark.parametrize(("stated", "content"), GUESSED.items(), ids=GUESSED)
def test_what_format_1_guessed_of_its_data_is_stated(tmp_path, stated, content):
    (tmp_path / "data.csv").write_text(content, "utf-8")
    bandit = "gaussian" if stated in ("bandit=bernoulli", "outcome_column=value") else "bernoulli"
    scenario, (name, value) = load(saved_with(tmp_path, "data.csv", bandit)), stated.split("=")
    assert (getattr(scenario, name), scenario.steps) == (value, 20_000)
    save(scenario, tmp_path / "again.toml")
    assert load(tmp_path / "again.toml") == scenario
    with pytest.raises(InputError):
        load(saved_with(tmp_path, "data.csv", bandit, version=2))


def test_format_1_keeps_to_a_workbooks_first_sheet(tmp_path):
    book = openpyxl.Workbook()
    for name, wins, revenue in (("Pilot", 5, "=C2*3"), ("Final", 9, 30)):
        sheet = book.create_sheet(name)
        for row in (
            f"{COUNTS},revenue".split(","),
            ["A", 90, wins, revenue],
            ["B", 80, 7, revenue],
        ):
            sheet.append(row)
    book.save(tmp_path / "data.xlsx")
    path = saved_with(tmp_path, "data.xlsx")
    first, chosen = load(path), load(path, sheet="Final")
    assert (first.sheet, first.revenue_column, first.evidence.successes[0]) == ("Pilot", "none", 5)
    assert (chosen.revenue_column, chosen.evidence.successes[0]) == ("", 9)
