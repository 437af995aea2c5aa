"""A lesson and its pages, read from TOML and checked before any of it is shown."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tui_bandit.charts.comparison import chart_names
from tui_bandit.core.errors import InputError, unknown
from tui_bandit.core.limits import MAX_SHOWN_AGENTS
from tui_bandit.core.parts import Range
from tui_bandit.core.text import printable
from tui_bandit.engine.many.runner import ComparisonRunner
from tui_bandit.engine.single.history import History
from tui_bandit.scenario.charts import CHARTS
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.overlay import overlay
from tui_bandit.scenario.settings import SETTINGS
from tui_bandit.scenario.storage import embedded_settings, presets, read_toml, stored_settings
from tui_bandit.tour.quotes import Text, agent_named

_FOLDER = Path(__file__).parent.parent / "lessons"
_MAX_PAGES, _MAX_TEXT, _MAX_NAME, _MAX_CHOICES = 60, 500, 80, 6
_LESSON_KEYS = ("title", "summary", "scenario", "page")
_PAGE_KEYS = (
    "title", "text", "then", "scenario", "chart", "agent", "start", "stop",
    "question", "choices", "answer", "knob", "compare", "odds", "fullscreen",
)  # fmt: skip
_NOT_IN_A_GAME = ("start", "stop", "knob", "compare")


class Question(NamedTuple):
    words: Text
    choices: tuple[str, ...]
    answer: int | None  # a guess at what will happen may have none


@dataclass(frozen=True)
class Page:
    title: str
    text: Text
    then: Text  # takes the place of `text` at the stop
    settings: Mapping[str, Any]
    scenario: Scenario
    chart: str
    agent: int
    start: int
    stop: int
    question: Question | None
    knob: str
    compare: bool
    odds: bool  # whether the truth shows before the stop
    fullscreen: bool

    def describes(self, scenario: Scenario) -> bool:
        """Whether its words still hold: nothing has changed but the knob and the view."""
        free = {name for name in SETTINGS if SETTINGS[name].group in ("Agents", "Screen")}
        free |= {"seed"} if self.scenario.random_seed else set()
        fixed = [field.name for field in fields(scenario) if field.name not in free]
        same = all(getattr(scenario, name) == getattr(self.scenario, name) for name in fixed)
        return same and self._agents(scenario) == self._agents(self.scenario)

    def _agents(self, scenario: Scenario) -> list[tuple[str, dict[str, float]]]:
        agents = [(one.spec.name, dict(one.spec.values)) for one in scenario.lineup]
        for _, values in agents[self.agent : self.agent + 1]:
            values.pop(self.knob, None)
        return agents


class Lesson(NamedTuple):
    name: str  # a built-in lesson's, or the path as given
    title: str
    pages: tuple[Page, ...]

    def colours(self) -> list[tuple[int, ...]]:
        """For each page, which of the agents' colours each of its agents takes."""
        taken: dict[str, int] = {}  # the one seen longest ago comes first
        found = []
        for page in self.pages:
            labels = [one.label for one in page.scenario.lineup]
            for label in sorted(labels, key=lambda label: label not in taken):
                if label not in taken and len(taken) == MAX_SHOWN_AGENTS:
                    taken[label] = taken.pop(next(iter(taken)))
                taken[label] = taken.pop(label, len(taken))
            found.append(tuple(taken[label] for label in labels))
        return found


class BuiltIn(NamedTuple):
    path: Path
    summary: str


@cache
def built_in() -> dict[str, BuiltIn]:
    """The files' names are numbered in the order to take them."""
    return {
        path.stem.partition("-")[2]: BuiltIn(path, read_toml(path)[0]["summary"])
        for path in sorted(_FOLDER.glob("*.toml"))
    }


def load_lesson(name: str, trust: Iterable[str] = ()) -> Lesson:
    """A built-in lesson or a file. Its scenarios run only the code that `trust` names."""
    path = built_in()[name].path if name in built_in() else Path(name)
    if not path.suffix and len(path.parts) < 2 and not path.is_file():
        raise InputError(unknown("lesson", name, built_in()))
    table, _ = read_toml(path)
    with _within(str(path)):
        table = _keys(table, _LESSON_KEYS)
        with _within("title"):
            title = _words(table.get("title", ""), _MAX_NAME) or printable(path.stem)
        with _within("scenario"):
            shared = _settings(table.get("scenario", {}), {}, path.parent, trust)
        tables = table.get("page")
        if not isinstance(tables, list) or not tables:
            raise InputError("has no pages; each begins with the line [[page]]")
        if len(tables) > _MAX_PAGES:
            raise InputError(f"has {len(tables):,} pages; the most is {_MAX_PAGES}")
        pages = []
        for number, one in enumerate(tables, 1):
            with _within(f"page {number}"):
                keys = _keys(one, _PAGE_KEYS)
                with _within("scenario"):
                    settings = _settings(keys.get("scenario", {}), shared, path.parent, trust)
                pages.append(_PageReader(keys, settings).page(title))
    return Lesson(name, title, tuple(pages))


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error.message}") from None


