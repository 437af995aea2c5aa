"""The one list of settings. The flags, the form and the file format all derive from it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tui_bandit.core.errors import InputError, about, unknown
from tui_bandit.core.limits import MAX_ARMS, MAX_STEPS
from tui_bandit.core.parts import HUGE, Range
from tui_bandit.core.text import exact
from tui_bandit.scenario.charts import CHARTS
from tui_bandit.scenario.readers import (
    FRESH_SEED,
    numbers,
    prose,
    read_changes,
    read_files,
    read_mix,
    read_name,
    read_names,
    read_seed,
    read_segments,
    read_spec,
    read_specs,
    read_speed,
    read_split,
    read_sweeps,
    read_text,
    read_values,
    whole,
)


class Choices(NamedTuple):
    """The words that a setting takes, each with a line about it. An empty one leaves it open."""

    noun: str
    lines: Mapping[str, str]

    def read(self, given: object) -> str:
        name = ("no", "yes")[given] if isinstance(given, bool) else read_text(given).lower()
        name = name.replace("_", "-")
        if name not in self.lines:
            raise InputError(unknown(self.noun, name, filter(None, self.lines)))
        return name


class Setting(NamedTuple):
    name: str
    metavar: str
    help: str
    takes: Range | Choices | Callable[[Any], Any]  # the form has a slider, a picker or text
    group: str
    repeatable: bool = False

    @property
    def is_switch(self) -> bool:
        """Whether its flag takes no value."""
        return not self.metavar

    @property
    def flag(self) -> str:
        return "--agent" if self.name == "agents" else "--" + self.name.replace("_", "-")

    @property
    def label(self) -> str:
        """What the form calls it."""
        return self.flag.removeprefix("--").replace("-", " ")

    def read(self, given: object) -> Any:
        """The setting's value, from text or from a Python or TOML value."""
        with about(self.name):
            return self.takes(given) if callable(self.takes) else self.takes.read(given)

    def words(self, value: Any) -> list[str]:
        """The value as text that `read` takes back: one word, or one for each repeat."""
        items = value if isinstance(value, tuple) else () if value is None else (value,)
        words = [item if isinstance(item, str) else exact(item) for item in items]
        if self.name == "names":
            words = [word.replace(",", "\\,") for word in words]
        return words if self.repeatable or not words else [",".join(words)]


