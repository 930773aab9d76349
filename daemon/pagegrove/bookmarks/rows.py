"""CSV as people and spreadsheets save it: any delimiter, titles above the header, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from turbohtml.detect import detect

from pagegrove.errors import BadInputError

Row = dict[str, str]

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 30
_HEADER_WITHIN_CHARACTERS = 20_000
_LONGEST_CELL = 2**27
_END = "\ud800"
# A cell that a spreadsheet would run as a formula, after any apostrophes that guard it already.
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


class Header(NamedTuple):
    offset: int
    lines_above: int
    delimiter: str


def decode(data: bytes) -> str:
    """A file as text, in whatever encoding it was saved."""
    return data.decode(detect(data).codec or "utf-8")


def letters(name: str) -> str:
    """A column's name as it is compared."""
    return "".join(filter(str.isalpha, name.lower()))


def find_header(text: str, is_wanted: Callable[[str], bool]) -> Header | None:
    """The first row with a column whose `letters` are wanted."""
    offset = 0
    lines = islice(io.StringIO(text[:_HEADER_WITHIN_CHARACTERS], newline=""), _HEADER_WITHIN_LINES)
    for number, line in enumerate(lines):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            # A row with an address is data, in which "link" may well be a title or a tag.
            if "://" not in line and any(is_wanted(letters(cell)) for cell in line.split(delimiter)):
                return Header(offset, number, delimiter)
        offset += len(line)
    return None


def read_table(text: str, header: Header) -> Iterator[tuple[int, Row]]:
    """Each row under the header that holds anything, with the line that it starts on."""
    csv.field_size_limit(_LONGEST_CELL)
    # The last line comes out as a row of its own, unless a quote that is never closed has swallowed it.
    lines = io.StringIO(f"{text[header.offset :]}\n{_END}", newline="")
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    try:
        names = next(reader)
        opened, start = 1, reader.line_num + 1
        for cells in reader:
            if cells == [_END]:
                return
            if any(map(str.strip, cells)) and cells != names:
                yield header.lines_above + start, dict(zip(names, map(_unguard, cells), strict=False))
            opened, start = start, reader.line_num + 1
    except csv.Error as error:
        raise BadInputError(f"Line {header.lines_above + reader.line_num} is not valid CSV: {error}.") from None
    raise BadInputError(f"Line {header.lines_above + opened} opens a quote that is never closed. Close or remove it.")


def write_table(rows: Iterable[Iterable[str]]) -> str:
    """CSV in which no cell is a formula, even to a spreadsheet that splits on semicolons."""
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(map(_guard, row) for row in rows)
    # Without the mark, Excel does not take the file for UTF-8.
    return "\ufeff" + buffer.getvalue()


def _guard(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
