"""Kernels are never stale, survive harmless edits and a damaged cache, and can be called off."""

import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from tui_bandit import PolicyError, Scenario, run
from tui_bandit.core.faults import watchdog
from tui_bandit.engine.advance import Job
from tui_bandit.engine.jit.code_digest import digest_of
from tui_bandit.engine.jit.packed_state import layout_of
from tui_bandit.engine.many.runner import ComparisonRunner
from tui_bandit.engine.single.history import History
from tui_bandit.engine.step import Run

POLICY = """\
import enum
from numpy import argmax as pick
from tui_bandit import Policy
import tuning

class Mood(enum.Enum):
    BOLD = 0.5

def bonus(n, power=1.0):
    return Mood.BOLD.value * tuning.WIDTH * tuning.shrink(n) ** power

class Mine(Policy):
    def choose(self, rng):
        return pick(self.estimates + bonus(self.pulls))

    def explain(self, arm):
        return "Because."
"""
HELPER = "WIDTH = 2.0\n\ndef shrink(n):\n    return 1 / (1 + n)\n"


@pytest.fixture
def write(tmp_path):
    def write(old="", new="", name="mine.py"):
        assert old in POLICY + HELPER
        (tmp_path / name).write_text(POLICY.replace(old, new))
        (tmp_path / "tuning.py").write_text(HELPER.replace(old, new))
        return str(tmp_path / name)

    return write


def digest(path):
    scenario = Scenario(agents=path)
    return digest_of(layout_of(Job([Run(scenario, scenario.lineup[0], 1)], 0)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("WIDTH = 2.0", "WIDTH = 9.0"),
        ("(1 + n)", "(2 + n)"),
        ("BOLD = 0.5", "BOLD = 0.1"),
        ("argmax as", "argmin as"),
        ("power=1.0", "power=0.5"),
        ("estimates +", "estimates -"),
    ],
)
def test_an_edit_gets_a_new_kernel_even_without_a_restart(write, old, new):
    assert digest(write()) != digest(write(old, new))


def test_a_harmless_edit_keeps_the_kernel(write):
    edits = [("import enum", "# Mine\n\nimport enum"), ("Because.", "Why not?")]
    assert {digest(write(*edit, name="other.py")) for edit in edits} == {digest(write())}


@pytest.fixture
def shell(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def compare(agent):
        words = ["compare", "--agent", agent, "--runs", "1000", "--format", "csv"]
        command = [sys.executable, "-m", "tui_bandit", *words]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert (done.returncode, "interpreted" in done.stderr) == (0, False)
        return "Compiling" in done.stderr, float(done.stdout.splitlines()[1].split(",")[-1])

    return compare


def test_the_cache_across_edits_and_damage(write, shell, tmp_path):
    before = run(agents=write()).agents[0].regret
    assert shell("mine.py") == (True, before)
    write("import enum", "# A comment\nimport enum")
    assert shell("./mine.py") == (False, before)
    (kernel,) = (tmp_path / "cache").rglob("*.kernel")
    kernel.write_bytes(kernel.read_bytes()[: kernel.stat().st_size // 2])
    assert [shell("mine.py") for _ in range(2)] == [(True, before), (False, before)]
    after = run(agents=write("WIDTH = 2.0", "WIDTH = 9.0")).agents[0].regret
    assert shell("mine.py") == (True, after) != (True, before)


def test_a_cache_that_cannot_be_written_costs_only_time(shell, tmp_path):
    (tmp_path / "cache").touch()  # a file in its place stops even root
    assert shell("random")[0]


def test_no_compiler_outlives_its_parent(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "tui_bandit", "compare", "showdown"]
    with subprocess.Popen(command, env=env, stdout=-3, stderr=-1) as process:
        assert b"Compiling" in process.stderr.readline()
        while not (children := psutil.Process(process.pid).children()):
            time.sleep(0.01)
        process.kill()
    alive = psutil.wait_procs(children, timeout=20)[1]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_one_compiler_serves_requests_in_a_row_and_then_ends(tmp_path):
    script = """if True:
        import psutil
        from tui_bandit import compare
        from tui_bandit.engine.jit import requests
        compare(agents="random", steps=10_000)
        (first,) = psutil.Process().children()
        requests._LINGER_S = 1
        compare(agents="fixed", steps=10_000)
        assert psutil.Process().children() in ([first], [])
        first.wait(60)
    """
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=env, check=True)


LOOPING = """\
from tui_bandit import Policy
class Mine(Policy):
    def prepare(self):
        while {prepare}:
            pass
    def choose(self, rng):
        while {choose}:
            self.scores[0] += 1
        return 0
"""


@pytest.mark.parametrize(
    ("prepare", "choose"),
    [("True", "False"), ("False", "True"), ("False", "self.scores[0] or rng.random() < 1e-6")],
    ids=["in prepare", "at once", "in compiled code"],
)
def test_a_comparison_in_an_endless_loop_can_be_called_off(tmp_path, prepare, choose):
    (path := tmp_path / "mine.py").write_text(LOOPING.format(prepare=prepare, choose=choose))
    runner = ComparisonRunner(Scenario(agents=str(path), runs=400_000))
    before, gathering = set(threading.enumerate()), threading.Event()
    thread = threading.Thread(target=runner.play, daemon=True)
    thread.start()
    while "random" in choose and not gathering.wait(0.05):
        if any(one.name.startswith("runs") for one in set(threading.enumerate()) - before):
            gathering.set()
    time.sleep(0.5)
    runner.cancel()
    for one in set(threading.enumerate()) - before:
        if not isinstance(one, threading.Timer):  # which waits to dismiss the compiler
            one.join(20)
            assert not one.is_alive()


def test_the_watchdog_ends_an_endless_loop_in_a_compiled_jump(tmp_path):
    (path := tmp_path / "mine.py").write_text(
        LOOPING.format(prepare=False, choose="self.seen == 900")
    )
    history = History(Scenario(agents=str(path), steps=5000))
    history.experiment.prepare()
    assert history.experiment.steppers[0].request.kernel
    with pytest.raises(PolicyError, match=r"line [78]: TimeoutError"), watchdog(1):
        history.extend(5000)
    assert history.length == 900
