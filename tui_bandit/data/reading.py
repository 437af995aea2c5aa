"""From users' files to evidence."""

import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tui_bandit.core.errors import AnswerNeeded, InputError
from tui_bandit.core.files import reason
from tui_bandit.core.parts import HUGE
from tui_bandit.core.text import printable
from tui_bandit.data import database, reshape
from tui_bandit.data.formats import sheets_in
from tui_bandit.data.header import holds_data
from tui_bandit.data.labelled import read_labelled
from tui_bandit.data.lists import read_means, read_without_variants
from tui_bandit.data.merging import merged
from tui_bandit.data.options import MAX_BYTES, NO_COLUMN, Frame, Options
from tui_bandit.data.records import RecordReader
from tui_bandit.data.register import Register
from tui_bandit.data.roles import RoleFinder
from tui_bandit.data.rows import uncomputed
from tui_bandit.data.sheet import Sheet, Source
from tui_bandit.data.table import Table
from tui_bandit.data.vocabulary import MEASURES, MONEY, role_of
from tui_bandit.data.words import plain, quoted, some_quoted, tidy
from tui_bandit.inference.evidence import Evidence


class File(NamedTuple):
    """One version of a file."""

    label: str
    path: Path
    size: int
    modified_ns: int


def read_files(paths: Sequence[str], options: Options | None = None) -> Evidence:
    """What the files say about the arms. Anything wrong with them is an InputError."""
    files: dict[object, File | Frame] = {}
    for file in map(find_file, paths):
        if files.setdefault(getattr(file, "path", file), file) is not file:
            raise InputError(f"{file.label}: it is given twice, so its rows would count twice.")
    return _read_all(tuple(files.values()), options or Options())


def find_file(name: str) -> File | Frame:
    if isinstance(name, Frame):
        return name
    label = printable(name) or "''"
    with _explained(label):
        path = Path(name).expanduser().resolve()
        status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
        raise InputError(f"{label}: this is {kind}. Name a file.")
    if path.suffix.lower() == ".toml":
        raise InputError(
            f"{label}: this is a scenario. Name the data that it reads, or give it to `compare`."
        )
    if status.st_size > MAX_BYTES:
        raise InputError(
            f"{label}: {status.st_size:,} bytes is over the limit of {MAX_BYTES // 10**9} GB. "
            "Sum it up by variant and day first."
        )
    return File(label, path, status.st_size, status.st_mtime_ns)


