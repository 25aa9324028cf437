"""What the wide benchmark runs, in order, on the files of ``wide_inputs``."""

import shlex
import sys
from dataclasses import dataclass

FORECUE = sys.executable, "-m", "forecue"
TALK, DRILLS, LOG = "10 minutes of talk", "20 sessions", "50 sessions of 20 steps"
PATIENTS, LINES = "400 patients", "1,000 lines"

LINE_BY_LINE = """
import csv, forecue
with open("talk.csv", encoding="utf-8-sig") as talk, forecue.open_session("bradycardia") as room:
    for line in csv.DictReader(talk):
        room.hear(line["text"], at=float(line["start_s"]))
"""


@dataclass(frozen=True)
class Job:
    name: str
    command: tuple[str, ...]
    usual: str = ""  # its usual input; a job with none is run at one size


def command(line, usual=""):
    """``{session}`` stands for a stored session's id."""
    return Job(f"forecue {line}", (*FORECUE, *shlex.split(line)), usual)


def python(code, usual=""):
    return Job(code, (sys.executable, "-c", f"import forecue; {code}"), usual)


TORCH = Job("import torch", (sys.executable, "-c", "import torch"))
START_UP = {command("--help"): 0.25, command("sessions list"): 0.6}  # the most, as a share of TORCH

COMMANDS = [
    command("sessions list", DRILLS),
    command("cohorts show", DRILLS),
    command("cohorts grades", DRILLS),
    command("cohorts export term.xlsx", DRILLS),
    command("sessions export -o all.xes", DRILLS),
    command("sessions rebuild", DRILLS),
    command("demo --json"),
    command("replay talk.csv -s bradycardia", TALK),
    command("sessions show", TALK),
    command("sessions show --report debrief.html", TALK),
    command("sessions verify", TALK),
    command("sessions rerun", TALK),
    command("sessions erase {session} --yes", DRILLS),
    command("retention 90 --yes"),
    command("prune", DRILLS),
    command("recognize lines.tsv", LINES),
    command("scenario list"),
    command("scenario concepts"),
    command("scenario show sepsis"),
    command("scenario schema"),
    command("scenario new own"),
    command("scenario check own"),
    command("scenario try bradycardia 'Atropine is in'"),
    command("scenario fit own"),
    command("scenario graph bradycardia -o graph.svg"),
    command("evaluate icc ratings.csv", "100 subjects"),
    command("evaluate recognition lines.tsv", LINES),
    command("evaluate sessions drills -s cardiac-arrest", DRILLS),
    command("evaluate anticipation log.csv", LOG),
    command("train anticipator drills -s cardiac-arrest --force", DRILLS),
    command("ehr import records.csv", PATIENTS),
    command("ehr list", PATIENTS),
    command("ehr show synthetic-00001", PATIENTS),
    command("ehr cohort study --years-apart 5", PATIENTS),
    command("evaluate risk --years-apart 5 --fold 1", PATIENTS),
    command("train risk --years-apart 5", PATIENTS),
    command("risk synthetic-00001", PATIENTS),
    command("risk", PATIENTS),
    command("ehr erase synthetic-00001 --yes", PATIENTS),
    command("ehr readmit synthetic-00001"),
    command("doctor"),
]

API = [
    python("forecue.list_sessions()", DRILLS),
    python("forecue.replay_file('talk.csv', 'bradycardia')", TALK),
    python("forecue.read_session()", TALK),
    Job("forecue.open_session(…).hear(…)", (sys.executable, "-c", LINE_BY_LINE), TALK),
    python("forecue.score_patient('demo')"),
    python("forecue.evaluate_icc('ratings.csv')", "100 subjects"),
    python("forecue.evaluate_anticipation('log.csv', models=['ipg-plus'])", LOG),
    python("forecue.evaluate_risk('records.csv', models=['lr'])", PATIENTS),
]

THROUGH_KAFKA = [
    command("replay talk.csv -s bradycardia", TALK),
    command("watch {session}", TALK),
    command("ehr publish records.csv", PATIENTS),
    command("publish talk.csv -s bradycardia", TALK),
]

# Benchmarks that print their own figures. `{n}` is the usual size, which the scale multiplies.
MODULES = {
    "console": {"console {n}": 1000, "debrief {n}": 1000, "store {n}": 1000},
    "kafka": {"kafka_rooms --rooms {n}": 20, "kafka_records --patients {n}": 400},
    "peers": dict.fromkeys(["kafka_throughput", "speech_faster_whisper", "risk_speed"]),
    "speech": dict.fromkeys(["speech_replay", "speech_latency", "speech_hour"]),
    "inner": dict.fromkeys(
        ["engine", "anticipator", "ehr_import", "kafka_memory", "kafka_fairness", "late_events"]
    ),
}
