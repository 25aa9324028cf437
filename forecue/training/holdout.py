"""Keeping sessions apart from training: folds, and whether a new model beats an old one."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil

import numpy as np

from forecue.models.anticipator.model import Anticipator
from forecue.procedure.traces import Trace
from forecue.procedure.values import Value
from forecue.stats import intervals
from forecue.stats.folds import deal_folds
from forecue.stats.intervals import Estimate, Tally
from forecue.stats.lead_times import cluster_of
from forecue.training.recordings import Recording, Seen

Group = list[Recording]


class NextStepSkill(Value):
    """How well a model names the next step."""

    accuracy: Estimate
    brier: Estimate  # 0 is perfect and 2 is always sure and wrong


class Comparison(Value):
    sessions: tuple[str, ...]
    steps: int
    new: NextStepSkill
    old: NextStepSkill | None = None
    gain: Estimate | None = None  # the fall in Brier score, paired by session
    better: bool | None = None


def folds(recordings: Sequence[Recording], count: int, seed: int) -> list[Group]:
    """Deal the recordings into at most ``count`` folds."""
    linked = _linked(recordings)
    dealt: dict[int, Group] = defaultdict(list)
    places = deal_folds([group[0].name for group in linked], count, seed)
    for fold, group in zip(places.tolist(), linked, strict=True):
        dealt[fold] += group
    return [dealt[fold] for fold in sorted(dealt)]


def _linked(recordings: Sequence[Recording]) -> list[Group]:
    """Return the sets that must stay on one side: a participant's, and any copies."""
    by_participant = len({cluster_of(recording.trace) for recording in recordings}) > 2
    joined: list[tuple[set[str], Group]] = []
    for recording in sorted(recordings, key=lambda recording: recording.name):
        keys = {*recording.marks, *([cluster_of(recording.trace)] if by_participant else [])}
        linked = [pair for pair in joined if not keys.isdisjoint(pair[0])]
        joined = [pair for pair in joined if keys.isdisjoint(pair[0])]
        members = [member for _, group in linked for member in group]
        joined.append((keys.union(*(known for known, _ in linked)), [*members, recording]))
    return [group for _, group in joined]


def rest(recordings: Sequence[Recording], held_out: Group) -> Group:
    names = {recording.name for recording in held_out}
    return [recording for recording in recordings if recording.name not in names]


def hold_out(
    recordings: Sequence[Recording], share: float, seen: Seen, *, keep: int, seed: int
) -> Group:
    """Choose about ``share`` of the sessions from those not seen, leaving at least ``keep``."""
    held: Group = []
    size = share * len(recordings)
    groups = folds(recordings, len(recordings), seed)  # one to a fold
    # A group larger than the whole share is a last resort: it would leave little to train on.
    for group in sorted(groups, key=lambda group: max(len(group), size)):
        wanted = len(held) < size and (not held or len(group) <= ceil(size))
        if wanted and len(recordings) - len(held) - len(group) >= keep:
            held += [] if any(map(seen.why, group)) else group
    return held


def compare(new: Anticipator, old: Anticipator | None, traces: Sequence[Trace]) -> Comparison:
    hits, briers = _tallies(new, traces)
    comparison = Comparison(
        sessions=tuple(trace.session for trace in traces),
        steps=sum(len(trace.steps) for trace in traces),
        new=_skill(hits, briers),
    )
    if old is None:
        return comparison
    old_hits, old_briers = _tallies(old, traces)
    gain = intervals.mean(
        (cluster, before - after, steps)
        for (cluster, before, steps), (_, after, _) in zip(old_briers, briers, strict=True)
    )
    verdict = {"old": _skill(old_hits, old_briers), "gain": gain, "better": (gain.value or 0) > 0}
    return comparison.model_copy(update=verdict)


def _skill(hits: list[Tally], briers: list[Tally]) -> NextStepSkill:
    return NextStepSkill(accuracy=intervals.share(hits), brier=intervals.mean(briers, least=0))


def _tallies(model: Anticipator, traces: Sequence[Trace]) -> tuple[list[Tally], list[Tally]]:
    """Score what follows each step: the next one, or the end. An unknown action has no chance."""
    codes = {label: code for code, label in enumerate(model.labels)}
    end, unknown = len(codes), len(codes) + 1
    hits: list[Tally] = []
    briers: list[Tally] = []
    for trace in traces:
        [outlook] = model.along([trace], 1)
        chances = np.pad(outlook.at[1:], ((0, 0), (0, 1)))  # [steps, labels + end + unknown]
        came = [*(codes.get(step.action, unknown) for step in trace.steps[1:]), end]
        brier = np.square(chances).sum(1) - 2 * chances[np.arange(len(came)), came] + 1
        hits.append((cluster_of(trace), int((chances.argmax(1) == came).sum()), len(came)))
        briers.append((cluster_of(trace), float(brier.sum()), len(came)))
    return hits, briers
