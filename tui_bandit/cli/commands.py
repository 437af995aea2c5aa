"""What each command does."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

from tui_bandit.cli import startup
from tui_bandit.cli.arguments import APP, COMMANDS, settings_in
from tui_bandit.cli.output import Output
from tui_bandit.core.errors import InputError, unknown
from tui_bandit.core.text import count, listed, printable
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.storage import DEFAULT, load, presets


def perform(options: Namespace) -> int:
    """Carry the command out, and return the exit status."""
    actions: dict[str, Callable[[Namespace, Output], int | None]] = {
        APP: _app,
        "tour": _tour,
        "new": _new,
        "run": _run,
        "compare": _compare,
        "data": _data,
        "replay": _replay,
        "record": _record,
        "list": _list,
    }
    output = Output(options.ascii)
    # What a user's policy prints must not end up among the results.
    prints = options.command in ("run", "compare", "replay") and not getattr(
        options, "watch", False
    )
    with redirect_stdout(sys.stderr) if prints else nullcontext():
        return actions[options.command](options, output) or 0


def _scenario(options: Namespace) -> Scenario:
    name = options.scenario or DEFAULT
    if (
        options.command == APP
        and name not in presets()
        and not Path(name).suffix
        and not os.path.lexists(name)
    ):
        commands = [command for command in COMMANDS if command != APP]
        raise InputError(unknown("command or preset", name, [*commands, *presets()]))
    scenario = load(name, trust=options.trust, **settings_in(options))
    if getattr(options, "figures", None):
        from tui_bandit.charts.figures import prepare_folder

        prepare_folder(options.figures)
    return scenario


def _origin(options: Namespace, scenario: Scenario) -> str:
    return str(options.scenario or (Path(scenario.data[0]).name if scenario.data else DEFAULT))


def _app(options: Namespace, output: Output) -> int | None:
    if options.version:
        from importlib.metadata import version

        return print(f"tui-bandit {version('tui-bandit')}")
    if options.completion:
        from tui_bandit.cli.completion import completion_script

        return print(completion_script(options.completion))
    scenario = _scenario(options)
    return _open(options, output, scenario, _origin(options, scenario))


def _tour(options: Namespace, output: Output) -> int:
    from tui_bandit.cli.catalogue import lesson_list
    from tui_bandit.tour.lesson import load_lesson

    if not options.lesson and not sys.stdout.isatty():
        output.lines(lesson_list(output.width))
        return 0
    lesson = load_lesson(options.lesson, options.trust) if options.lesson else True
    return _open(options, output, Scenario(), DEFAULT, tour=lesson)


def _new(options: Namespace, output: Output) -> None:
    from tui_bandit.cli.starter import write_starter

    output.lines([(printable(line), "text")] for line in write_starter(options.kind, options.file))


def _open(options: Namespace, output: Output, scenario: Scenario, origin: str, **how: Any) -> int:
    with startup.importing():
        from tui_bandit.ui.state.playback import Playback

    playback = Playback(scenario, getattr(options, "paused", False))
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            "the app needs a terminal. Over SSH, use `ssh -t`; "
            "for results without a screen, use `tui-bandit run`."
        )
    with startup.importing():
        from tui_bandit.ui.app import BanditApp
        from tui_bandit.ui.state.display_options import DisplayOptions

    display = DisplayOptions(options.theme == "dark", output.ascii, not options.no_animation)
    app = BanditApp(playback, origin, display, **how)
    status = app.serve()
    replay = ("Replay this run with:", f"  {printable(app.replay_command())}")
    output.lines([(line, "text")] for line in replay)
    return status


def _record(options: Namespace, output: Output) -> None:
    with startup.importing():
        from tui_bandit.cli.record import record
        from tui_bandit.scenario.sweep import unswept

    scenario = unswept(_scenario(options))
    record(scenario, _origin(options, scenario), options, output)


def _run(options: Namespace, output: Output) -> None:
    from tui_bandit.api import run
    from tui_bandit.results.run import write_pulls
    from tui_bandit.scenario.sweep import swept_settings, unswept
    from tui_bandit.scenario.units import data_notes

    scenario = _scenario(options)
    if keys := swept_settings(scenario):
        output.note(f"One run has one world; `compare` sweeps {listed(keys)}.")
    scenario = unswept(scenario)
    for note in data_notes(scenario):
        output.note(note)
    if options.figures or options.format != "csv":
        with output.progress() as progress:
            result = run(scenario, progress=progress)
        _save_figures(result.save_figures, options, output)
    if options.format == "csv":
        write_pulls(scenario, output.table())
    elif options.format == "json":
        output.json(result.to_dict())
    else:
        output.lines(result.lines(output.width, output.look))


def _compare(options: Namespace, output: Output) -> None:
    with startup.importing():
        from tui_bandit.charts.comparison import chart_names
        from tui_bandit.charts.figures import figure_paths
        from tui_bandit.core.exports import refuse_to_replace
        from tui_bandit.engine.many.runner import ComparisonRunner
        from tui_bandit.results.comparison import Comparison
        from tui_bandit.scenario.units import data_notes

        runner = ComparisonRunner(_scenario(options), output.note)
    scenario, interruption = runner.scenario, None
    if options.figures:  # now, rather than after a long wait
        paths = figure_paths(chart_names(scenario), options.figures, scenario.figure_format)
        refuse_to_replace(paths, scenario.data)
    for note in data_notes(scenario) if options.format != "text" else ():
        output.note(note)

    def on_compile(name: str) -> None:
        output.note(f"Compiling {name} for this kind of bandit; next time it starts at once.")

    try:
        with output.progress() as progress:
            runner.play(options.jobs, options.dask, progress=progress, on_compile=on_compile)
    except KeyboardInterrupt as error:
        interruption = error
        output.note(f"Stopped after {runner.results.runs:,} of {scenario.runs:,} runs.")
    if runner.results.runs:
        result = Comparison(scenario, runner.entrants, runner.results)
        _save_figures(result.save_figures, options, output)
        if options.format == "json":
            output.json(result.to_dict())
        elif options.format == "csv":
            result.write_csv(output.table())
        else:
            output.lines(result.lines(output.width, output.look))
        output.file.flush()
    if interruption:
        raise interruption


def _save_figures(save: Callable[[str], list[Path]], options: Namespace, output: Output) -> None:
    """This comes before the results, so that a reader such as `head` cannot cut it short."""
    if options.figures:
        output.note(f"Wrote {count(len(save(options.figures)), 'figure')} to {options.figures}")


def _data(options: Namespace, output: Output) -> None:
    with startup.importing():
        from tui_bandit.results.decision import DataResult

        result = DataResult(Scenario(**settings_in(options)))
    if options.format == "text":
        output.lines(result.lines(output.width))
        return
    for note in result.notes:
        output.note(note)
    if options.format == "json":
        output.json(result.to_dict())
    else:
        output.note(result.decision.reason)
        result.write_csv(output.table())


def _replay(options: Namespace, output: Output) -> int:
    settings = settings_in(options)
    if settings.setdefault("bandit", "log") != "log":
        raise InputError("does not apply: a replay's rewards are those in the log", "bandit")
    if options.scenario.lower().endswith(".toml"):
        scenario = load(options.scenario, trust=options.trust, **settings)
    else:
        scenario = Scenario(**settings | {"data": [options.scenario, *settings.get("data", ())]})
    if options.watch:
        return _open(options, output, scenario, Path(options.scenario).name)
    with startup.importing():
        from tui_bandit.engine.logs.scoring import ReplayRunner
        from tui_bandit.results.replay import ReplayResult

    with output.progress() as progress:
        result = ReplayResult(scenario, ReplayRunner(scenario, output.note).play(progress))
    if options.format == "text":
        output.lines(result.lines(output.width))
        return 0
    for note in (*result.notes, result.verdict):
        output.note(note)
    if options.format == "json":
        output.json(result.to_dict())
    else:
        result.write_csv(output.table())
    return 0


def _list(options: Namespace, output: Output) -> None:
    from tui_bandit.cli.catalogue import catalogue

    output.lines(catalogue(output.width))
