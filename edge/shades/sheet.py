"""The salon's own catalogue, from a CSV or xlsx file as people really save it."""

import csv
import datetime
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from edge.errors import UserError
from edge.shades import Lab
from edge.shades.catalogue import Catalogue, Shade
from edge.shades.space import hex_to_lab

MOST_SHADES = 10_000
LARGEST_FILE = 5_000_000
MOST_PROBLEMS = 10
LONGEST = {"code": 40, "name": 80, "family": 40}
_HEADINGS = {
    "code": "code codice codigo nr nummer shadecode",
    "name": "name nome nom nombre bezeichnung shadename",
    "hex": "hex colour color colore couleur farbe hexcolour hexcolor colourhex colorhex",
    "l": "l",
    "a": "a",
    "b": "b",
    "lab": "lab",
    "family": "family famiglia familie famille familia",
    "level": "level livello tiefe farbtiefe niveau nivel",
}
_COLUMNS = {heading: column for column, known in _HEADINGS.items() for heading in known.split()}
_MONTH = (
    r"(jan|gen|ene|feb|f[eé]v|m[aä]r|mrz|a[pvb]r|ma[iyg]|ju|giu|lug|a[ugo]|se[pt]|o[ckt]t|nov"
    r"|d[eéi][cz])[a-zéû]*\.?"
)
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d\d?([./-])\d\d?\1(\d\d|\d{4})"
    rf"|\d\d?[-./] ?{_MONTH}|{_MONTH}[-/ ]\d\d",
    re.IGNORECASE,
)

Row = list[object]


def catalogue_at(path: Path | None) -> Catalogue:
    """With no path, the built-in shades."""
    if path is None:
        return Catalogue()
    try:
        shades = _shades(_tables(path))
    except OSError as error:
        raise UserError(f"Cannot read the catalogue {path}: {error.strerror}.") from None
    except UserError as error:
        raise UserError(f"The catalogue {path} cannot be used: {error}") from None
    return Catalogue(shades)


def _tables(path: Path) -> Iterator[list[Row]]:
    """Each way to read the file: the sheets of a workbook, or text split by each separator."""
    if path.stat().st_size > LARGEST_FILE:
        raise UserError(f"it is larger than {LARGEST_FILE // 10**6} MB.")
    try:
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
            for name in book.sheet_names:
                yield [list(row) for row in book.get_sheet_by_name(name).to_python(False)]
        else:
            text = path.read_text(encoding="utf-8-sig")
            for separator in ";,\t|":
                yield [
                    list(row)
                    for row in csv.reader(
                        io.StringIO(text), delimiter=separator, skipinitialspace=True
                    )
                ]
    except UnicodeDecodeError:
        raise UserError('it is not UTF-8 text. Save it as "CSV UTF-8", or as xlsx.') from None
    except (CalamineError, csv.Error):
        raise UserError("it is damaged, or not a spreadsheet. Save it again as xlsx.") from None


def _shades(tables: Iterator[list[Row]]) -> list[Shade]:
    for rows in tables:
        for index, row in enumerate(rows[:50]):
            columns = [_COLUMNS.get(_plain(str(cell))) for cell in row]
            if {"code", "name"} <= set(columns):
                return _shades_under(columns, rows, index + 1)
    raise UserError("no row has the headings code and name, with hex or L, a and b.")


def _shades_under(columns: list[str | None], rows: list[Row], first: int) -> list[Shade]:
    if twice := [column for column in _HEADINGS if columns.count(column) > 1]:
        raise UserError(f"row {first} has two columns for {twice[0]}.")
    shades: dict[str, tuple[int, Shade]] = {}
    problems = []
    for number, row in enumerate(rows[first:], start=first + 1):
        if row == rows[first - 1] or not any(map(_text, row)):
            continue
        try:
            if any(map(_text, row[len(columns) :])):
                raise ValueError("it has more cells than headings; put quotes around a comma")
            shade = _shade(
                {column: cell for column, cell in zip(columns, row, strict=False) if column}
            )
            earlier, _ = shades.setdefault(shade.code.casefold(), (number, shade))
            if earlier != number:
                raise ValueError(f"the code {shade.code} is in row {earlier} too. {_AS_TEXT}")
        except ValueError as problem:
            problems.append(f"\n  row {number}: {problem}")
        if len(shades) > MOST_SHADES:
            raise UserError(f"it has more than {MOST_SHADES} shades.")
    if problems or not shades:
        raise UserError("".join(problems[:MOST_PROBLEMS]) or "it has no shades.")
    return [shade for _, shade in shades.values()]


_AS_TEXT = "Format the code column as text and type the codes again."


def _shade(cells: dict[str, object]) -> Shade:
    texts = {column: _text(cells.get(column, "")) for column in _HEADINGS}
    code = texts["code"]
    if isinstance(cells.get("code"), datetime.date | datetime.time) or _DATE.fullmatch(code):
        raise ValueError(f"the code has been turned into the date {code}. {_AS_TEXT}")
    for column, longest in LONGEST.items():
        if len(texts[column]) > longest:
            raise ValueError(f"the {column} is longer than {longest} characters")
    if not code or not texts["name"]:
        raise ValueError(f"the {'name' if code else 'code'} is missing")
    if re.fullmatch(r"\d+,\d+", code):  # A European spreadsheet's way with 6.3.
        code = code.replace(",", ".")

    shade = Shade.of_colour(code, texts["name"], _colour(texts), texts["family"].casefold())
    if not texts["level"]:
        return shade
    level = _number(texts["level"], "level")
    if level not in range(1, 13):
        raise ValueError(f"the level {texts['level']} is not a whole number from 1 to 12")
    return Shade(shade.code, shade.names, shade.lab, shade.family, min(int(level), 10))


def _colour(texts: dict[str, str]) -> Lab:
    if re.fullmatch(r"#?[0-9a-fA-F]{6}", texts["hex"]):
        return hex_to_lab(texts["hex"])
    if texts["hex"]:  # Three numbers there could be RGB as well as L*a*b*.
        raise ValueError(f"the colour {texts['hex']!r} is not #rrggbb")
    parts = (
        re.split(r"\s*[;/]\s*|,?\s+", texts["lab"]) if texts["lab"] else [texts[c] for c in "lab"]
    )
    if len(parts) != 3 or not all(parts):
        raise ValueError("the colour is missing: give #rrggbb, or L*, a* and b*")
    lightness, a, b = (_number(part, "colour") for part in parts)
    if not (0 <= lightness <= 100 and abs(a) <= 128 and abs(b) <= 128):
        raise ValueError("the colour is out of range: L* is 0 to 100, a* and b* are -128 to 128")
    return lightness, a, b


def _number(text: str, meaning: str) -> float:
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise ValueError(f"{text!r} in the {meaning} is not a number") from None


def _text(cell: object) -> str:
    text = f"{cell:.10g}" if isinstance(cell, float) else str(cell)
    return " ".join(unicodedata.normalize("NFC", text).split())


def _plain(heading: str) -> str:
    """Without case, accents, spaces or the star of L*."""
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", heading).casefold())
