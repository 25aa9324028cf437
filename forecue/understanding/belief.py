"""Weighs what the network makes of a concept against what the grammar makes of it."""

from forecue.models.reader.inputs import SAID, Floats, Said
from forecue.procedure.circulation import SHOCKS
from forecue.procedure.concepts import Concept
from forecue.procedure.events import SURE, Mention, Note
from forecue.procedure.values import Status
from forecue.understanding.interpreter import Parsed

BELIEVED = 0.4
BELIEVED_OF_A_DOSE = 0.5
DOUBTED = 0.2  # a dose, a shock or a pulse this likely may have been meant
# Grammar is to be trusted on a short line, and hardly at all on a rambling one.
_PLAIN_WORDS, _TRUST_IN_GRAMMAR = 12, 12
_SPARE_WORDS = 2  # too few to tell of a dose
_GRAVE = frozenset((*SHOCKS, "rosc", "no_pulse"))
_A_PULSE = ("rosc", "done"), ("no_pulse", "negated")
_AGES = "child", "newborn"
_KIN = frozenset(
    "son daughter grandson granddaughter grandchild niece nephew sister brother kids".split()
)


def believed(
    name: str, concept: Concept, network: Floats, phrased: Mention | None, line: Parsed
) -> Mention | None:
    """Return what the line says of a concept. ``network`` has the probability of each of SAID."""
    if name in _AGES:  # the patient's age stops every dose, so it is never guessed
        of_someone_else = any(word.text in _KIN for word in line.words)
        return None if of_someone_else else phrased
    if line.length <= _PLAIN_WORDS:
        if phrased and concept.kind == "finding" and phrased.status != "done":
            return phrased  # a denial or a memory must not start an arrest
        if not phrased and _is_ruled_out(name, concept, line):
            return None
    chances = _with_grammar(dict(zip(SAID, network.tolist(), strict=True)), phrased, line)
    grave = concept.kind == "drug" or name in _GRAVE
    said = max(SAID[1:], key=chances.__getitem__)
    chance = chances[said]
    if said == "done" and grave and concept.kind != "finding" and not (phrased or line.tells):
        return None  # "Is it in?", "It's not in yet."
    if said == "done" and chance < SURE and phrased and _only_wonders(concept, line):
        return phrased  # "Check that there's no pulse."
    if said == "recap" or (said == "done" and not grave):
        chance = chances["done"] + chances["recap"]
    if (
        phrased
        and phrased.note == "earlier"
        and not (said == "done" and chance >= BELIEVED_OF_A_DOSE)
    ):
        return phrased
    least = BELIEVED_OF_A_DOSE if grave else BELIEVED
    if not phrased and (name, said) in _A_PULSE:
        least = SURE  # it ends the arrest, and with that all advice
    if not (phrased or grave) and line.mentions and line.length <= _PLAIN_WORDS:
        least = SURE  # a short line seldom means more than it names
    if said != "mentioned" and chance >= least:
        status: Status = "done" if said in ("recap", "nothing") else said
        note = _note(said, concept, phrased, line)
        return Mention(concept=name, status=status, note=note, confidence=round(chance, 3))
    doubt = chances["negated" if name == "no_pulse" else "done"]  # that there is a pulse
    assents = line.length <= _SPARE_WORDS and not (line.spots or line.reply or line.numbers)
    if grave and doubt >= DOUBTED and (concept.kind == "finding" or (line.tells and not assents)):
        return Mention(concept=name, status="mentioned", note="unsure", confidence=round(doubt, 3))
    spoken_of = phrased and chances["nothing"] < BELIEVED
    return Mention(concept=name, status="mentioned") if spoken_of else None


def _is_ruled_out(name: str, concept: Concept, line: Parsed) -> bool:
    """Whether a plain line that does not name a concept cannot mean it either."""
    a_pulse_with_cpr = name in ("rosc", "pulse_check") and "no_pulse" in line.decoyed
    spare = line.length - sum(spot.end - spot.start for spot in line.spots)
    all_is_named = line.mentions and spare <= _SPARE_WORDS
    return (
        name in line.decoyed
        or a_pulse_with_cpr
        or _only_wonders(concept, line)
        or bool(all_is_named and concept.kind == "drug")  # "Atracurium is in" is no other drug
    )


def _only_wonders(concept: Concept, line: Parsed) -> bool:
    wonders = line.mentions and all(each.status == "mentioned" for each in line.mentions)
    return (
        bool(wonders)
        and line.length <= _PLAIN_WORDS
        and not concept.by_saying
        and concept.kind != "drug"
    )


def _with_grammar(
    chances: dict[Said, float], phrased: Mention | None, line: Parsed
) -> dict[Said, float]:
    if phrased is None or line.length > _PLAIN_WORDS:
        return chances
    # Grammar cannot tell an echo of a dose from a new one.
    favoured: tuple[Said, ...] = ("recap",) if phrased.note == "recap" else (phrased.status,)
    favoured = ("done", "recap") if favoured == ("done",) else favoured
    weights = {
        said: (chance + 0.01 * (said == favoured[0]))
        * (_TRUST_IN_GRAMMAR if said in favoured else 1)
        for said, chance in chances.items()
    }
    return {said: weight / sum(weights.values()) for said, weight in weights.items()}


def _note(said: Said, concept: Concept, phrased: Mention | None, line: Parsed) -> Note | None:
    if said == "negated" and concept.kind != "finding":
        waits = phrased.note == "not_yet" if phrased else line.reply != "cancel"
        return "not_yet" if waits else None
    return "recap" if said == "recap" else None
