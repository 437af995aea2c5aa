"""The rows of the settings, generated from the declared settings and parameters."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from tui_bandit.bandits.logged import Logged
from tui_bandit.core.limits import MAX_SHOWN_AGENTS
from tui_bandit.core.parts import Parameter, Range, parameters, summary
from tui_bandit.core.text import exact, listed, number
from tui_bandit.engine.step import Run
from tui_bandit.policies.segmented import Segmenting
from tui_bandit.scenario import logs
from tui_bandit.scenario.model import Agent
from tui_bandit.scenario.overlay import SWEPT_NUMBERS, SWEPT_SPECS
from tui_bandit.scenario.readers import FRESH_SEED
from tui_bandit.scenario.settings import DATA_OPTIONS, LOG_OPTIONS, SETTINGS, Choices
from tui_bandit.scenario.specs import PARTS, Spec
from tui_bandit.scenario.storage import presets
from tui_bandit.scenario.units import charts_of
from tui_bandit.ui.state.draft import Draft
from tui_bandit.ui.state.stops import stops

_FOLDS = {
    "Arms": "Give the arms' means, names and payouts, or say how their means are drawn.",
    "Visitors": "Kinds of visitor, each with a best arm of their own.",
    "Feedback": "Make agents wait for their results.",
    "Data": "Take the arms from your own summaries or logs.",
    "Replay": "How likely each row's arm was, and what the log says of each visitor.",
    "Decision": "What counts as better in your data, and better than what.",
    "Compare": "What c plays, and how it is scored.",
    "Charts": "A logarithmic axis, and the kind of file that x exports.",
    "Screen": "The speed, the chart, hidden odds, a title and notes.",
}
_UNFOLDED = ("arms", "steps", "seed", "bandit", "dynamics")
_DRAWING = ("low", "high", "centre", "spread")  # a bandit's parameters that only draw its means
_UNLESS_VISITORS = ("means", "change", "dynamics")  # visitors who differ set the means


class Kind(Enum):
    HEADING = auto()
    AGENT = auto()  # an agent's heading, where it is removed
    ADD = auto()
    FOLD = auto()
    PICKER = auto()
    COUNTER = auto()
    SLIDER = auto()
    TEXT = auto()


class Place(NamedTuple):
    """What a field sets. Headings, folds and the preset have names of their own."""

    setting: str
    item: int = 0  # among a repeatable setting's values
    parameter: str = ""


class Choice(NamedTuple):
    text: str  # what choosing it writes; nothing stands for the default
    shown: str
    line: str = ""
    number: float = 0


class Field(NamedTuple):
    place: Place
    kind: Kind
    label: str
    help: str = ""
    choices: Sequence[Choice] = (Choice("", ""),)
    at: int = 0
    fold: str = ""
    agent: int | None = None
    main: bool = False  # a slider that gets a row for its track

    @property
    def chosen(self) -> Choice:
        return self.choices[self.at]

    @property
    def sweepable(self) -> bool:
        return self.kind is Kind.SLIDER and bool(self.sweep_key)

    @property
    def sweep_key(self) -> str:
        """What the setting `sweep` calls it, if it can be swept."""
        name, _, key = self.place
        if name in SWEPT_SPECS:
            return f"{name}.{key}"
        return name if name in SWEPT_NUMBERS else key

    def turned(self, direction: int) -> Choice:
        """Pickers go round; sliders stop at their ends."""
        at, size = self.at + direction, len(self.choices)
        return self.choices[at % size if self.kind is Kind.PICKER else max(0, min(at, size - 1))]


def fields(draft: Draft) -> list[Field]:
    """Every field that would do something, in order, with those in folds."""
    found = [_preset(draft), *_agents(draft), Field(Place("Bandit"), Kind.HEADING, "Bandit")]
    plain = [field for name in SETTINGS if _applies(draft, name) for field in _of(draft, name)]
    found += [field for field in plain if not field.fold]
    for fold in dict.fromkeys([*_FOLDS, *(field.fold for field in plain if field.fold)]):
        inside = [field for field in plain if field.fold == fold]
        found += _folded(fold, fold, inside)
    return found


def _folded(fold: str, label: str, inside: list[Field]) -> list[Field]:
    if not inside:
        return []
    help = _FOLDS.get(fold) or _sentence(listed([field.label for field in inside]))
    heading = Field(Place(fold), Kind.FOLD, label, help)
    return [heading, *(field._replace(fold=fold) for field in inside)]


def _applies(draft: Draft, name: str) -> bool:
    if SETTINGS[name].group == "Agents":
        return False  # each agent has its own rows, ε among them
    if draft.error and draft.error.setting == name:
        return True
    if draft.value("bandit") == Logged.name:
        return not any(name in names for names in logs.UNUSED.values()) and name not in logs.IDLE
    if name in LOG_OPTIONS:
        return False
    if name in _UNLESS_VISITORS and draft.running.contextual:
        return False
    if name == "dynamics" and draft.running.arm_facts.table is not None:
        return False
    if name in ("mix", "grid"):
        return bool(draft.running.segments if name == "mix" else draft.value("sweep"))
    if name == "arms" and draft.value("segment"):
        return False
    return name not in (("arms", "means", "segment") if draft.value("data") else DATA_OPTIONS)


def _preset(draft: Draft) -> Field:
    choices = [Choice(name, name, preset.description) for name, preset in presets().items()]
    return _picker(Place("preset"), "preset", "", choices, draft.origin)


def _agents(draft: Draft) -> Iterator[Field]:
    count = len(draft.words("agents"))
    for index in range(count):
        kind = Kind.AGENT if count > 1 else Kind.HEADING
        own = [Field(Place("agent", index), kind, f"agent {index + 1}", "← removes this agent.")]
        part = list(_part(draft, "agents", index))
        own += [field for field in part if not field.fold]
        own += _folded(f"agent {index + 1}", "more", [field for field in part if field.fold])
        yield from (field._replace(agent=index) for field in own)
    if count < MAX_SHOWN_AGENTS:
        help = "Another agent faces the same machines."
        yield Field(Place("agents", count), Kind.ADD, "add an agent", help)


def _of(draft: Draft, name: str) -> Iterator[Field]:
    group = SETTINGS[name].group
    fold = "" if name in _UNFOLDED else "Arms" if group == "Bandit" else group
    measured = draft.running.arm_facts.forecast is not None  # the data gives the noise too
    for field in _part(draft, name, 0) if name in PARTS else _plain(draft, name):
        if name == "bandit" and field.place.parameter and measured:
            continue
        if name != "bandit" or field.place.parameter not in _DRAWING:
            yield field._replace(fold=fold, main=name in ("arms", "steps"))
        elif not any(map(draft.value, ("means", "data", "segment"))):
            yield field._replace(fold="Arms")


def _plain(draft: Draft, name: str) -> Iterator[Field]:
    setting, place, value = SETTINGS[name], Place(name), draft.value(name)
    label, help = setting.label, _sentence(setting.help)
    if name in ("seed", "run"):
        now = draft.running.seed if value == FRESH_SEED else int(value)
        near = [str(max(n, 1 if name == "run" else 0)) for n in (now - 1, now, now + 1)]
        yield Field(place, Kind.COUNTER, label, help, [Choice(text, text) for text in near], 1)
    elif name == "speed":
        slider = _slider(place, label, help, Range(1, 20_000, int), value, 4)
        finite = [choice for choice in slider.choices if choice.text != "inf"]
        yield slider._replace(choices=[*finite, Choice("max", "max")])
    elif isinstance(setting.takes, Choices):
        lines = setting.takes.lines
        choices = [Choice(word, word or "auto", line) for word, line in lines.items()]
        if name == "chart":
            choices = [one for one in choices if one.text in charts_of(draft.running)]
        yield _picker(place, label, help, choices, value)
    elif isinstance(setting.takes, Range):
        allowed = setting.takes
        if name == "score_last":
            allowed = allowed._replace(high=draft.value("steps"))
            yield _slider(place, label, help, allowed, value, allowed.high, "all")
        else:
            value = len(draft.value("means")) or value if name == "arms" else value
            yield _slider(place, label, help, allowed, value, value)
    elif (name.endswith("_column") and not setting.repeatable) or name in ("sheet", "control"):
        from tui_bandit.ui.state.data_choices import data_choices

        choices = [Choice("", "auto", "Work it out from the file."), *data_choices(draft, name)]
        if len(choices) > 1 or value:
            yield _picker(place, label, help, choices, value)
    else:
        words = draft.words(name) if name in draft.settings else []
        words = [*words, ""] if setting.repeatable or not words else words
        for index, word in enumerate(words):
            text = Choice(word, word or ("add" if index else "none"))
            yield Field(Place(name, index), Kind.TEXT, label, f"{help} {setting.metavar}", [text])


def _part(draft: Draft, name: str, index: int) -> Iterator[Field]:
    """A picker for the policy, bandit or dynamics, then a slider for each of its parameters."""
    spec, kinds = draft.spec(name, index), dict(PARTS[name])
    kinds |= {one.name: one.kind for one in draft.running_specs(name).values() if one.is_own}
    choices = [Choice(key, key.replace("epsilon", "ε"), summary(kinds[key])) for key in kinds]
    choices = sorted(choices) if name == "agents" else choices
    current = spec.name if spec else draft.words(name)[index]
    yield _picker(Place(name, index), "policy" if name == "agents" else name, "", choices, current)
    if spec:
        declared = spec.parameters
        common = declared.keys() - parameters(spec.kind)  # to all policies, and rarely wanted
        numbers = [key for key in declared if declared[key].range.kind is not bool]
        main = next((key for key in numbers if key not in common), "")
        for key, parameter in declared.items():
            on_segments = key in common and key in parameters(Segmenting)
            if on_segments and not (draft.running.problem.segments or spec.values.get(key)):
                continue
            field = _parameter(draft, Place(name, index, key), spec, parameter)
            rare = key in common and not on_segments
            yield field._replace(main=key == main, fold="more" if rare else "")


def _parameter(draft: Draft, place: Place, spec: Spec[Any], declared: Parameter) -> Field:
    key, allowed = place.parameter, declared.range
    label = "ε" if key == "epsilon" else key.replace("_", " ")
    help, value = _sentence(declared.help or f"{key}, from {spec.name}"), spec.values.get(key)
    if callable(declared.default):
        help = f"{help} Auto: {declared.unset}." if declared.unset else help
        usual = _computed_default(draft, place, spec)
        return _slider(place, label, help, allowed, value, usual, "auto")
    if key == "epsilon" and draft.takes_epsilon(place.item):
        value = draft.value("epsilon")
    if key == "arm" and not spec.is_own:
        allowed = allowed._replace(high=draft.value("arms"))
    now = declared.default if value is None else value
    return _slider(place, label, help, allowed, now, declared.default)


def _computed_default(draft: Draft, place: Place, spec: Spec[Any]) -> float:
    """What a default that depends on the scenario comes to, so that it has its place on a track."""
    values = {key: value for key, value in spec.values.items() if key != place.parameter}
    scenario, part = draft.running, object()
    if place.setting == "dynamics" and not spec.is_own:
        part = spec.kind(scenario.arm_facts, scenario.steps, values)
    elif place.setting == "agents" and not spec.is_own:
        part = Run(scenario, Agent("", "", spec._replace(values=values)), 1).policy
    return float(getattr(part, place.parameter, 0))


def _slider(
    place: Place,
    label: str,
    help: str,
    allowed: Range,
    value: float | None,
    usual: float,
    unset: str = "",
) -> Field:
    """`unset` names a stop at `usual` that leaves the value open; `value` is None there."""
    if allowed.kind is bool:
        answers = [Choice("false", "no"), Choice("true", "yes")]
        return _picker(place, label, help, answers, exact(bool(value)))
    values = set(stops(allowed, usual))
    values = values - {usual} if unset else values | {usual}
    values |= set() if value is None else {value}
    choices = [Choice(exact(one), _short(one), number=one) for one in values]
    choices += [Choice("", unset, number=usual)] if unset else []
    choices.sort(key=lambda choice: (choice.number, choice.text))
    at = next(
        index
        for index, choice in enumerate(choices)
        if (choice.number if choice.text else None) == value
    )
    return Field(place, Kind.SLIDER, label, help, choices, at)


def _picker(place: Place, label: str, help: str, choices: list[Choice], current: str) -> Field:
    texts = [choice.text for choice in choices]
    if current not in texts:
        choices, texts = [*choices, Choice(current, current)], [*texts, current]
    return Field(place, Kind.PICKER, label, help, choices, texts.index(current))


def _short(value: float) -> str:
    return number(value) if float(value).is_integer() else f"{value:.4g}"


def _sentence(words: str) -> str:
    return f"{words[:1].upper() if words[:1].isascii() else words[:1]}{words[1:]}."
