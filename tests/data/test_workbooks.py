"""Each format of workbook shows the same things."""

import io
import zipfile
from datetime import timedelta

import openpyxl
import pytest
import xlwt

from tests.data.test_summaries import counts
from tui_bandit import read_data

SPACE = "urn:oasis:names:tc:opendocument:xmlns"
ODS = f"""<office:document-content xmlns:office="{SPACE}:office:1.0"
xmlns:table="{SPACE}:table:1.0" xmlns:text="{SPACE}:text:1.0"><office:body><office:spreadsheet>
<table:table table:name="Cover"><table:table-row table:visibility="collapse"><table:table-cell/>
</table:table-row></table:table><table:table table:name="Data">{{}}
<table:table-row table:number-rows-repeated="1000000" table:visibility="filter">
<table:table-cell table:number-columns-repeated="1024"/></table:table-row></table:table>
</office:spreadsheet></office:body></office:document-content>"""


# In each, a cell is a value or a value and its format. With `merged`, A2 covers A3.
def xlsx(rows, merged=False, hidden=None):
    book = openpyxl.Workbook()
    for y, x, value, form in cells(rows):
        book.active.cell(y + 1, x + 1, value).number_format = form
    if merged:
        book.active.merge_cells("A2:A3")
    if hidden:
        book.active.row_dimensions[hidden + 1].hidden = True
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def xls(rows, merged=False, hidden=None):
    page = (book := xlwt.Workbook()).add_sheet("Data")
    for y, x, value, form in cells(rows):
        page.write(y, x, value, xlwt.easyxf(num_format_str=form))
    if merged:
        page.merge(1, 2, 0, 0)
    if hidden:
        page.row(hidden).hidden = True
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ods(rows, merged=False, hidden=None):
    lines = [["<table:covered-table-cell/>"] * len(row) for row in rows]
    for y, x, value, form in cells(rows):
        kind = "string" if isinstance(value, str) else "percentage" if form == "0.0%" else "float"
        more = "" if kind == "string" else f' office:value="{value}"'
        more += ' table:number-rows-spanned="2"' if merged and (y, x) == (1, 0) else ""
        start = f'<table:table-cell office:value-type="{kind}"{more}>'
        lines[y][x] = f"{start}<text:p>{value}</text:p></table:table-cell>"
    marks = {hidden: ' table:visibility="collapse"'}
    table = (
        f"<table:table-row{marks.get(y, '')}>{''.join(line)}</table:table-row>"
        for y, line in enumerate(lines)
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", ODS.format("".join(table)))
    return file.getvalue()


def cells(rows):
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if cell is not None:
                yield y, x, *(cell if isinstance(cell, tuple) else (cell, "General"))


every_format = pytest.mark.parametrize("book", [xlsx, xls, ods])


@every_format
@pytest.mark.parametrize("header", ["rate (%)", "% converted"])
def test_a_cells_format_says_whether_it_is_in_percent(read, book, header):
    rates = [(0.042, "0.0%"), 0.042, (0.5, '0.0"%"'), (0.5, r"0.0\%"), (1, "0.0%"), 1]
    rows = [[name, 100_000, rate] for name, rate in zip("ABCDEF", rates, strict=True)]
    evidence = read(book([["variant", "visitors", header], *rows]))
    assert evidence.successes == (4200, 42, 500, 500, 100_000, 1000)


@pytest.mark.parametrize("book", [xlsx, xls])
def test_text_in_a_cell_for_percentages_could_be_either(refusal, book):
    rows = [["variant", "visitors", "rate (%)"], ["A", 1000, "4%"], ["B", 1000, ("0.05", "0%")]]
    assert "line 3: '0.05' is text" in refusal(book(rows))


@every_format
def test_merged_names_hold_for_their_rows_and_hidden_rows_count(read, book):
    rows = [["variant", "visitors", "orders"], ["oak", 50, 1], [None, 50, 3], ["elm", 100, 9]]
    evidence = read(book(rows, merged=True, hidden=3))
    assert counts(evidence) == [("oak", 100, 4), ("elm", 100, 9)]
    assert "hides 1 row," in evidence.notes[0]
    assert "hides" not in read(book(rows)).notes[0]


def test_durations_are_seconds(write):
    rows = [["variant", "duration"]]
    rows += [[arm, (timedelta(minutes=n), "[h]:mm:ss")] for arm in "AB" for n in (1, 2.5)]
    arms = read_data(write(xlsx(rows), "times.xlsx")).to_dict()["arms"]
    assert [arm["mean"] for arm in arms] == pytest.approx([105, 105])
