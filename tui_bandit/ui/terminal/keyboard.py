"""Putting together the escape sequences that a slow link delivers in pieces."""

import re

from tui_bandit.ui.terminal.wire import Link

ESCAPE = b"\x1b"
_PATIENCE_S = 0.3  # before a lone ESC is taken for the key
_STRAGGLER_S = 2  # after that, the rest of an arrow is still no text
_UNFINISHED = re.compile(rb"\x1b(O|\[M.{0,2}|\[[0-?]{0,30}[ -/]?)?\Z", re.DOTALL)
_REST = re.compile(rb"\[(\d[\d;]*[~A-DFHn]|[A-DFHZ])")
# Old-style mouse reports carry raw bytes, which would otherwise be read as keys.
_PIECE = re.compile(rb"\x1b\[M...|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[@-~]|\x1b|[^\x1b]+", re.DOTALL)


class Keyboard:
    """Textual gives up on a sequence after 100 ms, and takes escape then a key for alt and it."""

    def __init__(self, link: Link) -> None:
        self._link, self._held = link, b""
        self._read_at = self._gave_up_at = float("-inf")

    def feed(self, data: bytes, now: float) -> list[bytes]:
        """Whole sequences, text, and ESCAPE for that key. Feed it nothing to let time pass."""
        # The link's replies are no keys, so they neither end a sequence nor prolong the wait.
        replies, data = data.count(Link.REPLY), data.replace(Link.REPLY, b"")
        data = data.replace(b"\n", b"\r")  # an enter that was typed before the terminal was set up
        if data:
            late = not self._held and now - self._gave_up_at < _STRAGGLER_S and _REST.match(data)
            data = (ESCAPE if late else self._held) + data
            end = found.start() if (found := _UNFINISHED.search(data)) else len(data)
            data, self._held = data[:end], data[end:]
            self._read_at, self._gave_up_at = now, float("-inf")
        elif self._held and now - self._read_at > _PATIENCE_S:
            data, self._held, self._gave_up_at = self._held, b"", now
        pieces = _PIECE.findall(data)
        for _ in range(replies + pieces.count(Link.REPLY)):
            self._link.replied()
        return [one for one in pieces if one != Link.REPLY and not one.startswith(b"\x1b[M")]
