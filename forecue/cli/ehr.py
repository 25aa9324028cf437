"""``forecue ehr``: patients' health records."""

from collections import Counter
from datetime import UTC
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.api.store import open_log
from forecue.cli import ehr_cohort, ehr_publish, privacy
from forecue.cli.options import DatabaseOption, RecordFileOptions, grouped
from forecue.cli.output import JsonFlag, console, plain, print_json, progress, table
from forecue.errors import ForecueError

if TYPE_CHECKING:
    from forecue.ehr import Records
    from forecue.records.events import Person
    from forecue.store.patient_changes import Added

ERASED = "its patient was erased; `forecue ehr readmit PATIENT` allows it again"
REPEATED = "repeats another: same patient, code and time"

app = typer.Typer(help="Import, read and erase health records.", no_args_is_help=True)
app.add_typer(ehr_cohort.app)
app.add_typer(ehr_publish.app)
app.add_typer(privacy.ehr)


@app.command("import")
@grouped
def import_records(
    path: Annotated[Path, typer.Argument(help="A file, or a folder of them.")],
    files: RecordFileOptions,
    same_patients: ehr_publish.SamePatientsFlag = False,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Store records from tables, MIMIC, MEDS, OMOP, FHIR or HL7. Twice adds nothing."""
    from forecue.ehr import read_records
    from forecue.store.patient_import import import_entries

    records = read_records(path, files.options())
    with open_log(database) as log, progress("Importing") as report:
        try:
            added = import_entries(
                log.database, records, same_patients=same_patients, progress=report
            )
        except KeyboardInterrupt:
            console(stderr=True).print("Stopped. Run the same command to complete the import.")
            raise
    skipped = records.skipped + Counter({REPEATED: added.repeated, ERASED: added.erased})
    if not as_json:
        _tell(records, added, skipped)
        return
    print_json(
        {
            "patients": added.patients,
            "events": added.events,
            "skipped": skipped.total(),
            "skipped_by_reason": dict(skipped.most_common()),
            "already_stored": added.known,
            "patients_changed": len(added.changed),
            "retracted": added.retracted,
            "merged": added.merged,
            "assumed": dict(records.assumed),
            "formats": records.formats,
            "files_not_read": [str(each) for each in records.unread],
        }
    )


def _tell(records: "Records", added: "Added", skipped: Counter[str]) -> None:
    from forecue.tables.files import readable

    counts = {
        "New patients": added.patients,
        "New events": added.events,
        "Stored patients whose record changed": len(added.changed) - added.patients,
        "Events already stored": added.known,
        "Stored events taken back": added.retracted,
        "Patients merged": added.merged,
        "Skipped": skipped.total(),
    }
    lines = [f"Read as: {', '.join(records.formats)}"]
    lines += [f"{what}: {n:,}" for what, n in counts.items() if n or what.startswith("New")]
    for reason, n in skipped.most_common():
        place = records.first_skipped.get(reason)
        lines.append(f"  {n:>7,}  {reason}" + (f" (first in {place})" if place else ""))
    for line in (*lines, *records.notes):
        console().print(plain(readable(line)), soft_wrap=True)


@app.command("list")
def list_patients(
    prefix: Annotated[str, typer.Argument(help="Only ids that start with this.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="Only so many.")] = 50,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the stored patients."""
    from forecue.store import patients

    with open_log(database) as log:
        found = patients.listing(log.database, prefix, limit)
        total = patients.count(log.database, prefix)
    rows = [_about(who) | {"events": n, "latest": day or None} for who, n, day in found]
    if as_json:
        print_json({"total": total, "patients": rows})
    elif not rows:
        console().print("No patients found. Add some with `forecue ehr import PATH`.")
    else:
        _print_table(rows, "Patient", "Sex", "Born", "Events", "Latest")
        if total > len(rows):
            console().print(f"{len(rows):,} of {total:,}. Give a prefix or --limit for others.")


@app.command()
def show(patient: str, database: DatabaseOption = None, as_json: JsonFlag = False) -> None:
    """Print a patient's allergies and events."""
    from forecue.records.allergies import allergies_in
    from forecue.records.codes import describe
    from forecue.store import patients

    with open_log(database) as log:
        who = patients.person(log.database, patient)
        events = patients.events_of(log.database, patient)
    if who is None:
        raise ForecueError(f"There is no patient {plain(patient)}. See `forecue ehr list`.")
    allergies = list(allergies_in(events))
    rows: list[dict[str, object]] = [
        {
            "time": event.time and event.time.astimezone(UTC).isoformat(),
            "date": event.time and event.time.date().isoformat(),
            "visit": event.visit,
            "kind": event.kind,
            "code": event.code,
            "name": event.name or describe(event.code),
            "weight_kg": event.weight_kg,
        }
        for event in events
    ]
    if as_json:
        ids = {"identifiers": who.identifiers}
        print_json(_about(who) | ids | {"allergies": allergies, "events": rows})
        return
    about = who.patient, who.sex, who.birth_year and f"born {who.birth_year}"
    console().print(plain(", ".join(str(each) for each in about if each)), style="bold")
    if who.identifiers:
        console().print(plain(f"Ids: {', '.join(who.identifiers)}"), soft_wrap=True)
    console().print(plain(f"Allergies: {'; '.join(allergies) or 'none recorded'}"))
    for row, event in zip(rows, events, strict=True):
        day, visit, weight = row.pop("date"), row.pop("visit"), row.pop("weight_kg")
        row["time"] = day or (visit and f"visit {visit}")
        if weight:
            row["name"] = f"{event.name or 'Body weight'}: {weight:g} kg"
    _print_table(rows, "Known", "Kind", "Code", "Name")


def _about(who: "Person") -> dict[str, object]:
    return {"patient": who.patient, "sex": who.sex, "birth_year": who.birth_year}


def _print_table(rows: list[dict[str, object]], *headings: str) -> None:
    shown = table(None, *headings)
    for row in rows:
        shown.add_row(*("" if cell is None else plain(str(cell)) for cell in row.values()))
    console().print(shown)
