"""DG-RNN at the paper's size, against a plain batched transcription of its equations."""

import time
from statistics import median

import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from forecue.devices import torch_device
from forecue.models.risk.batches import Batch
from forecue.settings import Settings
from tests.models.risk import transcription
from tests.models.risk.samples import records, untrained

ROUNDS = 3
# The paper's cohorts have about 1,000 codes, 2.3 events a visit, and 50 to 100 events a patient.
CASES = {
    "80 events, up to 16 neighbours": ((80, 80), (1, 16)),
    "80 events, up to 4 neighbours": ((80, 80), (1, 4)),
    "50 to 100 events, up to 16 neighbours": ((50, 100), (1, 16)),
}


def timed(work):
    began = time.perf_counter()
    work().sum().item()  # which waits for a GPU
    return time.perf_counter() - began


def compare(events, degrees, device):
    histories, graph = records(0, 64, events, codes=1000, degrees=degrees, days=1500)
    model = untrained(histories, graph, dim=512, width=degrees[1], spread=0.03)
    network, encoded = model.network.to(device), [model.vocabulary.encode(h) for h in histories]
    labels = (torch.arange(64, device=device) % 4 == 0).float()
    optimiser = torch.optim.Adam(network.parameters(), 1e-4, fused=True)

    def plain():
        with torch.device(device):
            return transcription.logits(network, *transcription.padded(encoded))

    def fast():
        return network(Batch.of(encoded, device))

    def train(score):
        optimiser.zero_grad()
        loss = cross_entropy(score(), labels)
        loss.backward()
        optimiser.step()
        return loss

    with torch.no_grad():
        torch.testing.assert_close(fast(), plain(), atol=1e-3, rtol=0)
    for name, work in {"training step": train, "scoring": torch.no_grad()(lambda s: s())}.items():
        rounds = [[timed(lambda s=s, w=work: w(s)) for s in (plain, fast)] for _ in range(ROUNDS)]
        slow_s, fast_s = map(median, zip(*rounds, strict=True))
        yield name, slow_s, fast_s


def main():
    device = torch_device(Settings().device)
    print(f"512 dimensions, 64 patients, on {device} with {torch.get_num_threads()} threads")
    for case, (events, degrees) in CASES.items():
        for name, slow_s, fast_s in compare(events, degrees, device):
            print(
                f"{case}, {name}: {slow_s:.2f} s plain, {fast_s:.2f} s, {slow_s / fast_s:.1f} times"
            )


if __name__ == "__main__":
    main()
