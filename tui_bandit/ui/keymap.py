"""The one table of what keys do. The footer, help and the list of commands all come from it."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Flag, auto
from typing import NamedTuple


class Mode(Flag):
    """What the keyboard is busy with. An action says in which modes it applies."""

    WATCHING = auto()
    GAME = auto()  # a person has pulls left, and secrets are kept
    SETTINGS = auto()
    TYPING = auto()  # into a setting
    ASKING = auto()  # a lesson waits for an answer


WATCHING, GAME, SETTINGS, TYPING, ASKING = Mode
MACHINES = WATCHING | GAME
NO_GAME = WATCHING | SETTINGS
Command = tuple[str, str, str]  # its name, a line on it, and its action


class Hint(NamedTuple):
    """An action in the footer. Those of a lower rank come first, and are the last to give way."""

    rank: int
    keys: str
    words: str  # {parameter} stands for the one that j and k turn
    when: str = ""  # a state that the screen must be in


class Action(NamedTuple):
    keys: str  # as Textual names them
    shown: str
    action: str
    help: str  # empty for a key that another row describes
    modes: Mode = MACHINES | SETTINGS
    hints: Sequence[Hint] = ()
    unless: tuple[str, ...] = ()  # states in which it is not offered, though its key says why
    both: str = ""  # what help says of this row and the next together


Keymap = Mapping[str, Sequence[Action]]


def _digits(action: str, help: str, modes: Mode, *hints: Hint) -> Iterator[Action]:
    yield Action("1", "1-9", f"{action}(1)", help, modes, hints)
    for digit in (*range(2, 10), 0):
        yield Action(str(digit), "", f"{action}({digit})", "", modes)


EVERYWHERE = {"ctrl+c": "quit", "ctrl+q": "quit", "ctrl+z": "suspend_process", "ctrl+l": "redraw"}
_NO_RESULTS = ("without results",)
_NO_RUN = ("broken", "in a game")
_NO_RUNS = (*_NO_RUN, "with a faulty setting")
_CHARTS = (
    Action("tab", "tab", "next_tab(1)", "Next chart", MACHINES,
           [Hint(41, "tab", "charts")], _NO_RESULTS),
    Action("shift+tab", "shift+tab", "next_tab(-1)", "Previous chart", MACHINES),
    *_digits("digit", "Choose a chart", WATCHING),
    Action("z", "z", "zoom", "Zoom to a window of steps", MACHINES, [Hint(60, "z", "zoom")],
           _NO_RESULTS),
    Action("left_square_bracket", "[", "pan(-1)", "Move the zoom earlier", MACHINES,
           both="Move the zoom"),
    Action("right_square_bracket", "]", "pan(1)", "Move the zoom later", MACHINES),
    Action("f", "f", "fullscreen", "Full-screen chart", MACHINES,
           [Hint(61, "f", "full", "not full")], _NO_RESULTS),
)  # fmt: skip
_APP = (
    Action("ctrl+p", "ctrl+p", "commands", "Find a command by name"),
    Action("t", "t", "app.switch_theme", "Dark or light theme"),
    Action("m", "m", "app.switch_motion", "Animation on or off"),
    Action("escape", "escape", "back", "Go back", MACHINES | ASKING,
           [Hint(2, "escape", "back", "narrowed"), Hint(99, "escape", "back", "on top")]),
    Action("question_mark,f1", "? F1", "help", "Help", ~TYPING, [Hint(98, "?", "help")]),
    Action("q", "q", "app.quit", "Quit", ~TYPING, [Hint(99, "q", "quit", "at the bottom")]),
)  # fmt: skip
RUN: Keymap = {
    "Play": (
        Action("space", "space", "play_or_pause", "Play or pause", NO_GAME,
               [Hint(8, "space", "pause", "playing"), Hint(8, "space", "play", "paused"),
                Hint(8, "space", "again", "finished")],
               _NO_RUN),
        Action("left", "←", "step(-1)", "One step back", WATCHING, both="One step back, or on"),
        Action("right", "→", "step(1)", "One step on", WATCHING, [Hint(40, "←→", "step")]),
        Action("home", "home", "jump(0)", "Jump to the start", MACHINES,
               both="Jump to the start or the end"),
        Action("end", "end", "jump(1)", "Jump to the end", MACHINES),
        Action("g", "g", "go_to", "Go to a step"),
        Action("plus,equals_sign,add", "+", "speed(1)", "Faster", NO_GAME,
               [Hint(42, "+-", "speed", "on the machines")], both="Faster or slower"),
        Action("minus,underscore,subtract", "-", "speed(-1)", "Slower", NO_GAME),
        Action("r", "r", "restart", "Restart; reload your code",
               hints=[Hint(8, "r", "reload", "broken")]),
        Action("n", "n", "new_seed", "New seed", NO_GAME,
               [Hint(51, "n", "new seed", "on the machines")]),
    ),
    "Your game": (
        *_digits("pull_number", "Pull that arm; 0 is arm 10", GAME, Hint(0, "1-9", "pull")),
        Action("left", "←", "choose_arm(-1)", "Choose the previous arm", GAME,
               [Hint(1, "←→", "choose")], both="Choose an arm"),
        Action("right", "→", "choose_arm(1)", "Choose the next arm", GAME),
        Action("enter", "enter", "pull", "Pull the chosen arm", GAME, [Hint(1, "enter", "pull")]),
        Action("n", "n", "new_seed", "Another game", GAME, [Hint(9, "n", "new game")]),
        Action("c,x,w,j,k", "", "refuse", "", GAME),
    ),
    "In the settings": (
        Action("right", "→", "settings.turn(1)", "Raise, next choice, unfold", SETTINGS,
               [Hint(0, "←→", "change", "on a choice")]),
        Action("left", "←", "settings.turn(-1)", "Lower, previous choice, fold", SETTINGS),
        Action("down,tab", "↓ tab", "settings.move(1)", "Next setting", SETTINGS | TYPING,
               [Hint(1, "↑↓", "setting")]),
        Action("up,shift+tab", "↑", "settings.move(-1)", "Previous setting", SETTINGS | TYPING),
        Action("pagedown", "", "settings.move(8)", "", SETTINGS),
        Action("pageup", "", "settings.move(-8)", "", SETTINGS),
        Action("home", "", "settings.move(-999)", "", SETTINGS),
        Action("end", "", "settings.move(999)", "", SETTINGS),
        Action("enter", "enter", "settings.enter", "List the choices, or type", SETTINGS,
               [Hint(3, "enter", "list", "on a picker"), Hint(3, "enter", "type", "on a value"),
                Hint(0, "←→", "fold", "on a fold"), Hint(0, "enter", "add", "on add"),
                Hint(0, "←", "remove", "on an agent")]),
        Action("delete,backspace", "delete", "settings.clear", "Remove, or use the default",
               SETTINGS),
        Action("escape,e", "escape", "settings.leave", "Back to the machines", SETTINGS,
               [Hint(4, "escape", "back")]),
        Action("enter", "", "settings.accept", "", TYPING, [Hint(0, "enter", "apply")]),
        Action("escape", "", "settings.cancel", "", TYPING, [Hint(2, "escape", "cancel")]),
    ),
    "Experiment": (
        Action("e", "e", "settings.focus", "Move to the settings", MACHINES,
               [Hint(10, "e", "settings")]),
        Action("E", "E", "settings.show_or_hide", "Show or hide the settings"),
        Action("j", "j", "settings.tune(-1)", "Lower the agent's main parameter", NO_GAME,
               [Hint(11, "jk", "tune {parameter}", "on the machines")], ("nothing to tune",),
               both="Tune the highlighted agent"),
        Action("k", "k", "settings.tune(1)", "Raise the agent's main parameter", NO_GAME,
               unless=("nothing to tune",)),
        Action("u", "u", "settings.undo", "Undo the last change",
               hints=[Hint(13, "u", "undo", "changed")]),
        Action("w", "w", "sweep", "Sweep: try many values", NO_GAME,
               [Hint(5, "w", "sweep", "on a slider"), Hint(14, "w", "sweep", "tuned")],
               (*_NO_RUNS, "nothing to sweep")),
        Action("c", "c", "compare", "Compare thousands of runs", NO_GAME,
               [Hint(12, "c", "compare")], _NO_RUNS),
        Action("s,ctrl+s", "s", "save", "Save the scenario"),
        Action("l,ctrl+o", "l", "settings.load", "Load a preset, file or data"),
        Action("x", "x", "export", "Export frame, clip or charts", NO_GAME, unless=("in a game",)),
        Action("T", "T", "app.tour", "Tour: seven short lessons", MACHINES,
               [Hint(20, "T", "tour", "at the bottom")]),
        Action("p", "p", "settings.open('play')", "Play the machines yourself", WATCHING,
               [Hint(21, "p", "game")]),
    ),
    "Look": (
        *_CHARTS,
        Action("o", "o", "odds", "Hide or show the true odds", NO_GAME,
               [Hint(62, "o", "odds", "on the machines")], ("in a replay", "in a game")),
        Action("down", "↓", "agent(1)", "Highlight the next agent", WATCHING,
               [Hint(50, "↑↓", "agent")], ("alone",), both="Highlight another agent"),
        Action("up", "↑", "agent(-1)", "Highlight the previous agent", WATCHING, unless=("alone",)),
        Action("comma", ",", "scroll_arms(-1)", "Scroll the arms left", MACHINES,
               both="Scroll the arms"),
        Action("full_stop", ".", "scroll_arms(1)", "Scroll the arms right", MACHINES),
        Action("pagedown", "pgdn", "scroll_panel(1)", "Page down Why or Log", MACHINES,
               both="Page through Why or Log"),
        Action("pageup", "pgup", "scroll_panel(-1)", "Page up Why or Log", MACHINES),
    ),
    "App": _APP,
}  # fmt: skip
COMPARE: Keymap = {
    "Runs": (
        Action("space", "space", "stop", "Stop, and keep what there is",
               hints=[Hint(0, "space", "stop", "running")], unless=("at rest",)),
        Action("down", "↓", "pick(1, 0)", "Next agent",
               hints=[Hint(10, "↑↓←→", "pick a run", "with results")], both="Pick an agent"),
        Action("up", "↑", "pick(-1, 0)", "Previous agent"),
        Action("left", "←", "pick(0, -1)", "Its worse run", both="Worst, median or best run"),
        Action("right", "→", "pick(0, 1)", "Its better run"),
        Action("enter", "enter", "watch", "Watch that run", hints=[Hint(11, "enter", "watch it")],
               unless=_NO_RESULTS),
        Action("x", "x", "export", "Export numbers and figures", hints=[Hint(50, "x", "export")],
               unless=_NO_RESULTS),
    ),
    "Look": _CHARTS,
    "App": _APP,
}  # fmt: skip
_STOP_AND_EXPORT = [row for row in COMPARE["Runs"] if row.action in ("stop", "export")]
SWEEP: Keymap = {
    **COMPARE,
    "Runs": (
        Action("enter", "enter", "watch", "Use this value", hints=[Hint(11, "enter", "use it")],
               unless=_NO_RESULTS),
        Action("down", "↓", "pick(1, 0)", "Next value",
               hints=[Hint(10, "↑↓", "pick a value", "with results")], both="Pick a value"),
        Action("up", "↑", "pick(-1, 0)", "Previous value"),
        *_STOP_AND_EXPORT,
    ),
}  # fmt: skip

_PAGES = (
    Action("enter", "enter", "go_on", "Skip to the stop, or go on", WATCHING,
           [Hint(0, "enter", "next page", "at its stop"),
            Hint(0, "enter", "skip ahead", "before its stop")]),
    Action("greater_than_sign", ">", "turn_page(1)", "Next page", MACHINES | ASKING,
           [Hint(7, ">", "skip", "held up")]),
    Action("less_than_sign", "<", "turn_page(-1)", "Previous page", MACHINES | ASKING,
           [Hint(9, "<", "previous")], ("on the first page",)),
)  # fmt: skip
_ANSWERS = (
    *_digits("answer", "Answer a question", ASKING),
    Action("right,down", "", "point(1)", "", ASKING, [Hint(0, "←→", "choose")]),
    Action("left,up", "", "point(-1)", "", ASKING),
    Action("enter", "", "answer", "", ASKING, [Hint(1, "enter", "answer")]),
    Action("", "", "", "", WATCHING, [Hint(1, "jk", "tune {parameter}", "with a knob")]),
)
# A lesson's footer keeps to what its pages need.
_IN_A_LESSON = ("play_or_pause", "step(1)", "next_tab(1)", "back", "help", "settings.undo")
LESSON: Keymap = {
    "Lesson": (*_PAGES, *_ANSWERS),
    **{
        group: [
            row if WATCHING not in row.modes or row.action in _IN_A_LESSON
            else row._replace(hints=())
            for row in rows
        ]
        for group, rows in RUN.items()
    },
}  # fmt: skip
LESSON_COMPARE: Keymap = {
    "Lesson": _PAGES,
    **COMPARE,
    "Runs": (
        Action("down", "↓", "pick(1, 0)", "Next agent", both="Highlight another agent"),
        Action("up", "↑", "pick(-1, 0)", "Previous agent"),
        *_STOP_AND_EXPORT,
    ),
}


def applying(keymap: Keymap, mode: Mode) -> Iterator[Action]:
    return (row for rows in keymap.values() for row in rows if mode in row.modes)


def offered(keymap: Keymap, mode: Mode, states: set[str]) -> Keymap:
    """The actions that would do something now. Those of this mode alone come first."""
    groups = {
        title: [row for row in rows if mode in row.modes and states.isdisjoint(row.unless)]
        for title, rows in keymap.items()
    }
    titles = sorted(groups, key=lambda title: any(WATCHING in row.modes for row in groups[title]))
    return {title: groups[title] for title in titles if any(row.help for row in groups[title])}


def action_for(keymap: Keymap, mode: Mode, key: str) -> str:
    return next((row.action for row in applying(keymap, mode) if key in row.keys.split(",")), "")


def hints(keymap: Keymap, mode: Mode, states: set[str], parameter: str) -> list[tuple[str, str]]:
    """The footer's keys and words, in order."""
    rows = (row for row in applying(keymap, mode) if states.isdisjoint(row.unless))
    found = (hint for row in rows for hint in row.hints)
    ranked = sorted((h for h in found if not h.when or h.when in states), key=lambda h: h.rank)
    return list(dict.fromkeys((h.keys, h.words.format(parameter=parameter)) for h in ranked))
