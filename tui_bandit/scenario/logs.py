"""From a scenario's settings to the log that it replays."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tui_bandit.bandits.logged import Logged
from tui_bandit.core.errors import InputError, about
from tui_bandit.core.limits import MAX_STEPS
from tui_bandit.policies import built_in
from tui_bandit.policies.base import Policy
from tui_bandit.scenario import specs
from tui_bandit.scenario.settings import LOG_OPTIONS

if TYPE_CHECKING:
    from tui_bandit.inference.pull_log import PullLog

AGENTS = ("thompson", "epsilon-greedy", "random")
_MIN_RUNS, _USUAL_RUNS, _MAX_RUNS = 8, 40, 1000
_ROWS_REPLAYED = 8_000_000  # for each agent, unless that makes too few runs
UNUSED = {
    "a log's arms and rewards are those in the file": (
        *("arms", "means", "sds", "payouts", "change", "dynamics", "label_column"),
    ),
    "a log's visitors are those in the file; name their segments with --segment-column": (
        *("segment", "mix"),
    ),
    "a log has a row for each visitor, and no counts": ("trials_column", "running_totals"),
    "a log's chances come from --propensity-column": ("split",),
    "a replay scores each agent on all its pulls; give each value as an --agent": (
        *("sweep", "grid", "score_last"),
    ),
}
IDLE = ("control", "fresh", "rank_by", "runs")  # allowed, but nothing to a watched replay
_NEUTRAL = ("still", "no")


def replays_log(given: Mapping[str, Any]) -> bool:
    if "bandit" not in given:
        return any(map(given.get, LOG_OPTIONS))
    if given["bandit"].lower() != Logged.name:
        for name in filter(given.get, LOG_OPTIONS):
            raise InputError("is about replaying a log, so it needs --bandit log", name)
    return bool(given["bandit"].lower() == Logged.name)


def read_log(given: Mapping[str, Any]) -> "PullLog":
    from tui_bandit.data.logs import read_pull_log
    from tui_bandit.data.options import LogOptions, Options

    if len(given.get("data", ())) != 1:
        raise InputError("a replay needs one log, so that its rows have one order", "data")
    for reason, names in UNUSED.items():
        for name in names:
            if given.get(name) and given[name] not in _NEUTRAL:
                raise InputError(f"does not apply: {reason}", name)
    with about("agents"):
        agents = [specs.parse(text, Policy, built_in()) for text in given.get("agents", ())]
    if any(agent.kind.interactive for agent in agents):
        raise InputError("'you' cannot play a log, whose best arm is unknown", "agents")
    options = Options(**{name: given[name] for name in Options._fields if name in given})
    own = LogOptions(
        **{name: given[name] for name in LogOptions._fields if name in given},
        wants_features=any(agent.kind.tells_visitors_apart() for agent in agents),
    )
    try:
        return read_pull_log(given["data"][0], options._replace(bandit=""), own)
    except InputError as error:
        error.setting = error.setting or "data"
        raise


def defaults_for(log: "PullLog") -> dict[str, Any]:
    steps = min(log.fewest_pulls, MAX_STEPS)
    return {
        "bandit": Logged.name,
        "arms": len(log.names),
        "names": log.names,
        "agents": AGENTS,
        "steps": steps,
        "speed": float(max(4, steps // 60)),
        "runs": max(_MIN_RUNS, min(_USUAL_RUNS, _ROWS_REPLAYED // len(log))),
    }


def check_length(log: "PullLog", steps: int, runs: int) -> None:
    if steps > log.fewest_pulls:
        raise InputError(
            f"{steps:,} is more than the {log.fewest_pulls:,} pulls that the log is sure to have "
            "for any agent; leave it out to use the whole log",
            "steps",
        )
    if not _MIN_RUNS <= runs <= _MAX_RUNS:
        raise InputError(f"a log is replayed {_MIN_RUNS} to {_MAX_RUNS:,} times", "runs")
