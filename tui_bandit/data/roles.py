"""Which column holds what: by the user's options, then by name, then by contents.

A role is guessed only where there is one sensible reading. Otherwise a message names the option.
"""

from dataclasses import dataclass, replace

from tui_bandit.core.errors import AnswerNeeded, InputError
from tui_bandit.core.text import listed
from tui_bandit.data import words
from tui_bandit.data.options import NO_COLUMN, Options
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import (
    MEASURES,
    MONEY,
    Role,
    has_word,
    is_running,
    without_role,
)

_LABELS = (Role.LABEL, Role.EXPERIMENT, Role.PRICE)
_COUNTS_OF_PEOPLE = "n count frequency total users visitors participants"


class ColumnNeeded(AnswerNeeded):
    """The user must say which column of `table` holds something, and the app can ask."""

    table: Table
    meaning: str  # such as "the outcome"
    candidates: list[Column]


@dataclass(frozen=True)
class Roles:
    arm: Column | None = None  # without one, the whole table is one arm
    trials: Column | None = None
    outcome: Column | None = None  # conversions, or an amount
    failures: Column | None = None
    mean: Column | None = None  # a rate of conversion, or the mean of an amount
    spread: Column | None = None
    revenue: Column | None = None
    price: Column | None = None
    person: Column | None = None
    period: Column | None = None
    segment: Column | None = None
    labels: tuple[Column, ...] = ()  # experiments, and a summary's segments
    tallied: bool = False  # each row says how many visitors had its outcome

    @property
    def results(self) -> list[Column]:
        columns = (self.trials, self.outcome, self.failures, self.mean, self.spread, self.revenue)
        return [column for column in columns if column]

    @property
    def summary(self) -> bool:
        return bool(self.trials or self.failures)

    def __str__(self) -> str:
        meanings = {
            "variants": self.arm, "people": self.person, "visitors": self.trials,
            "outcomes": self.outcome, "failures": self.failures, "means": self.mean,
            "spreads": self.spread, "revenue": self.revenue, "prices": self.price,
            "segments": self.segment,
        }  # fmt: skip
        return listed([f"{meaning} in {column}" for meaning, column in meanings.items() if column])


