"""What a reader needs of a table's columns, and so how little of a long one it takes."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_bandit.data.scan import Wanted
from tui_bandit.data.table import Column, Table
from tui_bandit.data.vocabulary import Role, in_percent

# Combinations of them; each makes kinds of its own, which are slow by the million.
_MAX_LABELS = 200


class Needs(NamedTuple):
    numbers: Sequence[Column]
    texts: Sequence[Column] = ()
    person: Column | None = None
    period: Column | None = None
    categories: Sequence[Column] = ()
    labels: Sequence[Column] = ()  # texts too, but of very many only the totals matter
    hashed: Sequence[Column] = ()  # for `Rows.hashes`, where there is no `person`
    moment: Column | None = None  # for `Rows.moments`


def wanted_of(table: Table, needs: Needs) -> Wanted:
    first, last, period = table.columns[0], table.columns[-1], needs.period
    kept = {first.index: "words"} if first.numeric or first.dates else {}
    if needs.person:
        kept[needs.person.index] = "person"
    if period:
        kept[period.index] = "epoch" if period.epochs else "serial" if period.numeric else "date"
    combinations = 1
    for column in sorted(needs.labels, key=lambda column: column.distinct):
        combinations *= column.distinct
        whole = combinations <= _MAX_LABELS or column.role is Role.EXPERIMENT
        kept[column.index] = "text" if whole else "totals"
    width = 0
    if not table.sheet.typed:  # with a spare column, to show cells that stand beyond the last
        width = max(table.width + 1, *(len(row.cells) for row in table.sample or table.rows))
    texts = [*(column.index for column in needs.texts), *range(last.index + 1, width)]
    texts += [at for at, _ in table.filters if not (period and period.index == at)]
    texts += [column.index for column in needs.numbers if _read_as_text(column, needs)]
    plain = {c.index: table.decimal_mark(c) for c in needs.numbers if c.index not in texts}
    kept = {at: how for at, how in kept.items() if at not in plain} | dict.fromkeys(texts, "text")
    hashed = [column.index for column in ([needs.person] if needs.person else needs.hashed)]
    categories = [column.index for column in needs.categories]
    moment = needs.moment.index if needs.moment else None
    return Wanted(table.lines_above, width, kept, plain, hashed, categories, moment)


def _read_as_text(column: Column, needs: Needs) -> bool:
    """Wins and losses make few kinds, and then take no memory of their own."""
    unseen_wins = not column.cells and column.role in (Role.OUTCOME, Role.SETBACK)
    return unseen_wins or (column.binary and len(needs.numbers) < 3) or in_percent(column.header)
