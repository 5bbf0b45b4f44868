import bz2
import datetime
import gzip
import lzma
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from leakgauge.data.problem import read_problem
from leakgauge.data.reader import limits
from leakgauge.data.reader.files import open_table
from leakgauge.errors import InputError

HEADER = ["zone", "sku", "city", "store", "price", "outcome"]
ROWS = [
    [
        ["NA", "SA", "", "EMEA"][row % 4],
        ["0031", "031", "31", "0900", "8"][row % 5],
        ["Zürich", "Orléans", "Córdoba", "Tromsø", "Évora", "Münster"][row % 6],
        str(9007199254740993 + row % 7),
        f"{row * 3 + 1}.25",
        "lost" if row % 3 else "won",
    ]
    for row in range(60)
]


def text(rows=None, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows or [HEADER, *ROWS])


def saved(tmp_path, content, name="table.csv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def assert_is_the_table(table):
    problem = read_problem(table, "outcome")
    rows = problem.rows(*problem.roles())
    assert table.names == HEADER
    levels = rows.levels
    assert levels.nunique(dropna=False).to_dict() == {"zone": 4, "sku": 5, "city": 6, "store": 7}
    assert levels.astype(object).fillna("").to_numpy().tolist() == [row[:4] for row in ROWS]
    assert rows.numbers.ravel().tolist() == [row * 3 + 1.25 for row in range(60)]
    assert [problem.classes[code] for code in rows.y] == [row[5] for row in ROWS]


BLANK = [""] * 6
SAVED_AS = {
    "plain": text(),
    "tabs": text(separator="\t"),
    "pipes": text(separator="|"),
    "spaces after commas": text(separator=", "),
    "CRLF": text(end="\r\n"),
    "CR": text(end="\r"),
    "no last line break": text().rstrip(),
    "quoted": text([[f'"{cell}"' for cell in row] for row in [HEADER, *ROWS]]),
    "UTF-16": text(separator="\t").encode("utf-16"),
    "bare title": "Sales by store\n\n" + text(),
    "separator hint": "sep=;\n" + text(separator=";"),
    "spreadsheet": "\ufeff"
    + text([["Sales, spring", *BLANK[1:]], BLANK, HEADER, *ROWS[:9], BLANK, *ROWS[9:], BLANK], ";").replace(".", ","),
    "titles with commas": "Sales, spring\nDraft, not final\n" + text(separator=";").replace(".", ","),
    "export details": "Exported,2024-01-31,at,08:30\nBy,sales,for,spring\n" + text(),
    "comments": "# one, two, three, four, five, six, seven\n# eight\n" + text(),
    "footnotes": text() + "\nSource: the tills\n(60 rows)\n",
    "code fence": f"```csv\n{text()}```\n",
    "trailing separators": text(end=",\n"),
    "empty margin": text([["", *row] for row in [HEADER, *ROWS]]),
    "joined files": text([HEADER, *ROWS[:30], HEADER, *ROWS[30:]]),
    "totals row": text() + "Total,,,,5385,\n",
    "currency": text().replace(".25", ".25 €"),
    "saved index": text([["", *HEADER], *([str(number), *row] for number, row in enumerate(ROWS))]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it(tmp_path, form):
    table = open_table(saved(tmp_path, SAVED_AS[form]))
    assert_is_the_table(table)
    assert table.origin.saved_index == (form == "saved index")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("GZ", gzip)])
def test_compressed(tmp_path, suffix, module):
    assert_is_the_table(open_table(saved(tmp_path, module.compress(text(separator="\t").encode()), f"t.tsv.{suffix}")))


def test_zip_with_wildcards_in_its_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "it's [1]*.zip", "w") as archive:
        archive.writestr("table.csv", text())
    assert_is_the_table(open_table(tmp_path / "it's [1]*.zip"))


def test_a_path_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    saved(tmp_path, text())
    assert_is_the_table(open_table("~/table.csv"))


def test_shift_jis(tmp_path):
    rows = [[["福岡県", "宮城県", "京都府"][row % 3], str(row % 7), "あり" if row % 2 else "なし"] for row in range(60)]
    table = open_table(saved(tmp_path, text([["住所", "支店", "購入"], *rows]).encode("cp932")))
    assert table.names == ["住所", "支店", "購入"]
    assert table.cells.to_numpy().tolist() == rows


def test_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Sales")
    for row in [["Sales"], [], HEADER, *([*row[:4], float(row[4]), row[5]] for row in ROWS)]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    table = open_table(tmp_path / "book.xlsx")
    assert_is_the_table(table)
    assert table.origin.sheet == "Sales"


def test_stored_numbers_keep_their_point_beside_decimal_commas(tmp_path):
    frame = pd.DataFrame({"stored": [1.234, 2.125], "commas": ["0,5", "12,25"]})
    frame.to_excel(tmp_path / "book.xlsx", index=False)
    for source in (tmp_path / "book.xlsx", frame.assign(stored=[Decimal("1.234"), Decimal("2.125")])):
        assert open_table(source)["stored"].numbers.tolist() == [1.234, 2.125]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("# of rooms,town\nfew,Leeds\nmany,York\n", ["# of rooms", "town"]),
        ("size,,town\nfew,a,Leeds\nfew,a,York\n", ["size", "column 2", "town"]),
    ],
)
def test_a_header_is_not_mistaken_for_a_title(tmp_path, content, names):
    assert open_table(saved(tmp_path, content)).names == names