class RoleFinder:
    """Hands out each of `columns` at most once."""

    def __init__(self, table: Table, options: Options, columns: list[Column]) -> None:
        self.table, self.options = table, options
        self.free = [column for column in columns if column.cells or not table.complete]
        self.given: dict[str, Column | None] = {}
        for key in ("arm", "outcome", "trials", "revenue", "user", "period", "segment"):
            if name := getattr(options, f"{key}_column"):
                self.given[key] = self._called(name, key)
        self.results_named = bool(self.named(*MEASURES) or self.given)

    def _called(self, name: str, key: str) -> Column | None:
        if key in ("revenue", "user", "period") and name.lower() == NO_COLUMN:
            return None
        column = self.table.column(name, f"--{key}-column")
        if column in self.given.values():
            raise self.table.sheet.fault(f"{column} is named by two options.")
        if column in self.free:
            self.free.remove(column)
        return column

    def named(self, *roles: Role | None) -> list[Column]:
        return [column for column in self.free if column.role in roles]

    def arm(self, *, may_be_absent: bool) -> Column | None:
        if "arm" in self.given:
            return self.given["arm"]
        tiers = [self._naming_arms(Role.ARM), self._naming_arms(*_LABELS)]
        if not may_be_absent:
            tiers.append([c for c in self.named(None, Role.ID, Role.EVENT) if _groups_rows(c)])
            if self.named(Role.OUTCOME):  # as in a bandit's own log of actions and rewards
                tiers.append([c for c in self.named(Role.ID, Role.EVENT) if c.whole and c.repeats])
            if self.table.complete:
                tiers = [[c for c in tier if c.distinct > 1] for tier in tiers] + tiers[:1]
        return self._one(_without_aliases(next(filter(None, tiers), [])), "the variants", "arm")

    def _naming_arms(self, *roles: Role) -> list[Column]:
        """ "variant" and "ad_id" may hold arms' numbers, but "Ad 1" and "Variant B" are arms."""
        named = [column for column in self.named(*roles) if column.cells]
        if worded := [column for column in named if column.text or column.dates]:
            return worded
        bare = [c for c in named if c.role and without_role(c.header, c.role).lower() in ("", "id")]
        if self.results_named:
            return bare or (named if len(named) == 1 else [])
        # Beside "control", "treatment" is one arm of a reward table.
        return [c for c in bare if c.role is Role.ARM and not has_word(c.header, "treatment")]

    def roles(self, arm: Column | None, *, alone: bool) -> Roles:
        """`alone` says that this is the only table, so that a bare "id" is no row number."""
        person = self.given.get("user", self._person(alone))
        self.free = [column for column in self.free if column is not person]
        segment = self.given.get("segment")
        roles = self._results(Roles(arm, person=person, period=self._period(), segment=segment))
        if not roles.revenue and roles.outcome:
            own = [arm] if arm and arm.role is Role.PRICE else self.named(Role.PRICE)
            prices = [c for c in own if c.numeric and not without_role(c.header, Role.PRICE)]
            roles = replace(roles, price=prices[0] if prices else None)
        labels = [
            column
            for column in self.free
            if (column.role is Role.EXPERIMENT and (column.text or column.whole or column.worded))
            or (column.text and roles.summary and not person)
        ]
        return replace(roles, labels=tuple(labels))

    def _person(self, alone: bool) -> Column | None:
        others = [
            column
            for column in self.named(Role.ID)
            if has_word(column.header, "session") or (alone and words.plain(column.header) == "id")
        ]
        people = [column for column in self.named(Role.PERSON) if not column.binary] or others
        return min(people, key=lambda c: (-c.cells.total(), c.distinct), default=None)

    def _period(self) -> Column | None:
        # When someone bought, or was last seen, is a result and no setting of the test.
        dated = [
            column
            for column in self.named(Role.PERIOD)
            if 10 * column.cells.total() > 9 * len(self.table.sample) - 10
            and not has_word(column.header, "last end updated")
        ]
        return self.given.get("period", min(dated, key=lambda c: not c.dates, default=None))

    def _results(self, roles: Roles) -> Roles:
        outcome = self.given.get("outcome") or self._outcome()
        if outcome and outcome.role is Role.REVENUE and not self.given.get("revenue"):
            roles, outcome = replace(roles, revenue=outcome), None
        elif "revenue" in self.given:
            roles = replace(roles, revenue=self.given["revenue"])
        elif not outcome or outcome.role not in (Role.SETBACK, Role.FAILURES, Role.AMOUNT):
            roles = replace(roles, revenue=self._revenue(outcome))
        percent = outcome and any("%" in cell for cell in outcome.cells)
        if outcome and not percent and outcome.role not in (Role.RATE, Role.VISITOR_VALUE):
            return self._counting(replace(roles, outcome=outcome))
        trials = self._trials() if not roles.person else self.given.get("trials")
        spreads = self.named(Role.SPREAD) if trials else []
        roles = replace(roles, trials=trials, spread=self._one(spreads, "the spread", "outcome"))
        means = self.named(Role.RATE, Role.VISITOR_VALUE)
        if mean := outcome or self._one(means, "the outcome", "outcome"):
            return replace(roles, mean=mean)
        return self._by_contents(roles)

    def _outcome(self) -> Column | None:
        for role in (Role.OUTCOME, Role.SETBACK):
            named = self.named(role)
            # Sales of 420.50 beside 42 orders are money.
            usable = [c for c in named if c.whole or c.binary] or [c for c in named if not c.text]
            if named:
                return self._one(usable or named, "the outcome", "outcome")
        return self._one([c for c in self.named(Role.EVENT) if c.text], "the events", "outcome")

    def _revenue(self, outcome: Column | None) -> Column | None:
        values = [c for c in self.named(Role.AMOUNT) if words.plain(c.header) == "value"]
        for found in (self.named(Role.REVENUE), self.named(*MONEY) + values if outcome else []):
            totals = [column for column in found if not has_word(column.header, "order")]
            if found:
                return self._one(totals or found, "the revenue", "revenue")
        return None

    def _trials(self) -> Column | None:
        named = self.named(Role.TRIALS)
        usable = [column for column in named if not column.text] or named
        return self.given.get("trials") or self._one(usable, "the visitors", "trials")

    def _counting(self, roles: Roles) -> Roles:
        """Whatever says how many visitors each row's outcome belongs to, if anything does."""
        outcome = roles.outcome
        assert outcome
        categories = outcome.text or outcome.worded or bool(self.options.success)
        plural = words.plain(outcome.header).endswith("s") and not has_word(
            outcome.header, "success"
        )
        if categories or (outcome.binary and not plural):
            counts = [c for c in self.named(Role.TRIALS) if has_word(c.header, _COUNTS_OF_PEOPLE)]
            counts = [c for c in counts if len(c.header.split()) < 3 and not roles.person]
            if count := self.given.get("trials") or self._one(counts, "the visitors", "trials"):
                return replace(roles, trials=count, tallied=True)
        # What a person did in their sessions belongs to that person.
        own = roles.person and (outcome.binary or outcome.role is not Role.OUTCOME)
        if categories or (own and "trials" not in self.given):
            return roles
        trials = self._trials()
        failures = (
            None if trials else self._one(self.named(Role.FAILURES), "the failures", "trials")
        )
        if not (trials or failures or outcome.binary or roles.person):
            larger = [c for c in self._unnamed() if outcome.role and _bounds(c, outcome)]
            trials = self._one(larger, "the visitors", "trials")
        if trials and not outcome.whole and self.named(Role.SPREAD):
            spread = self._one(self.named(Role.SPREAD), "the spread", "outcome")
            return replace(roles, trials=trials, outcome=None, mean=outcome, spread=spread)
        return replace(roles, trials=trials, failures=failures)

    def _unnamed(self) -> list[Column]:
        return [c for c in self.named(None, Role.EVENT, Role.FAILURES) if c.numeric or c.worded]

    def _by_contents(self, roles: Roles) -> Roles:
        unnamed, amounts = self._unnamed(), [c for c in self.named(Role.AMOUNT) if c.numeric]
        if roles.spread:
            mean = roles.revenue or self._one(amounts or unnamed, "the means", "outcome")
            if mean:
                return replace(roles, mean=mean, revenue=None)
        elif roles.revenue and not (roles.trials and unnamed):
            return roles
        elif len(unnamed) == 2 and not (roles.trials or roles.person or amounts):
            for many, few in (unnamed, unnamed[::-1]):
                if _bounds(many, few):
                    return replace(roles, trials=many, outcome=few)
        if self.options.success:
            unnamed += [column for column in self.named(None) if column.text]
        if outcome := self._one(amounts + unnamed, "the outcome", "outcome"):
            return (
                replace(roles, outcome=outcome)
                if roles.trials
                else self._counting(replace(roles, outcome=outcome))
            )
        raise self.missing("the outcome", "outcome")

    def _one(self, found: list[Column], meaning: str, option: str) -> Column | None:
        found = [column for column in found if not is_running(column.header)] or found
        found = [column for column in found if column.cells] or found
        if len(found) > 1:
            problem = (
                f"{words.some_of(found)} could each hold {meaning}. "
                f"Choose one with --{option}-column."
            )
            raise self._question(problem, meaning, option, found)
        self.free = [column for column in self.free if column not in found]
        return found[0] if found else None

    def missing(self, meaning: str, option: str, otherwise: str = "") -> InputError:
        problem = (
            f"no column seems to hold {meaning}. Name it with --{option}-column{otherwise}. "
            f"The columns are {self.table.listing}."
        )
        return self._question(problem, meaning, option, self.free)

    def _question(
        self, problem: str, meaning: str, option: str, candidates: list[Column]
    ) -> ColumnNeeded:
        error = ColumnNeeded(self.table.sheet.fault(problem).problem)
        error.table, error.meaning, error.candidates = self.table, meaning, candidates
        error.answer_with = f"{option}_column"
        return error


def _groups_rows(column: Column) -> bool:
    return column.text and (column.repeats or column.role is None)


def _bounds(many: Column, few: Column) -> bool:
    """Whether one column could count the visitors of whom the other counts some."""
    if not (many.whole and few.whole) or many.binary or min(few.numbers) < 0:
        return False
    return min(many.numbers) > min(few.numbers) and max(many.numbers) > 2 * max(few.numbers)


def _without_aliases(columns: list[Column]) -> list[Column]:
    """Of "variant_id" and "variant_name", the more readable."""
    kept: dict[tuple[object, ...], Column] = {}
    for column in sorted(columns, key=lambda column: has_word(column.header, "id")):
        subject = frozenset(words.plain(column.header).split()) - {"id", "name", "key"}
        kept.setdefault((subject or column.index, *column.cells.values()), column)
    return list(kept.values())
