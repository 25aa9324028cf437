"""Looking more than one step ahead, by following the likeliest continuations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from forecue.models.anticipator.history import Floats, Histories

Predictor = Callable[[Histories], Floats]  # -> [rows, HORIZONS, nodes]
_TINY = np.float32(1e-9)


@dataclass(frozen=True)
class Outlook:
    """Probabilities for one depth k. The last node is the end of the session."""

    at: Floats  # [rows, nodes] the node is step k
    within: Floats  # [rows, nodes] the node is among steps 1 to k


def look_ahead(
    predict: Predictor, histories: Histories, width: int, direct: float
) -> Iterator[Outlook]:
    """Yield the outlook 1, 2, ... steps ahead, keeping the `width` likeliest paths of each row.

    The kept paths stand in for the dropped ones, so no probability is lost, and with enough width
    the sums are exact. With a width of 1 this is the paper's recursion (section 4.3). `direct` is
    the share of the second step that is taken from the head that predicts it directly.
    """
    rows, nodes = len(histories), histories.nodes
    row = np.arange(rows)[:, None]
    chance = np.ones((rows, 1, 1), np.float32)  # [rows, paths, 1]
    absent = np.ones((rows, 1, nodes), np.float32)  # the node is not on the path
    pending = np.ones((rows, nodes), np.float32)  # the session goes on and the node has not come
    within = np.zeros((rows, nodes), np.float32)
    ended = np.zeros((rows, 1), np.float32)
    predicted = predict(histories)
    second = predicted[:, 1]

    for depth in count(1):
        following = predicted[:, 0].reshape(rows, -1, nodes)  # [rows, paths, nodes]
        at = (1 - ended) * (chance * following).sum(1)
        at[:, -1:] += ended
        if depth == 2 and direct:
            blended = (1 - direct) * at + direct * second
            following = following * ((blended + _TINY) / (at + _TINY))[:, None]
            following /= following.sum(-1, keepdims=True) + _TINY
            at = blended

        # The paths that do not hold a node yet say how likely it is to come now.
        voice = chance * absent + _TINY
        voice /= voice.sum(1, keepdims=True)
        comes, ends = (voice * following).sum(1), (voice * following[:, :, -1:]).sum(1)
        within = np.minimum(within + pending * comes, 1)
        pending = pending * np.maximum(1 - comes - ends, 0)
        ended = at[:, -1:]
        yield Outlook(at, within)

        longer = (chance * following[:, :, :-1]).reshape(rows, -1)
        best = np.argsort(-longer, axis=1, kind="stable")[:, :width]  # [rows, paths]
        path, action = np.divmod(best, nodes - 1)
        histories = histories.followed_by((row * chance.shape[1] + path).ravel(), action.ravel())
        absent = absent[row, path] * (action[:, :, None] != np.arange(nodes))
        chance = longer[row, best][:, :, None] + _TINY
        chance /= chance.sum(1, keepdims=True)
        predicted = predict(histories)
