"""The settings as the user works through them: the field in hand, the folds, what is typed."""

from tui_bandit.core.errors import AnswerNeeded
from tui_bandit.ui.state.draft import Draft
from tui_bandit.ui.state.fields import Field, Kind, Place, fields
from tui_bandit.ui.state.line_editor import LineEditor


class Form:
    def __init__(self, draft: Draft) -> None:
        self.unfolded: set[str] = set()
        self.editor: LineEditor | None = None
        self.refusal = ""  # why what was typed cannot be taken
        self.shown: list[Field] = []
        self._at = 0
        self.show(draft)

    def show(self, draft: Draft, edited: Place | None = None) -> None:
        """Take up `draft`, keeping the field in hand. `edited` is what was changed to make it."""
        self.draft, self._all = draft, fields(draft)
        self.faulty = self._faulty(edited)
        if self.faulty and self.faulty.fold:
            self.unfolded.add(self.faulty.fold)
        self._list()

    def _faulty(self, edited: Place | None) -> Field | None:
        """The field that the draft's error is about."""
        if (error := self.draft.error) is None:
            return None
        setting = error.answer_with if isinstance(error, AnswerNeeded) else error.setting
        places = [Place(setting, error.index)] if error.index is not None else []
        places += [edited] if edited and edited.setting == setting else []
        places += [Place(setting), edited or Place("preset"), Place("preset")]
        return next(field for place in places for field in self._all if field.place == place)

    def _list(self) -> None:
        place = self.field.place if self.shown else None
        self.shown = [field for field in self._all if not field.fold or field.fold in self.unfolded]
        self._at = min(self._at, len(self.shown) - 1)
        if place:
            self.go_to(place)
        if self.field.kind is Kind.HEADING:
            self.move(1)

    @property
    def field(self) -> Field:
        return self.shown[self._at]

    def go_to(self, place: Place) -> None:
        places = [field.place for field in self.shown]
        self._at = places.index(place) if place in places else self._at

    def move(self, by: int) -> None:
        """One step goes round the ends, and a page stops at them."""
        at, size = self._at + by, len(self.shown)
        self._at = at % size if abs(by) == 1 else max(0, min(at, size - 1))
        if self.field.kind is Kind.HEADING:
            self.move(1 if by > 0 else -1)

    def fold(self, name: str, unfold: bool) -> None:
        self.unfolded = self.unfolded | {name} if unfold else self.unfolded - {name}
        self._list()

    def main_parameter(self, agent: int) -> Field | None:
        return next((field for field in self._all if field.agent == agent and field.main), None)

    def parameter(self, agent: int, key: str) -> Field | None:
        place = Place("agents", agent, key)
        return next((field for field in self._all if key and field.place == place), None)

    def error_at(self, field: Field) -> str:
        if self.refusal and field == self.field:
            return self.refusal
        return self.draft.error.in_form() if self.draft.error and field == self.faulty else ""

    def stop_typing(self) -> None:
        self.editor, self.refusal = None, ""