_PAYOUTS = numbers(Range(1e-9, HUGE))
_OPEN = {"": "Work it out from the file."}
_YES_OR_NO = Choices(
    "answer", _OPEN | {"yes": "Each row includes those before it.", "no": "Each row stands alone."}
)
_GOAL = Choices(
    "goal", _OPEN | {"higher": "More is better, as with sales.", "lower": "Less is, as with churn."}
)
_CHART = Choices("chart", {name: kind.help for name, kind in CHARTS.items()})
_FORMAT = Choices(
    "format", {"png": "For slides and chat.", "svg": "For web pages.", "pdf": "For papers."}
)
_RANK_BY = Choices(
    "measure",
    {
        "regret": "What was lost along the way.",
        "simple-regret": "What the arm that an agent ends with would lose at each pull.",
        "ended-wrong": "How often an agent ends with an arm that is not the best.",
        "stopped-at": "How many pulls an agent takes to settle on an arm for good.",
    },
)
_ALL = (
    Setting("agents", "SPEC", "a policy, or a .py file", read_specs, "Agents", True),
    Setting("epsilon", "X", "ε of ε-greedy agents that name none", Range(0, 1), "Agents"),
    Setting("arms", "N", "number of arms, drawn from the seed", whole(2, MAX_ARMS), "Bandit"),
    Setting("means", "A,B,...", "the arms' means, if not drawn", numbers(Range()), "Bandit"),
    Setting("steps", "N", "pulls for each agent", whole(1, MAX_STEPS), "Bandit"),
    Setting("seed", "N", f"which experiment, or {FRESH_SEED}", read_seed, "Bandit"),
    Setting("run", "N", "which run of that experiment", whole(1, 10**6), "Bandit"),
    Setting("bandit", "SPEC", "what a pull pays, or a .py file", read_spec, "Bandit"),
    Setting("dynamics", "SPEC", "how the means move, or a .py file", read_spec, "Bandit"),
    Setting("change", "STEP=A,B,...", "the means after that step", read_changes, "Bandit", True),
    Setting("sds", "A,B,...", "each gaussian arm's noise", numbers(Range(0, HUGE)), "Bandit"),
    Setting("payouts", "A,B,...", "what a win on each arm is worth", _PAYOUTS, "Bandit"),
    Setting("names", "A,B,...", "the arms' names", read_names, "Bandit"),
    Setting("segment", "NAME=A,B,...", "a kind of visitor: its means",
            read_segments, "Visitors", True),
    Setting("mix", "A,B,...", "how common each segment is", read_mix, "Visitors"),
    Setting("batch", "N", "agents learn only every N steps", whole(1, MAX_STEPS), "Feedback"),
    Setting("delay", "N", "each result arrives N steps late", whole(0, MAX_STEPS), "Feedback"),
    Setting("data", "FILE", "arms from your summaries or logs", read_files, "Data", True),
    Setting("arm_column", "NAME", "the column of variants", read_text, "Data"),
    Setting("outcome_column", "NAME", "the column of conversions or amounts", read_text, "Data"),
    Setting("trials_column", "NAME", "the column of visitors", read_text, "Data"),
    Setting("revenue_column", "NAME", "the column of revenue, or none", read_text, "Data"),
    Setting("user_column", "NAME", "the column of people, or none", read_text, "Data"),
    Setting("period_column", "NAME", "the column of dates, or none", read_text, "Data"),
    Setting("segment_column", "NAME", "the column of kinds of visitor", read_text, "Data"),
    Setting("label_column", "NAME", "a labelled table's right answers", read_text, "Data"),
    Setting("success", "VALUE", "an outcome or event that counts", read_values, "Data", True),
    Setting("where", "COLUMN=VALUE", "only these rows; != leaves them out",
            read_values, "Data", True),
    Setting("running_totals", "yes|no", "whether counts are cumulative", _YES_OR_NO, "Data"),
    Setting("sheet", "NAME", "which sheet of a workbook", read_text, "Data"),
    Setting("encoding", "NAME", "a text file's code page", read_text, "Data"),
    Setting("propensity_column", "NAME", "each row's chance of its arm, or none",
            read_text, "Replay"),
    Setting("feature_column", "NAME", "a column about the visitor, or none",
            read_values, "Replay", True),
    Setting("goal", "higher|lower", "which way is better", _GOAL, "Decision"),
    Setting("control", "NAME", "the variant that lift is measured against", read_name, "Decision"),
    Setting("split", "A,B,...", "the split that was intended, or any", read_split, "Decision"),
    Setting("fresh", "", "plans ignore what the data shows", Range(0, 1, bool), "Decision"),
    Setting("runs", "N", "how many runs to compare", whole(1, 10**6), "Compare"),
    Setting("sweep", "KEY=A,B,...", "values to try", read_sweeps, "Compare", True),
    Setting("grid", "", "cross the sweeps", Range(0, 1, bool), "Compare"),
    Setting("score_last", "N", "score only the last N steps", whole(1, MAX_STEPS), "Compare"),
    Setting("rank_by", "NAME", "regret, simple-regret, ended-wrong, ...", _RANK_BY, "Compare"),
    Setting("log_x", "", "steps on a logarithmic axis", Range(0, 1, bool), "Charts"),
    Setting("figure_format", "png|svg|pdf", "the kind of file for figures", _FORMAT, "Charts"),
    Setting("speed", "N", "steps a second, or max", read_speed, "Screen"),
    Setting("chart", "NAME", "the chart to open on", _CHART, "Screen"),
    Setting("hide_odds", "", "keep the true odds hidden", Range(0, 1, bool), "Screen"),
    Setting("title", "TEXT", "a name for the top of the screen", prose(200), "Screen"),
    Setting("notes", "TEXT", "what it is about, under the title", prose(5000), "Screen"),
)  # fmt: skip
SETTINGS = {setting.name: setting for setting in _ALL}
DATA_OPTIONS = [s.name for s in _ALL if s.group in ("Data", "Decision") and s.name != "data"]
LOG_OPTIONS = [setting.name for setting in _ALL if setting.group == "Replay"]
