"""Replies that name nothing, and lean on what was said before: "it's in", "done", "give it"."""

from functools import cache

from forecue.procedure.events import Reply
from forecue.procedure.numbers import UNITS
from forecue.procedure.phrases import PhraseIndex
from forecue.procedure.words import NUMBER, Word
from forecue.understanding.clauses import Clause
from forecue.understanding.doses import ROUTES, is_dose_word
from forecue.understanding.markers import Marker

# A reply is matched once these, and any dose, are taken out.
_PADDING = frozenset(
    "it that this they is are has have been am i the a an them all just now then there we another "
    "first second third fourth well thanks yep doctor his her got number".split()
)
_BEFORE_VALUE = frozenset("it that is was reads says only just now came back up down to".split())
_GIVEN = "in|given|pushed|pushing|giving|gave|administered|injected|through|flushed|running"
_DONE = "done|on|attached|connected|started|called|paged|bleeped|rung|placed|applied|going|up"
_PHRASES: dict[Reply, list[str]] = {
    "all_given": [f"^ both (gone) {_GIVEN} $"],
    "given": [
        f"^ (gone|going|went|pushed|pushing|given|run) {_GIVEN} $",
        "^ on board $",
        "^ (gone|going|went) in|given|running at|with|wide",
    ],
    "done": [f"^ {_DONE} $"],
    "cancel": ["^ (actually|no) cancel|scratch|belay $", "^ hold off $", "^ do not give $"],
    "give": ["^ give|start|run (him|in) (please) $", "^ go ahead (give|with) $"],
}
_PRONOUNS = frozenset(("it", "them", "they", "both"))
_NOT_A_REPORT = Marker.NOT, Marker.COMMAND, Marker.REQUEST, Marker.INTENT, Marker.PREPARE
_MAX_WORDS = 3  # of a reply whose subject was misheard


def reply_in(clause: Clause) -> Reply | None:
    texts = [word.text for word in clause.words]
    if texts[-1] == NUMBER and _BEFORE_VALUE.issuperset(texts[:-1]):
        return "measured"
    if texts[:3] in (["i", "am", "on"], ["we", "are", "on"]):
        return None
    rest = content_words(clause)
    if not rest and NUMBER in texts and any(text in UNITS or text in ROUTES for text in texts):
        return "dose"
    if rest and len(rest) <= _MAX_WORDS and rest[-1].startswith("deliver"):
        return None if clause.has(Marker.NOT, Marker.REQUEST, Marker.INTENT) else "delivered"
    if texts[0] == "push":
        rest.insert(0, "give")
    if match := next(_replies().find([Word(w) for w in rest]), None):
        return match.meaning
    # "Squeezing it in", "I've called them": some verb, and a pronoun for what was asked for.
    reports = clause.has(Marker.DONE, Marker.IN_PLACE) and not clause.has(*_NOT_A_REPORT)
    if reports and len(rest) <= _MAX_WORDS and _PRONOUNS.intersection(texts):
        return "given" if clause.has(Marker.DONE) and rest[-1:] == ["in"] else "acted"
    return None


def content_words(clause: Clause, end: int | None = None) -> list[str]:
    texts = (clause.text(at) for at in range(clause.start, clause.end if end is None else end))
    return [text for text in texts if text not in _PADDING and not is_dose_word(text)]


@cache
def _replies() -> PhraseIndex[Reply]:
    return PhraseIndex((phrase, reply) for reply, phrases in _PHRASES.items() for phrase in phrases)
