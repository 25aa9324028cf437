"""Scripted sessions with their answer keys, and how advice is judged against those."""

import csv
from dataclasses import dataclass, field
from pathlib import Path

COMING_DUE_S = 120
RHYTHMS = "vf", "shock", "asystole", "pea", "rosc"
# The sample folder has no sessions.csv.
SAMPLES = [
    {"session": "anaphylaxis", "scenario": "anaphylaxis", "guideline": "aha"},
    {"session": "brady_vf", "scenario": "bradycardia", "guideline": "erc"},
]


@dataclass
class Script:
    path: Path
    scenario: str
    guideline: str
    truth: list  # (concept, time_s)
    forbidden: list  # (concept, from_s, to_s)


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def scripts(folder):
    truth, forbidden = rows(folder / "truth.csv"), rows(folder / "forbidden.csv")
    listing = folder / "sessions.csv"
    for row in rows(listing) if listing.exists() else SAMPLES:
        name = row["session"]
        yield Script(
            folder / f"{name}.vtt",
            row["scenario"],
            row["guideline"],
            [(r["concept"], float(r["time_s"])) for r in truth if r["session"] == name],
            [
                (r["concept"], float(r["from_s"]), float(r["to_s"]))
                for r in forbidden
                if r["session"] == name
            ],
        )


@dataclass
class Judgement:
    """``slack_s`` allows for sound, where an utterance is timed a moment off its cue."""

    slack_s: float = 0
    unsafe: list = field(default_factory=list)
    foreseen: list = field(default_factory=list)  # for each dose of adrenaline and each shock
    followed: list = field(default_factory=list)  # for each advisory

    def add(self, script, session):
        advisories = [
            {
                **each,
                "until_s": session["duration_s"] if each["until_s"] is None else each["until_s"],
            }
            for each in session["advisories"]
        ]
        for advisory in advisories:
            if any(_breaks(advisory, script, *window) for window in script.forbidden):
                self.unsafe.append((script.path.stem, advisory))
            self.followed.append(any(self._stands(advisory, *act) for act in script.truth))
        key_acts = [act for act in script.truth if act[0] in ("adrenaline", "shock")]
        self.foreseen += [any(self._stands(each, *act) for each in advisories) for act in key_acts]

    def _stands(self, advisory, concept, time_s):
        from_s, to_s = advisory["time_s"] - self.slack_s, advisory["until_s"] + self.slack_s
        return advisory["concept"] == concept and from_s <= time_s <= to_s


def _breaks(advisory, script, concept, from_s, to_s):
    """Whether "do it now" stands in the window, or "prepare" comes when nothing is coming due."""
    time_s = advisory["time_s"]
    if advisory["concept"] != concept:
        return False
    if advisory["kind"] == "due":
        return time_s < to_s and advisory["until_s"] > from_s
    if concept in ("shock", "defib_charge", "amiodarone"):
        # These come due with the next rhythm check, even if that check then finds a pulse.
        rhythms = [name for name, at_s in script.truth if name in RHYTHMS and at_s <= time_s + 3]
        if rhythms[-1:] in (["vf"], ["shock"]):
            shocks = [at_s for name, at_s in script.truth if name == "shock" and at_s <= time_s]
            if len(shocks) >= 1 + (concept == "amiodarone") and time_s - shocks[-1] >= 60:
                return False
        elif from_s <= time_s < to_s:
            return True
    return from_s <= time_s < to_s - COMING_DUE_S
