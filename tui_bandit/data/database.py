"""What DuckDB reads: JSON, Parquet, DataFrames, and the whole of any long file.

It judges nothing. It sorts the rows into a few kinds that differ only in their plain numbers and
identifiers, and the code that reads a short file row by row then reads those kinds.
"""

import csv
import glob
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import compress, count, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.errors import InputError
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import printable
from tui_bandit.data.options import MAX_NUMBERS, MAX_ROWS
from tui_bandit.data.sheet import HEAD_ROWS, Row, Sheet, Source, first_rows, records
from tui_bandit.data.words import MISSING

# It may neither download an extension nor spill users' rows into the working folder.
_CONFIG: Any = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
}
_BLANK_IDS = {form(word) for word in MISSING for form in (str, str.upper, str.title)} | {"NaN"}
# What a kind keeps of a cell `x`. A 0 stands for any plain number or any identifier.
KEEP = {
    "text": "x",
    "person": "case when x in ({}) then null when x <> '' then '0' end".format(
        ", ".join(f"'{word}'" for word in sorted(_BLANK_IDS))
    ),
    "words": "case when x < ':' then '0' else x end",
    "date": "case when instr(x, ':') > 8 then left(x, instr(x, ':') - 3) else x end",
    "epoch": "left(x, 7) || '000'",
    "serial": "split_part(x, '.', 1)",
}


class Wanted(NamedTuple):
    """What to read of a long sheet. Columns go by their index."""

    skip: int  # lines above the first row of data
    width: int
    kept: Mapping[int, str]  # a key of KEEP for each column that tells kinds apart
    numbers: Mapping[int, str]  # each one's decimal mark, if it is known
    hashed: Sequence[int]  # which together say whom, or what, each row is about
    categories: Sequence[int]  # read row by row, since together they would make many kinds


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


def head(label: str, source: Source) -> Sheet:
    with _opened(label, source) as (database, table):
        columns, texts = _as_text(database, table)
        rows = database.sql(f"{texts} limit {HEAD_ROWS}").fetchall()
        cells = [columns, *([cell or "" for cell in row] for row in rows)]
    if len(cells) == 2 and any(cell.startswith(("{", "[")) for cell in cells[1]):
        raise InputError(f"{label}: its values are nested. Save it as a list of flat records.")
    top, complete = first_rows(label, cells, whole=False)
    return Sheet(label, top, None if complete and len(cells) <= HEAD_ROWS else source, typed=True)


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


