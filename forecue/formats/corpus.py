"""Whole sessions in which each line is labelled, as corpus/README.md describes them."""

import re
from dataclasses import dataclass
from pathlib import Path

from forecue.errors import FileError
from forecue.models.reader.inputs import Part, Said
from forecue.procedure.events import SpeechHeard

_SIGNS: dict[str, Said] = {
    "+": "done",
    "=": "recap",
    ">": "ordered",
    "~": "prepare",
    "-": "negated",
    "?": "mentioned",
}
_LINE = re.compile(r"(\d+):(\d\d) ([^:]+): (.+?)(?: => (.+))?")
_LABEL = re.compile(r"([-+=>~?])(\w+)(?:\(([^()]*)\))?")
_ERROR = re.compile(r"(\d+):(\d\d) (\w+) (\w+): (.+)")
_MARKS: dict[str, Part] = {"[start]": "during", "[end]": "after"}


@dataclass(frozen=True, slots=True)
class Label:
    concept: str
    said: Said
    detail: str = ""  # a dose, a value or an allergen


@dataclass(frozen=True, slots=True)
class LabelledLine:
    heard: SpeechHeard
    labels: tuple[Label, ...]
    part: Part


@dataclass(frozen=True, slots=True)
class TeamError:
    time_s: float
    concept: str
    kind: str
    what: str


@dataclass(frozen=True, slots=True)
class LabelledSession:
    writer: str  # its folder
    name: str
    scenario: str
    guideline: str
    patient: str
    lines: tuple[LabelledLine, ...]
    errors: tuple[TeamError, ...]


def read_corpus(folder: Path) -> list[LabelledSession]:
    sessions = [read_labelled_session(path) for path in sorted(folder.rglob("*.txt"))]
    if not sessions:
        raise FileError(folder, "it holds no labelled session. Each is a .txt file.")
    return sessions


def read_labelled_session(path: Path) -> LabelledSession:
    heading: dict[str, str] = {}
    lines, errors = [], []
    section = 0
    part: Part = "before"
    for number, row in enumerate(map(str.strip, path.read_text("utf-8-sig").splitlines()), 1):
        if row == "---":
            section += 1
        elif row in _MARKS:
            part = _MARKS[row]
        elif section == 0:
            key, _, value = row.partition(":")
            heading[key] = value.strip()
        elif found := (_LINE if section == 1 else _ERROR).fullmatch(row):
            time_s = 60 * int(found[1]) + int(found[2])
            if section == 1:
                heard = SpeechHeard(time_s=time_s, speaker=found[3], text=found[4])
                labels = (Label(c, _SIGNS[s], d) for s, c, d in _LABEL.findall(found[5] or ""))
                lines.append(LabelledLine(heard, tuple(labels), part))
            else:
                errors.append(TeamError(time_s, found[3], found[4], found[5]))
        elif row:
            raise FileError(path, "write a line as `M:SS Speaker: words => labels`.", line=number)
    if not (lines and {"scenario", "guideline"} <= heading.keys()):
        raise FileError(path, "it needs a scenario and a guideline, then `---`, then its lines.")
    about = heading["scenario"], heading["guideline"], heading.get("patient", "")
    return LabelledSession(path.parent.name, path.stem, *about, tuple(lines), tuple(errors))
