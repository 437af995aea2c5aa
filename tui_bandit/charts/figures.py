"""Charts as files, and as figures for notebooks."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tui_bandit.charts.chart import AnyChart
from tui_bandit.core.errors import InputError, unknown
from tui_bandit.core.exports import UNSIGNED, signed, signed_png
from tui_bandit.core.files import reason


def prepare_folder(folder: str | Path) -> None:
    """Fail now, rather than after a long run, if figures cannot be written."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write to {folder}: {reason(error)}", "figures") from error


def figure_paths(names: Iterable[str], folder: str | Path, format: str) -> list[Path]:
    paths: list[Path] = []
    for name in names:
        stem = re.sub(r"[^\w.=]+", "-", name).strip("-.")[-150:]
        path = Path(folder) / f"{stem}.{format}"
        paths.append(path.with_stem(f"{len(paths)}-{stem}") if path in paths else path)
    return paths


def figure_files(
    charts: Mapping[str, AnyChart], folder: str | Path, format: str
) -> dict[Path, bytes]:
    """Each chart as `<name>.<format>`, ready for `write_results`."""
    from tui_bandit.charts.drawing import figure_of, image_of
    from tui_bandit.charts.fonts import report_missing

    prepare_folder(folder)
    missing: set[str] = set()
    figures = (figure_of(chart, missing) for chart in charts.values())
    images = [_signed(image_of(figure, format), format) for figure in figures]
    report_missing(missing)
    return dict(zip(figure_paths(charts, folder, format), images, strict=True))


def named_figure(charts: Mapping[str, AnyChart], name: str | None) -> Any:
    """The Matplotlib figure of one of the charts; without a name, of the first."""
    from tui_bandit.charts.drawing import figure_of
    from tui_bandit.charts.fonts import report_missing

    name = next(iter(charts)) if name is None else name
    if name not in charts:
        raise InputError(unknown("chart", str(name), charts))
    missing: set[str] = set()
    figure = figure_of(charts[name], missing)
    report_missing(missing)
    return figure


def _signed(image: bytes, format: str) -> bytes:
    """The signature goes in a comment."""
    if format == "svg":
        return signed(image + f"<!-- {UNSIGNED} -->\n".encode())
    if format == "pdf":
        body, keyword, end = image.rpartition(b"startxref")
        return signed(body + f"% {UNSIGNED}\n".encode() + keyword + end)
    return signed_png(image)