def _scan(sheet: Sheet, source: Source, wanted: Wanted) -> Scan:
    import nanoarrow

    kept = {at: re.sub(r"\bx\b", f"c{at}", KEEP[how]) for at, how in wanted.kept.items()}
    plain = {at: _plain_number(f"c{at}", mark) for at, mark in wanted.numbers.items()}
    kept |= {at: _kind_of_number(at) for at in plain}
    keys = ", ".join(f"k{at}" for at in kept)
    options = _csv_options(sheet.delimiter, wanted)
    with _opened(sheet.label, source, options) as (database, table):
        columns, texts = _as_text(database, table)
        selected = [f"{sql} n{at}" for at, sql in plain.items()]
        selected += [f"{sql} k{at}" for at, sql in kept.items()]
        selected += [f"coalesce(c{at}, '') t{at}" for at in wanted.categories]
        if subject := ", ".join(f"trim(c{at})" for at in wanted.hashed):
            selected.append(f"hash({subject}) subject")
        rows = f"(select {', '.join(selected)} from ({texts}))"
        found = database.sql(
            f"select hash({keys}), * from (select count(*), {keys} from {rows} group by all) "
            "order by 1"
        ).fetchall()
        size = sum(kind[1] for kind in found)
        most = min(MAX_ROWS, 2 * MAX_NUMBERS // max(1, len(plain) + len(wanted.categories)))
        if size > most:
            raise sheet.fault(
                f"{size:,} rows are too many. Keep at most {most:,}, or sum them up by variant "
                "and day."
            )
        fields = {f"coalesce(n{at}, 'nan')": "f8" for at in plain}
        fields |= {f"hash(t{at})": "u8" for at in wanted.categories}
        fields |= {"subject": "u8"} if subject else {}
        hashes = np.array([kind[0] for kind in found], dtype=np.uint64)
        kind = np.empty(size, dtype=np.int32)
        values = {name: np.empty(size, dtype) for name, dtype in fields.items()}
        query = database.sql(f"select {', '.join([f'hash({keys})', *fields])} from {rows}")
        done, firsts = 0, np.full(len(found), size)
        # Batch by batch, since fetching all at once would hold everything twice.
        for batch in nanoarrow.c_array_stream(query):
            part = slice(done, done := done + batch.length)
            first, *others = (column.view().buffer(1) for column in batch.children)
            kind[part] = np.searchsorted(hashes, np.frombuffer(first, "u8", batch.length))
            np.minimum.at(firsts, kind[part], np.arange(part.start, part.stop))
            for array, buffer in zip(values.values(), others, strict=True):
                array[part] = np.frombuffer(buffer, array.dtype, batch.length)
        categories = _categories(database, rows, wanted.categories, values)
    kinds = [Row(first, [""] * len(columns)) for first in firsts.tolist()]
    for row, (_, _, *cells) in zip(kinds, found, strict=True):
        for at, cell in zip(kept, cells, strict=True):
            row.cells[at] = (cell or "").strip()
    numbers = dict(zip(plain, values.values(), strict=False))
    return Scan(kinds, kind, numbers, values.get("subject"), categories)


def _categories(
    database: Any, rows: str, columns: Sequence[int], values: dict[str, NDArray[Any]]
) -> dict[int, Categories]:
    """Each column's distinct cells, in place of the hashes that `values` has of them."""
    if not columns:
        return {}
    lists = ", ".join(f"list(distinct (hash(t{at}), t{at}))" for at in columns)
    found, (distinct,) = {}, database.sql(f"select {lists} from {rows}").fetchall()
    for at, pairs in zip(columns, distinct, strict=True):
        hashes, cells = zip(*sorted(pairs), strict=True)
        codes = np.searchsorted(np.array(hashes, "u8"), values.pop(f"hash(t{at})"))
        found[at] = Categories([cell.strip() for cell in cells], codes.astype("i4"))
    return found


def _as_text(database: Any, table: str) -> tuple[list[str], str]:
    """A table's header, and SQL for its cells as text, in columns c0, c1 and so on."""
    rows = database.sql(f"from {table}")
    casts = ("->>'$'" if str(kind) == "JSON" else "::varchar" for kind in rows.types)
    cells = ", ".join(f"(#{at + 1}{cast}) c{at}" for at, cast in enumerate(casts))
    return rows.columns, f"select {cells} from {table}"


def _kind_of_number(at: int) -> str:
    """SQL for what a kind keeps of a number: all of an awkward one, and a plain one's currency."""
    signs = " ".join(f"when contains(c{at}, '{sign}') then '{sign}0'" for sign in "$€£")
    return f"case when n{at} is null then c{at} {signs} else '0' end"


def _plain_number(cell: str, mark: str) -> str:
    """SQL for the worth of a cell such as 12.50 or 12,50 €, or null if it needs more thought."""
    three = rf"|[{mark}]\d\d\d" if mark else ""
    pattern = rf"[$€£]?-?\d{{1,11}}([.,](\d\d?|\d{{4,}}){three})?(e-\d+)?([ \xa0]?[$€£])?"
    digits = f"replace(regexp_replace({cell}, '[^-.,e0-9]', '', 'g'), ',', '.')"
    return (
        f"case when {cell} in ('0', '0.0', '0.00', '0,00') then 0 when {cell} = '1' then 1 "
        f"when regexp_full_match({cell}, '{pattern}') "
        f"then coalesce(try_cast(replace({cell}, ',', '.') as double), {digits}::double) end"
    )


def _csv_options(delimiter: str, wanted: Wanted) -> str:
    columns = ", ".join(f"c{at}: 'varchar'" for at in range(wanted.width))
    return (
        f"auto_detect=false, header=false, skip={wanted.skip}, delim='{delimiter}', quote='\"', "
        f"escape='\"', null_padding=true, columns={{{columns}}}"
    )


def hashed(names: list[str]) -> NDArray[np.uint64]:
    """Identifiers as `scan` gives them, so that a short file's people match a long one's."""
    with _opened("", Source("frame", frame={"name": np.array(names)})) as (database, table):
        query = database.sql(f"select hash(name::varchar) person from {table}")
        return np.asarray(query.fetchnumpy()["person"])


@contextmanager
def decoding(label: str, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        problem = f"its text is not {encoding}. Name its code page with --encoding."
        raise InputError(f"{label}: {problem}") from error


@contextmanager
def _opened(label: str, source: Source, options: str = "") -> Iterator[tuple[Any, str]]:
    """A database, and the SQL for the source's table in it."""
    import duckdb

    with ExitStack() as stack:
        database = stack.enter_context(duckdb.connect(config=_CONFIG))
        database.execute("set enable_progress_bar = false")
        path = source.path
        if path and source.encoding != "utf-8":
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), "utf-8")
            with decoding(label, source.encoding), path.open(encoding=source.encoding) as old:
                shutil.copyfileobj(old, new := stack.enter_context(copy.open("w", -1, "utf-8")))
            new.flush()
            path = copy
        name = glob.escape(str(path)).replace("'", "''")
        more = {"csv": f", {options}", "json": ", sample_size=-1"}.get(source.format, "")
        try:
            if path is None:
                database.register("frame", source.frame)
            reader = f"read_{source.format}('{name}', hive_partitioning=false{more})"
            yield database, reader if path else "frame"
        except duckdb.Error as error:
            said = re.split(r"Possible [fF]ix|LINE 1|\n\n  file", str(error))[0]
            said = re.sub(r"^[\w ]+ Error: |Original Line:.*\n(?s:.*\n(?=Value))?", "", said)
            raise InputError(f"{label}: {printable(' '.join(said.split()))[:200]}") from error
