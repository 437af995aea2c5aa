"""The whole of a long sheet, in one pass of DuckDB.

It judges nothing. It sorts the rows into a few kinds that differ only in their plain numbers and
identifiers, and the code that reads a short file row by row then reads those kinds.
"""

import csv
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, count, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.errors import InputError
from tui_bandit.core.parts import Floats
from tui_bandit.data.database import as_text, decoding, opened
from tui_bandit.data.options import MAX_NUMBERS, MAX_ROWS
from tui_bandit.data.sheet import Row, Sheet, Source, records
from tui_bandit.data.words import ANY_TOTAL, MISSING

_BLANK_IDS = {form(word) for word in MISSING for form in (str, str.upper, str.title)} | {"NaN"}
# What a kind keeps of a cell `x`. A 0 stands for any plain number or any identifier.
KEEP = {
    "text": "x",
    "person": "case when x in ({}) then null when x <> '' then '0' end".format(
        ", ".join(f"'{word}'" for word in sorted(_BLANK_IDS))
    ),
    "words": "case when x < ':' then '0' else x end",
    "totals": f"case when regexp_full_match(x, '{ANY_TOTAL}') then x when x <> '' then '*' end",
    "date": "case when instr(x, ':') > 8 then left(x, instr(x, ':') - 3) else x end",
    "epoch": "left(x, 7) || '000'",
    "serial": "split_part(x, '.', 1)",
}
# A first cell that marks a remark or a total, whatever its column is for.
_ASIDE = f"prefix(c0, '# ') or (c0 >= 'A' and regexp_full_match(c0, '{ANY_TOTAL}'))"


class Wanted(NamedTuple):
    """What to read of a long sheet. Columns go by their index."""

    skip: int  # lines above the first row of data
    width: int
    kept: Mapping[int, str]  # a key of KEEP for each column that tells kinds apart
    numbers: Mapping[int, str]  # each one's decimal mark, if it is known
    hashed: Sequence[int]  # which together say whom, or what, each row is about
    categories: Sequence[int]  # read row by row, since together they would make many kinds
    moment: int | None  # read into `Scan.numbers` as a time


class Categories(NamedTuple):
    names: list[str]
    codes: NDArray[np.int32]  # each row's place among the names


class Scan(NamedTuple):
    kinds: list[Row]  # each with the place of its first row for a line, counting from 0
    kind: NDArray[np.int32]  # of each row
    numbers: dict[int, Floats]  # of each row; NaN where its kind holds the cell
    hashes: NDArray[np.uint64] | None
    categories: dict[int, Categories]
    line_breaks: bool = False  # whether cells may hold any


def scan(sheet: Sheet, wanted: Wanted) -> Scan:
    source = sheet.source
    assert source
    try:
        return _scan(sheet, source, wanted)
    except InputError:
        if source.format != "csv" or source.path is None:
            raise
    # DuckDB declines line breaks inside cells, and line ends of two kinds.
    with (
        decoding(sheet.label, source.encoding),
        source.path.open(encoding=source.encoding, newline="") as file,
        tempfile.TemporaryDirectory() as folder,
    ):
        with (path := Path(folder, "plain")).open("w", encoding="utf-8", newline="") as copy:
            rows = records(file, sheet.label, sheet.delimiter)
            plain = ([" ".join(cell.splitlines()) for cell in row] for row in rows)
            csv.writer(copy, delimiter=sheet.delimiter).writerows(plain)
        return _scan(sheet, Source("csv", path), wanted)._replace(line_breaks=True)


def lines_of(sheet: Sheet, skip: int, places: Iterable[int], line_breaks: bool) -> dict[int, int]:
    """The line of the row at each of `places` in a scan, which passes over empty lines."""
    source = sheet.source
    if not (source and source.path and source.format == "csv"):
        return {place: skip + 1 + place for place in places}
    found, last = {}, -1
    with source.path.open(encoding=source.encoding, errors="replace") as file:
        filled = (
            records(file, sheet.label, sheet.delimiter) if line_breaks else map("\n".__ne__, file)
        )
        lines = compress(count(skip + 1), islice(filled, skip, None))
        for place in sorted(set(places)):
            found[place], last = next(islice(lines, place - last - 1, None), 0), place
    return found


