"""The status of a concept in a clause with no known marker, guessed from the clause's grammar."""

from collections.abc import Sequence

from forecue.procedure.phrases import FILLERS
from forecue.procedure.values import Status
from forecue.procedure.words import NUMBER
from forecue.understanding.clauses import AUXILIARIES, Clause
from forecue.understanding.doses import is_dose_word
from forecue.understanding.markers import Marker
from forecue.understanding.spotting import Spot

_NOT_VERBS = frozenset(
    "anything ceiling during evening everything morning nothing something thing ring wing bed "
    "red need indeed speed hundred interesting annoying amazing expired expiring missing".split()
)
_OBJECTS = FILLERS | {"it", "in", "up", "on", "out", NUMBER}
_NOT_IMPERATIVE = FILLERS | {"with", "for", "of", "about", "from", "like", "just", "it", "only"}
_PLACES = frozenset(("in", "into", "on", "at", "through", "left", "right"))


def status_by_shape(spot: Spot, clause: Clause, tail: Sequence[Clause]) -> Status:
    named = {at for each in clause.spots for at in range(each.start, each.end)}
    before = [clause.text(at) for at in range(clause.start, spot.start) if at not in named]
    after = [clause.text(at) for at in range(spot.end, clause.end) if at not in named]
    named_words = {clause.text(at) for at in named}
    is_subject = clause.text(spot.end - 1) in AUXILIARIES or not AUXILIARIES.isdisjoint(after[:2])
    unexplained = [w for w in before + after if w not in FILLERS and not is_dose_word(w)]

    if _is_imperative(before, clause):
        return "ordered"
    if spot.concept.kind == "measurement":
        valued = NUMBER in after or any(c.words[0].text == NUMBER for c in tail[:1])
        result = valued or is_subject or (0 < len(unexplained) <= 4 and "check" not in named_words)
        if result and (valued or not clause.has(Marker.URGE)):
            return "done"
    elif _has_participle(before, after, is_subject):
        return "done"
    elif after[-1:] == ["here"]:
        return "prepare"
    elif is_subject:
        return "mentioned"
    elif spot.concept.inserted and _PLACES.intersection(after[:1]):
        return "done"  # "Sixteen gauge in the right arm"
    # A name with little but a dose is an order. Among other words it is only talked of.
    spare = 1 + 2 * (NUMBER in before + after) + 2 * clause.has(Marker.URGE)
    return (
        "ordered" if len(unexplained) <= spare and AUXILIARIES.isdisjoint(before) else "mentioned"
    )


def _is_imperative(before: Sequence[str], clause: Clause) -> bool:
    """Whether it opens like "Squirt some…" or "Wake him…", with a verb that is not listed."""
    if len(before) < 2 or before[0] in _NOT_IMPERATIVE or is_dose_word(before[0]):
        return False
    plain = not _is_participle(before[0]) and not before[0].endswith("s")
    has_verb = any(word.text in AUXILIARIES for word in clause.words)
    return plain and before[1] in _OBJECTS and not has_verb and not clause.has(Marker.STATE)


def _has_participle(before: Sequence[str], after: Sequence[str], is_subject: bool) -> bool:
    """Whether it reads like "the line is seated" or "I've rubbed in the gel"."""
    if is_subject:
        verb = [word for word in after if word not in AUXILIARIES]
        return any(_is_participle(word) or word in ("through", "in") for word in verb[:3])
    verb = [word for word in before if word not in AUXILIARIES | {"i", "we", "he", "she", "just"}]
    return any(map(_is_participle, (*verb[:1], *after[:1])))


def _is_participle(word: str) -> bool:
    return word.endswith(("ed", "ing")) and word not in _NOT_VERBS
