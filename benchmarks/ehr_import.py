"""Time `forecue ehr import` on generated records, and a session's writes while it runs.

python -m benchmarks.ehr_import [--events N] [FORMAT ...]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import chain
from pathlib import Path

from forecue.store.database import Database

VISITS, CODES = 10, 10  # a patient, a visit
Visit = tuple[int, int, date, list[int]]  # the patient, its own number, its day, its codes


def visits(events: int) -> Iterator[Visit]:
    chance = random.Random(0)
    for number in range(events // CODES):
        day = date(2000, 1, 1) + timedelta(number % VISITS * 400 + chance.randrange(400))
        yield number // VISITS + 1, number + 1, day, chance.sample(range(1000, 10_000), CODES)


def lines(path: Path, *parts: Iterable[str]) -> None:
    with path.open("w") as file:
        file.writelines(line + "\n" for line in chain(*parts))


def table(folder: Path, n: int) -> None:
    rows = (f"{p},{day},ICD9:{code}" for p, _, day, codes in visits(n) for code in codes)
    lines(folder / "events.csv", ["patient,date,code"], rows)


def mimic(folder: Path, n: int) -> None:
    stays = (f"{p},{stay},{day} 12:00:00" for p, stay, day, _ in visits(n))
    lines(folder / "admissions.csv", ["subject_id,hadm_id,dischtime"], stays)
    rows = (f"{p},{stay},{code},9" for p, stay, _, codes in visits(n) for code in codes)
    lines(folder / "diagnoses_icd.csv", ["subject_id,hadm_id,icd_code,icd_version"], rows)


def omop(folder: Path, n: int) -> None:
    concepts = (f"{code},Finding {code},SNOMED,{code}0001" for code in range(1000, 10_000))
    lines(folder / "concept.csv", ["concept_id,concept_name,vocabulary_id,concept_code"], concepts)
    ends = (f"{visit},{day}" for _, visit, day, _ in visits(n))
    lines(folder / "visit_occurrence.csv", ["visit_occurrence_id,visit_end_date"], ends)
    header = "person_id,condition_concept_id,condition_start_date,visit_occurrence_id"
    rows = (f"{p},{code},{day},{visit}" for p, visit, day, codes in visits(n) for code in codes)
    lines(folder / "condition_occurrence.csv", [header], rows)


def meds(folder: Path, n: int) -> None:
    import pyarrow.csv
    import pyarrow.parquet

    text = folder / "0.csv"
    rows = (f"{p},{d},DIAGNOSIS//ICD//9//{c},1" for p, _, d, codes in visits(n) for c in codes)
    lines(text, ["subject_id,time,code,numeric_value"], rows)
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(text), folder / "0.parquet")
    text.unlink()


def fhir(folder: Path, n: int) -> None:
    conditions = (
        {
            "resourceType": "Condition",
            "id": f"{visit}-{code}",
            "verificationStatus": {"coding": [{"code": "confirmed"}]},
            "code": {"coding": [{"system": "http://snomed.info/sct", "code": f"{code}0001"}]},
            "subject": {"reference": f"Patient/{p}"},
            "encounter": {"reference": f"Encounter/{visit}"},
            "recordedDate": f"{day}T12:00:00Z",
        }
        for p, visit, day, codes in visits(n)
        for code in codes
    )
    lines(folder / "Condition.ndjson", map(json.dumps, conditions))


def hl7(folder: Path, n: int) -> None:
    messages = (
        f"MSH|^~\\&|A|B|C|D|{day:%Y%m%d}1200||ADT^A08|{visit}|P|2.5\rPID|1||{p}^^^B^MR"
        + "".join(f"\rDG1|{at}||{code}^Finding^I9" for at, code in enumerate(codes, 1))
        for p, visit, day, codes in visits(n)
    )
    lines(folder / "feed.hl7", messages)


WRITERS = {write.__name__: write for write in (table, mimic, omop, meds, fhir, hl7)}


def measure(folder: Path, url: str) -> str:
    database, longest = Database(url), 0.0
    command = [sys.executable, "-m", "forecue", "ehr", "import", str(folder), "--database", url]
    started = time.monotonic()
    child = subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
        asked = time.monotonic()
        with database.writing():
            longest = max(longest, time.monotonic() - asked)
        time.sleep(0.1)
    wall, usage = time.monotonic() - started, ended[2]
    output, errors = child.communicate()
    if not output:
        sys.exit(errors.decode())
    return (
        f"{json.loads(output)['events']:,} events in {wall:.0f} s "
        f"({usage.ru_utime + usage.ru_stime:.0f} CPU s), {usage.ru_maxrss / 1024:.0f} MB; "
        f"another writer waited {longest:.2f} s at most"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", help=" ".join(WRITERS))
    parser.add_argument("--events", type=int, default=1_000_000)
    given = parser.parse_args()
    for name in given.formats or WRITERS:
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, "records")).mkdir()
            WRITERS[name](folder, given.events)
            print(f"{name}: {measure(folder, f'sqlite:///{scratch}/forecue.db')}", flush=True)


if __name__ == "__main__":
    main()