def test_frames_and_parquet(tmp_path):
    frame = pd.DataFrame(ROWS, columns=HEADER).astype({"store": "int64", "price": float, "city": "category"})
    frame.to_parquet(tmp_path / "table.parquet")
    shuffled_index = frame.set_axis(np.arange(60)[::-1])
    arrow_backed = frame.convert_dtypes(dtype_backend="pyarrow")
    for source in (shuffled_index, arrow_backed, pl.from_pandas(frame), tmp_path / "table.parquet"):
        assert_is_the_table(open_table(source))


def test_polars_types():
    frame = pl.DataFrame(
        {
            "id": [2**62 + 1, None],
            "flag": [True, None],
            "size": pl.Series(["S", None], dtype=pl.Enum(["S", "L"])),
            "day": [datetime.date(2024, 1, 31), None],
        }
    )
    table = open_table(frame)
    assert [table[name].levels[0] for name in table.names] == ["4611686018427387905", "True", "S", "2024-01-31"]
    assert table.cells.iloc[1].isna().all()


def test_every_blank_of_a_frame_is_one_level():
    frame = pd.DataFrame({"tree": pd.Series(["elm", None, np.nan, pd.NA], dtype=object)})
    assert open_table(frame)["tree"].levels.isna().tolist() == [False, True, True, True]


def test_cells_keep_their_text(tmp_path):
    table = open_table(saved(tmp_path, 'note,n\n#1,1\n\'tis,2\n"a, ""b""\nc",3\nnull,4\n'))
    assert table["note"].cells.tolist() == ["#1", "'tis", 'a, "b"\nc', "null"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "", "empty"),
        ("t.csv", "\n,,\n", "empty"),
        ("t.csv", "a,b\n", "no rows"),
        ("t.csv", "a,b,a\n1,2,3\n", "duplicate column names.*'a'"),
        ("t.csv", "a,b\n1,2\n3,4,5\n6,7\n", "line 3 has more cells"),
        ("t.csv", 'a,b\n1,2\n3,"4\n5,6\n', "quote"),
        ("t.csv", bytes(range(256)) * 20, "not a text table"),
        ("t.csv.gz", gzip.compress(text().encode())[:-30], "cannot be read"),
        ("t.parquet", b"PAR1\x15 nothing", "cannot be read"),
        ("t.xlsx", b"\xd0\xcf\x11\xe0 nothing", "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        open_table(saved(tmp_path, content, name))


@pytest.mark.parametrize("name", ["absent.csv", "absent.xlsx", "absent.parquet"])
def test_a_missing_file(tmp_path, name):
    with pytest.raises(InputError, match=r"(?i)no such file"):
        open_table(tmp_path / name)


def test_bad_frames():
    with pytest.raises(InputError, match="but got list"):
        open_table([[1, 2]])
    with pytest.raises(InputError, match="cannot be levels"):
        open_table(pd.DataFrame({"x": ["\udc80"]}, dtype=object))["x"].levels  # noqa: B018
    with pytest.raises(InputError, match="duplicate"):
        open_table(pd.DataFrame([[1, 2]], columns=[1, "1"]))


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_BYTES"])
def test_limits_apply_before_parsing(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match="limit of 5 "):
        open_table(saved(tmp_path, text([HEADER, *ROWS * 4]) + '"never closed'))


INDEXES = {
    "counted": [str(row) for row in range(60)],
    "repeated": ["7"] * 60,
    "names": [f"person {row}" for row in range(60)],
    "one word among numbers": [*map(str, range(59)), "secret"],
    "one cell": ["secret", *[""] * 59],
    "blank": [""] * 60,
}


@pytest.mark.parametrize("unnamed", [1, 2])
@pytest.mark.parametrize("cells", INDEXES)
def test_a_saved_index_is_known_by_the_header_and_never_by_its_cells(tmp_path, cells, unnamed):
    rows = [
        [*[""] * unnamed, *HEADER],
        *([cell] * unnamed + row for cell, row in zip(INDEXES[cells], ROWS, strict=True)),
    ]
    path = saved(tmp_path, text(rows))
    assert_is_the_table(open_table(path, sure_names=True))
    assert_is_the_table(open_table(path))


@pytest.mark.parametrize("form", ["plain", "bare title", "spreadsheet", "footnotes", "empty margin"])
def test_a_sure_header_below_a_title(tmp_path, form):
    assert_is_the_table(open_table(saved(tmp_path, SAVED_AS[form]), sure_names=True))


def test_a_sure_header_may_name_a_column_after_one_of_its_values(tmp_path):
    table = open_table(saved(tmp_path, "words,links,spam\n10,0,ham\n3,2,spam\n"), sure_names=True)
    assert table.names == ["words", "links", "spam"]


DOUBTFUL = {
    "values": text(ROWS),
    "free text": "Ann,Leeds\nBo,York\nCy,Bath\n",
    "a word for a number": "Ann,withheld,north\n" + "Bo,31,north\nCy,45,south\n" * 9,
    "words below a header with a gap": "name,age,,town\nAnn,withheld,secret,Leeds\n" + "Bo,31,x,York\n" * 9,
    "a wide comment": SAVED_AS["comments"],
}


@pytest.mark.parametrize("content", DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_row_of_data_is_never_a_sure_header(tmp_path, content):
    with pytest.raises(InputError, match="header is in doubt"):
        open_table(saved(tmp_path, content), sure_names=True)
