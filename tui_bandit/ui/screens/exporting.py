"""Writing files from a screen without holding up its keys, and saying how that went."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from tui_bandit.core.errors import InputError
from tui_bandit.core.files import free_name
from tui_bandit.core.text import count
from tui_bandit.ui.screens.charted import ChartedScreen
from tui_bandit.ui.screens.dialogs import Question
from tui_bandit.ui.state.line_editor import paths_after


@contextmanager
def reported(say: Callable[[str, str], object]) -> Iterator[list[str]]:
    """Say the words that are added to the list, and any notes that are logged; or the error."""
    words: list[str] = []
    logger, notes = logging.getLogger("tui_bandit"), BufferingHandler(100)
    logger.addHandler(notes)
    try:
        yield words
    except InputError as error:
        say(error.in_form(with_setting=True), "error")
    else:
        say(". ".join([*words, *(note.getMessage() for note in notes.buffer)]), "gold")
    finally:
        logger.removeHandler(notes)


def folder_question(
    screen: ChartedScreen[Any], suggestion: str, write: Callable[[str], list[Path]]
) -> Question:
    def work(folder: str) -> None:
        with reported(lambda *said: screen.app.call_from_thread(screen.say, *said)) as words:
            words.append(f"Wrote {count(len(write(folder)), 'file')} to {folder}")

    def start(folder: str) -> None:
        if not folder:
            raise InputError("name a folder")
        screen.say(f"Writing to {folder}…")
        screen.run_worker(lambda: work(folder), thread=True)

    free = free_name(f"figures/{suggestion}")
    return Question("Export to which folder?", start, free, paths_after)
