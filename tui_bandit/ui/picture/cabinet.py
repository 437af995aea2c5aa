"""One slot machine, drawn at whatever size there is room for."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from tui_bandit.display.lines import Line, Span, agent_glyph, centred, width_of, with_shape
from tui_bandit.display.look import Look
from tui_bandit.ui.picture.lights import Light

SHORT, DOMED, ROLLING, TALL, GRAND = 4, 5, 6, 7, 9  # heights
_SYMBOLS = "7$♣♦♪Ω"
_INKS = ("seven", "dollar", "club", "diamond", "note", "horseshoe")
_STRIPS = ((0, 1, 2, 3, 4, 5), (0, 3, 5, 1, 4, 2), (0, 4, 2, 5, 3, 1))  # one for each reel
_BIG_SEVEN = ("▗▄▖", " ▟▘", " ▀ ")
_OUTLINES = {"dark": "╭╮╰╯─│", "lit": "┏┓┗┛━┃", "explored": "╔╗╚╝═║"}


class Machine(NamedTuple):
    agent: int
    arm: int
    label: str
    estimate: str
    pulls: str
    sureness: float  # from 0 to 1
    rest: int  # which symbols the reels show when they have not won
    light: Light
    favourite: bool = False
    selected: bool = False  # by the person at the keyboard
    out_of_play: bool = False


class _Paint(NamedTuple):
    ink: str
    fill: str

    def on(self, text: str, bold: bool = False) -> Span:
        return text, f"{self.ink}{' bold' if bold else ''} on {self.fill}"


_GOLD, _EXPLORING = _Paint("black", "jackpot"), _Paint("paper", "explore")


def cabinet_width(pitch: int) -> int:
    """Always odd, so that the middle reel is in the middle. The rest is the lever and a gap."""
    room = max(5, pitch - 1 - pitch // 12)
    return room - 1 + room % 2


def text_room(pitch: int) -> int:
    return cabinet_width(pitch) - (0 if pitch in (6, 7) else 2)


@lru_cache(512)
def draw_cabinet(machine: Machine, pitch: int, height: int, look: Look) -> list[Line]:
    """`height` lines of `pitch` cells."""
    width = cabinet_width(pitch)
    body, crown = _body_paint(machine), _crown_paint(machine)
    reel_rows = (-1, 0, 1) if height >= ROLLING else (0,)
    window = [_reels(machine, width - 2, row, body, look, height >= ROLLING) for row in reel_rows]
    if height == GRAND:
        window = [_ledge("▄", window[0], body, look), *window, _ledge("▀", window[0], body, look)]
    domed = height in (DOMED, TALL, GRAND)
    title = _title(machine, width)
    if not look.colour:
        rows = _outlined(machine, width, title, window, body, crown, domed)
    else:
        side = body.on(" ")
        rows = [
            [with_shape(crown.on(centred(title, width), bold=True), machine.agent)],
            *([side, *row, side] for row in window),
            [body.on(centred(machine.estimate, width), bold=True)],
            [body.on(centred(_foot(machine, 3 if pitch == width else width), width))],
        ]
        if pitch == width and look.blocks:
            rows = [_slimmed(row) for row in rows]
        if domed:
            rows.insert(0, [(_dome(width) if look.blocks else centred("___", width), crown.fill)])
    lever = _lever(machine, height, top=2 if domed else 1) if pitch > width else []
    if not (look.colour or look.blocks or machine.light.lit) and pitch == width + 1:
        lever = [(" ", "text")] * height  # in bare ASCII it would run the outlines together
    gap = (" " * (pitch - width - 1), "text")
    return [[*row, *lever[y : y + 1], gap] for y, row in enumerate(rows)]


@lru_cache(512)
def draw_tile(machine: Machine, pitch: int, words: str, share: int) -> Line:
    """A machine in one line of `pitch` cells. `share` of the pulls is 0 (few), 1 or 2 (many)."""
    light, width = machine.light, cabinet_width(pitch) if pitch > 5 else pitch - 1
    agent = machine.agent
    paint = (
        _Paint("faint" if machine.out_of_play else "dim", "panel"),
        _Paint("enamel", f"cabinet{agent}"),
        _Paint("paper", f"lit{agent}"),
    )[0 if machine.out_of_play else 2 if light.steady and light.lit else share]
    if _jackpot(light):
        paint, words = _GOLD, "7 7 7" if width >= 7 else "777" if width >= 3 else words
    elif light.pulled and not light.steady:
        paint = _EXPLORING if light.explored else _Paint("black", "reel")
    mark = (" ", "text")
    if light.pulled and not light.steady:
        won = light.won and light.landed
        mark = ("?", "explore bold") if light.explored else ("$", "gold") if won else ("◂", "dim")
    tile = with_shape(paint.on(centred(words, width)), agent)
    return [tile, mark, (" " * (pitch - width - 1), "text")]


def _jackpot(light: Light) -> bool:
    return light.landed and light.won and not light.steady


def _body_paint(machine: Machine) -> _Paint:
    if _jackpot(machine.light):
        return _GOLD
    if machine.light.lit:
        return _Paint("paper", f"lit{machine.agent}")
    if machine.out_of_play:
        return _Paint("faint", "panel")
    return _Paint("enamel", f"cabinet{machine.agent}")


def _crown_paint(machine: Machine) -> _Paint:
    if machine.light.explored and machine.light.lit:
        return _EXPLORING
    if machine.selected and not machine.light.pulled:
        return _Paint("paper", "text")
    return _body_paint(machine)


def _title(machine: Machine, width: int) -> str:
    light = machine.light
    name = (agent_glyph(machine.agent) if machine.favourite else "") + machine.label
    spare = (width - cell_len(name)) // 2
    explored = light.explored and light.lit
    if spare < 2:
        return f"?{machine.label}" if explored else name
    if explored:
        return f"?{name}?" if spare == 2 else f"? {name} ?"
    if machine.selected:
        return f"▸{name}◂"
    if _jackpot(light) or (light.steady and light.lit):
        bulbs = ("•·" * width)[light.turn % 2 :][: spare - 1]
        return f"{bulbs} {name} {bulbs[::-1]}"
    return name


def _symbols(machine: Machine, row: int) -> list[int]:
    """What the reels show in a row. Only a win that has landed shows three alike."""
    light = machine.light
    first, stride = machine.rest % 6, (1, 2, 4, 5)[machine.rest // 6 % 4]
    symbols = []
    for reel, strip in enumerate(_STRIPS):
        won = light.pulled and light.won and not (light.steady and row)
        place = 0 if won else strip.index((first + reel * stride) % 6)
        if light.steady and light.lit and row:
            place = machine.rest + 2 * reel - light.turn
        symbols.append(strip[(place + row + light.to_roll[reel]) % 6])
    if len(set(symbols)) == 1 and (row or not (light.landed and light.won)):
        symbols[2] = (symbols[2] + 1) % 6
    return symbols


def _reels(machine: Machine, width: int, row: int, body: _Paint, look: Look, tall: bool) -> Line:
    """The three reels at the pay line (row 0), or just above or below it."""
    light = machine.light
    glass = "reel" if light.lit else "glass"
    if light.steady and light.pulled and not row:
        glass = "jackpot" if light.won else glass
    elif not look.colour and _jackpot(light):
        glass = "jackpot"
    apart = width >= 11
    each = (width - 2) // 3 if apart else 1
    big = _jackpot(light) and tall and apart and look.blocks and look.colour
    between = body.on(" ") if apart else (" " * (0 if width < 5 else 1 + width // 9), "")
    line: Line = []
    for reel, symbol in enumerate(_symbols(machine, row)):
        if big:
            ink = "lit-seven"
        elif row or light.to_roll[reel] or machine.out_of_play:
            ink = "blur" if glass == "reel" else "faint"
        elif light.steady and glass != "glass":
            ink = "lit-seven bold" if glass == "jackpot" else "black"
        else:
            ink = _INKS[symbol] if glass == "glass" else f"lit-{_INKS[symbol]} bold"
        style = f"{ink} on {glass}"
        line += [(centred(_BIG_SEVEN[row + 1] if big else _SYMBOLS[symbol], each), style)]
        line += [(between[0], between[1] or style)] if reel < 2 else []
    spare = width - width_of(line)
    margins = " " * (spare // 2), " " * (spare - spare // 2)
    left, right = (body.on(margin) if apart else (margin, style) for margin in margins)
    return [left, *line, right]


def _ledge(half: str, reels: Line, body: _Paint, look: Look) -> Line:
    """Half a line more of the reels' windows."""
    if not (look.blocks and look.colour):
        return [body.on(" " * width_of(reels))]
    return [(half * len(text), f"{_fill_of(style)} on {body.fill}") for text, style in reels]


