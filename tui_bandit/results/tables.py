"""Tables that give up columns until they fit."""

from collections.abc import Iterable

from tui_bandit.display.lines import Line, Span, table, width_of


def fitted_table(columns: dict[str, list[Span]], spare: Iterable[str], width: int) -> list[Line]:
    """The first column is aligned left. Those that are `spare` go in that order."""
    for title in (*spare, ""):
        lines = table(list(zip(*columns.values(), strict=True)), "<" + ">" * (len(columns) - 1))
        if width_of(lines[0]) <= width:
            break
        columns = {other: cells for other, cells in columns.items() if other != title}
    return lines
