"""Styled text as plain data: a line is a list of (text, style) spans, and never markup."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

Span = tuple[str, str]
Line = list[Span]
AGENT_GLYPHS = "●◆▲■○◇△□"


def agent_style(agent: int) -> str:
    return f"series{agent % 8}"


def agent_glyph(agent: int) -> str:
    return AGENT_GLYPHS[agent % 8]


def with_shape(span: Span, agent: int) -> Span:
    """Declares that a span in some other style holds the agent's shape; see `Palette.reshaped`."""
    front, on, back = span[1].partition(" on ")
    return span[0], f"{front} shape{agent % 8}{on}{back}"


def agent_tag(agent: int, label: str) -> Span:
    return f"{agent_glyph(agent)} {label}", f"{agent_style(agent)} bold"


def padded(lines: Sequence[Line], height: int) -> list[Line]:
    """Exactly `height` lines: the first of these, and then blank ones."""
    return [lines[row] if row < len(lines) else [] for row in range(height)]


def indented(lines: Iterable[Line]) -> list[Line]:
    return [[(" ", "text"), *line] for line in lines]


def clipped(rows: list[Line], most: int, width: int) -> list[Line]:
    """At most `most` rows of wrapped text. The last shows that it was cut short."""
    if len(rows) <= most:
        return rows
    return [*rows[: most - 1], fitted([*rows[most - 1], (" ", "text"), *rows[most]], width)]


def width_of(line: Iterable[Span]) -> int:
    return _cells_in(plain(line))


def plain(line: Iterable[Span]) -> str:
    return "".join([text for text, _ in line])


@lru_cache(2048)
def _cells_in(text: str) -> int:
    return cell_len(text)


def shortened(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"[:width]


def abridged(name: str, width: int) -> str:
    """A name cut in the middle, since names that go together tend to differ at one end."""
    if cell_len(name) <= width or width < 5:
        return shortened(name, max(0, width))
    end = set_cell_size(name[::-1], (width - 1) // 2)[::-1]
    return shortened(name, width - cell_len(end)) + end


def condensed(label: str, width: int) -> str:
    """A label with its longest words abridged, so that none of its settings is lost whole."""
    words = label.split(" ")
    for most in range(max(map(cell_len, words)), 5, -1):
        if cell_len(shorter := " ".join(abridged(word, most) for word in words)) <= width:
            return shorter
    return abridged(label, width)


def centred(text: str, width: int, fill: str = " ") -> str:
    text = shortened(text, width)
    spare = width - cell_len(text)
    return fill * (spare // 2) + text + fill * (spare - spare // 2)


def fitted(line: Line, width: int, style: str = "text") -> Line:
    """`line` padded or cut to exactly `width` cells."""
    spare = width - width_of(line)
    if spare >= 0:
        return [*line, (" " * spare, style)]
    kept: Line = []
    for text, own_style in line:
        if cell_len(text) >= width:
            return [*kept, (shortened(text + " ", width), own_style)]
        kept.append((text, own_style))
        width -= cell_len(text)
    return kept


def spread(left: Line, right: Line, width: int, style: str = "text") -> Line:
    """`left` and `right` at the two ends of a line. The left gives way."""
    return fitted([*fitted(left, max(0, width - width_of(right)), style), *right], width, style)


def wrapped(line: Line, width: int) -> list[Line]:
    rows: list[Line] = [[]]
    used = 0
    for text, style in line:
        for word in re.findall(r"[^ ]+ *| +", text):
            for piece in chop_cells(word, max(2, width)):
                if used and used + cell_len(piece.rstrip(" ")) > width:
                    rows.append([])
                    used = 0
                rows[-1].append((piece, style))
                used += cell_len(piece)
    for row in filter(None, rows):
        row[-1] = (row[-1][0].rstrip(" "), row[-1][1])
    return rows


def paragraph(text: str, width: int, style: str = "text") -> list[Line]:
    return wrapped([(text, style)], width)


def table(rows: Sequence[Sequence[Span]], align: str, gap: int = 2) -> list[Line]:
    """Rows of cells in columns. `align` has a < or a > for each column."""
    widths = [max(cell_len(text) for text, _ in column) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        line: Line = []
        for (text, style), width, side in zip(row, widths, align, strict=True):
            pad = (" " * (width - cell_len(text)), "text")
            line += [(text, style), pad] if side == "<" else [pad, (text, style)]
            line.append((" " * gap, "text"))
        lines.append(line[:-1])
    return lines


def side_by_side(blocks: Sequence[Sequence[Line]], width: int, gap: int = 2) -> list[Line]:
    rows: list[Line] = [[] for _ in range(max(map(len, blocks)))]
    for index, block in enumerate(blocks):
        for y, row in enumerate(rows):
            row += [(" " * gap, "text")] if index else []
            row += fitted(block[y] if y < len(block) else [], width)
    return rows


def meter(share: float, width: int, style: str, rest: str = "faint") -> Line:
    filled = round(min(1, max(0, share)) * width)
    return [("━" * filled, style), ("─" * (width - filled), rest)]
