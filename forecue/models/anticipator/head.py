"""From node embeddings and a history to the odds of each next action.

This is the paper's fine-tuned head (section 4.3) with the scorer of cues added. It uses only what
numpy arrays and torch tensors share, so training and prediction run the same lines and a
prediction never imports torch.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeVar

from forecue.models.anticipator.corpus import HORIZONS
from forecue.models.anticipator.cues import CUES, VIEWS
from forecue.models.anticipator.history import Floats
from forecue.models.anticipator.manifest import AnticipatorSettings

if TYPE_CHECKING:
    from torch import Tensor

Array = TypeVar("Array", Floats, "Tensor")


def shapes(settings: AnticipatorSettings, nodes: int) -> dict[str, tuple[int, ...]]:
    """Return the shape of each weight that `logits` reads. The first axis is the member."""
    dim, hidden = settings.dimension, settings.scorer
    each: dict[str, tuple[int, ...]] = {
        "nodes": (nodes, dim),
        "query": (VIEWS * dim, HORIZONS * dim),
        "bias": (1, HORIZONS, nodes),
    }
    if hidden:
        each |= {
            "cue_in": (CUES, hidden),
            "context_in": (VIEWS * dim, hidden),
            "node_in": (nodes, hidden),
            "hidden_out": (hidden, HORIZONS),
            "cue_out": (CUES, HORIZONS),
        }
    return {name: (settings.members, *shape) for name, shape in each.items()}


def logits(
    weights: Mapping[str, Array],
    views: Array,  # [members or 1, rows, VIEWS, nodes]
    cues: Array | None,  # [members or 1, rows, nodes, CUES]
    relu: Callable[[Array], Array],
    drop: Callable[[Array], Array],
) -> Array:
    """Score each node as the next step and as the one after. [members, rows, HORIZONS, nodes]"""
    embedded = weights["nodes"]  # [members, nodes, dim]
    members, nodes, dim = embedded.shape
    rows = views.shape[1]

    context = views.reshape(-1, rows * VIEWS, nodes) @ embedded
    context = drop(context.reshape(members, rows, VIEWS * dim))
    query = (context @ weights["query"]).reshape(members, rows * HORIZONS, dim)
    linked = query @ embedded.swapaxes(1, 2)  # Eq. 1, from the history to each node
    scores = linked.reshape(members, rows, HORIZONS, nodes) + weights["bias"]
    if cues is None:
        return scores

    cues = cues.reshape(-1, rows * nodes, CUES)
    hidden = (cues @ weights["cue_in"]).reshape(members, rows, nodes, -1)
    hidden += (context @ weights["context_in"])[:, :, None]
    hidden += weights["node_in"][:, None]
    active = relu(hidden).reshape(members, rows * nodes, -1)
    weighed: Array = active @ weights["hidden_out"] + cues @ weights["cue_out"]
    return scores + weighed.reshape(members, rows, nodes, HORIZONS).swapaxes(2, 3)
