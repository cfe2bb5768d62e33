import datetime

import openpyxl
import pytest
from PIL import Image

from edge.errors import UserError
from edge.shades.sheet import MOST_SHADES, catalogue_at
from tests.served import run_command

CLEAN = "code,name,L,a,b,family,level\n6.3,Doré,40.5,9,-2.5,gold,6\n6.30,Crème brûlée,44,12,30,,\n"
AS_SAVED = {
    "european": "\ufeffNuancier;;;;;;\r\n;;;;;;\r\n CODE ;Nom;L*;A*;B*;Famille;Niveau\r\n"
    "6,3;Doré;40,5;9;-2,5;Gold;6\r\n;;;;;;\r\n6,30;Crème brûlée;44;12;30;;\r\n\r\n",
    "tabs": CLEAN.replace(",", "\t"),
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "reordered": "Notes,b,a,L,Name,Código,Level,Family\n"
    'new,"-2,5",9,"40,5",Doré,6.3,6.0,gold\n,30,12,44,Crème brûlée,6.30\n',
}


def load(tmp_path, content):
    path = tmp_path / "shades.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(catalogue_at(path))


def workbook(path, *rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes come first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)
    return path


def test_a_clean_file(tmp_path):
    first, second = load(tmp_path, CLEAN)
    assert (first.code, first.names["de"], first.lab) == ("6.3", "Doré", (40.5, 9, -2.5))
    assert (first.family, first.level, second.code, second.level) == ("gold", 6, "6.30", 7)


@pytest.mark.parametrize("form", AS_SAVED)
def test_files_as_people_save_them(tmp_path, form):
    assert load(tmp_path, AS_SAVED[form]) == load(tmp_path, CLEAN)


def test_a_workbook(tmp_path):
    rows = [["Our shades"], [], ["Code", "Name", "L*", "a*", "b*", "Family", "Level"]]
    rows += [[6.3, "Doré", 40.5, 9, -2.5, "gold", 6], ["6.30", "Crème brûlée", 44, 12, 30]]
    assert list(catalogue_at(workbook(tmp_path / "a.XLSX", *rows))) == load(tmp_path, CLEAN)


def test_a_date_cell_is_named_by_its_row(tmp_path):
    rows = [[], ["code", "name", "hex"], [datetime.date(2027, 3, 6), "Gold", "#a07040"]]
    with pytest.raises(UserError, match=r"row 3: .* date .* as text"):
        catalogue_at(workbook(tmp_path / "a.xlsx", *rows))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("code,name,hex\n6a,A,#111111\n\n6A,B,#222222", "row 4: the code 6A is in row 2 too"),
        ("code;name;hex\n06. Mrz;A;#111111", "row 2: .* date"),
        ("code,name,hex\n6-Mar,A,#111111", "row 2: .* date"),
        ("code,name,hex\n06/03/2027,A,#111111", "row 2: .* date"),
        ("code,name,hex\n6,A,brown", "row 2: the colour 'brown'"),
        ("code,name,hex\n6,A,", "row 2: the colour is missing"),
        ("code,name,colour\n6,A,60 40 20", "row 2: the colour '60 40 20'"),
        ("code,name,L,a,b\n6,A,140,0,0", "row 2: .* out of range"),
        ("code,name,L,a,b\n6,A,nan,0,0", "row 2: .* out of range"),
        ("code,name,L,a,b\n6,A,40,5,9,2", "row 2: .* more cells than headings"),
        ("code,name,hex,level\n6,A,#111111,6.5", "row 2: the level"),
        ("code,name,hex\n6,Doré,#111111".encode("cp1252"), "CSV UTF-8"),
        ("code,name,hex\n6,A,#111111".encode("utf-16"), "CSV UTF-8"),
        ("code,name,hex\n", "no shades"),
        ("6,A,#111111", "headings"),
    ],
)
def test_a_bad_file_names_the_row_or_the_cure(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, content)


def test_the_limit_on_shades(tmp_path):
    rows = "".join(f"c{number},A,#111111\n" for number in range(MOST_SHADES + 1))
    with pytest.raises(UserError, match=f"more than {MOST_SHADES}"):
        load(tmp_path, "code,name,hex\n" + rows)


def test_the_command_lists_checks_and_draws(tmp_path):
    (tmp_path / "a.csv").write_text("code,name,hex\n6RC,Rust,A0522D\n")
    assert run_command("shades", tmp_path / "a.csv").stdout == "6RC\t#a0522d\t7\t\tRust\n"
    assert run_command("shades", tmp_path / "a.csv", "--draw", tmp_path / "a.png").returncode == 0
    red, green, blue = Image.open(tmp_path / "a.png").getpixel((80, 120))
    assert red > green + 30 > blue + 30
    missing = run_command("shades", tmp_path / "b.csv", "--check")
    assert (missing.returncode, "No such file" in missing.stderr) == (1, True)
