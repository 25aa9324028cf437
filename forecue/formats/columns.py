"""What a user can say about a file, and the column names that need no saying."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from forecue.tables.dates import DateOrder
from forecue.tables.headings import TimeFormat, find_named, heading
from forecue.tables.numerals import DecimalMark

Kind = Literal["speech", "actions"]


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
    "done": "done isdone wasdone completed complete performed given administered achieved observed "
    "checked doneyn doneyesno completedyn performedyn",
    "omitted": "notdone omitted missed skipped notperformed notgiven",
    "transition": "lifecycletransition lifecycle transition behaviortype eventtype",
    "dose": "dose amount dosage",
    "unit": "unit units doseunit",
    "route": "route",
}
_RANKS = {
    role: {name: rank for rank, name in enumerate(names.split())} for role, names in _NAMES.items()
}
_KNOWN = {name for ranks in _RANKS.values() for name in ranks}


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
