"""What the reader is given for one line, and what it answers."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# What a line says of a concept. A "recap" speaks again of something that is known to be done.
Said = Literal["nothing", "done", "recap", "ordered", "prepare", "negated", "mentioned"]
Part = Literal["before", "during", "after"]  # the scenario
SAID: tuple[Said, ...] = get_args(Said)
PARTS: tuple[Part, ...] = get_args(Part)


class LineInput(NamedTuple):
    tokens: NDArray[np.int64]  # [tokens]
    spots: Floats  # [concepts, tokens], 1 where a phrase names the concept
    phrased: Floats  # [concepts, features], what the phrases and the grammar make of each
    setting: Floats  # [features], who speaks and how long after the last line