def _keys(table: object, known: Iterable[str]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError("must be a table of keys and values")
    found = {}
    for key, value in table.items():
        if (name := key.strip().lower()) not in known:
            raise InputError(unknown("key", key, known))
        if name in found:
            raise InputError(f"{name} is given twice")
        found[name] = value
    return found


def _words(given: object, most: int) -> str:
    if isinstance(given, bool) or not isinstance(given, str | int | float):
        raise InputError("must be text, in quotes")
    if len(words := " ".join(printable(str(given)).split())) > most:
        raise InputError(f"has {len(words):,} characters, and there is room for {most}")
    return words


def _settings(
    given: object, shared: Mapping[str, Any], folder: Path, trust: Iterable[str]
) -> dict[str, Any]:
    """A table's settings go on top of the lesson's, or of the preset or file named by `from`."""
    if not isinstance(given, str | dict):
        raise InputError("must be a table of settings, or the name of a preset or a file")
    table = {"from": given} if isinstance(given, str) else dict(given)
    if "from" in table:
        name = _words(table.pop("from"), 1000)
        shared = stored_settings(name if name in presets() else folder / name, trust)
    return overlay(shared, embedded_settings(table, folder, trust))


class _PageReader:
    def __init__(self, keys: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
        self._keys, self._settings = keys, settings
        with _within("scenario"):
            self._scenario = scenario = Scenario(**settings)
            if len(scenario.lineup) > MAX_SHOWN_AGENTS:
                raise InputError(f"a page shows at most {MAX_SHOWN_AGENTS} agents", "agents")
            History(scenario)  # refuses a run that is too large, or a policy that cannot start
        for key in _NOT_IN_A_GAME if scenario.human is not None else ():
            if key in keys:
                raise InputError("does not go with the agent you", key)
        self._compare = self._switch("compare", False)
        if self._compare:
            with _within("compare"):
                ComparisonRunner(scenario)
        with _within("agent"):
            first = 1 + (scenario.human or 0)
            self._agent = agent_named(scenario, _words(keys.get("agent", first), _MAX_NAME))

    def page(self, title: str) -> Page:
        scenario = self._scenario
        for key in ("start", "stop", "knob") if self._compare else ():
            if key in self._keys:
                raise InputError("does not go with compare", key)
        if not (text := self._text("text")):
            raise InputError("is missing", "text")
        stop = self._step("stop", scenario.steps, scenario.steps)
        charts = chart_names(scenario) if self._compare else (*CHARTS, "why", "log")
        declared = scenario.lineup[self._agent].spec.parameters
        with _within("title"):
            title = _words(self._keys.get("title", title), _MAX_NAME)
        return Page(
            title=title,
            text=text,
            then=self._text("then"),
            settings=self._settings,
            scenario=scenario,
            chart=self._one_of("chart", charts) or ("" if self._compare else scenario.chart),
            agent=self._agent,
            start=self._step("start", 0, stop),
            stop=stop,
            question=self._question(),
            knob=self._one_of("knob", declared),
            compare=self._compare,
            odds=self._switch("odds", True),
            fullscreen=self._switch("fullscreen", False),
        )

    def _text(self, key: str) -> Text:
        with _within(key):
            words = _words(self._keys.get(key, ""), _MAX_TEXT)
            return Text(words, self._scenario, self._agent, self._compare)

    def _switch(self, key: str, default: bool) -> bool:
        with _within(key):
            return bool(Range(0, 1, bool).read(self._keys.get(key, default)))

    def _step(self, key: str, default: int, last: int) -> int:
        with _within(key):
            return int(Range(0, last, int).read(self._keys.get(key, default)))

    def _one_of(self, key: str, known: Iterable[str]) -> str:
        if key not in self._keys:
            return ""
        with _within(key):
            name = _words(self._keys[key], _MAX_NAME)
            if found := [one for one in known if one.lower() == name.lower()]:
                return found[0]
            raise InputError(unknown("name", name, known))

    def _question(self) -> Question | None:
        if not (words := self._text("question")):
            for key in {"choices", "answer"} & set(self._keys):
                raise InputError("needs a question", key)
            return None
        with _within("choices"):
            given = self._keys.get("choices")
            if not isinstance(given, list) or not 2 <= len(given) <= _MAX_CHOICES:
                raise InputError(f'list 2 to {_MAX_CHOICES}, as in choices = ["Yes", "No"]')
            choices = tuple(_words(choice, _MAX_NAME) for choice in given)
            if len({choice.lower() for choice in choices} - {""}) < len(choices):
                raise InputError("each must say something different")
        answer = self._one_of("answer", choices)
        return Question(words, choices, choices.index(answer) if answer else None)
