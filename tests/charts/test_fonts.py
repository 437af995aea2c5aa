"""Names that Matplotlib's fonts cannot draw. The only font installed here is made on the spot."""

import io

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

from tests.ui.user import opened
from tui_bandit import run
from tui_bandit.charts import fonts
from tui_bandit.ui.recording.glyphs import coverage

pytestmark = pytest.mark.filterwarnings("error:Glyph")


def bar(height):
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for point in ((100, height), (900, height), (900, 0)):
        pen.lineTo(point)
    pen.closePath()
    return pen.glyph()


def forget_fonts():
    for cached in (fonts._installed, fonts.font_with, coverage):
        cached.cache_clear()


@pytest.fixture(autouse=True)
def _a_font_with_two_characters(tmp_path, monkeypatch):
    glyphs = {".notdef": bar(1), "low": bar(200), "high": bar(700)}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord("赤"): "low", ord("青"): "high"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 100)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Bars", "styleName": "Regular", "psName": "Bars"})
    font.setupOS2()
    font.setupPost()
    font.save(path := str(tmp_path / "bars.ttf"))
    (damaged := tmp_path / "damaged.ttf").write_text("no font")
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: [path, str(damaged)])
    monkeypatch.setattr(fonts.fontManager, "ttflist", list(fonts.fontManager.ttflist))
    monkeypatch.chdir(tmp_path)
    forget_fonts()
    yield
    forget_fonts()


def figure(names):
    drawn = run(names=names, arms=2, steps=5, agents="ucb").figure("ucb-pulls")
    drawn.savefig(file := io.BytesIO(), dpi=40)
    return Image.open(file).tobytes()


def test_an_installed_font_tells_names_apart(caplog):
    assert figure("赤,青") != figure("青,赤")
    assert 0 < 2 * coverage("赤", 2, False).sum() < coverage("青", 2, False).sum()
    assert not caplog.messages


def test_what_no_font_has_is_named_once_and_nothing_warns(caplog, cli):
    figure("赤,緑")
    assert cli("record", "--names=赤,緑", "--arms=2", "--span=2", "--output=a.png").status == 0
    assert [note.split(".")[0] for note in caplog.messages] == ["No installed font can draw 緑"] * 2


async def test_the_app_shows_the_note():
    async with opened(names="赤,緑", arms=2) as user:
        await user.press("right")
        await user.sees("step 1/")
        await user.press("x enter enter")
        await user.sees(r"Wrote .*png. No installed font can\s+draw\s+緑")
