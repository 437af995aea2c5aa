"""What the app asks of its driver, to which Textual gives no public access."""

from typing import Any

from rich.color import ColorSystem
from rich.style import Style
from textual.app import App
from textual.strip import Strip

from tui_bandit.ui.terminal.wire import Link, Piece


def congested(app: App[Any], urgent: bool) -> bool:
    link: Link | None = getattr(app._driver, "link", None)
    return link is not None and link.congested(urgent)


def forget_screen(app: App[Any]) -> None:
    """Have the next frame sent whole."""
    if mirror := getattr(app._driver, "mirror", None):
        mirror.forget()


def draw_directly(app: App[Any], pieces: list[Piece]) -> bool:
    """Send `pieces` past Textual's compositor. Returns False where the driver cannot."""
    if draw := getattr(app._driver, "draw", None):
        draw(pieces, app._sync_available)
    return draw is not None


def sgr_of(app: App[Any], style: Style | None) -> str:
    """A style's parameters, exactly as Textual would send them."""
    colours = app.console._color_system or ColorSystem.TRUECOLOR
    return Strip.render_ansi(style, colours) if style else ""
