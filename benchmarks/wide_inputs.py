"""Generates what the wide benchmark reads: python -m benchmarks.wide_inputs FOLDER SCALE SEED.

It fills the store of FORECUE_HOME too. It runs apart from the benchmark, because a child's peak
memory starts from its parent's.
"""

import sys
from pathlib import Path
from random import Random

from benchmarks.anticipator import sessions
from benchmarks.engine import GAP_S, SCRIPTS
from forecue.engine.opening import open_engine
from forecue.formats.exports import write_traces
from forecue.formats.recordings import read_recording
from forecue.packs.loading import load_bundled
from forecue.procedure.events import Attendance, StartRequested
from forecue.records.synthetic import synthetic_patients
from forecue.settings import Settings
from forecue.tables.writing import write_table
from tests.sessions import replay

DATA = Path(__file__).parent / "data"
ARRESTS = [read_recording(path) for path in SCRIPTS if path.stem.startswith(("arr", "brady"))]
LINES = [line.text for path in SCRIPTS for line in read_recording(path)]


def transcript(path, minutes, chance):
    """A busy room: the scripts' lines in turn, from a random one on."""
    first = chance.randrange(len(LINES))
    count = round(minutes * 60 / GAP_S)
    rows = ((n * GAP_S, LINES[(first + n) % len(LINES)]) for n in range(count))
    write_table(path, ["start_s", "text"], rows)


def drills(folder, count, chance):
    """Write each drill as a file, and store it. It is a script at another pace, with gaps."""
    folder.mkdir()
    scenario = load_bundled("cardiac-arrest")
    with open_engine(Settings()) as engine:
        for number in range(count):
            pace = chance.uniform(0.8, 1.2)
            said = [
                line.model_copy(update={"time_s": round(line.time_s * pace, 1), "end_s": None})
                for line in chance.choice(ARRESTS)
                if chance.random() < 0.9
            ]
            rows = [(line.time_s, line.text) for line in said]
            write_table(folder / f"drill-{number}.csv", ["start_s", "text"], rows)
            team = Attendance(learners=(f"Learner {chance.randrange(count)}",))
            replay(engine, StartRequested(scenario=scenario, attendance=team), said)


def records(path, patients, seed):
    people, events = synthetic_patients(patients, seed)
    about = {person.patient: (person.sex, person.birth_year) for person in people}
    rows = ((e.patient, f"{e.time:%Y-%m-%d}", e.code, e.kind, *about[e.patient]) for e in events)
    write_table(path, ["patient", "date", "code", "kind", "sex", "birth_year"], rows)


def ratings(path, subjects, chance):
    levels = (chance.randint(1, 4) for _ in range(subjects))
    rows = ([level + chance.randint(0, 1) for _ in range(3)] for level in levels)
    write_table(path, ["Rater 1", "Rater 2", "Rater 3"], rows)


def utterances(path, count, chance):
    header, *rows = (DATA / "utterances.tsv").read_text(encoding="utf-8").splitlines()
    drawn = (f"Bed {n}. {row}" for n, row in enumerate(chance.choices(rows, k=count)))
    path.write_text("\n".join([header, *drawn]), encoding="utf-8")


def main(folder, scale, seed):
    chance = Random(seed)
    transcript(folder / "talk.csv", 10 * scale, chance)
    drills(folder / "drills", max(round(20 * scale), 8), chance)
    write_traces(sessions(max(round(50 * scale), 5), 17, 20, seed), folder / "log.csv", "csv")
    records(folder / "records.csv", round(400 * max(scale, 1)), seed)
    ratings(folder / "ratings.csv", round(100 * scale), chance)
    utterances(folder / "lines.tsv", round(1000 * scale), chance)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]))
