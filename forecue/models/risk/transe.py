"""TransE (Bordes et al., 2013): embeddings in which head + relation lies near tail."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from forecue.models.descent import adam, descend

MARGIN = 1.0
BATCH = 2048


def initialise(entity: nn.Embedding, relation: nn.Embedding, triples: Tensor, steps: int) -> None:
    """Fit both tables, in place, to rows of head, relation and tail. Entities end at length 1."""
    optimiser = adam([entity.weight, relation.weight], 0.3 / entity.embedding_dim**0.5)
    for _ in range(steps if len(triples) else 0):
        true = triples[torch.randint(len(triples), (min(BATCH, len(triples)),))]
        false = true.clone()
        end = 2 * torch.randint(2, (len(true),))  # the head or the tail is swapped for any entity
        false[torch.arange(len(true)), end] = torch.randint(1, entity.num_embeddings, end.shape)
        near, far = (distances(entity, relation, each) for each in (true, false))
        descend(optimiser, (MARGIN + near - far).relu().mean())
    with torch.no_grad():
        entity.weight.copy_(normalize(entity.weight))


def distances(entity: nn.Embedding, relation: nn.Embedding, triples: Tensor) -> Tensor:
    heads, relations, tails = triples.T
    gaps = normalize(entity(heads)) + relation(relations) - normalize(entity(tails))
    lengths: Tensor = gaps.norm(dim=1)
    return lengths
