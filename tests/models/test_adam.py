import subprocess
import sys

import torch

from forecue.models.adam import Adam, Group


def test_steps_equal_torchs_adamw_bit_for_bit_when_a_weight_is_sometimes_unused():
    start = torch.randn(3, 5, generator=torch.Generator().manual_seed(0))
    ours, theirs = ([row.clone().requires_grad_() for row in start] for _ in range(2))
    adam = Adam(Group(ours[:2], 0.1, decay=0.5), Group(ours[2:], 0.3))
    groups = {"params": theirs[:2]}, {"params": theirs[2:], "lr": 0.3, "weight_decay": 0}
    reference = torch.optim.AdamW(groups, lr=0.1, weight_decay=0.5, fused=True)
    for step in range(10):
        used = 1 + step % 3
        adam.descend(torch.stack(ours[:used]).sin().sum())
        reference.zero_grad()
        torch.stack(theirs[:used]).sin().sum().backward()
        reference.step()
    assert torch.equal(torch.stack(ours), torch.stack(theirs))
    assert not torch.equal(torch.stack(ours), start)


def test_a_step_does_not_import_the_compiler():
    script = """
import sys, torch
from forecue.models.adam import Adam, Group
weight = torch.ones(1, requires_grad=True)
Adam(Group([weight], 0.1)).descend(weight.sum())
assert weight < 1 and "torch._dynamo" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
