"""Start-up work that this process has no use for."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


def trim() -> None:
    # Nothing here multiplies matrices, and OpenBLAS's threads spin as they start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Python's 700 has it search for cycles a hundred times before the first frame.
    gc.set_threshold(30_000)


@contextmanager
def importing() -> Iterator[None]:
    """What is imported stays for good, so the collector need not walk it, now or in mid-frame."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
