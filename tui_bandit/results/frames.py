"""Results as pandas DataFrames. pandas is optional, and only this module imports it."""

from collections.abc import Mapping, Sequence
from typing import Any

from tui_bandit.core.errors import InputError
from tui_bandit.core.parts import Floats


def by_arm(means: Floats, pulls: Floats) -> dict[str, Any]:
    """Columns, from a row for each run."""
    tables = {"mean": means, "pulls": pulls.astype(int)}
    return {
        f"{name}_{arm}": column
        for name, table in tables.items()
        for arm, column in enumerate(table.T, 1)
    }


def frame_of(agents: Sequence[Mapping[str, Any]]) -> Any:
    """Each agent's columns, one agent below another."""
    try:
        import pandas
    except ImportError as error:
        raise InputError("to_frame needs pandas; install it with `pip install pandas`") from error
    return pandas.concat(map(pandas.DataFrame, agents), ignore_index=True)
