"""Cuts an utterance into clauses, with or without punctuation. A marker's scope is its clause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from forecue.procedure.phrases import FILLERS, Match, longest
from forecue.procedure.words import MARKS, NUMBER, PAUSE, QUESTION, Word
from forecue.understanding.markers import Marker, markers
from forecue.understanding.spotting import Spot

# "If it's VF" is a condition, and "we'll shock" hangs on it.
Mood = Literal["real", "asked", "condition", "hangs", "past", "allergies"]
Mark = Match[Marker]
Span = TypeVar("Span", Mark, Spot)

_LISTING = frozenset(("and", "or", "nor", "plus"))
_TURNING = frozenset(("but", "so", "then", "because", "while", "although", "though", "cos"))
_SUBJECTS = frozenset("i we he she it they there that this nobody".split())
AUXILIARIES = frozenset(
    "am is are was were has have had do does did can could will would shall should may might "
    "must need needs".split()
)
# After one of these, a verb or a subject goes on with the same clause.
_GOVERNORS = (
    AUXILIARIES
    | _SUBJECTS - {"it", "that", "there", "this"}
    | {
        "you",
        "to",
        "not",
        "us",
        "just",
        "also",
        "please",
        "never",
        "been",
        "be",
        "mind",
        "pre",
        "re",
    }
    | {"the", "a", "an", "another", "his", "my", "our", "your", "next", "last", "first", "second"}
    | {"think", "sure", "know", "see", "said", "say", "like", "reckon", "what", "how", "why", "who"}
    | {
        "someone",
        "somebody",
        "anyone",
        "anybody",
        "go",
        "come",
        "of",
        "for",
        "with",
        "even",
        "ever",
    }
)
_OPENING = frozenset((Marker.COMMAND, Marker.REQUEST, Marker.REFUSE, Marker.INTENT))
_SUBORDINATING = frozenset((Marker.IF, Marker.WHEN))
_FINISHING = frozenset((Marker.DONE, Marker.IN_PLACE, Marker.PREPARE, Marker.UNWANTED))
_DENYING = frozenset((Marker.NOT, Marker.REFUSE, Marker.PREPARE))
_TRAILING = frozenset((Marker.IN_PLACE, Marker.WHEN))
_OVERLAID = frozenset(
    (Marker.ASK, Marker.NOT_YET, Marker.SINCE, Marker.PLEASE, Marker.BARRED, Marker.TRIGGER)
)  # these hide no other marker
_AFTER_NOUNS = frozenset("is has was given done delivered running going started".split())
_INTERJECTIONS = frozenset("ok okay right now well yes yeah sorry hey oh and so but then".split())


@dataclass(slots=True)
class Clause:
    start: int
    link: str  # the word or mark before it; "" if the words just run on
    sentence: int
    words: list[Word] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    question_mark: bool = False  # on its sentence
    mood: Mood = "real"

    @property
    def end(self) -> int:
        return self.start + len(self.words)

    def has(self, *wanted: Marker, start: int = 0, end: float = float("inf")) -> bool:
        return any(m.meaning in wanted and start <= m.start < end for m in self.marks)

    def has_number(self) -> bool:
        return any(word.text == NUMBER for word in self.words)

    def opens_with(self, *wanted: Marker) -> bool:
        lead = next((i for i, w in enumerate(self.words) if w.text not in _INTERJECTIONS), 0)
        return self.has(*wanted, start=self.start + lead, end=self.start + lead + 1)

    def text(self, position: int) -> str:
        """Return the word at a position in the utterance, if it is in this clause."""
        inside = 0 <= position - self.start < len(self.words)
        return self.words[position - self.start].text if inside else ""


def clauses(said: Sequence[Word], spots: Sequence[Spot]) -> list[Clause]:
    marks = list(_marks(said, spots))
    spans = [(each.start, each.end) for each in spots] + [(each.start, each.end) for each in marks]
    unbreakable = {at for start, end in spans for at in range(start + 1, end)}
    marks_at, spots_at = _by_start(marks, len(said)), _by_start(spots, len(said))
    result = [Clause(0, ".", 0)]
    for at, word in enumerate(said):
        clause = result[-1]
        if at in unbreakable:
            pass
        elif word.text in MARKS or _joins_clauses(said, at, clause, marks_at, spots_at):
            ends_sentence = word.text in MARKS and word.text != PAUSE
            link = clause.link if not clause.words and word.text not in MARKS else word.text
            link = word.text if word.text in _TURNING | _LISTING and link == PAUSE else link
            result.append(Clause(at + 1, link, clause.sentence + ends_sentence))
            continue
        elif clause.words and _opens_clause(said, at, clause, marks_at, spots_at):
            result.append(clause := Clause(at, "", clause.sentence))
        clause.words.append(word)
        clause.marks += marks_at[at]
        clause.spots += spots_at[at]
    asked = {c.sentence - 1 for c in result if c.start and said[c.start - 1].text == QUESTION}
    for clause in result:
        clause.question_mark = clause.sentence in asked
    return [clause for clause in result if clause.words]


def _marks(said: Sequence[Word], spots: Sequence[Spot]) -> Iterator[Mark]:
    """Yield the markers, less those that are part of a longer one or only spell a phrase."""
    found = list(markers().find(said))
    outer = longest(mark for mark in found if mark.meaning not in _OVERLAID)
    hidden = {(m.start, end) for m in outer for end in range(m.start + 1, m.end)}
    overlaid = [m for m in found if m.meaning in _OVERLAID and m[:2] not in hidden]
    spelled = {at for s in spots if s.form != "phrases" for at in range(s.start, s.end)}
    named = {at for s in spots for at in range(s.start, s.end)}
    spelled |= {s.start for s in spots if s.concept.kind == "drug"}  # "no lock zone"
    for mark in (*outer, *overlaid):
        span = range(mark.start, mark.end)
        following = said[mark.end].text if mark.end < len(said) else ""
        if not (
            mark.meaning is Marker.NOTHING
            or (mark.meaning in _DENYING and spelled.issuperset(span))  # the "no" of "no pulse"
            or (mark.meaning in _TRAILING and named.issuperset(range(mark.start, mark.end + 1)))
            or (mark.meaning is Marker.UNWANTED and named.issuperset(span))
            or (mark.meaning is Marker.COMMAND and following in _AFTER_NOUNS)
        ):
            yield mark


def _by_start(spans: Sequence[Span], length: int) -> list[list[Span]]:
    starts: list[list[Span]] = [[] for _ in range(length + 1)]
    for span in spans:
        starts[span.start].append(span)
    return starts


def _joins_clauses(
    said: Sequence[Word], at: int, clause: Clause, marks: list[list[Mark]], spots: list[list[Spot]]
) -> bool:
    """Whether a conjunction starts a clause, rather than the next name in a list."""
    if said[at].text not in _LISTING:
        return said[at].text in _TURNING and not marks[at]
    if not clause.spots or _is_finished(clause):
        return True
    for ahead in range(at + 1, min(at + 8, len(said))):
        if any(mark.meaning is not Marker.URGE for mark in marks[ahead]) or (
            said[ahead].text in MARKS | _SUBJECTS
        ):
            return True
        if spots[ahead]:
            second = spots[ahead][0]
            has_verb = second.end < len(said) and said[second.end].text in AUXILIARIES
            opened = said[at].text == "and" and clause.has(*_OPENING, Marker.NOT, Marker.STATE)
            return second.form != "phrases" or (has_verb and opened)
    return True


def _is_finished(clause: Clause) -> bool:
    """Whether all has been said of the clause's last concept."""
    last = clause.spots[-1]
    return last.form != "phrases" or clause.has(*_FINISHING, start=last.start + 1)


