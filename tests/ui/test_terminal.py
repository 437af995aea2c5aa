"""The app as a terminal sees it."""

import re
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest

pytest.importorskip("termios", reason="needs pseudo-terminals")

from tests.terminal import APP, Terminal

LONG = [*APP, "--steps", "1000000"]
SCREENS = {
    # keys, and what shows that they have been answered
    "2": "Pulls: ", "3": "Choices: ", "4": "Beliefs: ", "5": "Estimates.*: ", "6": "Share of",
    "7": "Regret so far", "8": "Why that arm", "9": "Changes of mind", "1": "Win rate so far",
    "?": "Next chart", "escape e down down": "agent 1", "escape z": "Zoom to which",
    "escape ctrl+p": "Which command", "escape end": "finished",
}  # fmt: skip


def visit_every_screen(terminal):
    for keys, shown in SCREENS.items():
        terminal.press(keys, gap=0)
        terminal.wait_for(shown)


def until_quiet(terminal, patience=30):
    sent, until = None, time.monotonic() + patience
    while sent != (sent := len(terminal.output)):
        assert time.monotonic() < until
        terminal.watch(1)


def cells_of(terminal):
    screen = terminal.screen
    found = (screen.buffer[y][x] for y in range(screen.lines) for x in range(screen.columns))
    return [(c.bg, c.reverse and c.fg) if c.data == " " else c for c in found]


def assert_a_redraw_changes_nothing(terminal):
    until_quiet(terminal)
    before, sent = cells_of(terminal), len(terminal.output)
    terminal.type("\x0c")
    for _ in range(600):
        if len(terminal.output) > sent + len(before):
            break
        terminal.watch(0.05)
    terminal.watch(0.3)
    assert len(terminal.output) > sent + len(before)
    assert cells_of(terminal) == before


def colour_codes(output):
    codes = re.findall(rb"\x1b\[([\d;]*)m", output)
    return {
        item
        for code in codes
        for item in re.findall(rb"[34]8;[25]|\d+", re.sub(rb"(?<=[34]8;5);\d+", b"", code))
    }


@pytest.mark.parametrize("key", ["q", "ctrl+c", "ctrl+q"])
def test_quitting_restores_the_terminal_and_prints_the_replay(key):
    with Terminal([*APP, "fifteen-arms", "--seed", "5"]) as terminal:
        terminal.wait_for(r"step [1-9]\d*/700(?s:.*)Win rate")
        terminal.press(key)
        assert terminal.wait_for_exit() == 0
        assert terminal.restored
        assert terminal.output.endswith(b"tui-bandit fifteen-arms --seed 5\r\n")


def test_sigterm_restores_the_terminal():
    with Terminal(LONG) as terminal:
        terminal.wait_for(r"step [1-9]\d*/")
        terminal.process.terminate()
        assert terminal.wait_for_exit() == 128 + signal.SIGTERM
        assert terminal.restored


@pytest.mark.parametrize("flags", ["--speed max", "--paused"])
def test_a_dropped_connection_ends_it_with_sighup_ignored(flags):
    with Terminal(["sh", "-c", f"trap '' HUP; exec {shlex.join(LONG)} {flags}"]) as terminal:
        terminal.wait_for("Win rate")
        terminal.hang_up()
        assert terminal.process.wait(20) != 0


def test_ctrl_z_and_fg():
    with Terminal(["bash", "--norc", "-i"], env={"PS1": "ready$ ", "HISTFILE": ""}) as terminal:
        terminal.type(shlex.join([*APP, "--paused"]) + "\n")
        terminal.wait_for("step 0/250")
        terminal.press("ctrl+z")
        terminal.wait_for("Stopped")
        terminal.type("clear; fg\n")
        terminal.watch(1)
        terminal.wait_for(r"step 0/250(?s:.*)Win rate so far")
        terminal.press("right")
        terminal.wait_for("step 1/250")


