"""Chooses what torch computes on."""

from collections.abc import Iterator
from contextlib import contextmanager

from forecue.errors import ForecueError


def torch_device(choice: str) -> str:
    """Return ``cuda`` or ``cpu``. ``auto`` takes a GPU where there is one."""
    import torch

    if choice != "cpu" and torch.cuda.is_available():
        return "cuda"
    if choice == "cuda":
        raise ForecueError(
            "No CUDA device was found. Install the GPU's driver and a CUDA build of torch, "
            "or use `--device auto` or FORECUE_DEVICE=auto."
        )
    return "cpu"


@contextmanager
def torch_threads(count: int | None) -> Iterator[None]:
    """Compute on this many threads for a while. ``None`` leaves their number as it is."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)
