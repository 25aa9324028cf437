"""``forecue ehr publish``: health records to Kafka."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from forecue.cli.kafka import KafkaOption
from forecue.cli.options import RecordFileOptions, grouped
from forecue.cli.output import JsonFlag, console, plain, print_json

app = typer.Typer()


@app.command()
@grouped
def publish(
    path: Annotated[Path, typer.Argument(help="Any file or folder that `ehr import` reads.")],
    reading: RecordFileOptions,
    kafka: KafkaOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Send health records to Kafka. A worker stores them, and tells each patient's sessions."""
    from forecue.ehr import read_records
    from forecue.records.events import HealthEvent, Merge, Retraction
    from forecue.streams import Cluster, Publisher

    with Publisher(Cluster(kafka)) as publisher:
        # Read twice: a bad file must send nothing, and what a file takes back must go before
        # its events, as in an import, or it would take back those too.
        checked = read_records(path, reading.options())
        amendments, events = [], Counter[str]()
        for entry in checked:
            events[entry.patient] += isinstance(entry, HealthEvent)
            if isinstance(entry, Merge | Retraction):
                amendments.append(entry)
        rest = read_records(path, reading.options())
        amendments.sort(key=lambda entry: isinstance(entry, Retraction))
        publisher.send_records(
            chain(amendments, (each for each in rest if not isinstance(each, Merge | Retraction)))
        )
    if as_json:
        counts = {"patients": len(events), "events": events.total()}
        skipped = {"skipped": checked.skipped.total(), "skipped_by_reason": checked.skipped}
        print_json(counts | skipped | {"assumed": checked.assumed})
        return
    console().print(f"Published {events.total():,} events of {len(events):,} patients.")
    for heading, tally in (("Skipped", checked.skipped), ("Assumed", checked.assumed)):
        for reason, count in tally.most_common():
            console().print(plain(f"{heading} {count:,}: {reason}"))