def test_stray_bytes_do_no_harm():
    with Terminal([*APP, "--paused"]) as terminal:
        terminal.wait_for("step 0/250")
        for junk in (
            b"\xff\xfe\x80",
            b"\x1b[M q\xc8",
            b"\xe2\x82",
            b"\x00\x1b[999;999R",
            b"\x1b[0n",
        ):
            terminal.type(junk)
            terminal.watch(0.3)
        terminal.press("right")
        terminal.wait_for(r"paused.*step 1/250")


def test_a_crash_exits_non_zero():
    code = (
        "from tui_bandit.ui.screens.run import RunScreen as S; S.action_odds = lambda _: 1 / 0;"
        "from tui_bandit.cli.main import console; console()"
    )
    with Terminal([sys.executable, "-c", code]) as terminal:
        terminal.wait_for("step")
        terminal.press("o")
        assert terminal.wait_for_exit() == 1
        assert terminal.restored


@pytest.mark.parametrize(
    ("env", "ascii"),
    [
        ({"LC_ALL": "C"}, True),
        ({"LANG": "en_US.ISO-8859-1"}, True),
        ({"PYTHONIOENCODING": "latin-1"}, True),
        ({"LANG": "C", "LC_CTYPE": "C.UTF-8"}, False),
        ({"LANG": "xx_XX.UTF-8"}, False),
    ],
)
def test_the_locale_decides_on_utf_8(env, ascii):
    with Terminal([*APP, "run"], env=env) as terminal:
        assert terminal.wait_for_exit() == 0
        assert terminal.output.isascii() == ascii


def test_a_dumb_terminal_gets_a_message_and_no_escape_codes():
    with Terminal(APP, env={"TERM": "dumb"}) as terminal:
        assert terminal.wait_for_exit() == 2
        assert b"tui-bandit run" in terminal.output
        assert b"\x1b" not in terminal.output


@pytest.mark.parametrize(
    ("closed", "status", "said"),
    [(">&-", 1, "tui-bandit: standard output is closed\n"), ("2>&-", 0, "")],
)
def test_a_closed_stream(closed, status, said):
    line = f"{shlex.join(APP)} run {closed}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (status, said)


def test_an_empty_no_color_and_the_kitty_keyboard():
    with Terminal([*APP, "--paused"], env={"NO_COLOR": ""}) as terminal:
        terminal.wait_for("paused · 4/s")
        terminal.type("\x1b[57413u")  # the keypad's +, where a shell has left that mode on
        terminal.wait_for("paused · 8/s")
        terminal.press("q")
        terminal.wait_for_exit()
        assert b"38;5" in colour_codes(terminal.output)
        assert not re.search(rb"\x1b\[[<>]\d*u", terminal.output)


def test_an_endless_loop_in_a_comparison_ends_with_escape(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from tui_bandit import Policy\n"
        "class Mine(Policy):\n"
        "    def choose(self, rng):\n"
        "        while self.seen > 220:\n"
        "            pass\n"
        "        return 0\n"
    )
    with Terminal([*APP, "--agent", "mine.py", "--paused"], cwd=tmp_path) as terminal:
        terminal.wait_for("step 0/250")
        terminal.press("c")
        terminal.wait_for("Skill or luck")
        terminal.watch(2)
        terminal.press("escape")
        terminal.wait_for("Win rate")
        terminal.watch(1)
        process = psutil.Process(terminal.process.pid)
        used = sum(process.cpu_times()[:2])
        terminal.watch(1)
        assert sum(process.cpu_times()[:2]) - used < 0.2


def test_without_a_terminal_it_points_the_way():
    done = subprocess.run(APP, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, "")
    assert "ssh -t" in done.stderr
    assert "tui-bandit run" in done.stderr


