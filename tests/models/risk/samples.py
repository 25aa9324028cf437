"""Small random cohorts, and networks with random weights."""

import random

import torch

from forecue.models.risk.dgrnn import Trained
from forecue.models.risk.manifest import Shape
from forecue.models.risk.network import DGRNN
from forecue.models.risk.vocabulary import Vocabulary
from forecue.records.histories import Cohort, History, Member, Triple


def records(seed, patients=12, events=(1, 14), codes=20, degrees=(0, 5), days=900):
    """Return histories, and a graph in which a code has some neighbours or none."""
    rng = random.Random(seed)
    names = [f"SYN:{number}" for number in range(codes)]
    graph = [
        Triple(code, rng.choice(["causes", "is_caused_by"]), f"NODE:{node}")
        for code in names
        for node in rng.sample(range(codes), rng.randint(*degrees))
    ]
    histories = []
    for patient in range(patients):
        count = rng.randint(*events)
        visits = [float(rng.randint(7, days)) for _ in range(count * 3 // 7 + 1)]
        pairs = [(rng.choice(names), rng.choice(visits)) for _ in range(count)]
        histories.append(History.of(str(patient), pairs))
    return histories, graph


def untrained(histories, graph, seed=0, dim=6, width=4, spread=0.5, **ablated):
    torch.manual_seed(seed)
    words = Vocabulary.of(histories, graph, least=1, width=width * ablated.get("graph_step", True))
    shape = Shape(dim=dim, graph=ablated.pop("graph_step", True), **ablated)
    network = DGRNN(len(words.entities), len(words.relations), shape).eval()
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=spread)
    return Trained(words, network)


def marked(size, seed):
    """Cases have a heart code where controls have a skin code, among the same noise."""
    rng, members = random.Random(seed), []
    for n in range(size):
        noise = [
            (f"ICD10:K2{rng.randrange(3)}", rng.randint(1, 3)) for _ in range(rng.randint(1, 4))
        ]
        sign = ("ICD10:I42.0" if n % 4 == 0 else "ICD10:L30.9", rng.randint(1, 3))
        members.append(Member(History.of(str(n), [*noise, sign]), n % 4 == 0, str(n // 4)))
    return Cohort(tuple(members), unit="visits")
