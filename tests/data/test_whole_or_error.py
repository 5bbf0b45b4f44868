"""A damaged file gives all its rows or an error, and reading leaves nothing behind."""

import csv
import gzip
import io
import os
import random
import signal
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from leakgauge import InputError, read_table
from leakgauge.data.reader.delimited import read_delimited


def trees(count):
    return [f"{row},oak {row % 7},{row % 3}" for row in range(count)]


def read(tmp_path, lines, header="id,tree,kind"):
    (tmp_path / "t.csv").write_text("\n".join([header, *lines]) + "\n")
    return read_table(tmp_path / "t.csv")


@pytest.mark.parametrize("second", [None, '7,"Small elm,1', '7,pipe 12",1'], ids=["alone", "twice", "closed by inches"])
def test_a_stray_quote_is_an_error_with_its_line(tmp_path, second):
    lines = trees(60_000)
    lines[25_000], lines[25_100] = '44,"Big oak,1', second or lines[25_100]
    with pytest.raises(InputError, match=r"line 25,002 .* quote"):
        read(tmp_path, lines)


def test_a_row_past_the_limit_is_named_by_its_line(tmp_path):
    with pytest.raises(InputError, match="line 102 is longer"):
        read(tmp_path, [*trees(100), f"1,{'x' * 3_000_000},2", *trees(5)])


def test_lines_are_counted_through_cells_of_several(tmp_path):
    with pytest.raises(InputError, match="line 305 has more cells"):
        read(tmp_path, ['1,"a\nb\nc",2', *trees(300), "1,2,3,4"])


def test_long_rows_of_words_are_not_taken_for_the_header(tmp_path):
    lines = [f"n{row},t{row},k{row}" + f",extra{row}" * (row in (50, 90)) for row in range(150)]
    with pytest.raises(InputError, match="line 52 has more cells"):
        read(tmp_path, lines)


def test_cells_of_several_lines_and_inch_marks_are_read(tmp_path):
    table = read(tmp_path, ['1,"5 High St,\nLeeds, UK",2', '2,pipe 12",0', '3,"say ""hi""",1'])
    assert table["tree"].tolist() == ["5 High St,\nLeeds, UK", 'pipe 12"', 'say "hi"']


@pytest.mark.parametrize("seed", range(20))
def test_ragged_rows_come_back_as_pythons_csv_wrote_them(seed):
    rng = random.Random(seed)
    cells = ["a", "b c", "", 'q"r', "s, t", "u\nv", "7", "é"]
    rows = [["h"] * 4, *(rng.choices(cells, k=rng.choice([4] * 6 + [0, 2, 3, 6])) for _ in range(300))]
    text = io.StringIO()
    csv.writer(text, lineterminator=rng.choice(["\n", "\r\n"])).writerows(rows)
    grid, _ = read_delimited(text.getvalue())
    assert grid.fillna("").to_numpy().tolist() == [row + [""] * (6 - len(row)) for row in rows]


def saved(frame, form):
    buffer = io.BytesIO()
    if form == "zip":
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("t.csv", saved(frame, "csv"))
    elif form in ("csv", "quoted"):
        frame.to_csv(buffer, index=False, quoting=csv.QUOTE_NONNUMERIC if form == "quoted" else csv.QUOTE_MINIMAL)
    elif form == "gz":
        return gzip.compress(saved(frame, "csv"), mtime=0)
    else:
        options = {"json": {"orient": "records"}, "excel": {"index": False}, "stata": {"version": 118}}
        getattr(frame, f"to_{form}")(buffer, **options.get(form, {}))
    return buffer.getvalue()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", ["csv", "quoted", "gz", "zip", "json", "parquet", "excel", "stata"])
def test_a_damaged_file_gives_all_its_rows_or_an_error(tmp_path, form):
    """Damage spares the line ends of plain text: a file that lost whole lines is a sound, shorter file."""
    rng, count, outcomes = random.Random(0), 400, set()
    frame = pd.DataFrame({"id": range(count), "tree": [f"oak {row % 7}" for row in range(count)], "size": 1.5})
    whole, is_plain = saved(frame, form), form in ("csv", "quoted")
    for _ in range(120):
        content = bytearray(whole)
        for _ in range(rng.choice([1, 1, 2, 5])):
            at = rng.randrange(20 if is_plain else 0, len(content))
            if is_plain:
                at = rng.choice([at, content.rfind(b",", 0, at) + 1, content.find(b",", at)])
                lost = rng.randrange(2) if content[at] != ord("\n") and at > 0 else 0
                content[at : at + lost] = rng.choice([b'"', b'"', b'"', b"", b",", b"\\", b"\0", b"\xff", b"'", b"#"])
            elif rng.random() < 0.2:
                del content[max(at, 12) :]
            else:
                content[at] ^= 1 << rng.randrange(8)
        (path := tmp_path / f"t.{form}").write_bytes(content)
        try:
            outcomes.add(len(read_table(path)))
        except InputError:
            outcomes.add("error")
    assert "error" in outcomes
    assert outcomes <= {"error", count}


WATCHED = """
import os, signal, sys
from leakgauge.cli import main
from leakgauge.data.reader import delimited

parse = delimited.csv.read_csv
def interrupted(*arguments):
    assert not os.listdir(os.environ["TMPDIR"])
    os.kill(os.getpid(), int(sys.argv[1]))
    return parse(*arguments)
delimited.csv.read_csv = interrupted
sys.exit(main(["synth", "t.csv", "--epsilon", "1", "--out", "made.csv"]))
"""


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM), (0, 0)])
def test_no_row_is_ever_copied_to_disk(tmp_path, sent, status):
    (scratch := tmp_path / "job=12").mkdir()
    (tmp_path / "t.csv").write_text("\n".join(["id,tree,kind", *trees(3000)]))
    command = [sys.executable, "-c", WATCHED, str(int(sent))]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(scratch)}, capture_output=True)
    assert done.returncode == status, done.stderr.decode()
    assert list(scratch.iterdir()) == []
    assert len(list(tmp_path.iterdir())) == (2 if sent else 4)


@pytest.mark.parametrize("separator", [",", ", ", " ", "\t"])
@pytest.mark.parametrize("between", ["", "9,elm", None], ids=["a blank line", "a short row", "the next row"])
def test_two_stray_quotes_are_refused_whatever_lies_between(tmp_path, separator, between):
    lines = [f"{row},oak{row},{row % 3}" for row in range(60)]
    lines[10], lines[11 if between is None else 30], lines[20] = '44,"Big,1', '45,pipe12",1', between or ""
    lines[50] = '50,"two\nlines",1'
    with pytest.raises(InputError, match="line 12 opens a quote"):
        read(tmp_path, [line.replace(",", separator) for line in lines], separator.join(["id", "tree", "kind"]))


@pytest.mark.parametrize("cell", ["Hi Bob,\nsee you soon", "Paid 1,200 of 3,400\nthanks", "1 Main St,Apt 2\nTown,TX"])
def test_prose_of_several_lines_is_not_taken_for_rows(tmp_path, cell):
    assert read(tmp_path, [*trees(30), f'30,"{cell}",1'])["tree"].iloc[-1] == cell
    assert read(tmp_path, [f'{row},"{cell}"' for row in range(30)], "id,text")["text"].tolist() == [cell] * 30


def test_a_short_row_between_spaces_is_an_error(tmp_path):
    with pytest.raises(InputError, match="line 32 has too few cells"):
        read(tmp_path, [*(f"{row} oak 1" for row in range(30)), "30 1", "31 oak 1"], "id tree kind")
