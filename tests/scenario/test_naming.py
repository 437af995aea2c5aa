"""A message names a setting as the interface that shows it does."""

import ast
import re
from pathlib import Path

import pytest

import tui_bandit
from tui_bandit import compare
from tui_bandit.core.errors import InputError, PolicyError
from tui_bandit.scenario.naming import as_fields, as_keywords
from tui_bandit.scenario.settings import SETTINGS


@pytest.mark.parametrize(
    ("flags", "fields", "keywords"),
    [
        ("add --grid", "add [grid]", "add grid=True"),
        ("Say --goal lower.", "Say [goal: lower].", "Say goal='lower'."),
        ("(or --bandit gaussian)", "(or [bandit: gaussian])", "(or bandit='gaussian')"),
        ("give --arms 3", "give [arms: 3]", "give arms=3"),
        ("--where leaves rows out", "[where] leaves rows out", "`where` leaves rows out"),
        ("as in --where 'a=--grid'", "as in [where: 'a=--grid']", "as in where='a=--grid'"),
        ("a log's --segment-column", "a log's [segment column]", "a log's `segment_column`"),
        ("arms' --agent or men's", "arms' [agent] or men's", "arms' `agents` or men's"),
    ],
)
def test_flags_become_fields_and_keywords(flags, fields, keywords):
    error = InputError(flags)
    assert (error.message, error.in_form(), str(error)) == (flags, fields, keywords)


@pytest.mark.parametrize(
    "text",
    ["'add --grid now'", "'men's --grid x'", "--grid.csv", "a--grid", "--gridded", "Plan --new"],
)
def test_users_text_is_left_alone(text):
    assert as_fields(f"{text}: add --grid") == f"{text}: add [grid]"
    assert as_keywords(f"{text}: add --grid") == f"{text}: add grid=True"


def test_so_are_arms_names_and_what_users_code_says():
    assert as_fields("Ship B --fresh; or --fresh", ["B --fresh"]) == "Ship B --fresh; or [fresh]"
    error = PolicyError("mine.py: ValueError: pass --seed")
    assert str(error) == error.in_form() == error.message


def test_an_error_inside_another_keeps_its_flags_until_it_is_shown(cli):
    with pytest.raises(InputError, match="give `segment` or `segment_column`"):
        compare(agents="ucb:by_segment=true")
    assert "--segment or --segment-column" in cli("run", "--agent", "ucb:by_segment=true").err


def test_every_message_is_written_so_that_its_flags_are_found():
    flags = re.compile("|".join(rf"{setting.flag}(?![\w-])" for setting in SETTINGS.values()))
    package = Path(tui_bandit.__file__).parent
    written = [
        node.value
        for folder in ("data", "inference", "scenario")
        for path in (package / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and flags.search(str(node.value))
    ]
    assert len(written) > 30
    assert [text for text in written if flags.search(re.sub("`.*?`", "", as_fields(text)))] == []
