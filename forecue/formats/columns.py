"""What a user can say about a file, and the column names that need no saying."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]
Kind = Literal["speech", "actions"]
TimeFormat = Literal["ms", "s", "min", "h", "days", "mm:ss", "hh:mm"]


@dataclass(frozen=True, slots=True)
class Columns:
    """A user's choices. What is left out is worked out from the file, or asked for."""

    session: str | None = None  # --session-column
    action: str | None = None  # --action-column
    text: str | None = None  # --text-column
    start: str | None = None  # --start-column
    end: str | None = None  # --end-column
    participant: str | None = None  # --participant-column
    scenario: str | None = None  # --scenario-column
    only_session: str | None = None  # --session
    kind: Kind | None = None  # --read-as
    sheet: str | None = None  # --sheet
    tiers: tuple[str, ...] = ()  # --tier, repeatable
    time_format: TimeFormat | None = None  # --time-format
    date_order: DateOrder | None = None  # --date-order
    time_zone: str | None = None  # --time-zone
    decimal: DecimalMark | None = None  # --decimal

    def named(self) -> dict[str, str]:
        """Return the column that the user named for each role."""
        roles = "session", "action", "text", "start", "end", "participant", "scenario"
        return {role: name for role in roles if (name := getattr(self, role))}


DEFAULT_COLUMNS = Columns()

# Each role's names as `Heading.name` spells them, the most telling first. A position in the video
# outranks a wall-clock time because it lines up with the recording.
_NAMES = {
    "session": "session sessionid sessionname sessionno sessionnumber caseid case caseconceptname "
    "observationid observation traceid trace trialid trial runid run recordingid recording "
    "encounterid encounter videoid",
    "action": "action concept activity behavior behaviour conceptname actionname activityname "
    "keystep intervention",
    "label": "eventname event task label annotation step code item",
    "text": "text utterance transcript transcription speech sentence evidence",
    "start": "videostart start starttime begin begintime onset from time elapsed elapsedtime "
    "starttimestamp timestamp timetimestamp datetime clock clocktime timeofday startdate "
    "seconds secs minutes t completetimestamp",
    "end": "videoend end endtime stop stoptime finish finishtime to endtimestamp "
    "completetimestamp enddate",
    "date": "date day",
    "participant": "participant participantid team teamid student studentid learner trainee "
    "resource orgresource",
    "scenario": "scenario scenarioid scenarioname round",
    "actor": "speaker speakername voice subject role who",
    "status": "status",
    "transition": "lifecycletransition lifecycle transition behaviortype eventtype",
    "dose": "dose amount dosage",
    "unit": "unit units doseunit",
    "route": "route",
}
_RANKS = {
    role: {name: rank for rank, name in enumerate(names.split())} for role, names in _NAMES.items()
}
_KNOWN = {name for ranks in _RANKS.values() for name in ranks}

TIME_UNITS: dict[str, TimeFormat] = {
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], "ms"),
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds", "ssmsec"], "s"),
    **dict.fromkeys(["min", "mins", "minute", "minutes"], "min"),
    **dict.fromkeys(["h", "hr", "hrs", "hours"], "h"),
    **dict.fromkeys(["mmss", "mss", "minsec"], "mm:ss"),
    **dict.fromkeys(["hhmm", "hmm", "utc"], "hh:mm"),
}
_UNITS = {
    *TIME_UNITS,
    *("hhmmss", "hmmss", "hhmmssms"),  # times in three parts need no hint
    *("mg", "mcg", "ug", "μg", "micrograms", "g", "ml", "l", "j"),
}
_LONGEST_HEADING = 100


@dataclass(frozen=True, slots=True)
class Heading:
    """A column's name without its spelling: ``Start Time (s)`` is ``starttime`` in ``s``."""

    name: str
    unit: str = ""


def words_of(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return re.findall(r"[^\W_]+", spaced.casefold())


@lru_cache(maxsize=4096)
def keyword(text: str) -> str:
    """Reduce a word that people type in many ways to its letters and digits, in lower case."""
    return "".join(words_of(text))


def heading(cell: str) -> Heading:
    words = words_of(cell[:_LONGEST_HEADING])
    for cut in range(max(1, len(words) - 4), len(words)):
        if (unit := "".join(words[cut:])) in _UNITS:
            return Heading("".join(word for word in words[:cut] if word != "in"), unit)
    name = "".join(words)
    return Heading(name, name if name in TIME_UNITS else "")


def unit_in(cell: str) -> str | None:
    """Read a cell of a row of units, such as ``[ms]``. One without a word has the unit ``""``."""
    unit = keyword(cell[:_LONGEST_HEADING])
    return unit if not unit or unit in _UNITS else None


def find_named(names: Sequence[str], wanted: str) -> int | None:
    """Return the place of a name that the user typed, exact if possible, else in any spelling."""
    if wanted in names:
        return names.index(wanted)
    key = keyword(wanted)
    return next((at for at, name in enumerate(names) if key and keyword(name) == key), None)


def find_roles(header: Sequence[str], columns: Columns) -> dict[str, int]:
    """Return the place in ``header`` of each role that has a column."""
    named = columns.named()
    places = {
        role: at for role, name in named.items() if (at := find_named(header, name)) is not None
    }
    known = {at: name for at, cell in enumerate(header) if (name := heading(cell).name) in _KNOWN}
    for role, ranks in _RANKS.items():
        if role in named:
            continue
        # One column can be both the session and the participant, but never both start and end.
        taken = () if role in ("participant", "scenario") else places.values()
        found = [(ranks[name], at) for at, name in known.items() if name in ranks]
        if free := [(rank, at) for rank, at in found if at not in taken]:
            places[role] = min(free)[1]
    # Beside a column of speech, "event" or "label" is more often a row's type than an action.
    label = places.pop("label", None)
    if (
        label is not None
        and "action" not in named
        and ("text" not in places or columns.kind == "actions")
    ):
        places.setdefault("action", label)
    if "start" not in places and "start" not in named and "date" in places:
        places["start"] = places.pop("date")
    return places
