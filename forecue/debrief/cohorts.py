"""Many sessions together: their trend, their learners, and the items most often missed."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache, cached_property
from math import inf
from statistics import fmean, median
from typing import Any, Literal

from forecue.debrief.agreement import OTHER_RATERS, SAME_RATERS, Agreement, agreement
from forecue.debrief.results import ANALYSIS, LETTERS, KeyTime, Rating
from forecue.errors import ForecueError
from forecue.store import results
from forecue.store.listings import Search, folded
from forecue.store.log import EventLog
from forecue.store.results import Member

Period = Literal["day", "week", "month"]
_YEARS = range(1970, 3000)
_LONGEST_BY_DAY, _LONGEST_BY_WEEK = timedelta(days=31), timedelta(weeks=30)


@dataclass(frozen=True, slots=True)
class Figures:
    """What some sessions came to. Only signed grades count, never proposals."""

    sessions: int
    heard: float | None  # as a share of the items that the cases called for
    graded: int
    overall: float | None  # the mean
    first_shock_s: float | None  # the median
    critical_errors: int


@dataclass(frozen=True, slots=True)
class KeyTimeFigures:
    """A key time, over the sessions in which it was taken or awaited."""

    scenario: str
    title: str
    sessions: int
    heard: int
    late: int
    median_s: float | None


@dataclass(frozen=True, slots=True)
class ItemCounts:
    """An item, over the sessions that called for it."""

    scenario: str
    text: str
    called_for: int
    not_heard: int
    flagged: int
    graded: int
    signed_0: int


@dataclass(frozen=True)
class LearnerCohort:
    members: Sequence[Member]  # newest first
    texts: dict[str, list[str]]  # of each checklist
    unreadable: int

    @cached_property
    def figures(self) -> Figures:
        return figures(self.members)

    def trend(self) -> tuple[Period, dict[date, Figures]]:
        """Group the sessions by the local day, week or month in which each began."""
        moments = (datetime.fromisoformat(member.started_at) for member in reversed(self.members))
        days = [date.fromtimestamp(moment.timestamp()) for moment in moments]
        length = days[-1] - days[0] if days else timedelta()
        period: Period = "month"
        if length <= _LONGEST_BY_WEEK:
            period = "day" if length <= _LONGEST_BY_DAY else "week"
        starts = {day: _start_of(period, day) for day in set(days)}
        groups: dict[date, list[Member]] = defaultdict(list)
        for day, member in zip(days, reversed(self.members), strict=True):
            groups[starts[day]].append(member)
        return period, {day: figures(group) for day, group in groups.items()}

    def by_learner(self) -> dict[str, list[Member]]:
        """Return each learner's sessions, the latest learner first, under their latest spelling."""
        groups: dict[str, list[Member]] = defaultdict(list)
        latest: dict[str, str] = {}
        spelling = cache(lambda name: latest.setdefault(folded(name), name))
        teams = _parsed([member.learners for member in self.members])
        for member, team in zip(self.members, teams, strict=True):
            for name in team:
                groups[spelling(name)].append(member)
        return dict(groups)

    def key_times(self) -> list[KeyTimeFigures]:
        """Packs time one step from different signs, so each has its own figures."""
        seconds: dict[tuple[str, str], list[float | None]] = defaultdict(list)
        late: Counter[tuple[str, str]] = Counter()
        taken = _parsed([member.key_times for member in self.members])
        for member, own in zip(self.members, taken, strict=True):
            for title, time_s, verdict in own:
                seconds[member.scenario, title].append(time_s)
                late[member.scenario, title] += verdict == "late"
        found = []
        for key, times in seconds.items():
            heard = [time_s for time_s in times if time_s is not None]
            middle_s = median(heard) if heard else None
            found.append(KeyTimeFigures(*key, len(times), len(heard), late[key], middle_s))
        return sorted(found, key=lambda each: (each.scenario, -each.sessions, each.median_s or inf))

    def items(self) -> list[ItemCounts]:
        """Count each item, the most often unheard first. Versions of a pack share equal items."""
        by_checklist: dict[tuple[str, str], list[Member]] = defaultdict(list)
        for member in self.members:
            by_checklist[member.scenario, member.checklist or ""].append(member)
        totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for (scenario, digest), group in by_checklist.items():
            texts = self.texts[digest]
            graded = [member for member in group if len(member.marks) == len(texts)]
            # Every row is as long as the checklist, so a stride through them is one item's column.
            outcomes = "".join(member.outcomes for member in group)
            wanted = "".join(member.outcomes for member in graded)
            marks = "".join(member.marks for member in graded)
            for place, text in enumerate(texts):
                column = slice(place, None, len(texts))
                totals[scenario, text].update(
                    _counts(outcomes[column], wanted[column], marks[column])
                )
        items = [
            ItemCounts(scenario, text, **counts)
            for (scenario, text), counts in totals.items()
            if counts["called_for"]
        ]
        return sorted(items, key=lambda i: (-i.not_heard, -i.signed_0, i.called_for))

    @cached_property
    def pairs(self) -> dict[str, tuple[Rating, Rating]]:
        """The two grades of each session that has them."""
        paired = {member.session: member.pair for member in self.members if member.pair}
        return {
            session: (Rating(*first), Rating(*second))
            for session, (first, second) in zip(paired, _parsed([*paired.values()]), strict=True)
        }

    def agreement(self) -> Agreement:
        """On the overall grade. Raters who change between sessions call for the one-way form."""
        teams = {(first.rater, second.rater) for first, second in self.pairs.values()}
        same = len({(folded(first), folded(second)) for first, second in teams}) <= 1
        ratings = [(first.overall, second.overall) for first, second in self.pairs.values()]
        subjects = "sessions with a second, blind grade"
        return agreement(ratings, subjects, SAME_RATERS if same else OTHER_RATERS)


