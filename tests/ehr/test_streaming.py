"""A file's size changes neither how it is read nor the memory that reading takes."""

import json
import tracemalloc
from collections import deque

import pytest

from forecue.ehr.sheets import open_sheet
from forecue.ehr.streaming import json_lines, json_values
from forecue.errors import FileError
from forecue.tables.files import MEGABYTE


@pytest.mark.parametrize("count", [3, 20_000], ids=["3 kB", "20 MB"])
def test_a_table_loses_its_title_units_and_totals_at_any_size(saved, count):
    rows = f'"p";"I10";"{"x" * 1000}" \r\n' * count
    path = saved(f"Ward 4\n\npatient;code;note\n-;-;-\n{rows}Total;;{count}\n")
    sheet = open_sheet(path, lambda row: int("patient" in row), None)
    tracemalloc.start()
    last = deque(enumerate(sheet.rows("patient", "code"), 1), maxlen=1).pop()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert last == (count, (count + 4, ("p", "I10")))
    assert peak < 12 * MEGABYTE


def test_a_bundles_entries_come_one_by_one_with_their_lines_and_then_the_rest(saved):
    entries = [{"resourceType": "A", "a": [None, True, {"b": []}]}, {"resourceType": "B"}]
    path = saved('{"entry": [\n' + ",\n\n".join(map(json.dumps, entries)) + '], "total": 9}')
    assert list(json_values(path, "entry")) == [(2, entries[0]), (4, entries[1]), (4, {"total": 9})]


@pytest.mark.parametrize("read", [json_lines, lambda path: json_values(path, "entry")])
@pytest.mark.parametrize(("ending", "cause"), [(b'"B', "cut off"), (b'"\xe9a"}', "not UTF-8")])
def test_broken_json_is_named_by_its_line(saved, read, ending, cause):
    path = saved(b'{"resourceType": "A"}\n\n{"resourceType": ' + ending)
    with pytest.raises(FileError, match=f"line 3: .*{cause}"):
        list(read(path))
