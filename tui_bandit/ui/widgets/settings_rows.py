"""The settings as lines: a row or two for each field, and help on the one in hand."""

from collections.abc import Collection

from rich.cells import cell_len, chop_cells

from tui_bandit.core.text import printable
from tui_bandit.display.lines import (
    Line,
    agent_glyph,
    agent_style,
    clipped,
    fitted,
    indented,
    padded,
    paragraph,
    shortened,
    spread,
)
from tui_bandit.ui.state.fields import Field, Kind
from tui_bandit.ui.state.form import Form

_LABEL = 7  # the least room for a picker's label, so that the arrows line up
_VALUE, _ALONE = 6, 24
_TYPED_ROWS, _ERROR_ROWS = 4, 14
_STARTS_A_GROUP = (Kind.HEADING, Kind.AGENT, Kind.ADD)


def settings_lines(
    form: Form, width: int, height: int, focused: bool, secret: Collection[str], ruled: bool
) -> list[Line]:
    """The whole panel. The values of `secret` settings are not shown."""
    inner = width - (3 if ruled else 2)
    rows: list[Line] = []
    span, in_folds = range(0), False
    for field in form.shown:
        folded = field.agent is None and (field.kind is Kind.FOLD or bool(field.fold))
        if field.kind in _STARTS_A_GROUP or (folded and not in_folds):
            rows.append([])
        here = field is form.field
        lines = _field(form, field, inner, here and focused, field.place.setting in secret)
        lines = [_margined(line, inner, here and focused) for line in lines]
        if error := form.error_at(field):
            lines += indented(clipped(paragraph(f"× {error}", inner, "error"), _ERROR_ROWS, inner))
        span = range(len(rows), len(rows) + len(lines)) if here else span
        rows, in_folds = rows + lines, folded
    help_rows = (5 if height > 30 else 4) if focused else 0
    room = height - 1 - (help_rows + 1 if focused else 0)
    # Pages overlap by half, so that most moves of the cursor redraw two rows and not all.
    half = max(1, room // 2)
    top = max(0, min(-((room - span.stop - 1) // half) * half, len(rows) - room, span.start))
    more = ("↑" if top else " ") + ("↓" if top + room < len(rows) else " ")
    hint: Line = [(more, "dim")] if focused else [("e", "gold2 bold"), (" edits", "dim")]
    page = [[(" ", "text"), *spread([("Settings", "gold bold")], hint, inner)]]
    page += padded(rows[top:], room)
    if focused:
        page.append([(" " + "─" * inner, "faint")])
        page += indented(_help(form, inner, help_rows))
    return [[*fitted(line, width - 1), ("│", "faint")] for line in page] if ruled else page


def slider_line(field: Field) -> Line:
    """An agent's slider, for when the panel is out of sight."""
    colour = agent_style(field.agent or 0)
    label = (f"{agent_glyph(field.agent or 0)} {field.label} ", f"{colour} bold")
    return [label, *_track(field, _ALONE, colour), (f" {field.chosen.shown}", "text bold")]


def _margined(line: Line, width: int, lit: bool) -> Line:
    if not lit:
        return [(" ", "text"), *line]
    line = [("▌", "gold"), *fitted(line, width + 1)]
    return [(text, f"{'dim' if style == 'faint' else style} on raised") for text, style in line]


def _field(form: Form, field: Field, width: int, lit: bool, secret: bool) -> list[Line]:
    colour = "gold2" if field.agent is None else agent_style(field.agent)
    indent = " " if field.fold else ""
    label: Line = [(indent + field.label, "text" if lit else "dim")]
    value = "hidden" if secret and field.chosen.text else printable(field.chosen.shown)
    strong = "text bold" if field.chosen.text else "dim"
    if lit and form.editor:
        return _typing(label, form.editor.line(width * _TYPED_ROWS - 2), width)
    match field.kind:
        case Kind.HEADING | Kind.AGENT if field.agent is not None:
            title = [(f"{agent_glyph(field.agent)} {field.label}", f"{colour} bold")]
            return [spread(title, [("◂ ", "gold"), ("remove", "text")] if lit else [], width)]
        case Kind.HEADING:
            return [[(field.label, "gold bold")]]
        case Kind.ADD:
            return [[("+ ", "gold2 bold"), *label]]
        case Kind.FOLD:
            unfolded = field.place.setting in form.unfolded
            name = (field.label, f"{colour} bold") if unfolded else label[0]
            return [[("▼ " if unfolded else "▸ ", colour), name]]
        case Kind.SLIDER:
            return _slider(field, label, (value, strong), colour, width)
        case Kind.TEXT:
            room = width - cell_len(label[0][0]) - 1
            return [spread(label, [(shortened(value, max(4, room)), strong)], width)]
    arrow = "gold" if lit else "faint"
    before = max(_LABEL, cell_len(label[0][0]) + 1)

    def choice(room: int) -> Line:
        return [("◂ ", arrow), *fitted([(value, strong)], room - 4), (" ▸", arrow)]

    if before + cell_len(value) + 4 <= width:
        return [[*fitted(label, before), *choice(width - before)]]
    if not (field.fold or field.place.parameter):
        return [choice(width)]  # a long name says more than its label
    if before + cell_len(value) <= width:
        return [spread(label, [(value, strong)], width)]
    return [label, [(indent, "text"), *choice(width - len(indent))]]


def _slider(
    field: Field, label: Line, value: tuple[str, str], colour: str, width: int
) -> list[Line]:
    if field.main:
        return [spread(label, [value], width), _track(field, width, colour)]
    before, after = max(10, cell_len(label[0][0]) + 1), max(_VALUE - 1, len(value[0]) + 1)
    if width - before - after < 3:
        return [spread(label, [value], width)]
    track = _track(field, width - before - after, colour)
    return [spread([*fitted(label, before), *track], [value], width)]


def _track(field: Field, width: int, colour: str) -> Line:
    filled = round(field.at / max(1, len(field.choices) - 1) * (width - 1))
    return [("━" * filled, colour), ("●", "text bold"), ("─" * (width - 1 - filled), "faint")]


def _typing(label: Line, typed: Line, width: int) -> list[Line]:
    rows: list[Line] = [[]]
    used = 0
    for text, style in typed:
        for glyph in chop_cells(text, 2) if not text.isascii() else text:
            if used + cell_len(glyph) > width:
                rows, used = [*rows, []], 0
            rows[-1].append((glyph, style))
            used += cell_len(glyph)
    if len(rows) == 1 and used + cell_len(label[0][0]) < width:
        return [spread(label, rows[0], width)]
    return [label, *rows]


def _help(form: Form, width: int, height: int) -> list[Line]:
    field, faulty = form.field, form.faulty
    if faulty and not form.refusal:
        name = faulty.label if faulty.agent is None else f"agent {faulty.agent + 1}"
        lines = paragraph(f"Not applied until {name} is put right. u takes it back.", width, "gold")
    else:
        lines = paragraph(" ".join(filter(None, [field.help, field.chosen.line])), width, "dim")
    return padded(clipped(lines, height, width), height)