class _Codes:
    """Numbers the different rows of some columns as batches of them arrive."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.sql = [f"hash({', '.join(columns)})", *(f"coalesce({name}, '')" for name in columns)]
        self.found: list[Row] = []  # as in `Scan.kinds`
        self._codes = bytearray()
        # In order of their hashes, and ending in one that no row has.
        self._hashes, self._numbers = np.array([2**64 - 1], "u8"), np.zeros(1, "i4")

    def add(self, columns: list[Any], done: int) -> None:
        hashes = np.frombuffer(_values(columns[0]), "u8")
        places = np.searchsorted(self._hashes, hashes)
        if len(unknown := np.flatnonzero(self._hashes[places] != hashes)):
            new, firsts = np.unique(hashes[unknown], return_index=True)
            rows, numbers = unknown[firsts], len(self.found) + np.arange(len(new))
            cells = zip(*(_texts(column, rows) for column in columns[1:]), strict=True)
            self.found += map(Row, (done + rows).tolist(), map(list, cells))
            self._numbers = np.insert(self._numbers, places[rows], numbers)
            self._hashes = np.insert(self._hashes, places[rows], new)
            places = np.searchsorted(self._hashes, hashes)
        self._codes += self._numbers[places].data

    @property
    def codes(self) -> NDArray[np.int32]:
        return np.frombuffer(self._codes, "i4")


def _values(column: Any) -> memoryview:
    """Of an Arrow column of eight bytes a row, without nulls."""
    return memoryview(column.view().buffer(1))[: column.length]


def _texts(column: Any, rows: NDArray[np.intp]) -> list[str]:
    _, offsets, data = column.view().buffers
    ends, text = np.frombuffer(offsets, "i4"), bytes(data)
    spans = zip(ends[rows].tolist(), ends[rows + 1].tolist(), strict=True)
    return [text[start:end].decode().strip() for start, end in spans]


def _scan(sheet: Sheet, source: Source, wanted: Wanted) -> Scan:
    import nanoarrow

    kept = {at: re.sub(r"\bx\b", f"c{at}", KEEP[how]) for at, how in wanted.kept.items()}
    kept |= {at: _kind_of_number(at) for at in wanted.numbers}
    kept[0] = f"case when {_ASIDE} then c0 else {kept.get(0, 'null')} end"
    kinds = _Codes([f"k{at}" for at in kept])
    categories = {at: _Codes([f"c{at}"]) for at in wanted.categories}
    numbers = {at: f"n{at}" for at in wanted.numbers}
    if (at := wanted.moment) is not None:
        numbers[at] = f"try_cast(c{at} as double), epoch(try_cast(c{at} as timestamp))"
    fields = [f"coalesce({sql}, 'nan')" for sql in numbers.values()]
    if subject := ", ".join(f"trim(c{at})" for at in wanted.hashed):
        fields.append(f"hash({subject})")
    # Unlike arrays, these grow without being held twice.
    values, coders = [bytearray() for _ in fields], [kinds, *categories.values()]
    most = min(MAX_ROWS, 2 * MAX_NUMBERS // max(1, len(wanted.numbers) + len(categories)))
    with opened(sheet.label, source, _csv_options(sheet.delimiter, wanted)) as (database, table):
        header, rows = as_text(database, table)
        # A layer for each step, or DuckDB would work each number out anew wherever it is named.
        for layer in (
            [f"{_bare_number(f'c{at}', mark)} b{at}" for at, mark in wanted.numbers.items()],
            [
                f"coalesce(b{at}, {_plain_number(f'c{at}', mark)}) n{at}"
                for at, mark in wanted.numbers.items()
            ],
            [f"{sql} k{at}" for at, sql in kept.items()],
        ):
            rows = f"select {', '.join(['*', *layer])} from ({rows})"
        selected = [*fields, *(sql for coder in coders for sql in coder.sql)]
        query, done = database.sql(f"select {', '.join(selected)} from ({rows})"), 0
        for batch in nanoarrow.c_array_stream(query):
            columns = iter(batch.children)
            for own in values:
                own += _values(next(columns))
            for coder in coders:
                coder.add(list(islice(columns, len(coder.sql))), done)
            if (done := done + batch.length) > most:
                raise sheet.fault(
                    f"it has too many rows. Keep at most {most:,}, or sum them up by variant "
                    "and day."
                )
    return Scan(
        [_widened(row, kept, len(header)) for row in kinds.found],
        kinds.codes,
        {at: np.frombuffer(own) for at, own in zip(numbers, values, strict=False)},
        np.frombuffer(values[-1], "u8") if subject else None,
        {
            at: Categories([row.cells[0] for row in c.found], c.codes)
            for at, c in categories.items()
        },
    )


def _widened(row: Row, indices: Iterable[int], width: int) -> Row:
    cells = [""] * width
    for at, cell in zip(indices, row.cells, strict=True):
        cells[at] = cell
    return Row(row.line, cells)


def _kind_of_number(at: int) -> str:
    """SQL for what a kind keeps of a number: all of an awkward one, and a plain one's currency."""
    signs = " ".join(f"when contains(c{at}, '{sign}') then '{sign}0'" for sign in "$€£")
    return (
        f"case when b{at} is not null then '0' when n{at} is null then c{at} {signs} else '0' end"
    )


def _bare_number(cell: str, mark: str) -> str:
    """SQL for the worth of a cell that needs no more than a cast, or else null."""
    if mark != ".":
        return (
            f"case when {cell} in ('0', '0.0', '0.00', '0,00') then 0 when {cell} = '1' then 1 end"
        )
    value = f"try_cast({cell} as double)"
    return f"({value} + case when abs({value}) < 1e11 and not contains({cell}, '_') then 0 end)"


def _plain_number(cell: str, mark: str) -> str:
    """SQL for the worth of a cell such as 12.50 or 12,50 €, or null if it needs more thought."""
    three = rf"|[{mark}]\d\d\d" if mark else ""
    pattern = rf"[$€£]?-?\d{{1,11}}([.,](\d\d?|\d{{4,}}){three})?(e-\d+)?([ \xa0]?[$€£])?"
    digits = f"replace(regexp_replace({cell}, '[^-.,e0-9]', '', 'g'), ',', '.')"
    return (
        f"case when regexp_full_match({cell}, '{pattern}') "
        f"then coalesce(try_cast(replace({cell}, ',', '.') as double), {digits}::double) end"
    )


def _csv_options(delimiter: str, wanted: Wanted) -> str:
    columns = ", ".join(f"c{at}: 'varchar'" for at in range(wanted.width))
    return (
        f"auto_detect=false, header=false, skip={wanted.skip}, delim='{delimiter}', quote='\"', "
        f"escape='\"', null_padding=true, columns={{{columns}}}"
    )
