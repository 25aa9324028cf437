"""Whether a clause speaks of what is happening now, or asks, supposes or remembers."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from forecue.procedure.words import PAUSE
from forecue.understanding.clauses import Clause, Mood
from forecue.understanding.markers import Marker


def moods(clauses: Sequence[Clause]) -> Iterator[Mood]:
    for _, group in groupby(clauses, key=lambda clause: clause.sentence):
        sentence = list(group)
        for i, (clause, asked) in enumerate(zip(sentence, _asked(sentence), strict=True)):
            if clause.opens_with(Marker.IF, Marker.WHEN):
                yield "condition"
            elif asked:
                yield "asked"
            elif _lists_allergies(sentence, i):
                yield "allergies"
            elif _hangs(sentence, i):
                yield "hangs"
            else:
                yield "past" if _is_past(sentence, i) else "real"


def _asked(sentence: Sequence[Clause]) -> Iterator[bool]:
    """A question runs from the word that opens it. With none, the question mark covers all."""
    opened = any(_opens_question(c) or c.has(Marker.REQUEST) for c in sentence)
    asked = False
    for i, clause in enumerate(sentence):
        commands = clause.opens_with(Marker.REQUEST, Marker.COMMAND) and clause.link not in (
            "or",
            "",
        )
        asked = _opens_question(clause) or (asked and not commands)
        if clause.question_mark and not opened:
            tagged = clause.opens_with(Marker.COMMAND) and len(sentence) > 1  # "Give it, okay?"
            yield not tagged and not any(each.has(Marker.PLEASE) for each in sentence)
        else:
            # "Lidocaine or amiodarone, which is it?"
            bare = all(
                mark.meaning is Marker.IN_PLACE and mark.start == clause.start
                for mark in clause.marks
            )
            fronted = bare and any(map(_opens_question, sentence[i + 1 : i + 2]))
            polite = any(each.has(Marker.PLEASE) for each in sentence[i : i + 2])
            yield (asked or (fronted and clause.question_mark)) and not polite


def _opens_question(clause: Clause) -> bool:
    if not clause.opens_with(Marker.ASK) or clause.opens_with(Marker.REQUEST):
        return False
    # "Pads are on and are connected" leaves its subject out; it asks nothing.
    return clause.link != "and" or clause.question_mark


def _lists_allergies(sentence: Sequence[Clause], i: int) -> bool:
    """Whether a clause goes on with a list such as "allergic to penicillin, latex and…"."""
    for clause, before in zip(sentence[i:0:-1], sentence[:i][::-1], strict=True):
        if clause.marks or clause.link not in (PAUSE, "and", "or") or clause.has_number():
            break
        if before.has(Marker.ALLERGY):
            return not before.has(Marker.NOT)
    return False


def _hangs(sentence: Sequence[Clause], i: int) -> bool:
    if sentence[0].opens_with(Marker.WHEN):
        clause = sentence[i]
        if not clause.opens_with(Marker.NOT, Marker.DONE) and not sentence[0].has(Marker.SINCE):
            return True
    following = sentence[i + 1] if i + 1 < len(sentence) else None
    trailing = following is not None and following.link == "" and following.opens_with(Marker.IF)
    return trailing or any(earlier.has(Marker.IF) for earlier in sentence[: i + 1])


def _is_past(sentence: Sequence[Clause], i: int) -> bool:
    """Whether a clause tells history. Its marker may stand in a clause that runs on with it."""
    clause = sentence[i]
    if clause.has(Marker.JUST) and not clause.has(Marker.HABIT):
        return False
    around = [clause]
    around += [c for c in sentence[i + 1 : i + 2] if c.link == "" and not c.spots]
    for before in sentence[max(0, i - 1) : i]:
        leads_in = clause.link in ("", "and") or (clause.link == PAUSE and len(before.words) <= 3)
        if leads_in and not before.spots:
            around.append(before)
    return any(each.has(Marker.PAST, Marker.HABIT) for each in around)
