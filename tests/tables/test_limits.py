"""Small files that unpack to huge ones are refused quickly, under a cap on memory and time."""

import gzip
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from tests.formats.test_ordinary_files import XLS

MEMORY_MB = 700
CPU_S = 10

READ_UNDER_A_CAP = f"""
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY_MB} << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_S},) * 2)
from forecue.errors import FileError
from forecue.formats.logs import read_traces
from forecue.packs.loading import load_scenario
try:
    (load_scenario if sys.argv[1].endswith(".yaml") else read_traces)(sys.argv[1])
except FileError as error:
    print(error)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")


def repeated(opening, piece, megabytes):
    """Gzip members may follow each other, so a bomb costs one member's work."""
    return gzip.compress(opening) + gzip.compress(piece * ((1 << 20) // len(piece))) * megabytes


def rewritten(path, part, change):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_row(0, 0, ["time", "action", "x" * 32_000])
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[part] = change(members[part])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def with_rows(rows):
    def change(sheet):
        return sheet.replace(b"</sheetData>", rows + b"</sheetData>")

    return lambda path: rewritten(path, "xl/worksheets/sheet1.xml", change)


def far_cell():
    content = XLS.read_bytes()
    at = content.rindex(b"\xfd\x00\x0a\x00") + 4  # the last text cell's row and column
    return content[:at] + b"\xfe\xff\xfe\xff" + content[at + 4 :]


LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(30))
BOMBS = {
    "rows.csv.gz": (repeated(b"time,action\n", b"1,x\n", 10_000), "limit of 256 MB"),
    "columns.csv.gz": (repeated(b"time,action\n", b",", 50), "16,384 columns"),
    "lines.vtt.gz": (repeated(b"WEBVTT\n", b"\n", 100), "5,000,000 lines"),
    "text.xes.gz": (repeated(b"<log><string>", b"x", 10_000), "4 MB for one element"),
    "attribute.xes.gz": (repeated(b'<log a="', b"x", 10_000), "4 MB for one element"),
    "deep.eaf.gz": (repeated(b"<ANNOTATION_DOCUMENT>", b"<a>", 10_000), "over 64 deep"),
    "entities.xes": (f'<!DOCTYPE log [<!ENTITY e0 "x">{LAUGHS}]><log>&e9;</log>', "entities"),
    "far.xlsx": (with_rows(b'<row><c r="XFD1048576"><v>1</v></c></row>'), "1,048,576 rows"),
    "disguised.xlsx": (with_rows(b'<row><c\nr="XFD9000"><v>1</v></c></row>'), "workbook"),
    "shared.xlsx": (with_rows(b'<row><c t="s"><v>2</v></c></row>' * 200_000), "unpacks to"),
    "far.xls": (far_cell(), "workbook"),
    "aliases.yaml": (ALIASES, "no aliases"),
    "deep.yaml": ("a: " + "[" * 900_000, "nest"),
    "wide.yaml": ("a: [" + "x," * 400_000 + "]", "20,000 values"),
    "faults.yaml": ("checklist: [" + "{concept: adrenalin},\n" * 4000 + "]", "99 more"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_under_a_cap_on_memory_and_time(tmp_path, name):
    content, cause = BOMBS[name]
    path = tmp_path / name
    if callable(content):
        content(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert cause in result.stdout
