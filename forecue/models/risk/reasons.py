"""Which codes drove a score: how far it would fall without each of them.

The paper's contributions credit each pooled dimension to the event that tops it. Of two events that
raise the same dimensions one gets nothing, so they cannot be trusted to name a patient's reasons.
"""

from collections.abc import Mapping, Sequence

from forecue.models.risk.dgrnn import Trained
from forecue.models.risk.ensemble import Ensemble
from forecue.models.risk.explanation import Explanation
from forecue.procedure.charts import Reason
from forecue.records.histories import History

MOST_TRIED = 60  # codes of one history: those with the largest contributions

Explained = tuple[History, Explanation, Mapping[str, str]]  # with the name of each code


def reasons(scorer: Ensemble | Trained, scored: Sequence[Explained]) -> list[list[Reason]]:
    """List each history's codes from the one that raised its score most to the one that cut it."""
    tried = [_candidates(history, explanation) for history, explanation, _ in scored]
    shortened = [
        encoded
        for (history, _, _), codes in zip(scored, tried, strict=True)
        for encoded in scorer.vocabulary.encode_without(history, codes)
    ]
    without, found = iter(scorer.encoded_logits(shortened).tolist()), []
    for (_, explanation, names), codes in zip(scored, tried, strict=True):
        logit = explanation.logit
        falls = {code: round(logit - next(without), 4) for code in codes}
        raised = sum(fall for fall in falls.values() if fall > 0) or float("inf")
        moved = [
            Reason(code=code, name=names[code], contribution=fall, rate=fall / raised)
            for code, fall in falls.items()
            if fall
        ]
        found.append(sorted(moved, key=lambda reason: -reason.contribution))
    return found


def _candidates(history: History, explanation: Explanation) -> list[str]:
    terms = explanation.by_code(history)
    return sorted(terms, key=lambda code: -abs(terms[code][0]))[:MOST_TRIED]
