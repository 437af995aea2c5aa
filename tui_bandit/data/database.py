"""What DuckDB reads: JSON, Parquet, DataFrames, and the whole of any long file."""

import glob
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.errors import InputError
from tui_bandit.core.text import printable
from tui_bandit.data.sheet import HEAD_ROWS, Sheet, Source, first_rows

# It may neither download an extension nor spill users' rows into the working folder.
_CONFIG: Any = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
}


def head(label: str, source: Source) -> Sheet:
    with opened(label, source) as (database, table):
        columns, texts = as_text(database, table)
        rows = database.sql(f"{texts} limit {HEAD_ROWS}").fetchall()
        cells = [columns, *([cell or "" for cell in row] for row in rows)]
    if len(cells) == 2 and any(cell.startswith(("{", "[")) for cell in cells[1]):
        raise InputError(f"{label}: its values are nested. Save it as a list of flat records.")
    top, complete = first_rows(label, cells, whole=False)
    return Sheet(label, top, None if complete and len(cells) <= HEAD_ROWS else source, typed=True)


def as_text(database: Any, table: str) -> tuple[list[str], str]:
    """A table's header, and SQL for its cells as text, in columns c0, c1 and so on."""
    rows = database.sql(f"from {table}")
    casts = ("->>'$'" if str(kind) == "JSON" else "::varchar" for kind in rows.types)
    cells = ", ".join(f"(#{at + 1}{cast}) c{at}" for at, cast in enumerate(casts))
    return rows.columns, f"select {cells} from {table}"


def hashed(names: list[str]) -> NDArray[np.uint64]:
    """Identifiers as a scan gives them, so that a short file's people match a long one's."""
    with opened("", Source("frame", frame={"name": np.array(names)})) as (database, table):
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
def opened(label: str, source: Source, options: str = "") -> Iterator[tuple[Any, str]]:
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
        except (duckdb.Error, RuntimeError) as error:  # the second, in the middle of a stream
            said = re.split(r"Possible [fF]ix|LINE 1|\n\n  file", str(error))[0]
            said = re.sub(r"^.*?[a-z] Error: |Original Line:.*\n(?s:.*\n(?=Value))?", "", said)
            raise InputError(f"{label}: {printable(' '.join(said.split()))[:200]}") from error
