"""Which columns of a log hold the arm, the reward, the propensity and the visitor."""

from typing import NamedTuple

from tui_bandit.data import words
from tui_bandit.data.options import NO_COLUMN, LogOptions, Options
from tui_bandit.data.roles import RoleFinder
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import MEASURES, Role, has_word

_PROPENSITY = "propensity propensities pscore"
# Results, and what describes the arm, come after the draw. A policy must not see them.
_NOT_OF_VISITOR = (*MEASURES, Role.ARM, Role.LABEL, Role.PRICE, Role.EVENT, Role.STEP, Role.PERIOD)


class LogRoles(NamedTuple):
    arm: Column
    reward: Column
    propensity: Column | None
    segment: Column | None
    person: Column | None
    period: Column | None
    context: list[Column]  # whatever else was known of the visitor before the draw
    passed_over: list[Column]  # what may have been settled after it
    experiments: tuple[Column, ...]
    unused_revenue: Column | None


def log_roles(table: Table, options: Options, own: LogOptions) -> LogRoles:
    propensity = _propensity(table, own.propensity_column)
    names = [name for name in own.feature_column if name.lower() != NO_COLUMN]
    features = list(dict.fromkeys(table.column(name, "--feature-column") for name in names))
    taken = [column for column in (propensity, *features) if column]
    finder = RoleFinder(table, options, [c for c in table.columns if c not in taken])
    for column in taken:
        if column in finder.given.values() or (column is propensity and taken.count(column) > 1):
            raise table.sheet.fault(f"{column} is named by two options.")
    if (arm := finder.arm(may_be_absent=False)) is None:
        raise finder.missing("the arm that each visitor was shown", "arm")
    roles = finder.roles(arm, alone=True)
    reward = finder.given.get("revenue") or roles.outcome or roles.revenue or roles.mean
    counted = roles.trials and not roles.trials.binary and not options.outcome_column
    if counted or roles.failures or not arm.repeats or reward is None:
        raise table.sheet.fault(
            "this looks like a summary, and a replay needs a row for each visitor. If it has "
            "that, name its columns with --arm-column and --outcome-column. For a summary, use "
            "`tui-bandit compare --data`."
        )
    if not own.feature_column:
        subject = set(words.plain(arm.header).split()) - {"id"}
        features = [
            column
            for column in finder.free
            if column.role not in _NOT_OF_VISITOR
            and column is not roles.period
            and not subject & set(words.plain(column.header).split())
        ]
    passed_over = [c for c in finder.free if c not in features and c.role is not Role.PERIOD]
    segment = finder.given.get("segment")
    return LogRoles(
        arm, reward, propensity, segment, roles.person, roles.period, features, passed_over,
        roles.labels, None if roles.revenue is reward else roles.revenue,
    )  # fmt: skip


def _propensity(table: Table, name: str) -> Column | None:
    if name:
        return None if name.lower() == NO_COLUMN else table.column(name, "--propensity-column")
    named = [column for column in table.columns if has_word(column.header, _PROPENSITY)]
    if len(named) > 1:
        raise table.sheet.fault(
            f"{words.some_of(named)} could each hold the propensities. "
            "Choose one with --propensity-column."
        )
    return named[0] if named else None
