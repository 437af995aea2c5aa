"""A labelled table as a bandit: each row is a visitor, and each label an arm."""

import numpy as np

from tui_bandit.core.limits import MAX_ARMS
from tui_bandit.core.text import count
from tui_bandit.data import words
from tui_bandit.data.features import FeatureColumns
from tui_bandit.data.needs import Needs
from tui_bandit.data.numerals import numeral
from tui_bandit.data.rows import Rows
from tui_bandit.data.table import Column, Table
from tui_bandit.inference.evidence import Evidence, LabelledRows


def read_labelled(table: Table, name: str) -> Evidence:
    label = table.column(name, "--label-column")
    _refuse_measurements(table, label)
    columns = FeatureColumns(table, [column for column in table.columns if column is not label])
    rows = Rows(table, Needs(columns.numbers, [label], categories=columns.categories))
    rows.leave_out_cells(f"{label} is blank", label, words.is_nameless)
    rows.check_widths()
    names, labels = rows.categories(label)
    if not 2 <= len(names) <= MAX_ARMS:
        raise table.sheet.fault(
            f"{label} holds {count(len(names), 'label')}, and a bandit has 2 to {MAX_ARMS:,} arms."
        )
    if label.numeric:
        worth = [found.value() if (found := numeral(cell)) else np.inf for cell in names]
        order = np.argsort(worth, kind="stable")
        names, labels = [names[at] for at in order], order.argsort().astype("i4")[labels]
    features = columns.read(rows)
    if len(features.names) < 2:
        problem = f"no column besides {label} describes the rows."
        raise table.sheet.fault(" ".join((problem, *features.notes)))
    shape = (
        f"a labelled table, with {count(len(labels), 'row')}, {len(names):,} labels in {label} "
        f"and {count(len(features.names) - 1, 'feature')}"
    )
    labelled = LabelledRows(features.names, features.values, labels.astype(np.int64))
    return Evidence(tuple(names), (*rows.notes(shape), *features.notes), labelled=labelled)


def _refuse_measurements(table: Table, label: Column) -> None:
    most = 10 if label.numeric and not label.whole else MAX_ARMS
    if label.distinct > min(most, max(10, label.cells.total() / 2)):
        raise table.sheet.fault(
            f"{label} holds {label.distinct:,} different values in {label.cells.total():,} rows, "
            "so they are not labels. Name a column of a few classes with --label-column."
        )
