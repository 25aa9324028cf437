"""``forecue ehr publish``: health records to Kafka."""

from pathlib import Path
from typing import Annotated

import typer

from forecue.cli.kafka import KafkaOption
from forecue.cli.options import RecordFileOptions, grouped
from forecue.cli.output import JsonFlag, console, plain, print_json

SamePatientsFlag = Annotated[
    bool, typer.Option("--same-patients", help="An id that is stored is the same person.")
]

app = typer.Typer()


@app.command()
@grouped
def publish(
    path: Annotated[Path, typer.Argument(help="Any file or folder that `ehr import` reads.")],
    reading: RecordFileOptions,
    same_patients: SamePatientsFlag = False,
    kafka: KafkaOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Send health records to Kafka. A worker stores them, and tells each patient's sessions."""
    from forecue.ehr.publication import Publication
    from forecue.streams import Cluster, Publisher

    with Publisher(Cluster(kafka)) as publisher:
        publication = Publication(path, reading.options(), same_patients=same_patients)
        publisher.send_records(publication)
    checked, patients, events = publication.checked, publication.patients, publication.events
    if as_json:
        skipped = {"skipped": checked.skipped.total(), "skipped_by_reason": checked.skipped}
        print_json(
            {"patients": patients, "events": events} | skipped | {"assumed": checked.assumed}
        )
        return
    console().print(f"Published {events:,} events of {patients:,} patients.")
    console().print(
        "A worker rejects any whose id is stored as someone else's, on forecue.rejected."
    )
    for heading, tally in (("Skipped", checked.skipped), ("Assumed", checked.assumed)):
        for reason, count in tally.most_common():
            console().print(plain(f"{heading} {count:,}: {reason}"))
