"""Asking for a kernel without waiting for it: from the disk cache, or from another process."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from tui_bandit.core.limits import usable_cores
from tui_bandit.core.plugins import sources_of
from tui_bandit.engine.jit.code_digest import digest_of
from tui_bandit.engine.jit.machine_code import Kernel, MachineCode, read_cached, write_cached
from tui_bandit.engine.jit.packed_state import Layout
from tui_bandit.engine.jit.reasons import NotCompiled

_MAX_WORKERS = 4
_MAX_BUILDS = 8  # for one worker, since Numba keeps some 20 MB of each
_LINGER_S = 20  # a worker that has started and compiled once is twice as quick


class KernelRequest:
    def __init__(self, layout: Layout, digest: str) -> None:
        self.layout, self._digest = layout, digest
        self.compiling = False  # whether the cache did not have it, and it is not yet built
        self.done = threading.Event()
        self._outcome: MachineCode | NotCompiled | None = None
        threading.Thread(target=self._obtain, name="kernel", daemon=True).start()

    @cached_property
    def kernel(self) -> Kernel:
        """Waits for it. Raises NotCompiled if there can be none."""
        self.done.wait()
        if not isinstance(self._outcome, MachineCode):
            raise NotCompiled(str(self._outcome or "the compiler failed"))
        return Kernel(self._outcome)

    def _obtain(self) -> None:
        try:
            self._outcome = read_cached(self._digest)
            if self._outcome is None:
                self.compiling = True
                self._outcome = _workers.build(self.layout, self._digest) or self._build_here()
                if isinstance(self._outcome, MachineCode):
                    write_cached(self._digest, self._outcome)
        except NotCompiled as error:
            self._outcome = error
        finally:
            self.compiling = False
            self.done.set()

    def _build_here(self) -> MachineCode | None:
        """For code that exists only in this process."""
        if _workers.closed:
            return None
        from tui_bandit.engine.jit.build import build

        return build(self.layout)


class _Workers:
    """Each process serves one request after another, since they share most of their code."""

    def __init__(self) -> None:
        self.closed, self.niceness = False, 0
        self._free = min(usable_cores(), _MAX_WORKERS)
        self._waiting: list[object] = []
        self._lock = threading.Condition()
        self._builds: dict[Any, int] = {}  # of each live process
        self._idle: list[Any] = []
        self._wanted = 0
        self._dismissal = threading.Timer(_LINGER_S, self._end_if_idle)

    def build(self, layout: Layout, digest: str) -> MachineCode | NotCompiled | None:
        if (sources := sources_of(part.kind for part in layout.walk())) is None:
            return None
        with self._lock:
            self._wanted += 1
        try:
            order = digest, sources, pickle.dumps(layout)
            with self._slot():
                with self._lock:
                    process = self._idle.pop() if self._idle else self._start()
                pickle.dump(order, process.stdin)
                process.stdin.flush()
                reply: MachineCode | NotCompiled | None = pickle.load(process.stdout)
                self._release(process)
                return reply
        except (OSError, EOFError, ValueError, AttributeError, pickle.PickleError):
            return None
        finally:
            with self._lock:
                self._wanted -= 1
                self._dismissal.cancel()
                self._dismissal = threading.Timer(_LINGER_S, self._end_if_idle)
                self._dismissal.daemon = True
                self._dismissal.start()

    @contextmanager
    def _slot(self) -> Iterator[None]:
        """The latest request goes first: earlier ones may be for scenarios that were passed by."""
        with self._lock:
            self._waiting.append(ticket := object())
            self._lock.wait_for(lambda: self._free and self._waiting[-1] is ticket)
            self._waiting.pop()
            self._free -= 1
            self._lock.notify_all()
        try:
            yield
        finally:
            with self._lock:
                self._free += 1
                self._lock.notify_all()

    def _start(self) -> Any:
        if self.closed:
            raise OSError("this process is ending")
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", str(self.niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # out of the way of ctrl+c and ctrl+z
        )
        self._builds[process] = 0
        return process

    def _release(self, process: Any) -> None:
        with self._lock:
            self._builds[process] += 1
            if self._builds[process] < _MAX_BUILDS:
                self._idle.append(process)
            else:
                self._end(process)

    def _end_if_idle(self) -> None:
        with self._lock:
            if not self._wanted:
                self._idle = []
                for process in list(self._builds):
                    self._end(process)

    def _end(self, process: Any) -> None:
        del self._builds[process]
        process.kill()
        process.wait()
        with suppress(OSError):
            process.stdin.close()
        process.stdout.close()

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for process in self._builds:
                process.kill()


_workers = _Workers()
_requests: dict[tuple[str, Layout], KernelRequest] = {}
_lock = threading.Lock()


def compile_at_low_priority() -> None:
    """For a process with a screen to keep moving. Any other is only waiting for the compiler."""
    _workers.niceness = 10


def request_kernel(layout: Layout) -> KernelRequest:
    key = digest_of(layout), layout
    with _lock:
        if key not in _requests:
            _requests[key] = KernelRequest(layout, key[0])
        return _requests[key]


def _forget() -> None:
    """A forked child has none of its parent's threads."""
    global _workers, _requests, _lock
    _requests = {key: request for key, request in _requests.items() if request.done.is_set()}
    _workers, _lock = _Workers(), threading.Lock()


atexit.register(lambda: _workers.close())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