def chosen(
    scenario: str | None, learner: str | None, first: date | None, last: date | None
) -> Search:
    """Turn a choice of days, both included and in local time, into a search."""
    if any(day and day.year not in _YEARS for day in (first, last)):
        raise ForecueError(f"Choose days in the years {_YEARS[0]} to {_YEARS[-1]}.")
    if first and last and first > last:
        raise ForecueError(f"The first day, {first}, comes after the last, {last}. Swap them.")
    since = datetime.combine(first, time()).astimezone() if first else None
    before = datetime.combine(last + timedelta(days=1), time()).astimezone() if last else None
    return Search(scenario or None, (learner or "").strip() or None, since, before)


def cohort_of(log: EventLog, search: Search) -> LearnerCohort:
    """Read the sessions whose results are current. ``results.catch_up`` makes them so."""
    found = results.members(log.database, search, ANALYSIS)
    texts = results.item_texts(log.database, {m.checklist for m in found if m.checklist})
    members = [member for member in found if member.checklist in texts]
    return LearnerCohort(members, texts, len(found) - len(members))


def figures(members: Sequence[Member]) -> Figures:
    heard, called_for = heard_of("".join([member.outcomes for member in members]))
    overall = [member.overall for member in members if member.overall]
    shocks = [member.first_shock_s for member in members if member.first_shock_s is not None]
    return Figures(
        sessions=len(members),
        heard=heard / called_for if called_for else None,
        graded=len(overall),
        overall=fmean(overall) if overall else None,
        first_shock_s=median(shocks) if shocks else None,
        critical_errors=sum([member.critical for member in members]),
    )


def heard_of(outcomes: str) -> tuple[int, int]:
    """Return how many items were heard, and how many were called for."""
    heard = outcomes.count(LETTERS["heard"]) + outcomes.count(LETTERS["flagged"])
    return heard, len(outcomes) - outcomes.count(LETTERS["not_called_for"])


def started(member: Member) -> datetime:
    return datetime.fromisoformat(member.started_at).astimezone()


def key_times_of(member: Member) -> list[KeyTime]:
    return [KeyTime(*each) for each in json.loads(member.key_times)]


def learners_of(member: Member) -> list[str]:
    return list(json.loads(member.learners))


def _counts(outcomes: str, of_graded: str, marks: str) -> dict[str, int]:
    needless = LETTERS["not_called_for"]
    if needless in of_graded:
        marks = "".join([m for m, each in zip(marks, of_graded, strict=True) if each != needless])
    return {
        "called_for": heard_of(outcomes)[1],
        "not_heard": outcomes.count(LETTERS["not_heard"]),
        "flagged": outcomes.count(LETTERS["flagged"]),
        "graded": len(marks),
        "signed_0": marks.count("0"),
    }


def _start_of(period: Period, day: date) -> date:
    if period == "month":
        return day.replace(day=1)
    return day - timedelta(days=day.weekday()) if period == "week" else day


def _parsed(documents: Sequence[str]) -> Iterator[Any]:
    """One call for a hundred is several times faster than one for each."""
    for first in range(0, len(documents), 100):
        yield from json.loads(f"[{','.join(documents[first : first + 100])}]")
