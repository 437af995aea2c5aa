"""Keys as a slow link delivers them."""

import pytest

from tui_bandit.ui.terminal.keyboard import ESCAPE, Keyboard
from tui_bandit.ui.terminal.wire import Link

DOWN = b"\x1b[B"


@pytest.mark.parametrize(
    ("arrivals", "keys"),
    [
        ({0: ESCAPE, 0.15: b"[B"}, [DOWN]),
        ({0: ESCAPE, 0.2: b"[", 0.4: b"B"}, [DOWN]),
        ({0: ESCAPE}, [ESCAPE]),
        ({0: b"g50\n"}, [b"g50\r"]),
        ({0: ESCAPE, 0.05: Link.REPLY, 0.15: b"[B"}, [DOWN]),
        ({0: ESCAPE, **{tick / 20: Link.REPLY for tick in range(1, 60)}}, [ESCAPE]),
        ({0: ESCAPE + b"q"}, [ESCAPE, b"q"]),
        ({0: ESCAPE, 0.1: DOWN}, [ESCAPE, DOWN]),
        ({0: ESCAPE, 0.1: b"["}, [ESCAPE, b"["]),
        ({0: ESCAPE, 1: b"[B"}, [ESCAPE, DOWN]),
        ({0: b"a\x1b[0", 0.2: b"nb"}, [b"a", b"b"]),
        ({0: b"\x1b[M q", 0.1: b"\xc8k"}, [b"k"]),
    ],
)
def test_pieces_make_the_keys_that_were_pressed(arrivals, keys):
    keyboard, times = Keyboard(Link()), [tick / 20 for tick in range(60)]
    assert [key for now in times for key in keyboard.feed(arrivals.get(now, b""), now)] == keys
