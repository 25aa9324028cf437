import zipfile
from datetime import datetime, time, timedelta

import pytest
import xlsxwriter

from forecue.errors import FileError
from forecue.formats.logs import Columns, read_traces
from forecue.procedure.traces import Step, Trace

CLEAN = "session,action,start_s\n01,check pulse,1.5\n01,shock,1200.25\n"
TRACES = [Trace("01", (Step("check pulse", 1.5), Step("shock", 1200.25)))]
HEADER = ["session", "action", "start_s"]
ROWS = [["01", "check pulse", 1.5], ["01", "shock", 1200.25]]

AS_SAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "thousands points": "session;action;start_s\n01;check pulse;1,5\n01;shock;1.200,25\n",
    "thousands spaces": CLEAN.replace("1200.25", '"1\u202f200,25"'),
    "units in cells": CLEAN.replace("5\n", "5 s\n"),
    "spaces": CLEAN.replace(",", " , ").replace("k p", "k\xa0p"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Day 1, room 2\n\nActivity,Life support\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n  \n"),
    "last empty column": CLEAN.replace("\n", ",\n"),
    "totals": CLEAN + "Total,,1201.75\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "other names": CLEAN.replace("session,action,start_s", "Case ID,ACTIVITY,Start time (s)"),
    "repeated header": CLEAN.replace("01,shock", "session,action,start_s\n01,shock"),
    "colour codes": CLEAN.replace("shock", "\x1b[32mshock\x1b[0m\u200b"),
    "cells left out": CLEAN.replace("start_s", "start_s,notes"),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, text):
    assert read_traces(saved(text)) == TRACES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("session,action,start_s\n", "line 1: there are no rows below the header"),
        (CLEAN + "01,pads", "line 4: the last row has 2 of 3 cells"),
        (CLEAN + "01,pads,7,5\n", "line 4: the row has 4 cells"),
        (CLEAN + '01,"pads,7\n01,shock,8\n', "line 4: a double quote is never closed"),
        (CLEAN + f"01,{'x' * 200_000},7\n", "line 4: .* over 131,072 characters"),
        (CLEAN + ",pads,7\n", "line 4: the row has nothing under 'session'"),
        ('action,start_s\n"two\nlines",1\n\npads,soon\n', "line 5: 'soon' is not a time"),
        ("action,time,time\npads,1,2\n", "line 1: two columns are named 'time'"),
        (CLEAN + "01,pads,7" + "," * 20_000, "16,384 columns"),
        ("action" + "," * 10_000 + "\nx" * 4_000, "30,000,000 cells"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_broken_table_is_named_by_its_line(saved, text, cause):
    with pytest.raises(FileError, match=cause):
        read_traces(saved(text))


def test_one_column_with_spare_separators_gives_bare_labels(saved):
    assert read_traces(saved("action;;\nshock;;\n"))[0].steps == (Step("shock", 0),)


def test_an_action_that_is_called_total_is_kept_among_the_rows(saved):
    [trace] = read_traces(saved("action,start_s\ntotal,1\nshock,2\n"))
    assert [step.action for step in trace.steps] == ["total", "shock"]


def test_a_workbook_is_searched_for_the_sheet_with_the_table(workbook):
    sheets = {"Empty": [], "Codes": [["action"], ["shock"]], "Log": [["Day 1"], HEADER, *ROWS]}
    assert read_traces(workbook(sheets)) == TRACES


def test_two_sheets_of_logs_need_a_choice(workbook):
    path = workbook({"Am": [HEADER, ROWS[0]], "Pm": [HEADER, *ROWS]})
    assert read_traces(path, Columns(sheet="pm")) == TRACES
    with pytest.raises(FileError, match=r"'Am', 'Pm' each hold a table.* --sheet"):
        read_traces(path)
    with pytest.raises(FileError, match="no sheet 'Eve'"):
        read_traces(path, Columns(sheet="Eve"))


@pytest.mark.parametrize(
    ("cells", "time_format"),
    [
        ([datetime(2024, 1, 2, 23, 59, 30), datetime(2024, 1, 3, 0, 0, 45)], "m/d/yy hh:mm"),
        ([time(23, 59, 30), time(0, 0, 45)], "hh:mm:ss"),
        ([timedelta(0), timedelta(seconds=75)], "[h]:mm:ss"),
    ],
)
def test_a_workbooks_dates_times_and_numeric_ids_keep_their_meaning(workbook, cells, time_format):
    rows = [["session", "action", "start"], [7, "pads", cells[0]], [7, "shock", cells[1]]]
    traces = read_traces(workbook({"Log": rows}, time_format))
    assert traces == [Trace("7", (Step("pads", 0), Step("shock", 75)))]


def test_a_workbooks_fault_is_named_by_the_row_that_the_user_sees(workbook):
    path = workbook({"Log": [[], [], HEADER, ROWS[0], [], ["01", "shock", "soon"]]})
    with pytest.raises(FileError, match="line 6: 'soon'"):
        read_traces(path)


def opendocument(folder, rows):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(folder / "log.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="Log">{rows}'
            "</table:table></office:document-content>",
        )
    return folder / "log.ods"


REPEATED = (
    '<table:table-row table:number-rows-repeated="1000000">'
    '<table:table-cell table:number-columns-repeated="1000" {}/></table:table-row>'
)


def test_an_opendocument_sheet_is_read_despite_its_padding(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in [HEADER, *ROWS]
    )
    assert read_traces(opendocument(tmp_path, rows + REPEATED.format(""))) == TRACES


def test_a_value_repeated_past_the_limit_is_refused_before_it_is_expanded(tmp_path):
    path = opendocument(tmp_path, REPEATED.format('office:value-type="float" office:value="1"'))
    with pytest.raises(FileError, match="1,000,000 rows and 1,000 columns"):
        read_traces(path)


def test_a_cut_off_workbook_is_refused(workbook):
    path = workbook({"Log": [HEADER, *ROWS]})
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(FileError, match="the workbook is cut off"):
        read_traces(path)


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "action")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(FileError, match="1,048,576 rows and 16,384 columns"):
        read_traces(tmp_path / "log.xlsx")