def test_run_into_head_is_quiet():
    line = f"{shlex.join(APP)} run --steps 9000000 --format csv | head -1"
    done = subprocess.run(line, shell=True, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("step,agent,arm,reward,explored\n", "")


def test_head_does_not_cost_the_figures(tmp_path):
    line = f"{shlex.join(APP)} run --agent greedy --figures kept | true"
    subprocess.run(line, shell=True, cwd=tmp_path, timeout=100, check=True)
    assert (tmp_path / "kept/greedy-win-rate.png").exists()


def test_paused_it_sends_nothing():
    with Terminal(LONG) as terminal:
        terminal.wait_for(r"step [1-9]\d*/")
        terminal.press("space")
        terminal.wait_for("paused")
        until_quiet(terminal)
        sent = len(terminal.output)
        terminal.watch(1)
        assert len(terminal.output) == sent


@pytest.mark.parametrize(
    ("flags", "env"),
    [(["--ascii"], {}), ([], {"LANG": "C"})],
)
def test_ascii_on_every_screen(flags, env):
    with Terminal([*APP, "--names", "é,日本", "--arms", "2", *flags], env=env) as terminal:
        terminal.wait_for("step")
        visit_every_screen(terminal)
        terminal.press("c")
        terminal.wait_for("2,000/2,000")
        terminal.press("4 q")
        assert terminal.wait_for_exit() == 0
        assert terminal.output.isascii()


@pytest.mark.parametrize(
    ("env", "allowed"),
    [
        ({}, rb"[34]8;5|\d|22|[34]9"),
        ({"TERM": "xterm"}, rb"\d|22|[349]\d|10\d"),
        ({"NO_COLOR": "1"}, rb"\d|22|[34]9"),
    ],
)
def test_colours_suit_the_terminal(env, allowed):
    with Terminal(APP, env=env) as terminal:
        terminal.wait_for("step")
        terminal.press("t")
        visit_every_screen(terminal)
        assert {
            code for code in colour_codes(terminal.output) if not re.fullmatch(allowed, code)
        } == set()


def test_resizing_keeps_the_run_and_ignores_stale_columns():
    with Terminal([*APP, "--paused"], env={"COLUMNS": "30", "LINES": "5"}) as terminal:
        terminal.wait_for("step 0/250")
        terminal.press("right right")
        terminal.wait_for("step 2/250")
        terminal.resize((40, 10))
        terminal.wait_for("needs 60x18")
        terminal.resize((130, 42))
        terminal.wait_for("Settings.*step 2/250")


def test_changed_cells_add_up_to_a_full_repaint():
    with Terminal(
        [*APP, "--speed", "250", "--arms", "3", "--names", "日本,b,c"], (120, 40)
    ) as terminal:
        terminal.wait_for("finished")
        terminal.press("3 e escape left")
        terminal.wait_for("step 249/")
        assert_a_redraw_changes_nothing(terminal)


@pytest.mark.parametrize("mute", [False, True])
def test_a_slow_link_loses_frames_but_no_steps(mute):
    with Terminal([*APP, "--seed", "32", "--speed", "100"], rate=8000, mute=mute) as terminal:
        terminal.wait_for(r"step 250/250(?s:.*)won, 213 to 205")


@pytest.mark.parametrize("env", [{}, {"NO_COLOR": "1"}, {"TERM": "xterm", "LANG": "C"}])
def test_frames_sent_span_by_span_add_up_to_what_a_redraw_shows(env):
    words = ["--speed=30", "--steps=40", "--names=赤い,é,c", "--means=0.2,0.5,0.7"]
    with Terminal([*APP, *words], (120, 40), env) as terminal:
        terminal.wait_for("finished")
        assert_a_redraw_changes_nothing(terminal)


def test_hidden_odds_stay_hidden_when_saved_and_when_repeated(tmp_path):
    with Terminal([*APP, "--paused"], cwd=tmp_path) as terminal:
        terminal.wait_for("92%")
        terminal.press("o s")
        terminal.wait_for("classic.toml")
        terminal.press("enter")
        terminal.wait_for("Saved")
        terminal.press("q")
        terminal.wait_for_exit()
        assert b"--hide-odds" in terminal.output
    with Terminal([*APP, "classic.toml", "--paused"], cwd=tmp_path) as terminal:
        terminal.wait_for("Win rate")
        assert b"92%" not in terminal.output
        terminal.press("o")
        terminal.wait_for("92%")
