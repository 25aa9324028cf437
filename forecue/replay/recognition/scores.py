"""Scores recognition against labels: of single utterances, and of whole sessions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from forecue.formats.utterances import LabelledUtterance
from forecue.packs.medicine import medicine, shared_concepts, vocabulary
from forecue.procedure.events import ActionReported, Mention
from forecue.procedure.scenario import Scenario
from forecue.procedure.traces import Step, Trace
from forecue.understanding.details import detailed
from forecue.understanding.interpreter import Interpreter, interpreter_for
from forecue.understanding.labels import read_label

TOLERANCE_S = 10

LineReader = Callable[[str], Sequence[Mention]]


@dataclass(frozen=True, slots=True)
class Pairing:
    """One label or one recognition. With both, it is a hit."""

    place: str  # the utterance, or the session
    concept: str
    status: str
    labelled: bool
    recognised: bool
    time_s: float | None = None


@dataclass(frozen=True, slots=True)
class Score:
    hits: int
    invented: int
    missed: int

    @classmethod
    def of(cls, outcomes: Iterable[Pairing]) -> "Score":
        counts = Counter((each.labelled, each.recognised) for each in outcomes)
        return cls(counts[True, True], counts[False, True], counts[True, False])

    @property
    def precision(self) -> float | None:
        return _share(self.hits, self.hits + self.invented)

    @property
    def recall(self) -> float | None:
        return _share(self.hits, self.hits + self.missed)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.hits, 2 * self.hits + self.invented + self.missed)


def line_reader(scenario: Scenario | None) -> LineReader:
    """Return what reads a line for a scenario's concepts, or else for the core ones."""
    reader = (
        interpreter_for(scenario)
        if scenario
        else Interpreter(shared_concepts(), medicine().formulary)
    )
    # The others take part, so that "adrenaline infusion" is not read as a dose of adrenaline.
    wanted = scenario.concepts if scenario else vocabulary("core")

    def read(text: str) -> list[Mention]:
        line = reader.parse(text)
        return [
            each
            for each in detailed(line.mentions, line, reader)
            if each.concept in wanted and not (each.status == "negated" and each.note == "recap")
        ]

    return read


def judge_utterances(read: LineReader, lines: Iterable[LabelledUtterance]) -> list[Pairing]:
    """A recognition is right only if both its concept and its status are."""
    outcomes = []
    for line in lines:
        found = {(mention.concept, mention.status) for mention in read(line.text)}
        outcomes += [
            Pairing(line.text, *pair, labelled=pair in line.labels, recognised=pair in found)
            for pair in sorted(found.union(line.labels))
        ]
    return outcomes


def false_done_lines(outcomes: Iterable[Pairing]) -> int:
    return len({each.place for each in outcomes if each.status == "done" and not each.labelled})


def as_concepts(truth: Trace, scenario: Scenario) -> list[Step]:
    """Read labels such as ``attach_defib_pads`` as concepts. Those the pack lacks drop out."""
    return [
        Step(mention.concept, step.start_s, step.end_s)
        for step in truth.steps
        for mention in read_label(scenario, ActionReported(time_s=0, concept=step.action)).mentions[
            :1
        ]
        if mention.status == "done" and mention.concept in scenario.concepts
    ]


def judge_session(
    heard: Trace, truth: Sequence[Step], scored: Collection[str], tolerance_s: float = TOLERANCE_S
) -> list[Pairing]:
    """Pair each labelled step with at most one action heard near its start, in order of time."""
    waiting: dict[str, list[float]] = defaultdict(list)
    for step in heard.steps:
        if step.action in scored:
            waiting[step.action].append(step.start_s)
    outcomes = []
    for step in sorted(truth, key=lambda step: step.start_s):
        near = [t for t in waiting[step.action] if abs(t - step.start_s) <= tolerance_s][:1]
        for time_s in near:
            waiting[step.action].remove(time_s)
        outcomes.append(Pairing(heard.session, step.action, "done", True, bool(near), step.start_s))
    for concept, times in waiting.items():
        outcomes += (Pairing(heard.session, concept, "done", False, True, t) for t in times)
    return sorted(outcomes, key=lambda each: each.time_s or 0)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
