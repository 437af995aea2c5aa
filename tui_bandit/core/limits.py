"""How large a scenario may be, and how much there is to play it on."""

import os

MAX_ARMS = 1000
MAX_STEPS = 10_000_000
MAX_PULLS = 40_000_000  # in one run, over all its agents
MAX_AGENTS = 256
MAX_SEGMENTS = 50
MAX_FEATURES = 100
MAX_QUEUED = 10_000_000  # features, over all the results that are on their way
MAX_SHOWN_AGENTS = 8  # in the app


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