def _opens_clause(
    said: Sequence[Word], at: int, clause: Clause, marks: list[list[Mark]], spots: list[list[Spot]]
) -> bool:
    """Whether a new clause begins at a word that no mark or conjunction stands before."""
    here = {mark.meaning for mark in marks[at]}
    word, before = said[at].text, said[at - 1].text
    following = said[at + 1].text if at + 1 < len(said) else ""
    if here & _SUBORDINATING:
        return True
    ends_before = {mark.meaning for mark in clause.marks if mark.end == at}
    if before in _GOVERNORS or ends_before & {*_SUBORDINATING, Marker.REQUEST}:
        return False
    if word in _SUBJECTS and following in AUXILIARIES:
        return bool(clause.spots) or not clause.opens_with(Marker.COMMAND)  # "check we've got…"
    starts_order = word == "have" and clause.spots and _is_finished(clause)
    if here & _OPENING or starts_order or (word == "do" and following == "not"):
        asking = clause.opens_with(Marker.ASK) and not clause.spots
        leads_in = asking or bool(ends_before & _OPENING)
        named = any(spot.end == at for spot in clause.spots) and not spots[at]
        is_noun = spots[at] and (not clause.spots or before == NUMBER) and word != "do"
        return not (leads_in or is_noun or (named and following in ("", *MARKS)))
    if not clause.spots:
        return False
    # A second concept, with nothing but "no", "the" or a verb before it.
    ahead = at
    while not spots[ahead] and ahead < min(at + 3, len(said)):
        if not (marks[ahead] or said[ahead].text in FILLERS):
            return False
        ahead = max((mark.end for mark in marks[ahead]), default=ahead + 1)
    if not spots[ahead] or here & {Marker.IN_PLACE, Marker.UNWANTED, Marker.PREPARE}:
        return False
    stands_alone = clause.spots[-1].concept.kind == "finding" or spots[ahead][0].form != "phrases"
    if any(m.meaning is Marker.NOT and m.end == at for m in clause.marks):
        return False
    denied = Marker.NOT in here and not any(
        mark.meaning is Marker.DONE for between in marks[at:ahead] for mark in between
    )
    return denied or _is_finished(clause) or (stands_alone and ahead == at)
