"""A line as a terminal gets it."""

from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len
from rich.segment import Segment

from tui_bandit.core.text import printable
from tui_bandit.display.ascii import in_ascii
from tui_bandit.display.lines import Line, fitted
from tui_bandit.display.palette import Palette

_TEXT, _STYLE = itemgetter(0), itemgetter(1)


def segments_of(
    line: Line, width: int, palette: Palette, ascii: bool, paper: str = "paper"
) -> list[Segment]:
    """Exactly `width` cells, with nothing in them that a terminal would obey."""
    segments, used = [], 0
    for name, spans in groupby(filter(_TEXT, line), key=_STYLE):
        segment, cells = segment_of("".join(map(_TEXT, spans)), name, palette, ascii, paper)
        segments.append(segment)
        used += cells
    if used > width:
        cut = fitted([(printable(text), name) for text, name in line], width)
        return [segment_of(*span, palette, ascii, paper)[0] for span in cut]
    if used < width:
        segments.append(segment_of(" " * (width - used), "text", palette, ascii, paper)[0])
    return segments


@lru_cache(8192)
def segment_of(
    text: str, name: str, palette: Palette, ascii: bool, paper: str
) -> tuple[Segment, int]:
    """A span, and its width."""
    text = palette.reshaped(printable(text), name)
    style = palette.style(name if " on " in name else f"{name} on {paper}")
    return Segment(in_ascii(text) if ascii else text, style), cell_len(text)