def _fill_of(style: str) -> str:
    return style.partition(" on ")[2]


def _foot(machine: Machine, room: int, unlit: str = "·") -> str:
    """Lamps that come on as the agent grows sure, and the pulls."""
    room = room - 2 if room >= 11 else room
    lamps = min(5 if room >= 11 else 3, room - len(machine.pulls))
    if lamps < 1 or not machine.sureness:
        return machine.pulls
    lit = ("•" * int(machine.sureness * lamps + 0.6)).ljust(lamps, unlit)
    return f"{lit} {machine.pulls}" if lamps + len(machine.pulls) < room else lit + machine.pulls


def _dome(width: int) -> str:
    slope = "▂▄▅▆"[: width // 2]
    return slope + slope[-1] * (width - 2 * len(slope)) + slope[::-1]


def _slimmed(row: Line) -> Line:
    """Half a cell off each side, where machines stand too close for a gap."""
    cells = [(glyph, style) for text, style in row for glyph in text]
    return [("▐", _fill_of(cells[0][1])), *cells[1:-1], ("▌", _fill_of(cells[-1][1]))]


def _outlined(
    machine: Machine,
    width: int,
    title: str,
    window: list[Line],
    body: _Paint,
    crown: _Paint,
    roomy: bool,
) -> list[Line]:
    light = machine.light
    shape = "dark" if not light.lit else "explored" if light.explored else "lit"
    top_left, top_right, low_left, low_right, across, upright = list(_OUTLINES[shape])
    edge = "faint" if machine.out_of_play else "text"
    inner = width - 2
    inside = [*window, [body.on(centred(machine.estimate, inner), bold=True)]]
    foot = centred(_foot(machine, inner, "·" if roomy else " "), inner)
    if roomy:
        inside, foot = [*inside, [body.on(foot)]], " " * inner
    head = with_shape(crown.on(centred(title.strip("•· "), inner, across)), machine.agent)
    return [
        [(top_left, edge), head, (top_right, edge)],
        *([(upright, edge), *row, (upright, edge)] for row in inside),
        [(low_left, edge), (foot.replace(" ", across), edge), (low_right, edge)],
    ]


def _lever(machine: Machine, height: int, top: int) -> list[Span]:
    light = machine.light
    down = light.to_roll[1] or (light.steady and light.lit)
    metal = "text" if light.lit else "faint"
    knob = ("●", "faint" if machine.out_of_play else "knob")
    if light.pulled and not light.lit:
        # A passing pull at speed, too brief to light the cabinet.
        knob = ("?", "explore bold") if light.explored else ("●", "text")
    rod = [("│", metal)] if height >= ROLLING else []
    blank = [(" ", "text")]
    if down:
        parts = [*blank * (top + len(rod) + (height == GRAND)), ("╮", metal), *rod, knob]
    else:
        parts = [*blank * (top - 1 + (height == GRAND) + (not rod)), knob, *rod, ("╯", metal)]
        parts = blank + parts if rod else parts
    return (parts + blank * height)[:height]
