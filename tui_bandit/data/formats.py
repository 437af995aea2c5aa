"""Opening a file, whatever its format."""

import codecs
import re
from pathlib import Path

from tui_bandit.core.errors import InputError
from tui_bandit.data import database
from tui_bandit.data.sheet import Sheet, Source, first_rows, records
from tui_bandit.data.workbook import worksheets

# Among all code pages, a few accents look as much like Hebrew as like French.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 cp949 gb18030"
_BLOCK = 1 << 16
_MAX_LINE = 1 << 20
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_NOT_TABLES = {
    "a web page": re.compile(r"\s*<(!|\?xml|html|head|body|table|meta|div)", re.IGNORECASE),
    "a PDF document": re.compile(r"%PDF-"),
    "binary data": re.compile(r"[^\0]*\0"),
    "one endless line": re.compile(rf"[^\r\n]{{{_MAX_LINE}}}"),
}


def sheets_in(path: Path, label: str, encoding: str, sheet: str) -> list[Sheet]:
    with path.open("rb") as file:
        magic = file.read(4)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return worksheets(path, label, sheet)
    if magic == b"PAR1":
        return [database.head(label, Source("parquet", path))]
    try:
        encoding = codecs.lookup(encoding or _encoding_of(path)).name
        return [_text_sheet(path, label, encoding)]
    except LookupError:
        raise InputError(f"{encoding!r} is unknown; try utf-8 or cp1250", "encoding") from None


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        # A log's only accent may come a million rows down. Whole lines split no character.
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
        telling = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    if not telling:
        return "utf-8"
    import chardet

    return chardet.detect(telling, include_encodings=_ENCODINGS.split())["encoding"] or "latin-1"


def _text_sheet(path: Path, label: str, encoding: str) -> Sheet:
    with database.decoding(label, encoding), path.open(encoding=encoding, newline="") as file:
        start = file.read(_MAX_LINE).removeprefix("\ufeff")
        if _JSON.match(start):
            return database.head(label, Source("json", path, encoding))
        for kind, pattern in _NOT_TABLES.items():
            if pattern.match(start):
                raise InputError(f"{label}: this is not a table but {kind}. Save it as CSV.")
        delimiter = _delimiter(start)
        file.seek(0)
        rows, complete = first_rows(label, records(file, label, delimiter), whole=False)
    remarks = () if encoding.startswith("utf") else (f"Its text is taken as {encoding}.",)
    source = None if complete else Source("csv", path, encoding)
    return Sheet(label, rows, source, delimiter, remarks=remarks)


def _delimiter(start: str) -> str:
    lines = [line for line in start[:_BLOCK].splitlines() if line.strip()][:60]
    if not re.search(r"[;\t|]", sample := "\n".join(lines)):
        return ","
    from clevercsv import Sniffer  # which takes a tenth of a second

    dialect = Sniffer().sniff(sample, delimiters=list(",;\t|"))
    return getattr(dialect, "delimiter", "") or ","
