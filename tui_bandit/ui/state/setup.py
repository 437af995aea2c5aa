"""Setting something up on a thread of its own, since tables and data files can take seconds."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Generic, TypeVar

from tui_bandit.engine.stopping import Stop, Stopped

Built = TypeVar("Built")


class Setup(Generic[Built]):
    def __init__(self, build: Callable[[], Built]) -> None:
        self.outcome: Future[Built] = Future()
        self._stop = Stop()
        # A pool's thread would hold up the end of the process, were it in an endless loop.
        threading.Thread(target=self._work, args=[build], name="setup", daemon=True).start()

    def _work(self, build: Callable[[], Built]) -> None:
        with suppress(Stopped), self._stop.guarding():
            try:
                self.outcome.set_result(build())
            except Exception as error:
                self.outcome.set_exception(error)

    def call_off(self) -> None:
        self._stop.set()
