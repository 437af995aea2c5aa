"""The app in a real pseudo-terminal: output, frames, CPU, memory and the time to answer a key."""

import re
import sys
import time

import psutil

from benchmarks.measure import Scoreboard
from tests.terminal import APP, Terminal

SIZE = (120, 40)
ENDLESS = [*APP, "--steps", "1000000"]
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Win rate")
Empty().run()
"""
# The same app, with the run's widget drawn afresh and sent whole in every frame.
WHOLE_WIDGETS = """
import sys
from tui_bandit.cli.main import console
from tui_bandit.ui.terminal import wire
from tui_bandit.ui.widgets import animated, painted, run_layout
paint, draw = painted.Painted.paint, run_layout.RunLayout.paint_run
def afresh(self, *what):
    self._picture = type(self._picture)(self.view)
    for name, module in list(sys.modules.items()):
        if name.startswith(("tui_bandit.ui.picture", "tui_bandit.display", "tui_bandit.charts")):
            for one in vars(module).values():
                getattr(one, "cache_clear", list)()
    draw(self, *what)
run_layout.RunLayout.paint_run = afresh
painted.Painted.paint = lambda self, new: (paint(self, []), paint(self, new))
del animated.Animated._repaint, animated.Animated.render_lines
wire.Mirror.reduce = lambda self, data: data
console()
"""


def load(command, size=SIZE, keys="", mute=False, seconds=5):
    """kB a second, frames a second, share of a core, and MB."""
    with Terminal(command, size, mute=mute) as terminal:
        terminal.wait_for("step")
        terminal.press(keys)
        terminal.watch(3)
        process = psutil.Process(terminal.process.pid)
        sent, bursts, cpu = len(terminal.output), terminal.bursts, sum(process.cpu_times()[:2])
        terminal.watch(seconds)
        return (
            (len(terminal.output) - sent) / seconds / 1000,
            (terminal.bursts - bursts) / seconds,
            (sum(process.cpu_times()[:2]) - cpu) / seconds,
            process.memory_info().rss / 1e6,
        )


def key_to_screen(speed, rate, mute, size=SIZE, flags=()):
    """The slowest of five pauses, in milliseconds."""
    times = []
    if speed == "max":  # a run long enough to last
        flags = ["--steps=10000000", "--agent=thompson", "--agent=ucb", "--arms=100"]
    with Terminal([*ENDLESS, "--speed", speed, *flags], size, rate=rate, mute=mute) as terminal:
        terminal.wait_for("Win rate")
        terminal.watch(1.5)
        for _ in range(5):
            terminal.watch(1.5)
            assert "paused" not in terminal.text
            began = time.monotonic()
            terminal.type(" ")
            terminal.wait_for("paused")
            times.append(time.monotonic() - began)
            terminal.type(" ")
    return 1000 * max(times)


def first_frame(command):
    with Terminal(command, SIZE) as terminal:
        began = time.monotonic()
        while not re.search(rb"Win.{0,9}rate", terminal.output):
            terminal.watch(0.002)
        return time.monotonic() - began


def main():
    board = Scoreboard()
    at_30 = [*ENDLESS, "--speed", "30"]
    whole = load([sys.executable, "-c", WHOLE_WIDGETS, *at_30[3:]])
    board.show("repainting whole widgets: output", whole[0], "kB/s")
    board.show("  frames", whole[1], "/s")
    board.show("  CPU", whole[2], "core")
    for mute in (False, True):
        output, frames, cpu, memory = load(at_30, mute=mute)
        board.show(f"30 steps a second{', mute terminal' * mute}: output", output, "kB/s", most=15)
        board.show("  frames", frames, "/s", least=24)
        board.show("  CPU", cpu, "core", most=0.25)
        share = cpu / frames / (whole[2] / whole[1])
        board.show("  CPU a frame, as a share of repainting whole widgets", share, most=0.25)
        board.show("  memory", memory, "MB", most=90)
        for speed, rate, most in (
            ("30", 32, 150),
            ("max", 32, 300),
            ("4", 8, 1000),
            ("30", 8, 1000),
            ("max", 8, 1000),
        ):
            delay = key_to_screen(speed, 1000 * rate, mute)
            board.show(f"  key to screen, {rate} kB/s, speed {speed}", delay, "ms", most=most)
    output, _, cpu, _ = load(ENDLESS, keys="space")
    board.show("paused: output", output, "kB/s", most=0)
    board.show("  CPU", cpu, "core", most=0.01)
    pairs = [(first_frame(APP), first_frame([sys.executable, "-c", EMPTY_APP])) for _ in range(5)]
    ours, empty = map(min, zip(*pairs, strict=True))
    board.show("first frame", ours, "s")
    board.show("  times an empty Textual app", ours / empty, most=1.5)
    harder = {f"chart {key}": ([], SIZE, key) for key in "234567"} | {
        "8 agents": (
            ["--agent=ucb", "--agent=thompson", "--agent=exp3", "--agent=kl-ucb"] * 2,
            SIZE,
            "",
        ),
        "thompson": (["--agent=ucb", "--agent=thompson"], SIZE, "down"),
        "showdown": (["showdown"], SIZE, ""),
        "1,000 arms": (["--arms=1000"], SIZE, ""),
        "200×55": ([], (200, 55), ""),
    }
    for name, (flags, size, keys) in harder.items():
        output, frames, cpu, memory = load([*at_30, "--steps=2000", *flags], size, keys, seconds=3)
        print(f"{name:12}{output:6.1f} kB/s{frames:6.0f} frames/s{cpu:6.0%} CPU{memory:6.0f} MB")
    return board.held
