"""Labelled sessions as the arrays that the reader learns from."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

from forecue.formats.corpus import Label, LabelledLine, LabelledSession
from forecue.formats.utterances import LabelledUtterance
from forecue.models.reader.inputs import PARTS, SAID, LineInput
from forecue.procedure.events import SpeechHeard
from forecue.training.reader.mishearing import misheard, unpunctuated
from forecue.understanding.features import Features, Line, Past
from forecue.understanding.interpreter import Interpreter

_UTTERANCES_TOGETHER = 40


@dataclass(frozen=True)
class Example:
    """A run of lines. Where a label leaves room, several answers are right."""

    inputs: Sequence[LineInput]
    right: NDArray[np.bool_]  # [lines, concepts, SAID]
    parts: NDArray[np.int64]  # [lines]

    @cached_property
    def standing(self) -> NDArray[np.float32]:
        """Whether each concept is on order, and has been done, after each line."""
        certain = self.right & (self.right.sum(2, keepdims=True) <= 2)
        said = {name: certain[..., SAID.index(name)] for name in SAID}
        standing = np.zeros((*said["done"].shape, 2), np.float32)
        on_order = was_done = np.zeros(len(standing[0]), bool)
        for at, done in enumerate(said["done"]):
            on_order = (on_order | said["ordered"][at] | said["prepare"][at]) & ~done
            was_done = was_done | done
            standing[at] = np.stack([on_order, was_done], 1)
        return standing


@dataclass(frozen=True, slots=True)
class Examples:
    features: Features
    interpreter: Interpreter
    labelled: Collection[str]  # the concepts that the corpus labels

    def of_session(self, session: LabelledSession, random: Random | None = None) -> Example:
        """With ``random``, it is the session as some microphone would have heard it."""
        lines = list(_through_a_microphone(session.lines, random)) if random else session.lines
        example = self._example(lines)
        unlabelled = [name not in self.labelled for name in self.features.names]
        example.right[:, unlabelled] = True
        return example

    def of_utterances(
        self, utterances: Sequence[LabelledUtterance], random: Random
    ) -> Iterator[Example]:
        """String lone utterances together, minutes apart. They label only what they name."""
        shuffled = random.sample(utterances, len(utterances))
        for first in range(0, len(shuffled), _UTTERANCES_TOGETHER):
            lines, time_s = [], 0.0
            for each in shuffled[first : first + _UTTERANCES_TOGETHER]:
                time_s += random.uniform(30, 400)
                labels = tuple(Label(concept, status) for concept, status in each.labels)
                lines.append(
                    LabelledLine(SpeechHeard(time_s=time_s, text=each.text), labels, "during")
                )
            example = self._example(lines)
            right, done = example.right, SAID.index("done")
            right[..., SAID.index("recap")] |= right[..., done]
            right[..., 0] |= right[..., SAID.index("mentioned")]
            right[right[..., 0] & (right.sum(2) == 1)] = True
            yield example

    def _example(self, lines: Sequence[LabelledLine]) -> Example:
        names = self.features.names
        right = np.zeros((len(lines), len(names), len(SAID)), bool)
        inputs, past = [], Past()
        for at, line in enumerate(lines):
            read = Line(line.heard, self.interpreter.parse(line.heard.text))
            inputs.append(self.features.of(read, past))
            past.add(read)
            for label in line.labels:
                if label.concept in names:
                    right[at, names.index(label.concept), SAID.index(label.said)] = True
        done = right[..., SAID.index("done")].copy()
        right[done] = np.array(SAID) == "done"  # "that's the first in, give a second" is a dose
        right[..., 0] = ~right.any(2)
        return Example(inputs, right, np.array([PARTS.index(line.part) for line in lines]))


def _through_a_microphone(lines: Sequence[LabelledLine], random: Random) -> Iterator[LabelledLine]:
    rate = random.choice((0, 0.04, 0.1))
    bare, named = random.random() < 0.25, random.random() < 0.3
    lost = random.choice((0, 0.1, 0.5))  # of the lines that say nothing
    for line in lines:
        if line.labels or line.part != "during" or random.random() >= lost:
            text = misheard(line.heard.text, rate, random)
            heard = {"text": unpunctuated(text) if bare else text}
            yield replace(
                line,
                heard=line.heard.model_copy(update=heard | ({} if named else {"speaker": None})),
            )
