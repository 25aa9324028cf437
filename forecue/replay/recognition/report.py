"""The report of ``forecue evaluate recognition``."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby

from forecue.replay.recognition.scores import Pairing, Score, false_done_lines
from forecue.reports.charts import Intervals
from forecue.reports.document import NONE, Cell, Report, Section, Table, duration, estimate
from forecue.reports.plots import plot
from forecue.stats.intervals import Estimate, share
from forecue.training.collection import Skipped
from forecue.training.left_out import left_out


def recognition_document(
    outcomes: Sequence[Pairing], lines: int | None, skipped: Sequence[Skipped]
) -> dict[str, object]:
    return {
        **_figures(outcomes),
        "false_done_share": false_done_lines(outcomes) / lines if lines else None,
        "concepts": {name: _figures(own) for name, own in _by_concept(outcomes).items()},
        "errors": [asdict(each) for each in outcomes if each.labelled != each.recognised],
        "skipped": [each.model_dump() for each in skipped],
    }


def recognition_report(
    facts: Sequence[str], outcomes: Sequence[Pairing], lines: int | None, skipped: Sequence[Skipped]
) -> Report:
    concepts = {"All": outcomes, **_by_concept(outcomes)}
    rows = [(name, *_cells(own)) for name, own in concepts.items()]
    headlines = [(name, estimate(figure)) for name, figure in _estimates(outcomes).items()]
    if lines:
        false_done = f"{false_done_lines(outcomes) / lines:.1%}"
        headlines.append(("Lines with a false done", Cell(false_done)))
        facts = [*facts, f"a false done in {false_done} of lines"]
    errors = [
        (
            each.place,
            each.concept,
            each.status,
            "missed" if each.labelled else "invented",
            duration(each.time_s),
        )
        for each in outcomes
        if each.labelled != each.recognised
    ]
    estimates = {name: _estimates(own) for name, own in concepts.items()}
    series = {s: {name: own[s] for name, own in estimates.items()} for s in ("Precision", "Recall")}
    headings = "Concept", "Hits", "Invented", "Missed", "Precision", "Recall", "F1"
    return Report(
        "Recognition",
        facts,
        headlines,
        [
            Section(
                "By concept",
                "A step that is labelled but never spoken of counts as missed.",
                [Table(headings, rows, stressed=[0])],
                [plot("With 95% intervals.", Intervals("", "Share", series, limits=(0, 1.02)))],
            ),
            Section(
                "Errors",
                "",
                [Table(("Where", "Concept", "Status", "Error", "Time"), errors, words=4)],
                in_terminal=False,
            ),
            *left_out(skipped),
        ],
    )


def _by_concept(outcomes: Sequence[Pairing]) -> dict[str, Sequence[Pairing]]:
    ordered = sorted(outcomes, key=lambda each: each.concept)
    return {name: list(own) for name, own in groupby(ordered, key=lambda each: each.concept)}


def _figures(outcomes: Sequence[Pairing]) -> dict[str, object]:
    score = Score.of(outcomes)
    return {"f1": score.f1, "precision": score.precision, "recall": score.recall, **asdict(score)}


def _cells(outcomes: Sequence[Pairing]) -> list[str]:
    score = Score.of(outcomes)
    shares = score.precision, score.recall, score.f1
    counts = map(str, (score.hits, score.invented, score.missed))
    return [*counts, *(NONE if each is None else f"{each:.3f}" for each in shares)]


def _estimates(outcomes: Sequence[Pairing]) -> dict[str, Estimate]:
    hits = [(each, each.labelled and each.recognised) for each in outcomes]
    return {
        "F1": share((each.place, 2 * hit, 1 + hit) for each, hit in hits),
        "Precision": share((each.place, hit, each.recognised) for each, hit in hits),
        "Recall": share((each.place, hit, each.labelled) for each, hit in hits),
    }