@contextmanager
def _explained(label: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:  # the last two: impossible paths
        raise InputError(f"cannot read {label}: {printable(reason(error))}.") from error


@lru_cache(maxsize=4)  # a scenario is rebuilt on every restart
def _read_all(files: tuple[File | Frame, ...], options: Options) -> Evidence:
    evidence = (_labelled if options.label_column else _results)(files, options)
    segments = [segment.name for segment in evidence.segments]
    alike = *_look_alikes(evidence.names, "arms"), *_look_alikes(segments, "segments")
    return replace(evidence, notes=(*evidence.notes, *alike))


def _results(files: Sequence[File | Frame], options: Options) -> Evidence:
    tables = [named for file in files for named in _tables(file, files, options)]
    register, readers, alone = Register(), [], len(tables) == 1
    labels = ", ".join(file.label for file in files)
    evidence = None
    for name, table in tables:
        found = _read(table, options, register, "" if alone else name)
        if isinstance(found, list):
            readers += found
        elif alone:
            evidence = found
        else:
            raise table.sheet.fault(
                "a list of means cannot be combined with others. Give it alone."
            )
    try:
        evidence = evidence or merged(readers, register)
        _check(evidence)
    except InputError as error:
        notes = evidence.notes if evidence else ()
        problem = " ".join((f"{labels}: {error.problem}", *notes))
        raise InputError(problem).upgraded_by(**error.upgrade) from None
    return evidence


def _labelled(files: Sequence[File | Frame], options: Options) -> Evidence:
    if len(files) > 1:
        raise InputError("a labelled table is one file; join them first", "label_column")
    table = Table(_only_sheet(files[0], options), options.where, options.label_column)
    return read_labelled(table, options.label_column)


def _sheets(file: File | Frame, options: Options) -> list[Sheet]:
    if isinstance(file, Frame):
        return [database.head(file, Source("frame", frame=file.frame))]
    with _explained(file.label):
        sheets = sheets_in(file.path, file.label, options.encoding, options.sheet)
    if options.sheet and not sheets[0].name:
        raise InputError(f"{file.label}: this is no workbook, so --sheet does not apply.")
    # A workbook may well have a cover page, or notes.
    return list(filter(_holds_results, sheets)) or sheets[:1]


def _tables(
    file: File | Frame, files: Sequence[File | Frame], options: Options
) -> list[tuple[str, Table]]:
    """A file's tables, each with the name of its variant in case it is one."""
    sheets = _sheets(file, options)
    if isinstance(file, Frame):
        return [(file, _table(sheets[0], options))]
    if len(sheets) == 1:
        stems = [other.path.stem.casefold() for other in files if isinstance(other, File)]
        folder = f"{file.path.parent.name}/" if stems.count(file.path.stem.casefold()) > 1 else ""
        return [(tidy(folder + Path(file.label).stem), _table(sheets[0], options))]
    tables = [Table(sheet) for sheet in sheets]
    headers = {tuple(plain(column.header) for column in table.columns) for table in tables}
    finder = RoleFinder(tables[0], Options(), tables[0].columns)
    if (
        len(headers) > 1
        or options.arm_column
        or options.bandit == "table"
        or not finder.results_named
        or finder.arm(may_be_absent=True)
    ):
        raise _which_sheet(file, sheets)
    return [(sheet.name, _table(sheet, options)) for sheet in sheets]


def _which_sheet(file: File | Frame, sheets: list[Sheet]) -> InputError:
    shown = some_quoted(sheet.name for sheet in sheets)
    error = AnswerNeeded(
        f"{file.label}: the sheets {shown} each hold results. Choose one with --sheet."
    )
    error.answer_with = "sheet"
    return error.upgraded_by(sheet=sheets[0].name)


def _only_sheet(file: File | Frame, options: Options) -> Sheet:
    if len(sheets := _sheets(file, options)) > 1:
        raise _which_sheet(file, sheets)
    return sheets[0]


def only_table(file: File | Frame, options: Options) -> Table:
    return _table(_only_sheet(file, options), options)


def _holds_results(sheet: Sheet) -> bool:
    top = sheet.rows[:100]
    named = any(
        role_of(cell) in MEASURES for row in top[:-1] for cell in row.cells if len(cell) < 25
    )
    return sum(map(holds_data, top)) > (0 if named else 2) or (named and len(top) > 20)


def _table(sheet: Sheet, options: Options) -> Table:
    table = Table(reshape.retyped(sheet))
    sheet = reshape.turned(table) or table.sheet
    if options.where or sheet is not table.sheet:
        table = Table(sheet, options.where)
    if not table.sample:
        raise sheet.fault("it has no rows of data.")
    if (
        not any(map(holds_data, table.sample))
        and not any(column.role for column in table.columns)
        and not options.success
    ):
        raise sheet.fault("this is not a table of results: it has no numbers, and no yes or no.")
    for row in table.sample:
        if (problem := table.shift_in(row)) and table.chooses(row):
            raise sheet.fault(problem, row.line)
    for column in table.columns:
        unused = options.revenue_column.casefold() == NO_COLUMN and column.role in MONEY
        if sheet.uncomputed and not column.cells and column.role in MEASURES and not unused:
            raise uncomputed(table, column)
    return table


def _read(
    table: Table, options: Options, register: Register, name: str
) -> list[RecordReader] | Evidence:
    """`name` is the variant of a table that is one of several, and is otherwise empty."""
    if not _names_results(options) and (variants := reshape.side_by_side(table)):
        shared = [column for column in table.columns if column.role not in MEASURES]
        finders = {name: RoleFinder(table, options, own + shared) for name, own in variants.items()}
        return [
            RecordReader(table, finder.roles(None, alone=False), options, register, name)
            for name, finder in finders.items()
        ]
    finder = RoleFinder(table, options, table.columns)
    arm = finder.arm(may_be_absent=bool(name))
    if not name and (arm is None or options.bandit == "table"):
        return read_without_variants(table, finder)
    roles = finder.roles(arm, alone=not name)
    if not (roles.summary or roles.person) and (roles.mean or (arm and not arm.repeats)):
        if roles.segment:
            raise finder.missing("the visitors, which segments need", "trials")
        return read_means(table, finder, roles.results[0], arm)
    return [RecordReader(table, roles, options, register, name)]


def _names_results(options: Options) -> bool:
    named = options.arm_column, options.outcome_column, options.trials_column
    return any((*named, options.revenue_column))


def _look_alikes(names: Sequence[str], kind: str) -> Iterator[str]:
    """A difference in punctuation may be a slip, or the very thing that is being tested."""
    first: dict[str, str] = {}
    for name in names:
        if plain(name) and (other := first.setdefault(plain(name), name)) != name:
            yield f"{quoted(other)} and {quoted(name)} look alike but are read as two {kind}."


def _check(evidence: Evidence) -> None:
    if not evidence.names:
        raise InputError("it has no rows of data.")
    if len(evidence.names) < 2:
        raise InputError(
            f"there is only one arm, {quoted(evidence.names[0])}, and a bandit needs two. "
            "Add the other variants, or name their column with --arm-column."
        )
    for meaning, totals in (("visitors", evidence.trials), ("revenue", evidence.revenue)):
        for name, total in zip(evidence.names, totals, strict=False):
            if not 0 <= total <= HUGE:
                raise InputError(
                    f"the total {meaning} of {quoted(name)}, {total:g}, must be from 0 to 1e12."
                )
    if evidence.trials and not any(evidence.trials):
        raise InputError("no variant has any visitors.")
    for name, trials, wins in zip(
        evidence.names, evidence.trials, evidence.successes, strict=False
    ):
        if wins > trials:
            raise InputError(f"{quoted(name)} has more conversions than visitors.")
