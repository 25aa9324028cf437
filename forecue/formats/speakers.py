"""Tells the ``Name:`` that a transcript puts before a line from speech such as "Rhythm: VF"."""

import re
from collections import Counter
from collections.abc import Sequence

from forecue.tables.headings import words_of

_PREFIX = re.compile(
    r"(?:>> ?|- )?(?P<label>\[[^\[\]]{1,60}\]|[^\W\d_][^:?!\[\]]{0,60}?) ?:(?: |(?=[^\W\d]))"
    r"(?P<said>.+)"
)
_NUMBERED = re.compile(r"(?:speaker|spk|unknown speaker)[ _-]?(?:\d+|[a-z])?", re.IGNORECASE)
_ASIDE = re.compile(r"\(.*\)| [-\u2013|/] .*")  # as in "Dana (compressions)" or "Sam - IV access"
_LONGEST_NAME = 5  # words

_PEOPLE = frozenset(
    "dr doctor nurse leader lead facilitator instructor student resident registrar consultant "
    "paramedic medic emt midwife anaesthetist anesthetist anesthesiologist pharmacist therapist "
    "coach intern recorder scribe compressor confederate operator participant".split()
)
# What a team announces before a colon. Taking one of these for a name would lose a finding.
_TOPICS = frozenset(
    """
    allergy allergies history medication medications background situation assessment
    recommendation plan summary recap update impression diagnosis differential problem question
    answer note reminder warning step next first second third last time again okay ok so right yes
    no now status result results reading order orders confirm confirmed repeat correction given
    everyone everybody listen remember says said shows is are was age weight hs ts and cause causes
    rhythm check pulse rate hr bp rr pressure sats sat saturation saturations spo etco co temp
    temperature glucose sugar bm gcs avpu pupils ecg ekg gas abg vbg ph potassium lactate vitals
    obs signs breathing circulation disability exposure chest capnography access pads cycle
    round shock shocking charging energy dose route bolus fluids oxygen saline clear rosc vf vt pea
    asystole hypoxia hypovolaemia hypovolemia hypothermia toxins tamponade thrombosis pneumothorax
    adrenaline epinephrine epi amiodarone amio atropine adenosine lidocaine naloxone narcan dextrose
    glucagon insulin calcium magnesium bicarbonate bicarb hydrocortisone salbutamol albuterol
    ipratropium aspirin morphine midazolam lorazepam diazepam oxytocin txa antibiotics
    arrest anaphylaxis sepsis seizure bloods
    """.split()
)
_ROLES_OR_TOPICS = {"airway", "compressions", "cpr", "defib", "drugs", "iv", "meds", "monitor"}


def split_name(text: str) -> tuple[str, str] | None:
    """Return what could be a speaker's name, and the words after it."""
    if not (prefix := _PREFIX.fullmatch(text)):
        return None
    name, words = prefix["label"].strip("[] "), _words(prefix["label"])
    if not name or len(words) > _LONGEST_NAME:
        return None
    if _TOPICS.intersection(words) and not _is_surely_a_person(name):
        return None
    return name, prefix["said"]


def split_names(texts: Sequence[str]) -> list[tuple[str, str]]:
    """Return each line's speaker, or ``""``, and its words. The whole transcript is evidence."""
    splits = [split_name(text) for text in texts]
    counts = Counter(split[0] for split in splits if split)
    for name, said in filter(None, splits):
        # A speaker's words open a sentence. Those after "Ketamine:" or "Cap refill:" do not.
        if counts[name] == 1 and not (said[0].isupper() or _is_full_name(name)):
            counts[name] = int(_is_surely_a_person(name))
    counts = +counts
    names = {name for name in counts if _is_surely_a_person(name)}
    likely = {
        name for name in counts if is_capitalised(name) and name.lower() not in _ROLES_OR_TOPICS
    }
    regulars = names | {name for name in likely if counts[name] > 1}
    if counts.total() > 0.8 * len(texts):  # as Zoom, which names every line
        names = set(counts)
    elif len(regulars) > 1 or counts.total() >= max(2, len(texts) / 2):
        names |= likely | {name for name in counts if counts[name] > 2}
    else:
        names |= {name for name in likely if _is_full_name(name) and name in regulars}
    return [
        split if split and split[0] in names else ("", text)
        for split, text in zip(splits, texts, strict=True)
    ]


def is_capitalised(name: str) -> bool:
    return not any(word[0].islower() for word in _ASIDE.sub("", name).split())


def _is_full_name(name: str) -> bool:
    return is_capitalised(name) and len(name.split()) > 1


def _is_surely_a_person(name: str) -> bool:
    words = _words(name)
    titled = bool(words) and (words[0] == "dr" or words[-1] in _PEOPLE)
    is_role = titled and (len(words) <= 2 or is_capitalised(name))
    return is_role or _NUMBERED.fullmatch(name) is not None


def _words(name: str) -> list[str]:
    return words_of(re.sub(r"\d", " ", _ASIDE.sub("", name)).lower())
