"""Replies that name nothing, and lean on what was said before: "it's in", "done", "give it"."""

from functools import cache

from forecue.procedure.events import Reply
from forecue.procedure.recognition.clauses import Clause
from forecue.procedure.recognition.doses import is_dose_word
from forecue.procedure.recognition.phrases import PhraseIndex
from forecue.procedure.recognition.words import Word

# What is left of a reply once these, and any dose, are taken out.
_PADDING = frozenset(
    "it that this they is are has have been i the a an all just now then there we another "
    "first second third fourth well thanks yep doctor his her got".split()
)
_PHRASES: dict[Reply, list[str]] = {
    "all_given": ["^ both in|given|gone|running|through (in|through) $"],
    "given": [
        "^ in|given|pushed|pushing|giving|gave|administered|injected|through|flushed|running $",
        "^ gone|going|went|pushed|pushing|given in|through $",
        "^ on board $",
        "^ in|given|running at|with|wide",
    ],
    "done": ["^ done|on|attached|connected|started|called|placed|applied|sorted|going|up $"],
    "give": ["^ give|start|run (him|in) (please) $", "^ go ahead (give|with) $"],
}


def reply_in(clause: Clause) -> Reply | None:
    texts = [word.text for word in clause.words]
    if texts[:2] in (["it", "is"], ["it", "reads"], ["that", "is"]) and texts[-1:] == ["#"]:
        return "measured" if len(texts) == 3 or texts[2:-1] in (["only"], ["just"]) else None
    verbs = [
        Word(text)
        for at, text in enumerate(texts)
        if text not in _PADDING and not (is_dose_word(text) and (text, at) != ("push", 0))
    ]
    if verbs[:1] == [Word("push")]:
        verbs[0] = Word("give")
    return next((match.meaning for match in _replies().find(verbs)), None)


@cache
def _replies() -> PhraseIndex[Reply]:
    return PhraseIndex((phrase, reply) for reply, phrases in _PHRASES.items() for phrase in phrases)
