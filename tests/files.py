"""Fixtures that write files as users save them."""

import gzip

import pytest
import xlsxwriter


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, compressed if its name ends in .gz."""

    def save(content, name="log.csv"):
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.write_bytes(gzip.compress(data, 1) if name.endswith(".gz") else data)
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    """Write a workbook from sheets of rows. Dates and times get the number format given."""

    def save(sheets, time_format="yyyy-mm-dd hh:mm:ss"):
        path = tmp_path / "log.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": time_format}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return path

    return save
