"""Errors that are the user's to fix, shown as a message and never as a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Self


class InputError(ValueError):
    """Bad input. `setting` names the culprit, so that the form can show the error beside it.

    Where the setting has several values, `index` may say which, from 0.
    """

    def __init__(self, problem: str, setting: str = "", index: int | None = None) -> None:
        super().__init__(problem, setting)
        self.problem = problem
        self.setting = setting
        self.index = index
        self.upgrade: dict[str, str] = {}

    def upgraded_by(self, **settings: str) -> Self:
        """Scenarios of format 1 read such a file unasked. These settings keep them opening."""
        self.upgrade = settings
        return self

    @property
    def message(self) -> str:
        """As the command line gives it, with flags."""
        return f"{self.setting}: {self.problem}" if self.setting else self.problem

    def in_form(self, with_setting: bool = False) -> str:
        """As the app gives it, with the fields of its form."""
        from tui_bandit.scenario.naming import as_fields

        setting = f"{self.setting.replace('_', ' ')}: " if with_setting and self.setting else ""
        return setting + as_fields(self.problem, self.own_words)

    def __str__(self) -> str:
        """As Python gives it, with keywords."""
        from tui_bandit.scenario.naming import as_keywords

        return as_keywords(self.message, self.own_words)

    @property
    def own_words(self) -> list[str]:
        """The user's text in it that no quotes set off."""
        return []


class AnswerNeeded(InputError):
    """A file can be read once another setting is given, and the app can ask for that."""

    answer_with: str


class PolicyError(InputError):
    """A mistake in a user's own policy, bandit or dynamics, with its file and line."""

    @property
    def own_words(self) -> list[str]:
        return [self.problem]  # it repeats what their code said


@contextmanager
def about(setting: str, index: int | None = None) -> Iterator[None]:
    """Lay any bad input found inside at the door of `setting`."""
    try:
        yield
    except InputError as error:
        error.setting, error.index = setting, index
        raise


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` does not exist, which name is nearest, and what does exist."""
    names = list(known)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    guess = f" Did you mean {nearest[0]}?" if nearest else ""
    choices = f"Choose from {', '.join(names)}." if names else "There are none."
    return f"unknown {kind} {name!r}.{guess} {choices}"
