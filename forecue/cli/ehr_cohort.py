"""``forecue ehr cohort``."""

from pathlib import Path
from typing import Annotated

import typer

from forecue.cli.cohort_options import CohortOptions
from forecue.cli.options import grouped
from forecue.cli.output import JsonFlag, console, plain, print_json, tell
from forecue.cli.results import check_output
from forecue.errors import FileError

app = typer.Typer()


@app.command()
@grouped
def cohort(
    folder: Annotated[Path, typer.Argument(help="Where to write events.csv and cohort.csv.")],
    patients: CohortOptions,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace those files.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Match cases to controls, and write the cohort with each history up to its cut-off."""
    from forecue.ehr.cohorts import write_cohort

    source = patients.source()
    events_file, cohort_file = folder / "events.csv", folder / "cohort.csv"
    for path in filter(Path.exists, (events_file, cohort_file)):
        check_output(path, (".csv",), source.files)
        if not force:
            raise FileError(path, "this file exists. Name another folder, or add --force.")
    study = source.study(seed)
    drawn, left_out = study.cohort, study.roll.left_out
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_cohort(study.roll, events_file, cohort_file, synthetic=drawn.synthetic)
    for note in study.notes:
        tell(note)
    cases = sum(drawn.labels)
    if as_json:
        counts = {"cases": cases, "controls": len(drawn) - cases, "left_out": left_out}
        design = {"outcome": drawn.outcome, "unit": drawn.unit, "hold_off": drawn.hold_off}
        print_json(counts | design | {"events": str(events_file), "cohort": str(cohort_file)})
        return
    window = f"{drawn.hold_off:g} days held off" if drawn.unit == "days" else "matched by visit"
    for line in (
        f"{cases:,} cases of {drawn.outcome} and {len(drawn) - cases:,} controls, {window}.",
        *study.left_out,
        f"Wrote {events_file} and {cohort_file}.",
    ):
        console().print(plain(line), soft_wrap=True)
