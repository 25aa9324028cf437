import bz2
import json
import zipfile

import pytest

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.devices.reading import read_device_log
from tests.devices import code_stat
from tests.needs import shared_data


def read(path):
    return read_device_log(path, Columns())


def spans(log):
    return [(bout.start_s, bout.end_s) for bout in log.bouts]


def test_a_lifepak_log_gives_bouts_and_shocks_and_no_stray_knocks(tmp_path):
    log = read(code_stat(tmp_path, [(10, 12), (3700, 3730), (3740, 3760)], [3735]))
    assert spans(log) == [(3699.75, 3729.75), (3739.75, 3759.75)]
    assert (log.device, log.bouts[0].rate, log.shocks) == ("LIFEPAK", 120, ((3735, 200),))


@pytest.mark.parametrize("name", ["case.json", "case.json.bz2"])
def test_a_zoll_log_gives_depth_in_millimetres(tmp_path, name):
    pushes = [{"StdHdr": {"MsecTime": ms}, "CompDisp": 2000} for ms in range(1000, 7000, 600)]
    records = [{"CprCompression": each} for each in pushes * 2]
    records += [{"DefibFireEvt": {"StdHdr": {"MsecTime": 9000}, "EnergySel": 150}}] * 2
    text = json.dumps({"ZOLL": {"FullDisclosure": [{"FullDisclosureRecord": records}]}}).encode()
    (path := tmp_path / name).write_bytes(bz2.compress(text) if "bz2" in name else text)
    [bout], shocks = (log := read(path)).bouts, log.shocks
    assert (bout.rate, bout.depth_mm, shocks) == (100, 50.8, ((9, 150),))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(FileError, match="cut off"):
        read(path)


def test_a_simpad_bout_that_begins_before_zero_starts_at_zero(tmp_path):
    push = '<evt type="CprCompEvent" msecs="{}"><param type="compDepth" value="48"/></evt>'
    events = "".join(map(push.format, range(-500, 5000, 500)))
    with zipfile.ZipFile(path := tmp_path / "class.ssx", "w") as archive:
        archive.writestr("CPR/CPREvents.xml", f'<eventList><evt type="Other"/>{events}</eventList>')
    start, stop = read(path).changes()
    assert (start.time_s, stop.time_s, stop.rate, stop.depth_mm) == (0, 4.75, 120, 48)


@pytest.mark.parametrize(
    "table",
    [
        "start,stop\n10,40\n50,70\n",
        "start,stop,depth,Manikin\n10,40,52 mm,A\n50,70,48 mm,A\n",
        "start_s,end_s,rate\n50,70,\n10,40,110\n",
        "Room 2\r\n\r\nCPR start (mm:ss);CPR stop (mm:ss);Who\r\n0:10;0:40;Al\r\n0:50;1:10;Bo\r\n",
        "time,event\n10,CPR start\n40,CPR stop\n45,Shock\n50,Resume CPR\n70,Hands off\n",
        "action,start_s,end_s\nchest_compressions,10,40\npads,12,20\nchest_compressions,50,70\n",
    ],
)
def test_tables_of_starts_and_stops_read_alike(tmp_path, table):
    (path := tmp_path / "cpr.csv").write_text(table)
    assert spans(read(path)) == [(10, 40), (50, 70)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "start,stop\n10,40\n70,50\n", "line 3: this stops before it starts"),
        ("a.csv", "start,stop,depth\n10,40,5.2\n", "line 2: depth is '5.2'"),
        ("a.csv", "start,stop,rate\n10,40,fast\n", "line 2: rate is 'fast'"),
        ("a.csv", "time,event\n1,CPR start\n50,CPR start\n70,CPR stop\n", "no compressions"),
        ("a.xml", '<Report>\n<Event Type="Defib"/></Report>', "line 2: ElapsedTime is ''"),
        ("a.xml", "<Report><Events>", "cut off"),
        ("a.ssx", "words", "not a SimPad session"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(tmp_path, name, content, cause):
    (path := tmp_path / name).write_text(content)
    with pytest.raises(FileError, match=cause):
        read(path)


@pytest.mark.parametrize(
    ("name", "device", "joules", "rate"),
    [
        ("LP15_CprEventLog.xml", "LIFEPAK", [300, 360, 360, 360, 360], 100),
        ("Lucas_file_CprEventLog.xml", "LUCAS", [], 102),
        ("ZOLL_test_case.json.bz2", "ZOLL", [150], 102),
    ],
)
def test_real_logs_are_read(name, device, joules, rate):
    log = read(shared_data(f"devices/{name}"))
    assert (log.device, [shock.joules for shock in log.shocks]) == (device, joules)
    assert log.bouts[0].rate == pytest.approx(rate, abs=5)
